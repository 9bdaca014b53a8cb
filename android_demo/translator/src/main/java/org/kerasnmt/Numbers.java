package org.kerasnmt;

import java.math.BigDecimal;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.json.JSONArray;

/** A number as the target language writes it, as in kerasnmt/text/numbers.py. */
final class Numbers {
  private static final String SPACES = " \u00a0\u2009\u202f";

  private final String line;
  private final Rules rules;
  private Map<Integer, Integer> identifiers; // the end of each, by its start

  Numbers(String line, Rules rules) {
    this.line = line;
    this.rules = rules;
  }

  /** A span that is no number stays as it is. */
  String rewritten(int start, int end) {
    String text = line.substring(start, end);
    if (rules.ownPatterns.matcher(text).matches()) {
      return text;
    }
    Matcher date = rules.date.matcher(text);
    if (date.matches()) {
      return date(date.group(1), date.group(2), date.group(3));
    }
    Matcher amount = rules.amount.matcher(Text.narrow(text));
    if (amount.matches()) {
      return amount(amount.group(1), amount.group(2), amount.group(3));
    }
    if (!rules.numeric.matcher(text).lookingAt()) {
      return text;
    }
    text = rules.targetMyriads ? text : Text.narrow(text);
    if (rules.separators.isEmpty() || isIdentifier(start, end)) {
      return text;
    }
    StringBuffer rewritten = new StringBuffer();
    Matcher number = rules.number.matcher(text);
    while (number.find()) {
      number.appendReplacement(rewritten, separated(number.group()));
    }
    return number.appendTail(rewritten).toString();
  }

  /** Of "3 million", 300万 or 三百五十. A last digit takes the next unit: 两万五 is 25,000. */
  static BigDecimal value(String quantity, Rules rules) {
    BigDecimal total = BigDecimal.ZERO;
    BigDecimal section = total;
    BigDecimal number = total;
    long unit = 0;
    long largest = 0;
    String piece = "";
    for (Matcher pieces = rules.quantityPiece.matcher(quantity); pieces.find(); ) {
      piece = pieces.group();
      long worth = rules.numerals.optLong(piece, -1);
      BigDecimal factor = BigDecimal.valueOf(worth);
      if (Character.isDigit(piece.charAt(0))) {
        number = new BigDecimal(piece.replace(",", ""));
      } else if (0 <= worth && worth < 10) {
        number = number.movePointRight(1).add(factor);
        unit = worth > 0 ? unit : 0;
      } else if (worth >= 10) {
        if (worth < 10_000 && !piece.equals("thousand")) {
          section = section.add(number.signum() == 0 ? factor : number.multiply(factor));
        } else {
          section = section.add(number);
          boolean isLargest = worth > largest;
          total =
              isLargest ? total.add(section).multiply(factor) : total.add(section.multiply(factor));
          section = BigDecimal.ZERO;
          largest = Math.max(largest, worth);
        }
        number = BigDecimal.ZERO;
        unit = worth;
      }
    }
    boolean takesUnit = unit > 0 && piece.length() == 1;
    return total.add(section).add(number.multiply(BigDecimal.valueOf(takesUnit ? unit / 10 : 1)));
  }

  private boolean isIdentifier(int start, int end) {
    if (identifiers == null) {
      identifiers = new HashMap<>();
      for (Matcher found = rules.identifier.matcher(line); found.find(); ) {
        identifiers.put(found.start(), found.end());
      }
    }
    return Integer.valueOf(end).equals(identifiers.get(start));
  }

  private String separated(String number) {
    String form = number.replace(rules.separators.charAt(0), 'd');
    for (char group : (rules.separators.charAt(1) + SPACES).toCharArray()) {
      form = form.replace(group, 'g');
    }
    if (!rules.wellFormed.matcher(form).lookingAt()) {
      return number;
    }
    String target = rules.targetSeparators;
    return form.replace('d', target.charAt(0)).replace('g', target.charAt(1));
  }

  private String date(String year, String month, String day) {
    String text = rules.dates.optString((day == null ? 0 : 1) + (year == null ? 0 : 2));
    text = year == null ? text : text.replace("y", value(year, rules).toPlainString());
    text = day == null ? text : text.replace("d", value(day, rules).toPlainString());
    return text.replace("M", rules.months.optString(value(month, rules).intValue() - 1));
  }

  private String amount(String currency, String first, String quantity) {
    String text = laidOut(quantity);
    Matcher lead = rules.quantityPiece.matcher(quantity);
    if (first != null && !first.isEmpty() && lead.lookingAt()) {
      // "3 to 5 million" begins at 3 million, but "500 to 1 million" at 500.
      boolean sharesUnit = value(first, rules).compareTo(value(lead.group(), rules)) < 0;
      String low = sharesUnit ? first + quantity.substring(lead.end()) : first;
      text = spelled(value(low, rules)) + "–" + text;
    }
    boolean isMore = quantity.matches(".*[多余餘].*");
    return isMore ? rules.more.replace("#", currency + text) : currency + text;
  }

  private String laidOut(String quantity) {
    StringBuilder text = new StringBuilder();
    for (Map.Entry<Pattern, String> layout : rules.layouts.entrySet()) {
      Matcher parts = layout.getKey().matcher(quantity);
      if (parts.matches()) {
        for (char field : layout.getValue().toCharArray()) {
          int group = "ab".indexOf(field) + 1;
          text.append(group > 0 ? spelled(value(parts.group(group), rules)) : field);
        }
        break;
      }
    }
    return text.toString();
  }

  private String spelled(BigDecimal number) {
    String word = "";
    for (int at = 0; at < rules.scales.length() && word.isEmpty(); at++) {
      JSONArray scale = rules.scales.optJSONArray(at);
      BigDecimal scaled = number.movePointLeft(scale.optInt(0)).stripTrailingZeros();
      if (scaled.compareTo(BigDecimal.ONE) >= 0 && scaled.scale() <= 2) {
        number = scaled;
        word = scale.optString(1);
      }
    }
    String plain = number.signum() == 0 ? "0" : number.stripTrailingZeros().toPlainString();
    StringBuilder text = new StringBuilder(plain.replace('.', rules.targetSeparators.charAt(0)));
    int digits = (plain + ".").indexOf('.');
    for (int at = digits - 3; at > 0 && digits > 4 && !rules.targetMyriads; at -= 3) {
      text.insert(at, rules.targetSeparators.charAt(1));
    }
    return text + word;
  }
}
