package org.kerasnmt;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;

/** From what the model wrote for a part to what the user reads, with every span there once. */
final class Restorer {
  static final String WIDE_PUNCTUATION = "，；：、。！？";
  private static final String PUNCTUATION = ",;:.!?" + WIDE_PUNCTUATION;

  final List<Cell> cells = new ArrayList<>();
  final List<String> restored = new ArrayList<>(); // the spans that the model dropped
  private final Part part;
  private final BitSet missing = new BitSet();

  /** If the model wrote nothing, the result is the part itself. */
  Restorer(Part part, String written) {
    this.part = part;
    missing.set(0, part.spans.size());
    read(written);
    List<Integer> dropped = new ArrayList<>();
    for (int span = missing.nextSetBit(0); span >= 0; span = missing.nextSetBit(span + 1)) {
      dropped.add(part.spans.get(span));
      restored.add(part.cells.get(part.spans.get(span)).text);
    }
    if (cells.isEmpty()) {
      for (Cell cell : part.cells) {
        cells.add(new Cell(cell.text, cell.isSpan, Cell.NOWHERE, Cell.NOWHERE));
      }
      return;
    }
    if (part.continues) {
      reopenSentence();
    }
    for (int place : dropped) {
      putBack(place);
    }
    keepApart();
  }

  private void read(String written) {
    boolean capitals = part.isCapitals();
    for (int at = 0, origin = 0, end; at < written.length(); at = end, origin++) {
      end = written.offsetByCodePoints(at, 1);
      String text = written.substring(at, end);
      int span = part.info.placeholders.indexOf(text);
      if (span >= 0 && missing.get(span)) {
        missing.clear(span);
        cells.add(new Cell(part.cells.get(part.spans.get(span)).text, true, origin, origin + 1));
      } else if (span >= 0) { // repeated or invented
        boolean atEnd = end == written.length();
        boolean endsWord = atEnd || (" " + PUNCTUATION).indexOf(written.charAt(end)) >= 0;
        if (endsWord && !cells.isEmpty() && cells.get(cells.size() - 1).isOneOf(" ")) {
          cells.remove(cells.size() - 1);
        }
      } else if (!cells.isEmpty() || !text.equals(" ")) {
        String shown = capitals ? text.toUpperCase(Locale.ROOT) : text;
        cells.add(new Cell(shown, false, origin, origin + 1));
      }
    }
  }

  /** The model takes every part for a sentence, and closes it. */
  private void reopenSentence() {
    Cell cut = part.cells.get(part.cells.size() - 1);
    if (!cut.isOneOf(".!?。！？") && cells.get(cells.size() - 1).isOneOf(".。")) {
      Cell stop = cells.remove(cells.size() - 1);
      if (cut.isOneOf(",;:，；：、")) {
        cells.add(new Cell(stop.isOneOf(".") ? "," : "，", false, stop.start, stop.end));
      }
    }
  }

  /** Inserts a dropped span between words, about as far along as it stood in the source. */
  private void putBack(int place) {
    int size = cells.size();
    long stretch = part.cells.size() - 1;
    long wanted = (long) place * size;
    int at = 0;
    for (int gap = 1; gap <= size; gap++) {
      String openers = gap == size - 1 ? " " + PUNCTUATION : " " + WIDE_PUNCTUATION;
      boolean nearer = Math.abs(gap * stretch - wanted) < Math.abs(at * stretch - wanted);
      if (nearer && (gap == size || cells.get(gap).isOneOf(openers))) {
        at = gap;
      }
    }
    cells.add(at, new Cell(part.cells.get(place).text, true, Cell.NOWHERE, Cell.NOWHERE));
    if (size > 0) {
      char neighbour = at > 0 ? cells.get(at - 1).last() : cells.get(1).first();
      if (part.info.targetSpaces || neighbour < 128) {
        cells.add(Math.max(at, 1), Cell.SPACE);
      }
    }
  }

  /** Puts a space where a span would otherwise fuse with a digit or another span. */
  private void keepApart() {
    for (int at = cells.size() - 1; at > 0; at--) {
      Cell left = cells.get(at - 1);
      Cell right = cells.get(at);
      if (left.isSpan || right.isSpan) {
        String fusing = left.isSpan && right.isSpan ? "[A-Za-z0-9]{2}" : "[0-9]{2}";
        if (("" + left.last() + right.first()).matches(fusing)) {
          cells.add(at, Cell.SPACE);
        }
      }
    }
  }
}
