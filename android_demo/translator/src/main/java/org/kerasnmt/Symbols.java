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
    for (int at = 0, next; at < tokens.size(); at = next) {
      int start = tokens.get(at).start;
      int stopEnd = stops.containsKey(start) ? stops.get(start) : 0;
      next = at + 1;
      while (next < tokens.size()
          && (tokens.get(next).start < stopEnd || joins(tokens.get(next - 1), tokens.get(next)))) {
        next++;
      }
      if (stopEnd == 0 && !carried.get(start) && next == at + 1) {
        joined.add(tokens.get(at));
        continue;
      }
      StringBuilder text = new StringBuilder();
      for (Token token : tokens.subList(at, next)) {
        text.append(token.text);
      }
      int end = tokens.get(next - 1).end;
      Kind kind = view.substring(start, end).indexOf(SPAN) >= 0 ? Kind.SPAN : Kind.STANDALONE;
      joined.add(new Token(stopEnd > 0 ? Kind.STOP : kind, start, end, text.toString()));
    }
    return joined;
  }

  private boolean joins(Token left, Token right) {
    if (stops.containsKey(right.start)) {
      return false;
    }
    if (carried.get(right.start)) {
      return carried.get(right.start - 1) || left.kind == Kind.SPAN;
    }
    return carried.get(right.start - 1)
        && (right.kind == Kind.SPAN || right.kind == Kind.STANDALONE);
  }
}
