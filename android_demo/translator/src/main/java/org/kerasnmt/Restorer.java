package org.kerasnmt;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.kerasnmt.Token.Kind;

/** From what the model wrote for a segment to what the user reads, with every span there once. */
final class Restorer {
  private static final String WIDE_PUNCTUATION = "，；：、。！？";
  private static final String PUNCTUATION = ",;:.!?" + WIDE_PUNCTUATION;
  private static final String NARROW_PAUSES = ",;:,";
  private static final String WIDE_PAUSES = "，；：、";
  private static final char FIRST_WIDE = '\u3000';
  private static final int FIRST_WORD = 24; // as many characters as a rule needs to see
  private static final int ELIDED_WORD = 8;

  final List<Written> written = new ArrayList<>(); // none if the model wrote nothing
  final List<Token> dropped;
  private final Segment segment;
  private final Line line;

  Restorer(Segment segment, String text) {
    this.segment = segment;
    line = segment.line;
    dropped = new ArrayList<>(segment.spans);
    read(Text.characters(text));
    drop(" ");
    for (int at = 0; at < written.size(); at++) {
      if (written.get(at).span != null) {
        endOrdinal(written.get(at).text, written.subList(at + 1, Math.min(at + 4, written.size())));
      }
    }
    joinElided();
    if (segment.stop != null) {
      drop(PUNCTUATION + "… \u00a0\u202f");
    } else if (segment.continues) {
      reopen();
    }
    if (!written.isEmpty()) {
      for (Token span : dropped) {
        putBack(span);
      }
      if (segment.stop != null) {
        close(segment.stop);
      }
    }
    keepApart();
  }

  /** Whether the model wrote what it read, so that every mark can stay just where it was. */
  static boolean isCopy(Segment segment, String text) {
    boolean isCopy = text.equals(segment.text());
    for (Token span : segment.spans) {
      isCopy &= !span.isTerm;
    }
    return isCopy && (segment.line.info.lowerCapitals || segment.lowered.isEmpty());
  }

  /** The segment as it was typed, but for its numbers and a glossary's terms. */
  static List<Written> copied(Segment segment) {
    Map<Token, Integer> origins = new HashMap<>();
    for (int at = 0; at < segment.tokens.size(); at++) {
      if (!segment.isOneOf(at, " ")) {
        origins.put(segment.tokens.get(at), at);
      }
    }
    List<Written> copy = new ArrayList<>();
    for (Token token : segment.stretch) {
      int origin = origins.containsKey(token) ? origins.get(token) : Written.NOWHERE;
      Token span = token.kind == Kind.SPAN ? token : null;
      copy.add(new Written(span != null ? span.text : segment.line.typed(token), origin, span));
    }
    return copy;
  }

  static String upper(String text, Line line) {
    return Text.upper(line.info.rules.dottedI ? text.replace('i', 'İ') : text);
  }

  /** What lies between two segments, with or without a space as the target's script wants. */
  static String between(Line line, List<Token> gap, String left, String right) {
    boolean isFixed = left.isEmpty();
    boolean hasSpace = false;
    for (Token token : gap) {
      isFixed |= token.kind == Kind.BOUNDARY;
      hasSpace |= token.kind == Kind.SPACE;
    }
    char last = isFixed ? ' ' : left.charAt(left.length() - 1);
    char next = right.charAt(0);
    // Even in Chinese, "3" and "5" must not become "35". In Thai a space ends a sentence.
    boolean needsSpace = (last < 128 && next < 128) || isThai(last) || isThai(next);
    boolean spaced = isFixed || line.info.targetSpaces || needsSpace;
    String owed = spaced && !isFixed && !hasSpace && "—-".indexOf(last) < 0 ? " " : "";
    StringBuilder text = new StringBuilder();
    for (Token token : gap) {
      if (token.kind == Kind.OPEN) {
        text.append(owed);
        owed = "";
      }
      text.append(spaced || !line.typed(token).equals(" ") ? line.typed(token) : "");
    }
    return text + owed;
  }

  /** Begins with a capital if the source does, but not in the middle of a sentence. */
  void matchFirstCapital() {
    int first = 0;
    while (first < written.size() && !written.get(first).beginsWord()) {
      first++;
    }
    Written one = first < written.size() ? written.get(first) : null;
    if (one == null || !line.info.lowerCapitals || (one.span != null && !one.span.isTerm)) {
      return;
    }
    Token source = segment.tokens.get(0);
    for (Token token : segment.tokens) {
      if (Text.startsAlphanumeric(token.text)) {
        source = token;
        break;
      }
    }
    StringBuilder both =
        new StringBuilder(Text.first(source.isTerm ? line.typed(source) : source.text));
    both.append(' ');
    for (Written next : written.subList(first, Math.min(first + FIRST_WORD, written.size()))) {
      both.append(next.text);
    }
    if (!segment.follows) {
      boolean isWord = source.kind == Kind.TEXT || source.isTerm;
      if (isWord && line.info.rules.needsCapital.matcher(both).lookingAt()) {
        String letter = Text.first(one.text);
        one.text = upper(letter, line) + one.text.substring(letter.length());
      }
    } else if (one.span == null) {
      Matcher word = line.info.rules.needsNoCapital.matcher(both);
      if (word.lookingAt() && !segment.text().contains(word.group(1))) {
        one.text = Text.lower(one.text);
      }
    }
  }

  private static boolean isThai(char letter) {
    return '\u0e00' <= letter && letter < '\u1800';
  }

