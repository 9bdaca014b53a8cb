package org.kerasnmt;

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
  }

  Info info();

  Hypothesis translate(String sentence);

  void close();
}
