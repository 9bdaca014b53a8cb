package org.kerasnmt;

import java.util.Collections;
import java.util.List;

/** A loaded model, which knows only single sentences in normal form. */
interface Engine {
  /** One sentence as the model itself translated it. */
  final class Hypothesis {
    String text;
    float score;
    Translation.Status status;
    // The UTF-8 byte offset at which each piece ends.
    int[] sourceEnds;
    int[] targetEnds;
    float[][] attention; // [target piece][source piece]
    int[] missing; // 1 for each source piece of a word that nothing translates; null if unknown
    // Both are null for a model with no calibration.
    Float confidence;
    float[] pieceConfidences;
  }

  Info info();

  Hypothesis translate(String sentence);

  /** Distinct texts, best first. They may lack all but a text, a score and a status. */
  default List<Hypothesis> nBest(String sentence) {
    return Collections.singletonList(translate(sentence));
  }

  void close();
}
