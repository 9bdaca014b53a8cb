package org.kerasnmt;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;

/** A sentence, or a stretch of a long one: what the model translates in one call. */
final class Part {
  // A sentence somewhat longer than those of training still does better whole than in halves.
  private static final int SLACK = 2;
  private static final int NEVER_CUT_BYTES = 100;

  final List<Cell> cells;
  final boolean continues; // whether its sentence goes on in the next part
  final List<Integer> spans = new ArrayList<>(); // which cells are spans
  final Info info;

  Part(List<Cell> cells, boolean continues, Info info) {
    this.cells = cells;
    this.continues = continues;
    this.info = info;
    for (int at = 0; at < cells.size(); at++) {
      if (cells.get(at).isSpan) {
        spans.add(at);
      }
    }
  }

  /** Spans and punctuation alone are copied. A model that protects nothing gets everything. */
  boolean needsModel() {
    for (Cell cell : cells) {
      if (!cell.isSpan && Character.isLetter(cell.text.codePointAt(0))) {
        return true;
      }
    }
    return info.placeholders.isEmpty();
  }

  boolean isTooLong() {
    if (spans.size() > info.placeholders.length()) {
      return true;
    }
    int comfortable = Math.max(NEVER_CUT_BYTES, SLACK * info.comfortableBytes);
    return info.splitSentences
        && masked().getBytes(UTF_8).length > Math.min(info.maxSourceBytes, comfortable);
  }

  /** Whether it is lower-cased for the model. "STRAßE" is; "I" and "我爱NBA" are not. */
  boolean isCapitals() {
    int letters = 0;
    for (Cell cell : cells) {
      int c = cell.text.codePointAt(0);
      if (cell.isSpan || c == 'ß') {
        continue;
      }
      if (Character.isLetter(c) ? !Character.isUpperCase(c) : Character.isLowerCase(c)) {
        return false;
      }
      letters += Character.isLetter(c) ? 1 : 0;
    }
    return info.lowerCapitals && letters > 1;
  }

  /** What the model reads: a code point for each cell. "İ" alone would lower to two. */
  String modelInput() {
    String text = masked().replaceAll("(?<![\u00ab\u2039])\u00a0(?=\\p{L})", " ");
    return isCapitals() ? text.replace('İ', 'i').toLowerCase(Locale.ROOT) : text;
  }

  List<Part> halves() {
    return divide(Collections.singletonList(cutPoint()), true);
  }

  /** Cuts before each of the given cells, and drops the spaces at the cuts. */
  List<Part> divide(List<Integer> cuts, boolean withinSentence) {
    List<Part> parts = new ArrayList<>();
    for (int i = 0; i <= cuts.size(); i++) {
      int start = i == 0 ? 0 : cuts.get(i - 1);
      int end = i == cuts.size() ? cells.size() : cuts.get(i);
      boolean goesOn = end < cells.size() ? withinSentence : continues;
      if (start < end && cells.get(start).isOneOf(" ")) {
        start++;
      }
      if (start < end && cells.get(end - 1).isOneOf(" ")) {
        end--;
      }
      if (start < end) {
        parts.add(new Part(new ArrayList<>(cells.subList(start, end)), goesOn, info));
      }
    }
    return parts;
  }

  private String masked() {
    StringBuilder text = new StringBuilder();
    int used = 0;
    for (Cell cell : cells) {
      if (cell.isSpan) {
        text.append(info.placeholders.charAt(used++));
      } else {
        text.append(cell.text);
      }
    }
    return text.toString();
  }

  /**
   * The clause end nearest the middle, else the word end, else the middle itself. The outer fifths
   * do not count: a cut there would leave a scrap, and the rest still too long.
   */
  private int cutPoint() {
    int middle = cells.size() / 2;
    int margin = cells.size() / 5;
    int clause = -1;
    int word = -1;
    for (int end = margin + 1; end < cells.size() - margin; end++) {
      boolean endsWord = cells.get(end - 1).isOneOf(" ");
      boolean endsClause =
          cells.get(end - 1).isOneOf(Restorer.WIDE_PUNCTUATION)
              || (endsWord && end > 1 && cells.get(end - 2).isOneOf(",;:.!?"));
      if (endsClause && (clause < 0 || Math.abs(end - middle) < Math.abs(clause - middle))) {
        clause = end;
      }
      if (endsWord && (word < 0 || Math.abs(end - middle) < Math.abs(word - middle))) {
        word = end;
      }
    }
    return clause >= 0 ? clause : word >= 0 ? word : middle;
  }
}
