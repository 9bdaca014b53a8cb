package org.kerasnmt;

/** A character, span or mark of a line in normal form. kerasnmt/text/tokens.py explains them. */
final class Token {
  enum Kind {
    TEXT,
    SPACE,
    SPAN,
    STANDALONE,
    OPEN,
    CLOSE,
    BOUNDARY,
    STOP,
    HIDDEN,
    ACCELERATOR
  }

  Kind kind;
  final int start;
  final int end;
  String text; // what the model reads for a character, and what the translation gets for the rest
  Rules.Mark rule;
  Token partner;
  boolean isTerm; // a span whose text is from a glossary
  // What a mark may pair with, and as which half.
  String name = "";
  boolean opens;
  boolean closes;

  Token(Kind kind, int start, int end, String text) {
    this.kind = kind;
    this.start = start;
    this.end = end;
    this.text = text;
  }

  /** The token of the code point that begins at a char of a line. */
  static Token character(String line, int at) {
    String text = line.substring(at, line.offsetByCodePoints(at, 1));
    return new Token(text.equals(" ") ? Kind.SPACE : Kind.TEXT, at, at + text.length(), text);
  }

  boolean isContent() {
    return kind == Kind.TEXT || kind == Kind.SPAN || kind == Kind.STOP || kind == Kind.ACCELERATOR;
  }
}
