package org.kerasnmt;

import java.util.ArrayList;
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

  final List<Alignment> alignments;

  private Translation(Builder from) {
    text = from.text.toString();
    score = from.scores / Math.max(1, from.alignments.size());
    status = from.status;
    restored = Collections.unmodifiableList(from.restored);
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

  /** Joins the translations of a text's parts. */
  static final class Builder {
    private final Info info;
    private final StringBuilder text = new StringBuilder();
    private final List<String> restored = new ArrayList<>();
    private final List<Alignment> alignments = new ArrayList<>();
    private float scores;
    private Status status = Status.COMPLETE;

    Builder(Info info) {
      this.info = info;
    }

    void breakLine() {
      text.append('\n');
    }

    void copy(Part part) {
      append(part.cells);
    }

    void add(Part part, Engine.Hypothesis hypothesis) {
      Restorer finished = new Restorer(part, hypothesis.text);
      alignments.add(new Alignment(part, hypothesis, finished.cells, append(finished.cells)));
      restored.addAll(finished.restored);
      scores += hypothesis.score;
      status = hypothesis.status.compareTo(status) > 0 ? hypothesis.status : status;
    }

    Translation build() {
      return new Translation(this);
    }

    /** Returns the offset at which the cells begin. */
    private int append(List<Cell> cells) {
      char last = text.length() == 0 ? '\n' : text.charAt(text.length() - 1);
      if (last != '\n' && !cells.isEmpty()) {
        // Even in Chinese, "3" and "5" must not become "35".
        text.append(info.targetSpaces || (last < 128 && cells.get(0).first() < 128) ? " " : "");
      }
      int start = text.length();
      for (Cell cell : cells) {
        text.append(cell.text);
      }
      return start;
    }
  }
}
