package org.kerasnmt;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.kerasnmt.Token.Kind;

/** A sentence, or a stretch of a long one, without the marks around it: one call of the model. */
final class Segment {
  // A sentence somewhat longer than those of training still does better whole than in halves.
  private static final int SLACK = 2;
  private static final int NEVER_CUT_BYTES = 100;
  private static final Pattern CLAUSE_END = Pattern.compile("[,;:.!?] |[，；：、。！？]");
  private static final Pattern PAUSE = Pattern.compile("[,;:] |[，；：、]");
  private static final Pattern WORD_END = Pattern.compile(" ");
  private static final Pattern READABLE_TERM = Pattern.compile("[\\p{L}\\p{M} '’\\-]+");

  /** A word that the model gets in lower case, and how its case returns. */
  static final class Lowered {
    int start;
    int end;
    String spelling;
    String raised;
  }

  final Line line;
  final List<Token> stretch;
  final int start;
  final int end;
  final boolean follows; // whether it was cut from what precedes it
  final boolean continues; // whether what follows it may belong to its sentence
  final String remembered; // its translation, if the model's memory has one
  final List<String> chars = new ArrayList<>(); // the code points that the model reads
  final List<Token> tokens = new ArrayList<>(); // one for each of them
  final List<Token> spans = new ArrayList<>();
  final List<Token> marks = new ArrayList<>(); // that open or close
  final List<Lowered> lowered = new ArrayList<>();
  final List<String> terms = new ArrayList<>(); // the translations of those that the model reads
  Token accelerator;
  Token stop;

  private Segment(Line line, List<Token> stretch, boolean follows, boolean continues) {
    this.line = line;
    this.stretch = stretch;
    this.follows = follows;
    this.continues = continues;
    start = stretch.get(0).start;
    end = stretch.get(stretch.size() - 1).end;
    remembered = line.info.memory.optString(line.text.substring(start, end), null);
    Kind previous = null;
    for (Token token : stretch) {
      if (previous == Kind.CLOSE && token.kind == Kind.TEXT && ".,".contains(token.text)) {
        dropSpace();
      }
      for (String read : Text.characters(strip(token))) {
        chars.add(read);
        tokens.add(token);
      }
      previous = token.kind;
    }
    dropSpace();
  }

  /** Divides a line at its boundaries and between its sentences, to suit the model. */
  static List<Segment> split(Line line) {
    List<Token> all = line.tokens;
    if (line.info.memory.has(line.text)) {
      return Collections.singletonList(new Segment(line, all, false, false));
    }
    List<Segment> found = new ArrayList<>();
    int begin = 0;
    for (int at = 0; at < all.size(); at++) {
      boolean isBoundary = all.get(at).kind == Kind.BOUNDARY;
      if (isBoundary || line.sentenceEnds.get(all.get(at).start)) {
        found.addAll(segments(line, all.subList(begin, at), false, isBoundary));
        begin = isBoundary ? at + 1 : at;
      }
    }
    found.addAll(segments(line, all.subList(begin, all.size()), false, false));
    return found;
  }

  /** Divides it before one of its chars. */
  List<Segment> cut(int position) {
    int at = stretch.indexOf(tokens.get(position));
    List<Segment> found = new ArrayList<>(segments(line, stretch.subList(0, at), follows, true));
    found.addAll(segments(line, stretch.subList(at, stretch.size()), true, continues));
    return found;
  }

  /**
   * The clause end nearest the middle, else the word end, else the middle itself. The outer fifths
   * do not count: a cut there would leave a scrap, and the rest still too long.
   */
  int middle() {
    int half = chars.size() / 2;
    int at = nearest(text(), CLAUSE_END, half, chars.size() / 5);
    at = at > 0 ? at : nearest(text(), WORD_END, half, chars.size() / 5);
    return at > 0 ? at : half;
  }

  /** The nearest stop that may end a sentence after all, else the nearest end of a clause; or 0. */
  int endNear(int position, boolean clauses) {
    List<String> stopped = new ArrayList<>(chars);
    for (Token span : spans) {
      if (span.text.endsWith(".")) {
        stopped.set(tokens.indexOf(span), ".");
      }
    }
    int at = nearest(Text.join(stopped), line.info.rules.doubtfulEnd, position, 0);
    return at > 0 || !clauses ? at : nearest(Text.join(stopped), PAUSE, position, 0);
  }

  /** The same with its glossary terms as plain words; null if it has none. */
  Segment withTermsRead() {
    List<Token> read = new ArrayList<>();
    List<String> translations = new ArrayList<>();
    for (Token token : stretch) {
      if (token.isTerm && READABLE_TERM.matcher(line.typed(token)).matches()) {
        translations.add(token.text);
        for (int at = token.start; at < token.end; at = read.get(read.size() - 1).end) {
          read.add(Token.character(line.text, at));
        }
      } else {
        read.add(token);
      }
    }
    if (translations.isEmpty() || !needsModel()) {
      return null;
    }
    Segment plain = new Segment(line, read, follows, continues);
    plain.terms.addAll(translations);
    plain.lowerWords();
    return plain;
  }

  /** Spans and punctuation alone are copied. A model that protects nothing gets everything. */
  boolean needsModel() {
    boolean hasLetter = false;
    for (int at = 0; at < chars.size() && !hasLetter; at++) {
      hasLetter = Character.isLetter(chars.get(at).codePointAt(0));
    }
    return remembered == null && (hasLetter || line.info.placeholders.isEmpty());
  }

