package org.kerasnmt;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a translation lost of its segment, and which symbols it added: see
 * kerasnmt/text/coverage.py.
 */
final class Coverage {
  private static final double LEAST_ATTENTION = 0.2;
  private static final int BYTES_TO_RETRY = 5;
  private static final int BYTES_TO_REPORT = 12;
  private static final int HOURS = 12;
  private static final Pattern DIGITS = Pattern.compile("[0-9]{1,9}");

  // These hold positions in the segment's chars.
  final BitSet missing = new BitSet();
  final BitSet suspect = new BitSet(); // the missing ones, and those with weaker evidence
  private final BitSet unread = new BitSet();
  final List<String> added = new ArrayList<>();

  private final Segment segment;
  private final Engine.Hypothesis reply;
  private final String text;
  private final Info info;

  Coverage(Segment segment, Engine.Hypothesis reply) {
    this.segment = segment;
    this.reply = reply;
    text = segment.text();
    info = segment.line.info;
    if (!reply.text.equals(text)) {
      if (reply.attention != null && reply.sourceEnds.length > 0 && info.splitSentences) {
        findWords();
      }
      if (!info.placeholders.isEmpty()) {
        findSymbols();
        findNumbers();
      }
    }
    suspect.or(missing);
    if (reply.status != Translation.Status.COMPLETE) {
      suspect.set(0, segment.chars.size());
    }
  }

  /** Where the line has them. Neighbours make one range. */
  static List<int[]> ranges(Segment segment, BitSet positions) {
    List<int[]> found = new ArrayList<>();
    int last = -3;
    for (int at = positions.nextSetBit(0); at >= 0; at = positions.nextSetBit(at + 1)) {
      if (last != at - 1 && !(last == at - 2 && segment.isOneOf(at - 1, "'’-"))) {
        found.add(new int[] {segment.tokens.get(at).start, 0});
      }
      found.get(found.size() - 1)[1] = segment.tokens.get(at).end;
      last = at;
    }
    return found;
  }

  /** The piece in which each character begins. */
  static int[] piecesOf(List<String> chars, int[] byteEnds) {
    int[] pieces = new int[chars.size()];
    for (int at = 0, piece = 0, start = 0; at < pieces.length; at++) {
      while (piece < byteEnds.length - 1 && byteEnds[piece] <= start) {
        piece++;
      }
      pieces[at] = piece;
      start += chars.get(at).charAt(0) < 128 ? 1 : Text.byteLength(chars.get(at));
    }
    return pieces;
  }

  /** By what the model says, and by what it never looked at. */
  private void findWords() {
    double[] attention = new double[reply.sourceEnds.length];
    boolean hasAttention = false;
    for (float[] row : reply.attention) {
      for (int at = 0; at < row.length; at++) {
        attention[at] += row[at];
        hasAttention |= row[at] != 0;
      }
    }
    int[] pieces = piecesOf(segment.chars, reply.sourceEnds);
    BitSet run = new BitSet();
    List<String> words = new ArrayList<>();
    for (Matcher word = info.rules.word.matcher(text); word.find(); ) {
      BitSet positions = positions(word);
      boolean isUnread = hasAttention;
      for (int at = positions.nextSetBit(0); at < positions.length(); at++) {
        isUnread &= attention[pieces[at]] < LEAST_ATTENTION;
        if (reply.missing != null && reply.missing[pieces[at]] > 0) {
          missing.or(positions);
        }
      }
      if (isUnread) {
        run.or(positions);
        words.add(word.group());
      } else if (!words.isEmpty()) {
        endRun(run, words);
      }
    }
    endRun(run, words);
  }

  private void endRun(BitSet run, List<String> words) {
    int size = Text.byteLength(Text.join(words));
    if (size >= BYTES_TO_REPORT && words.size() > 2) {
      (info.posteriorLinks ? missing : suspect).or(run);
    } else if (size >= BYTES_TO_RETRY && reply.missing == null) {
      suspect.or(run);
    }
    unread.or(run);
    run.clear();
    words.clear();
  }

  private void findSymbols() {
    List<String> written = new ArrayList<>();
    for (Matcher symbol = info.rules.counted.matcher(reply.text); symbol.find(); ) {
      written.add(Text.narrow(symbol.group()));
    }
    for (Matcher symbol = info.rules.counted.matcher(text); symbol.find(); ) {
      if (!written.remove(Text.narrow(symbol.group()))) {
        missing.or(positions(symbol));
      }
    }
    for (String symbol : written) {
      if (!segment.line.reserved.contains(symbol)) {
        added.add(symbol);
      }
    }
  }

  /** A number that the model read may come back in words, but not as other digits. */
  private void findNumbers() {
    for (Matcher number = info.rules.unconverted.matcher(text); number.find(); ) {
      missing.or(positions(number));
    }
    for (Matcher number = info.rules.readNumber.matcher(text); number.find(); ) {
      int value = Numbers.value(number.group(), info.rules).intValue();
      boolean isChecked = unread.get(positions(number).nextSetBit(0));
      boolean isFound = false;
      for (Matcher digits = DIGITS.matcher(reply.text); digits.find(); isChecked = true) {
        int difference = Math.abs(Integer.parseInt(digits.group()) - value);
        isFound |= difference == 0 || (difference == HOURS && value <= 2 * HOURS);
      }
      if (isChecked && !isFound) {
        missing.or(positions(number));
      }
    }
  }

  private BitSet positions(Matcher match) {
    BitSet positions = new BitSet();
    positions.set(text.codePointCount(0, match.start()), text.codePointCount(0, match.end()));
    return positions;
  }
}
