package org.kerasnmt;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** What Python's strings do by themselves. */
final class Text {
  private static final Pattern ALPHANUMERIC = Pattern.compile("[\\p{L}\\p{N}]");

  private Text() {}

  /** Lower case of equal length: "İ" alone would become two characters. */
  static String lower(String text) {
    return text.replace('İ', 'i').toLowerCase(Locale.ROOT);
  }

  static String upper(String text) {
    return text.toUpperCase(Locale.ROOT);
  }

  /** With ASCII for its full-width forms. */
  static String narrow(String text) {
    char[] chars = text.toCharArray();
    for (int at = 0; at < chars.length; at++) {
      chars[at] -= '！' <= chars[at] && chars[at] <= '～' ? '！' - '!' : 0;
    }
    return new String(chars);
  }

  static boolean startsAlphanumeric(String text) {
    return ALPHANUMERIC.matcher(text).lookingAt();
  }

  static String first(String text) {
    return text.substring(0, text.offsetByCodePoints(0, 1));
  }

  static int byteLength(String text) {
    return text.getBytes(UTF_8).length;
  }

  /** The code points of a text, each as a string. */
  static List<String> characters(String text) {
    List<String> found = new ArrayList<>();
    for (int at = 0, end; at < text.length(); at = end) {
      end = text.offsetByCodePoints(at, 1);
      found.add(text.substring(at, end));
    }
    return found;
  }

  static String join(List<String> texts) {
    StringBuilder joined = new StringBuilder();
    for (String text : texts) {
      joined.append(text);
    }
    return joined.toString();
  }
}