  /** What the model reads. */
  String text() {
    return Text.join(chars);
  }

  boolean isOneOf(int at, String characters) {
    return characters.contains(chars.get(at));
  }

  boolean holds(Token token) {
    return start <= token.start && token.start < end;
  }

  private static List<Segment> segments(
      Line line, List<Token> tokens, boolean follows, boolean continues) {
    List<Token> stretch = trimmed(tokens);
    if (stretch.isEmpty()) {
      return Collections.emptyList();
    }
    Segment segment = new Segment(line, stretch, follows, continues);
    if (segment.needsModel()) {
      if (segment.isTooLong() && segment.chars.size() > 1) {
        return segment.cut(segment.middle());
      }
      segment.lowerWords();
    }
    return Collections.singletonList(segment);
  }

  /** Without the marks at the edges, except those whose partner is among the words. */
  private static List<Token> trimmed(List<Token> tokens) {
    int begin = 0;
    int end = tokens.size();
    while (begin < end && !tokens.get(begin).isContent()) {
      begin++;
    }
    while (begin < end && !tokens.get(end - 1).isContent()) {
      end--;
    }
    if (begin == end) {
      return Collections.emptyList();
    }
    int first = tokens.get(begin).start;
    int last = tokens.get(end - 1).start;
    for (int at = 0; at < tokens.size(); at++) {
      Token partner = tokens.get(at).partner;
      if (partner != null && first < partner.start && partner.start < last) {
        begin = Math.min(begin, at);
        end = Math.max(end, at + 1);
      }
    }
    return new ArrayList<>(tokens.subList(begin, end));
  }

  private int nearest(String text, Pattern boundary, int position, int margin) {
    int best = 0;
    int end = 0;
    int done = 0;
    for (Matcher found = boundary.matcher(text); found.find(); done = found.end()) {
      end += text.codePointCount(done, found.end());
      boolean isNearer = best == 0 || Math.abs(end - position) < Math.abs(best - position);
      best = isNearer && margin < end && end < chars.size() - margin ? end : best;
    }
    return best;
  }

  private boolean isTooLong() {
    Info info = line.info;
    int comfortable = Math.max(NEVER_CUT_BYTES, SLACK * info.comfortableBytes);
    int mostBytes = Math.min(info.maxSourceBytes, comfortable);
    return spans.size() > info.placeholders.length()
        || (info.splitSentences && Text.byteLength(text()) > mostBytes);
  }

  private boolean endsWithSpace() {
    return !chars.isEmpty() && isOneOf(chars.size() - 1, " ");
  }

  private void dropSpace() {
    if (endsWithSpace()) {
      chars.remove(chars.size() - 1);
      tokens.remove(tokens.size() - 1);
    }
  }

  /** Sets a mark aside, and returns what the model reads of the token. */
  private String strip(Token token) {
    if (token.kind == Kind.SPACE) {
      return chars.isEmpty() || endsWithSpace() ? "" : " ";
    }
    if (token.kind == Kind.TEXT
        || (token.partner != null && token.rule.soft && holds(token.partner))) {
      return token.text;
    }
    if (token.kind == Kind.STOP) {
      stop = token;
      for (String mark : Text.characters("?？!！")) {
        if (Text.narrow(token.text).contains(Text.narrow(mark))
            && Symbols.isLearned(mark, line.info.rules)) {
          return mark;
        }
      }
    } else if (token.partner != null) {
      marks.add(token);
    } else if (token.kind == Kind.ACCELERATOR && accelerator == null) {
      accelerator = token;
    } else if (token.kind != Kind.HIDDEN) {
      String placeholders = line.info.placeholders;
      char placeholder = placeholders.charAt(spans.size() % placeholders.length());
      spans.add(token);
      String before = line.touches(token, token.start - 1) ? " " : "";
      return before + placeholder + (line.touches(token, token.end) ? " " : "");
    }
    return "";
  }

  private void lowerWords() {
    Rules rules = line.info.rules;
    for (Rules.Case rule : rules.cases) {
      String text = text();
      if (rule.when.matcher(text).find()) {
        for (Matcher word = rule.word.matcher(text); word.find(); ) {
          if (!(rule.raise.equals("word") && rules.acronyms.contains(word.group()))) {
            lower(word.group(), text.codePointCount(0, word.start()), rule);
          }
        }
        for (int at; (at = chars.indexOf("")) >= 0; ) {
          chars.remove(at);
          tokens.remove(at);
        }
      }
    }
  }

  private void lower(String spelling, int first, Rules.Case rule) {
    String lower = Text.lower(line.info.rules.dotlessI ? spelling.replace('I', 'ı') : spelling);
    int at = first;
    for (String letter : Text.characters(lower)) {
      chars.set(at++, letter);
    }
    Lowered word = new Lowered();
    word.start = tokens.get(first).start;
    word.end = tokens.get(at - 1).end;
    word.spelling = spelling;
    word.raised = rule.raise;
    lowered.add(word);
    for (Matcher pair = rule.sharpS.matcher(lower); pair.find(); ) {
      chars.set(first + lower.codePointCount(0, pair.start()), "ß");
      chars.set(first + lower.codePointCount(0, pair.start()) + 1, "");
    }
  }
}
