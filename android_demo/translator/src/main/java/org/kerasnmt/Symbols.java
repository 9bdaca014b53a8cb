package org.kerasnmt;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import org.kerasnmt.Token.Kind;

/** Runs of symbols that a model never learned, as in kerasnmt/text/symbols.py. */
final class Symbols {
  private static final char SPAN = '\ufffa';

  private final BitSet carried = new BitSet();
  private final Map<Integer, Integer> stops = new HashMap<>(); // the end of each, by its start
  private final String view;

  /** Finds the names and unknown runs of a masked line, whose sentences end at the given chars. */
  Symbols(String masked, BitSet ends, Rules rules) {
    char[] chars = masked.toCharArray();
    StringBuilder apart = new StringBuilder(masked);
    for (int end = ends.nextSetBit(0); end > 0; end = ends.nextSetBit(end + 1)) {
      apart.setCharAt(end - 1, '\n');
    }
    for (Matcher name = rules.name.matcher(apart); name.find(); ) {
      carried.set(name.start(), name.end());
      Arrays.fill(chars, name.start(), name.end(), SPAN);
    }
    view = new String(chars);
    Matcher stop = rules.stop.matcher(view).useTransparentBounds(true);
    for (Matcher run = rules.run.matcher(view); run.find(); ) {
      if (run.group(1) != null || isLearned(run.group(), rules)) {
        continue;
      }
      int start = run.start();
      int end = run.end();
      if ((stop.region(start, view.length()).lookingAt() && stop.end() == end) || ends.get(end)) {
        stops.put(start, end);
      } else if (view.startsWith(SPAN + " ", start - 2) && view.startsWith(" " + SPAN, end)) {
        carried.set(start - 1, end + 1);
      } else {
        carried.set(start, end);
      }
    }
  }

  static boolean isLearned(String run, Rules rules) {
    if (rules.symbols == null) {
      return rules.usualRun.matcher(run).lookingAt();
    }
    return rules.symbols.contains(run);
  }

  /** Makes a token of each name and unknown run, together with the spans that touch it. */
  List<Token> carry(List<Token> tokens) {
    List<Token> joined = new ArrayList<>();
    for (Token token : tokens) {
      int start = token.start;
      Token last = joined.isEmpty() ? null : joined.get(joined.size() - 1);
      if (last != null && start < last.end) {
        last.text += token.text;
      } else if (stops.containsKey(start)) {
        joined.add(new Token(Kind.STOP, start, stops.get(start), token.text));
      } else if (last != null && isJoined(last, token)) {
        boolean isWord = view.charAt(start - 1) == SPAN || view.charAt(start) == SPAN;
        Kind kind = isWord ? Kind.SPAN : last.kind;
        joined.set(joined.size() - 1, new Token(kind, last.start, token.end, last.text + token.text));
      } else if (carried.get(start)) {
        Kind kind = view.charAt(start) == SPAN ? Kind.SPAN : Kind.STANDALONE;
        joined.add(new Token(kind, start, token.end, token.text));
      } else {
        joined.add(token);
      }
    }
    return joined;
  }

  private boolean isJoined(Token left, Token right) {
    if (carried.get(right.start)) {
      return carried.get(right.start - 1) || left.kind == Kind.SPAN;
    }
    return carried.get(right.start - 1) && (right.kind == Kind.SPAN || right.kind == Kind.STANDALONE);
  }
}
