package org.kerasnmt;

/** One code point, or one whole span, of a translation, and the marks on each side of it. */
final class Written {
  static final int NOWHERE = -1;

  String text;
  final int origin; // which code point of the model's text; NOWHERE if this library added it
  final Token span; // null for a code point
  String before = "";
  String after = "";

  Written(String text, int origin, Token span) {
    this.text = text;
    this.origin = origin;
    this.span = span;
  }

  static Written space() {
    return new Written(" ", NOWHERE, null);
  }

  boolean isOneOf(String characters) {
    return span == null && characters.contains(text);
  }

  boolean beginsWord() {
    return span != null || (origin != NOWHERE && Text.startsAlphanumeric(text));
  }

  char first() {
    return text.charAt(0);
  }

  char last() {
    return text.charAt(text.length() - 1);
  }
}
