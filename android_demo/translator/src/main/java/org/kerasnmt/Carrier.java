package org.kerasnmt;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.regex.Pattern;

/**
 * Carries a segment's marks and capitals over to its translation, as kerasnmt/text/carrier.py does.
 */
final class Carrier {
  // A word belongs to a stretch of the source that gave it more than this share of its attention.
  private static final double SHARE = 0.4;
  private static final int NO_END = Integer.MAX_VALUE;
  private static final Pattern PUNCTUATION = Pattern.compile("[\\p{P}\\p{S}]");

  /** Two marks, of which one may lie in another segment, and the words that they get. */
  private static final class Pair {
    Token opening;
    Token closing;
    Pair parent;
    int[] words; // the first and the last
    String tail = ""; // the marks of inner pairs for which no word was left
  }

  private final Segment segment;
  private final Engine.Hypothesis hypothesis;
  private final List<Written> written;
  private final List<List<Written>> words = new ArrayList<>(); // a span or a comma is one too
  private final Pair[] owners;
  private final List<Token> dropped = new ArrayList<>();

  private Carrier(Segment segment, Engine.Hypothesis hypothesis, List<Written> written) {
    this.segment = segment;
    this.hypothesis = hypothesis;
    this.written = written;
    boolean goesOn = false;
    for (Written token : written) {
      boolean joins =
          token.span == null && segment.line.info.rules.inWord.matcher(token.text).find();
      if (!token.isOneOf(" ")) {
        if (!(joins && goesOn)) {
          words.add(new ArrayList<Written>());
        }
        last(words).add(token);
      }
      goesOn = joins;
    }
    owners = new Pair[words.size()];
  }

  /** Changes what the model wrote, and returns the marks for which no word was left. */
  static List<Token> carry(Segment segment, Engine.Hypothesis hypothesis, List<Written> written) {
    if (!segment.lowered.isEmpty() || !segment.marks.isEmpty() || segment.accelerator != null) {
      Carrier carrier = new Carrier(segment, hypothesis, written);
      carrier.raiseCase();
      carrier.placePairs();
      if (segment.accelerator != null) {
        carrier.placeAccelerator();
      }
      return carrier.dropped;
    }
    return new ArrayList<>();
  }

  private void raiseCase() {
    List<String> spelled = new ArrayList<>();
    for (List<Written> word : words) {
      StringBuilder text = new StringBuilder();
      for (Written token : word) {
        text.append(token.text);
      }
      spelled.add(Text.lower(text.toString()));
    }
    BitSet capitals = new BitSet();
    for (Segment.Lowered word : segment.lowered) {
      List<String> letters = Text.characters(word.spelling);
      BitSet copies = new BitSet();
      for (int at = 0; at < spelled.size(); at++) {
        copies.set(at, spelled.get(at).equals(Text.lower(word.spelling)));
      }
      if (word.raised.equals("all")) {
        capitals.set(0, words.size());
      } else if (!word.raised.isEmpty() && letters.size() > 2 && !copies.isEmpty()) {
        int copy = best(word.start, word.end, copies)[0];
        spelled.set(copy, "");
        for (int at = 0; words.get(copy).get(0).span == null && at < letters.size(); at++) {
          words.get(copy).get(at).text = letters.get(at);
        }
      } else if (word.raised.equals("word")) {
        int[] found = best(word.start, word.end, wordsOf(null));
        if (found != null) {
          capitals.set(found[0], found[1] + 1);
        }
      }
    }
    for (int at = capitals.nextSetBit(0); at >= 0; at = capitals.nextSetBit(at + 1)) {
      for (Written token : words.get(at)) {
        token.text = token.span == null ? Restorer.upper(token.text, segment.line) : token.text;
      }
    }
  }

