package org.kerasnmt.demo;

import android.content.Context;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The names of languages. A built-in model's come from its file's name, such as en-fr.tflite. */
final class Languages {
  private static final Pattern DIRECTION = Pattern.compile("([a-z]{2,3})-([a-z]{2,3})\\.tflite");

  private Languages() {}

  static Locale locale(String code) {
    return Locale.forLanguageTag(code.replace('_', '-'));
  }

  /** A model's languages are any codes that its maker liked, so some have no name. */
  static String name(String code) {
    Locale locale = locale(code);
    boolean named = !locale.getDisplayLanguage().equalsIgnoreCase(locale.getLanguage());
    return named ? locale.getDisplayName() : code;
  }

  /** "English to French", or else the file's own name. */
  static String direction(Context context, String file) {
    Matcher codes = DIRECTION.matcher(file);
    return codes.matches()
        ? context.getString(R.string.direction, name(codes.group(1)), name(codes.group(2)))
        : file;
  }

  /** The name that a file for the opposite direction would have; null if there is none. */
  static String reverse(String file) {
    Matcher codes = DIRECTION.matcher(file == null ? "" : file);
    return codes.matches() ? codes.replaceFirst("$2-$1.tflite") : null;
  }
}
