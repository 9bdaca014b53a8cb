package org.kerasnmt;

import java.text.Normalizer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/** A line of the user's text in normal form: NFC, with ASCII white space collapsed and trimmed. */
final class Line {
  // NUL pads the model's tensors, and U+2581 is how SentencePiece writes a space.
  private static final String SPACES = " \t\013\f\r\0\u2581";

  final Info info;
  final String text;
  final String indent;
  final String trailing;
  final List<Token> tokens;
  int[] origins; // for each char of text, and for its end, an offset in the user's text
  String reserved = ""; // characters that would spoil its markup if the model added them
  final BitSet sentenceEnds = new BitSet();

  Line(String whole, int start, int end, Info info) {
    this.info = info;
    origins = new int[end - start + 1];
    StringBuilder normal = new StringBuilder();
    for (int from = start, to; from < end; from = to + 1) {
      to = from;
      while (to < end && SPACES.indexOf(whole.charAt(to)) < 0) {
        to++;
      }
      if (to > from) {
        addWord(normal, whole, from, to);
      }
    }
    text = normal.toString();
    String typed = text.isEmpty() ? "" : whole.substring(start, end);
    typed = typed.endsWith("\r") ? typed.substring(0, typed.length() - 1) : typed;
    int first = 0;
    int last = typed.length();
    while (first < last && " \t".indexOf(typed.charAt(first)) >= 0) {
      first++;
    }
    while (last > first && " \t".indexOf(typed.charAt(last - 1)) >= 0) {
      last--;
    }
    indent = typed.substring(0, first);
    trailing = typed.substring(last);
    tokens = new Lexer(this).read();
  }

  String typed(Token token) {
    return text.substring(token.start, token.end);
  }

  /** Whether a token is a run of symbols, and the given char beside it belongs to a word. */
  boolean touches(Token token, int at) {
    boolean isRun = token.kind == Token.Kind.STANDALONE && token.rule == null;
    char next = isRun && 0 <= at && at < text.length() ? text.charAt(at) : ' ';
    return next < '\u0e00' && Character.isLetter(next);
  }

  /** Where NFC changes a word's length, the offsets inside that word are approximate. */
  private void addWord(StringBuilder normal, String whole, int from, int to) {
    String word = Normalizer.normalize(whole.substring(from, to), Normalizer.Form.NFC);
    if (normal.length() > 0) {
      normal.append(' ');
    }
    int at = normal.length();
    normal.append(word);
    if (normal.length() >= origins.length) {
      origins = Arrays.copyOf(origins, 2 * normal.length());
    }
    for (int i = 0; i < word.length(); i++) {
      origins[at + i] = Math.min(from + i, to - 1);
    }
    origins[normal.length()] = to;
  }
}