  /** Each pair takes words of its parent's that no sibling has, so they nest as before. */
  private void placePairs() {
    Pair root = new Pair();
    root.words = new int[] {0, words.size() - 1};
    Arrays.fill(owners, root);
    List<Pair> pairs = pairs(root);
    List<Pair> placed = new ArrayList<>(Arrays.asList(root));
    // A pair that goes on in another segment must have the words at that edge.
    for (boolean whole : new boolean[] {false, true}) {
      for (Pair pair : pairs) {
        if (whole != (pair.opening != null && pair.closing != null) || pair.parent.words == null) {
          continue;
        }
        int start = pair.opening == null ? -1 : pair.opening.end;
        int end = pair.closing == null ? NO_END : pair.closing.start;
        pair.words = best(start, end, wordsOf(pair.parent));
        if (pair.words == null) {
          pair.parent.tail = bareMarks(start, end) + pair.parent.tail;
        } else {
          Arrays.fill(owners, pair.words[0], pair.words[1] + 1, pair);
          placed.add(pair);
        }
      }
    }
    for (Pair pair : placed) {
      Written last = last(words.get(pair.words[1]));
      words.get(pair.words[0]).get(0).before += pair.opening == null ? "" : pair.opening.text;
      last.after = pair.tail + (pair.closing == null ? "" : pair.closing.text) + last.after;
    }
  }

  /** The segment's pairs, each after its parent. */
  private List<Pair> pairs(Pair root) {
    List<Pair> pairs = new ArrayList<>();
    Pair inner = root;
    for (Token mark : segment.marks) {
      inner = mark.partner.start < segment.start ? added(pairs, inner) : inner;
    }
    for (Token mark : segment.marks) {
      if (mark.kind == Token.Kind.OPEN) {
        inner = added(pairs, inner);
        inner.opening = mark;
      } else {
        inner.closing = mark;
        inner = inner.parent;
      }
    }
    return pairs;
  }

  private static Pair added(List<Pair> pairs, Pair parent) {
    pairs.add(new Pair());
    last(pairs).parent = parent;
    return last(pairs);
  }

  /** A pair with no words. Empty tags and links do no harm, but "****" would. */
  private String bareMarks(int start, int end) {
    StringBuilder kept = new StringBuilder();
    for (Token mark : segment.marks) {
      boolean matters =
          !segment.holds(mark.partner)
              || Math.max(mark.text.length(), mark.partner.text.length()) > 2;
      if (start <= mark.end && mark.start <= end) {
        kept.append(matters ? mark.text : "");
        if (!matters) {
          dropped.add(mark);
        }
      }
    }
    return kept.toString();
  }

  private BitSet wordsOf(Pair owner) {
    BitSet found = new BitSet();
    for (int at = 0; at < owners.length; at++) {
      found.set(at, owners[at] == owner);
    }
    return found;
  }

  /** The run of free words that best translates a stretch of the line; or null. */
  private int[] best(int start, int end, BitSet free) {
    boolean[] inside = new boolean[segment.tokens.size()];
    List<String> held = new ArrayList<>();
    boolean hasAll = true;
    for (int at = 0; at < inside.length; at++) {
      inside[at] = start <= segment.tokens.get(at).start && segment.tokens.get(at).start < end;
      if (inside[at] && !segment.isOneOf(at, " ")) {
        held.add(segment.chars.get(at));
      }
      hasAll &= inside[at] || segment.isOneOf(at, " .!?。！？");
    }
    // Punctuation counts only for a stretch that has some at an edge.
    boolean leads = !held.isEmpty() && PUNCTUATION.matcher(held.get(0)).matches();
    boolean trails = !held.isEmpty() && PUNCTUATION.matcher(last(held)).matches();
    double[] shares = shares(inside);
    int[] best = null;
    double most = Double.NEGATIVE_INFINITY;
    double total = most;
    for (int last = 0, first = -1; last < words.size(); last++) {
      List<Written> word = words.get(last);
      double sum = 0;
      for (Written token : word) {
        sum += hasAll ? 1 : shares[written.indexOf(token)];
      }
      double gain = isWord(word) || leads || trails ? sum / word.size() - SHARE : -0.01;
      if ((start < 0 ? last == 0 : isWord(word) || leads || end == NO_END) && total < 1e-6) {
        first = last;
        total = 0;
      }
      total = free.get(last) ? total + gain : Double.NEGATIVE_INFINITY;
      if (total > most + 1e-6 && (last == words.size() - 1 || end != NO_END)) {
        best = new int[] {first, last};
        most = total;
      }
    }
    return best;
  }