  private void read(List<String> chars) {
    for (int origin = 0; origin < chars.size(); origin++) {
      String text = chars.get(origin);
      int index = line.info.placeholders.indexOf(text);
      Token span = 0 <= index && index < segment.spans.size() ? segment.spans.get(index) : null;
      if (span != null && dropped.remove(span)) {
        if (line.touches(span, span.start - 1)) {
          drop(" ");
        }
        written.add(new Written(span.text, origin, span));
      } else if (index >= 0 || (line.reserved.contains(text) && !segment.chars.contains(text))) {
        if (origin + 1 == chars.size() || PUNCTUATION.contains(chars.get(origin + 1))) {
          drop(" ");
        }
      } else if (!isNeedless(text)) {
        written.add(new Written(text, origin, null));
      }
    }
  }

  /** A space too many, or a full stop after "p.m.". */
  private boolean isNeedless(String text) {
    if (written.isEmpty() || last().span == null) {
      return text.equals(" ") && (written.isEmpty() || endsWith(" "));
    }
    Token span = last().span;
    return text.equals(".")
        ? span.text.endsWith(".")
        : text.equals(" ") && line.touches(span, span.end);
  }

  private Written last() {
    return written.get(written.size() - 1);
  }

  private boolean endsWith(String characters) {
    return !written.isEmpty() && last().isOneOf(characters);
  }

  private void drop(String characters) {
    while (endsWith(characters)) {
      written.remove(written.size() - 1);
    }
  }

  /** Turns "3th" into "3rd". */
  private void endOrdinal(String number, List<Written> after) {
    String both = number + "\n" + withoutSpans(after);
    for (Map.Entry<Pattern, String> ordinal : line.info.rules.ordinals.entrySet()) {
      if (ordinal.getKey().matcher(both).lookingAt()) {
        for (int at = 0; at < ordinal.getValue().length(); at++) {
          after.get(at).text = ordinal.getValue().substring(at, at + 1);
        }
        return;
      }
    }
  }

  /** Turns "l' Afrique" into "l'Afrique". */
  private void joinElided() {
    for (int at = written.size() - 2; at > 0; at--) {
      if (written.get(at).isOneOf(" ")) {
        String before = withoutSpans(written.subList(Math.max(at - ELIDED_WORD, 0), at));
        String both = before + "\n" + withoutSpans(written.subList(at + 1, at + 2));
        if (line.info.rules.elision.matcher(both).lookingAt()) {
          written.remove(at);
        }
      }
    }
  }

  private static String withoutSpans(List<Written> some) {
    StringBuilder text = new StringBuilder();
    for (Written one : some) {
      text.append(one.span != null ? " " : one.text);
    }
    return text.toString();
  }

  /** The model takes every segment for a sentence and closes it, where the source only pauses. */
  private void reopen() {
    String last = segment.chars.get(segment.chars.size() - 1);
    if (written.isEmpty() || ".!?。！？".contains(last)) {
      return;
    }
    int origin = endsWith(".。") ? written.remove(written.size() - 1).origin : Written.NOWHERE;
    drop(" ");
    // A Chinese writer's space is a comma.
    boolean isSpaced =
        line.text.startsWith(" ", segment.end) && line.text.charAt(segment.end + 1) >= FIRST_WIDE;
    if (isSpaced && last.charAt(0) >= FIRST_WIDE && Character.isLetter(last.codePointAt(0))) {
      last = ",";
    }
    int pause = (NARROW_PAUSES + WIDE_PAUSES).indexOf(last);
    if (pause >= 0 && !written.isEmpty() && !endsWith(PUNCTUATION)) {
      String pauses = last().last() >= FIRST_WIDE ? WIDE_PAUSES : NARROW_PAUSES;
      written.add(new Written("" + pauses.charAt(pause % pauses.length()), origin, null));
    }
  }

  /** Ends as the source does, since the model could not read that. */
  private void close(Token stop) {
    char before = line.text.charAt(stop.start - 1);
    String text = stop.text;
    if (before >= FIRST_WIDE && last().last() < FIRST_WIDE) {
      text = Text.narrow(text).replace("。", ".").replace("……", "…").replace("——", "—");
    }
    for (String mark : Text.characters(before == ' ' ? " " + text : text)) {
      written.add(new Written(mark, Written.NOWHERE, null));
    }
  }

  /** Inserts a dropped span between words, about as far along as it stood in the source. */
  private void putBack(Token span) {
    int size = written.size();
    long stretch = segment.tokens.size() - 1;
    long wanted = (long) segment.tokens.indexOf(span) * size;
    int at = 0;
    for (int gap = 1; gap <= size; gap++) {
      String openers = gap == size - 1 ? " " + PUNCTUATION : " " + WIDE_PUNCTUATION;
      boolean nearer = Math.abs(gap * stretch - wanted) < Math.abs(at * stretch - wanted);
      if (nearer && (gap == size || written.get(gap).isOneOf(openers))) {
        at = gap;
      }
    }
    written.add(at, new Written(span.text, Written.NOWHERE, span));
    char neighbour = at > 0 ? written.get(at - 1).last() : written.get(1).first();
    if (line.info.targetSpaces || neighbour < 128) {
      written.add(Math.max(at, 1), Written.space());
    }
  }

  /** Puts a space where a span would otherwise fuse with a digit or another span. */
  private void keepApart() {
    for (int at = written.size() - 1; at > 0; at--) {
      Written left = written.get(at - 1);
      Written right = written.get(at);
      if (left.span != null || right.span != null) {
        boolean both = left.span != null && right.span != null;
        String touching = "" + left.last() + right.first();
        if (touching.matches(both ? "[A-Za-z0-9]{2}" : "[0-9]{2}")
            && !(both && hasMarkBetween(left.span, right.span))) {
          written.add(at, Written.space());
        }
      }
    }
  }

  private boolean hasMarkBetween(Token left, Token right) {
    for (Token mark : segment.marks) {
      if (mark.start == left.end && left.end < right.start) {
        return true;
      }
    }
    return false;
  }
}
