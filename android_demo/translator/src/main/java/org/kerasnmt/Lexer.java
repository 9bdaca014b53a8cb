package org.kerasnmt;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import org.kerasnmt.Token.Kind;

/** From a line to its tokens: characters, spans and marks. kerasnmt/text/lexer.py explains it. */
final class Lexer {
  private static final int MOST_OPEN = 200;
  private static final char MARK = '\ufffb';

  private final Line result;
  private final String line;
  private final Rules rules;
  private String view; // the line as the next rule gets it
  private final Map<Integer, Token> marks = new TreeMap<>();
  private final Map<Integer, Token> spans = new HashMap<>();
  private final List<Token> times = new ArrayList<>(); // that the model reads
  private final BitSet taken = new BitSet();
  private final BitSet inSpan = new BitSet();

  Lexer(Line result) {
    this.result = result;
    line = view = result.text;
    rules = result.info.rules;
  }

  /** Also sets the line's sentence ends and reserved characters. */
  List<Token> read() {
    boolean protects = !result.info.placeholders.isEmpty();
    Matcher plain = rules.plain.matcher(line);
    boolean isPlain =
        plain.lookingAt() && (plain.group(1) == null || Symbols.isLearned(plain.group(1), rules));
    if (protects && !isPlain) {
      takeMessages();
    }
    takeSpans();
    if (isPlain) {
      return tokens();
    }
    if (protects) {
      takeEntities();
    }
    List<Rules.Mark> paired = new ArrayList<>();
    for (Rules.Mark rule : rules.marks) {
      if (takeMarks(rule) && rule.close != null) {
        paired.add(rule);
      }
    }
    for (Rules.Mark rule : paired) {
      pair(rule);
    }
    List<Token> tokens = tokens();
    List<Token> found = new ArrayList<>();
    for (Token token : tokens) {
      if (token.rule != null) {
        found.add(token);
        boolean isNew = token.kind != Kind.TEXT && !result.reserved.contains(token.rule.reserved);
        result.reserved += isNew ? token.rule.reserved : "";
      }
    }
    mask(found, false);
    if (result.info.splitSentences) {
      findSentenceEnds();
    }
    return protects ? carrySymbols(tokens) : tokens;
  }

  private void findSentenceEnds() {
    BitSet wrong = null;
    for (Matcher stop = rules.sentenceEnd.matcher(view);
        stop.find() && stop.end() < view.length(); ) {
      if (wrong == null) {
        wrong = new BitSet();
        for (Matcher other = rules.noEnd.matcher(view); other.find(); ) {
          wrong.set(other.end());
        }
      }
      result.sentenceEnds.set(stop.end(), !wrong.get(stop.start() + 1));
    }
  }

  private List<Token> carrySymbols(List<Token> tokens) {
    // An entity such as &apos; is read whatever it stands for, as a time is.
    List<Token> hidden = new ArrayList<>(times);
    for (Token token : tokens) {
      if (token.kind == Kind.SPAN) {
        hidden.add(token);
      } else if (token.kind == Kind.TEXT && token.end - token.start > token.text.length()) {
        hidden.add(new Token(Kind.TEXT, token.start, token.end, "a"));
      }
    }
    mask(hidden, false);
    List<Token> joined = new Symbols(view, result.sentenceEnds, rules).carry(tokens);
    for (Token token : joined) {
      if (token.kind == Kind.STOP) {
        result.sentenceEnds.set(token.end);
      }
    }
    return joined;
  }

  private void takeMessages() {
    Rules.Mark rule = new Rules.Mark();
    rule.reserved = "{}#";
    List<Token> found = new ArrayList<>();
    int depth = 0;
    for (Matcher match = rules.message.matcher(view); match.find(); ) {
      depth += match.group(1) != null ? 1 : 0;
      boolean isFrame = match.group(1) != null || match.group(2) != null || match.group(3) != null;
      if (depth > 0 && (isFrame || match.group(4) != null)) {
        found.add(take(isFrame ? Kind.BOUNDARY : Kind.SPAN, match, rule));
        depth -= match.group(3) != null ? 1 : 0;
      }
    }
    mask(found, false);
  }

  private void takeSpans() {
    TreeMap<Integer, Integer> ends = new TreeMap<>();
    for (Matcher match = rules.spans.matcher(view); match.find(); ) {
      if (match.end() > match.start()) {
        ends.put(match.start(), match.end());
      }
    }
    for (Matcher time = rules.times.matcher(view); !ends.isEmpty() && time.find(); ) {
      boolean isFree =
          ends.containsKey(time.start()) && ends.lowerEntry(time.end()).getValue() <= time.end();
      if (isFree && (rules.readsTimes || Text.byteLength(time.group()) == time.group().length())) {
        ends.subMap(time.start(), time.end()).clear();
        if (rules.readsTimes) {
          times.add(new Token(Kind.SPAN, time.start(), time.end(), ""));
        } else {
          ends.put(time.start(), time.end());
        }
      }
    }
    Numbers numbers = new Numbers(view, rules);
    List<Token> found = new ArrayList<>();
    for (int start : ends.keySet()) {
      int end = ends.get(start);
      found.add(new Token(Kind.SPAN, start, end, numbers.rewritten(start, end)));
    }
    for (Token span : result.info.glossary.apply(view, found, rules)) {
      if (taken.get(span.start, span.end).isEmpty()) {
        spans.put(span.start, span);
        inSpan.set(span.start + 1, span.end);
      }
    }
  }