  /** How much each token owes to the marked characters. With no attention, position decides. */
  private double[] shares(boolean[] inside) {
    double[] rows = rows(inside);
    int[] pieces =
        rows == null
            ? null
            : Coverage.piecesOf(Text.characters(hypothesis.text), hypothesis.targetEnds);
    double[] shares = new double[written.size()];
    for (int at = 0; at < shares.length; at++) {
      Written token = written.get(at);
      if (token.span != null) {
        shares[at] = inside[segment.tokens.indexOf(token.span)] ? 2 : -2;
      } else if (rows == null) {
        shares[at] = inside[(2 * at + 1) * inside.length / (2 * shares.length)] ? 1 : 0;
      } else if (token.origin != Written.NOWHERE) {
        shares[at] = rows[pieces[token.origin]];
      }
    }
    return shares;
  }

  /** The same for each target piece; null if there is no attention. */
  private double[] rows(boolean[] inside) {
    float[][] attention = hypothesis.attention;
    if (attention == null || attention.length == 0) {
      return null;
    }
    double[] columns = new double[attention[0].length];
    boolean any = false;
    for (float[] row : attention) {
      for (int at = 0; at < row.length; at++) {
        columns[at] += row[at];
        any |= row[at] != 0;
      }
    }
    BitSet marked = new BitSet();
    int[] pieces = Coverage.piecesOf(segment.chars, hypothesis.sourceEnds);
    for (int at = 0; at < pieces.length; at++) {
      if (inside[segment.isOneOf(at, " ") ? at + 1 : at]) {
        marked.set(pieces[at]);
      }
    }
    double[] rows = new double[attention.length];
    for (int row = 0; row < rows.length; row++) {
      double total = 0;
      for (int at = 0; at < columns.length; at++) {
        double weight = (double) attention[row][at] * attention[row][at] / (columns[at] + 1e-9);
        total += weight;
        rows[row] += marked.get(at) ? weight : 0;
      }
      rows[row] /= total + 1e-9;
    }
    return any ? rows : null;
  }

  /** Before the same letter, else the first; in Chinese, after the text, as in "文件(&F)". */
  private void placeAccelerator() {
    String wanted = "";
    for (int at = segment.tokens.size() - 1;
        at >= 0 && segment.tokens.get(at).start >= segment.accelerator.end; ) {
      wanted = segment.tokens.get(at--).text;
    }
    Written first = null;
    Written same = null;
    for (Written token : written) {
      if (token.span == null && !Text.lower(token.text).equals(Text.upper(token.text))) {
        first = first == null ? token : first;
        same = same == null && Text.lower(token.text).equals(Text.lower(wanted)) ? token : same;
      }
    }
    if (first == written.get(0)
        && Character.isUpperCase(segment.tokens.get(0).text.codePointAt(0))) {
      first.text = Text.upper(first.text);
    }
    if (first != null) {
      (same != null ? same : first).before += segment.accelerator.text;
      return;
    }
    Written end = last(written);
    for (List<Written> word : words) {
      end = isWord(word) ? last(word) : end;
    }
    end.after += "(" + segment.accelerator.text + Text.upper(wanted) + ")";
  }

  private static boolean isWord(List<Written> word) {
    return word.get(0).span != null || Text.startsAlphanumeric(word.get(0).text);
  }

  private static <T> T last(List<T> items) {
    return items.get(items.size() - 1);
  }
}
