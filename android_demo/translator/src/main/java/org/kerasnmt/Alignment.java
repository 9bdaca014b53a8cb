package org.kerasnmt;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.BitSet;

/** The attention of one call of the model, carried over to the texts that the user sees. */
final class Alignment {
  // A source piece counts if it got this share of what the most attended one got.
  private static final float SHARE = 0.5f;

  private final Segment segment;
  private final Engine.Hypothesis hypothesis;
  private final int[][] target; // where each code point is shown, counted from targetStart
  private final int targetStart;

  Alignment(Segment segment, Engine.Hypothesis hypothesis, int[][] target, int targetStart) {
    this.segment = segment;
    this.hypothesis = hypothesis;
    this.target = target;
    this.targetStart = targetStart;
  }

  /** Sets the chars of the source that were attended to while writing a range of the target. */
  void markSource(int start, int end, BitSet marks) {
    int[][] rows = targetRanges();
    int[][] columns = sourceRanges();
    float[] sums = new float[columns.length];
    float most = 0;
    for (int row = 0; row < rows.length; row++) {
      if (Math.max(start, rows[row][0]) < Math.min(end, rows[row][1])) {
        float weight = 0;
        for (int column = 0; column < columns.length; column++) {
          // A piece that is only a space has no text to mark, so its weight goes to the next.
          weight += hypothesis.attention[row][column];
          if (columns[column][0] < columns[column][1]) {
            sums[column] += weight;
            most = Math.max(most, sums[column]);
            weight = 0;
          }
        }
      }
    }
    for (int column = 0; column < columns.length; column++) {
      if (most > 0 && sums[column] >= SHARE * most) {
        marks.set(columns[column][0], columns[column][1]);
      }
    }
  }

  /** Sets the chars of the target whose pieces have less than the given confidence. */
  void markUnsure(float least, BitSet marks) {
    int[][] pieces = hypothesis.pieceConfidences == null ? new int[0][] : targetRanges();
    for (int at = 0; at < pieces.length; at++) {
      if (hypothesis.pieceConfidences[at] < least) {
        marks.set(pieces[at][0], pieces[at][1]);
      }
    }
  }

  int[][] sourceRanges() {
    int[] origins = segment.line.origins;
    int[][] places = new int[segment.tokens.size()][];
    for (int at = 0; at < places.length; at++) {
      Token token = segment.tokens.get(at);
      places[at] =
          segment.isOneOf(at, " ") ? null : new int[] {origins[token.start], origins[token.end]};
    }
    return ranges(segment.text(), places, hypothesis.sourceEnds, 0);
  }

  int[][] targetRanges() {
    return ranges(hypothesis.text, target, hypothesis.targetEnds, targetStart);
  }

  /**
   * The start and end of each piece in the user's text.
   *
   * @param seen the text as the model read or wrote it
   * @param places where each of its code points is shown, from start; null for one that is not
   */
  private static int[][] ranges(String seen, int[][] places, int[] byteEnds, int start) {
    byte[] bytes = seen.getBytes(UTF_8);
    int[][] ranges = new int[byteEnds.length][];
    int end = 0;
    for (int at = places.length - 1; at >= 0; at--) {
      end = places[at] == null ? end : places[at][0];
    }
    for (int piece = 0, at = 0, point = -1; piece < byteEnds.length; piece++) {
      int first = -1;
      for (; at < Math.min(byteEnds[piece], bytes.length); at++) {
        point += (bytes[at] & 0xc0) == 0x80 ? 0 : 1;
        if (places[point] != null) {
          first = first < 0 ? places[point][0] : first;
          end = places[point][1];
        }
      }
      ranges[piece] = new int[] {start + (first < 0 ? end : first), start + end};
    }
    return ranges;
  }
}