  private void takeEntities() {
    List<Token> found = new ArrayList<>();
    for (Matcher match = rules.entity.matcher(view); match.find(); ) {
      int code = match.group(1) != null ? Integer.parseInt(match.group(1)) : 0;
      code = match.group(2) != null ? Integer.parseInt(match.group(2), 16) : code;
      String text = rules.entities.optString(code > 0 ? "#" + code : "" + match.group(3), null);
      if (text == null && code <= 0xffff && Character.isLetter(code)) {
        text = String.valueOf((char) code);
      }
      if (text != null && isFree(match)) {
        Token token =
            take(text.isEmpty() ? Kind.HIDDEN : Token.character(text, 0).kind, match, null);
        token.text = text;
        found.add(token);
      }
    }
    mask(found, false);
  }

  private boolean takeMarks(Rules.Mark rule) {
    List<Token> found = new ArrayList<>();
    for (Matcher match = rule.pattern.matcher(view); match.find(); ) {
      if (isFree(match)) {
        found.add(take(rule.kind, match, rule));
        marks.get(match.start()).opens = true;
      }
    }
    if (rule.close != null) {
      for (Matcher match = rule.close.matcher(view); match.find(); ) {
        if (isFree(match)) {
          found.add(take(rule.kind, match, rule));
        }
        Token mark = marks.get(match.start());
        if (mark != null && mark.rule == rule && mark.end == match.end()) {
          mark.closes = true;
        }
      }
    }
    mask(found, rule.close != null);
    return !found.isEmpty();
  }

  /** Joins the rule's marks, but never across one half of an earlier rule's pair. */
  private void pair(Rules.Mark rule) {
    List<Token> stack = new ArrayList<>();
    for (Token mark : marks.values()) {
      if (mark.kind == Kind.OPEN) {
        stack.add(mark);
      } else if (mark.kind == Kind.CLOSE) {
        stack.subList(stack.lastIndexOf(mark.partner), stack.size()).clear();
      } else if (mark.rule == rule) {
        int at = stack.size() - 1;
        while (at >= 0 && stack.get(at).partner == null && !stack.get(at).name.equals(mark.name)) {
          at--;
        }
        if (mark.closes && at >= 0 && stack.get(at).partner == null) {
          mark.kind = Kind.CLOSE;
          mark.partner = stack.get(at);
          mark.partner.kind = Kind.OPEN;
          mark.partner.partner = mark;
          stack.subList(at, stack.size()).clear();
        } else if (mark.opens && stack.size() < MOST_OPEN) {
          stack.add(mark);
        }
      }
    }
  }

  private List<Token> tokens() {
    List<Token> tokens = new ArrayList<>();
    for (int at = 0; at < line.length(); ) {
      Token token = taken.get(at) && marks.containsKey(at) ? marks.get(at) : spans.get(at);
      if (token == null) {
        token = Token.character(line, at);
      } else if (token.kind == Kind.OPEN && isBlank(token.end, token.partner.start)) {
        Token opening = token;
        token =
            new Token(
                Kind.STANDALONE, at, token.partner.end, line.substring(at, token.partner.end));
        token.rule = opening.rule;
      }
      tokens.add(token);
      at = token.end;
    }
    return tokens;
  }

  private void mask(List<Token> tokens, boolean undecided) {
    if (tokens.isEmpty()) {
      return;
    }
    char[] chars = view.toCharArray();
    for (Token token : tokens) {
      Arrays.fill(chars, token.start, token.end, undecided ? MARK : maskOf(token));
    }
    view = new String(chars);
  }

  private static char maskOf(Token token) {
    switch (token.kind) {
      case TEXT:
        return token.text.charAt(0);
      case BOUNDARY:
        return '\n';
      case SPACE:
        return ' ';
      case SPAN:
        return '\ufffa';
      case OPEN:
        return '\ufff9';
      default:
        return MARK;
    }
  }

  private boolean isBlank(int start, int end) {
    while (start < end && (view.charAt(start) == ' ' || view.charAt(start) == MARK)) {
      start++;
    }
    return start == end;
  }

  /** A mark may cover whole spans, but not a part of one. */
  private boolean isFree(Matcher match) {
    boolean dividesSpan = inSpan.get(match.start()) || inSpan.get(match.end());
    return !dividesSpan && taken.get(match.start(), match.end()).isEmpty();
  }

  private Token take(Kind kind, Matcher match, Rules.Mark rule) {
    Token token =
        new Token(kind, match.start(), match.end(), line.substring(match.start(), match.end()));
    token.rule = rule;
    token.name = match.groupCount() > 0 && match.group(1) != null ? Text.lower(match.group(1)) : "";
    marks.put(token.start, token);
    taken.set(token.start, token.end);
    return token;
  }
}
