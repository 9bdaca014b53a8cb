package org.kerasnmt;

import java.util.BitSet;
import java.util.Collections;
import java.util.List;

/** The result of translating one text. */
public final class Translation {
  /** How a translation ended, in the order of the numbers in a model's {@code status} output. */
  public enum Status {
    COMPLETE,
    /** Only the start was translated. Models of sentences get the rest in further calls instead. */
    SOURCE_TOO_LONG,
    /** The model was still writing when it ran out of room. What it wrote is kept. */
    OUTPUT_LIMIT,
    /** The model refused a sentence, which is copied. */
    INVALID_INPUT
  }

  public final String text;

  /** The length-normalised log probability; for several sentences, their mean. */
  public final float score;

  /** COMPLETE, or else the worst that happened to any sentence. */
  public final Status status;

  /** The numbers, URLs and placeholders that the model dropped, and that were put back. */
  public final List<String> restored;

  /**
   * From 0 to 1, that of the least sure sentence; null if the model has no calibration. Warn the
   * user below {@link Info#doubtfulSentence}.
   */
  public final Float confidence;

  /** The start and end, in {@code text}, of each word that the model is unsure of. */
  public final List<int[]> doubtful;

  /**
   * The start and end, in the string given to {@code translate}, of each word, number or symbol
   * that nothing translates.
   */
  public final List<int[]> missing;

  /** The text of each range in {@link #missing}. */
  public final List<String> missingWords;

  /** The brackets and symbols that the model wrote, and that the source lacks. */
  public final List<String> added;

  final List<Alignment> alignments;

  Translation(Assembly from) {
    float scores = 0;
    float least = 1;
    boolean isKnown = from.info.doubtfulSentence != null;
    Status worst = Status.COMPLETE;
    for (Engine.Hypothesis one : from.hypotheses) {
      scores += one.score;
      worst = one.status.compareTo(worst) > 0 ? one.status : worst;
      isKnown &= one.confidence != null;
      least = isKnown ? Math.min(least, one.confidence) : least;
    }
    text = from.text.toString();
    score = scores / Math.max(1, from.hypotheses.size());
    status = worst;
    restored = Collections.unmodifiableList(from.restored);
    confidence = isKnown ? Float.valueOf(least) : null;
    doubtful = Collections.unmodifiableList(from.doubtful());
    missing = Collections.unmodifiableList(from.missing);
    missingWords = Collections.unmodifiableList(from.missingWords);
    added = Collections.unmodifiableList(from.added);
    alignments = from.alignments;
  }

  /**
   * Where {@code text.substring(start, end)} came from.
   *
   * @return the indexes of the chars, in the string given to {@code translate}, that the model
   *     attended to most; none for text that the model did not write
   */
  public BitSet sourceOf(int start, int end) {
    BitSet marks = new BitSet();
    for (Alignment alignment : alignments) {
      alignment.markSource(start, end, marks);
    }
    return marks;
  }
}
