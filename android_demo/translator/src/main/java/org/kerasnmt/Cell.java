package org.kerasnmt;

/** One code point, or one whole protected span. Lengths and positions in a part count these. */
final class Cell {
  static final int NOWHERE = -1;
  static final Cell SPACE = new Cell(" ", false, NOWHERE, NOWHERE);

  final String text;
  final boolean isSpan;
  // Where it came from: chars of the user's text in a source, and code points of the model's text
  // in a translation. Both are NOWHERE if this library added it.
  final int start;
  final int end;

  Cell(String text, boolean isSpan, int start, int end) {
    this.text = text;
    this.isSpan = isSpan;
    this.start = start;
    this.end = end;
  }

  boolean isOneOf(String characters) {
    return !isSpan && characters.contains(text);
  }

  char first() {
    return text.charAt(0);
  }

  char last() {
    return text.charAt(text.length() - 1);
  }
}
