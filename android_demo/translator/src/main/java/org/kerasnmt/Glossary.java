package org.kerasnmt;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import org.json.JSONException;
import org.json.JSONObject;

/** The terms that an export holds. kerasnmt/text/glossary.py says in which case they match. */
final class Glossary {
  private final Map<String, String> exact = new HashMap<>();
  private final Map<String, String> anyCase = new HashMap<>();
  private final Map<String, String> labels = new HashMap<>();
  // Of the terms that begin with each character.
  private final Map<Character, Set<Integer>> lengths = new HashMap<>();

  Glossary(JSONObject terms) throws JSONException {
    for (Iterator<String> keys = terms.keys(); keys.hasNext(); ) {
      String term = keys.next();
      String lowered = Text.lower(term);
      exact.put(term, terms.getString(term));
      boolean isCapitals = term.equals(Text.upper(term)) && !term.equals(lowered);
      boolean isLabel = startsUpper(term) && startsUpper(terms.getString(term));
      Map<String, String> table = isLabel ? labels : anyCase;
      if (!isCapitals && !table.containsKey(lowered)) {
        table.put(lowered, terms.getString(term));
      }
      if (!lengths.containsKey(lowered.charAt(0))) {
        lengths.put(lowered.charAt(0), new HashSet<Integer>());
      }
      lengths.get(lowered.charAt(0)).add(term.length());
    }
  }

  /** The line's terms, longest first, and the spans that no term covers. */
  List<Token> apply(String line, List<Token> spans, Rules rules) {
    if (exact.isEmpty()) {
      return spans;
    }
    BitSet inside = new BitSet();
    int previous = -1;
    for (Matcher letter = rules.inWord.matcher(line); letter.find(); previous = letter.end()) {
      inside.set(letter.start() + (letter.start() == previous ? 0 : 1), letter.end());
    }
    for (Token span : spans) {
      inside.clear(span.start, span.end + 1);
      inside.set(span.start + 1, span.end);
    }
    String lowered = Text.lower(line);
    Map<Long, Token> terms = new TreeMap<>();
    for (int start = 0; start < line.length(); start++) {
      Set<Integer> possible = inside.get(start) ? null : lengths.get(lowered.charAt(start));
      for (int length : possible == null ? Collections.<Integer>emptySet() : possible) {
        int end = start + length;
        if (end <= line.length() && !inside.get(end)) {
          String text = translation(line.substring(start, end), lowered.substring(start, end));
          if (text != null) {
            long rank = start - ((long) line.codePointCount(start, end) << 32);
            terms.put(rank, new Token(Token.Kind.SPAN, start, end, text));
            terms.get(rank).isTerm = true;
          }
        }
      }
    }
    List<Token> found = new ArrayList<>(terms.values());
    found.addAll(spans);
    List<Token> chosen = new ArrayList<>();
    BitSet taken = new BitSet();
    for (Token span : found) {
      if (taken.get(span.start, span.end).isEmpty()) {
        taken.set(span.start, span.end);
        chosen.add(span);
      }
    }
    return chosen;
  }

  /** Whether a text has each as often as it is listed, perhaps with a capital or short ending. */
  static boolean holdsTerms(String text, List<String> translations, Rules rules) {
    int[] rest = new int[text.length() + 1]; // from inside a word, how far it goes on
    for (Matcher word = rules.word.matcher(text); word.find(); ) {
      for (int at = word.start() + 1; at < word.end(); at++) {
        rest[at] = word.end() - at;
      }
    }
    for (String term : translations) {
      String capital = Text.upper(term.substring(0, 1)) + term.substring(1);
      int longestEnding = term.codePointCount(0, term.length()) > 3 ? 2 : 0;
      int count = 0;
      for (int at = 0; at + term.length() <= text.length(); at++) {
        boolean isThere = text.startsWith(term, at) || text.startsWith(capital, at);
        count += isThere && rest[at] == 0 && rest[at + term.length()] <= longestEnding ? 1 : 0;
      }
      if (count < Collections.frequency(translations, term)) {
        return false;
      }
    }
    return true;
  }

  private String translation(String text, String lowered) {
    if (exact.containsKey(text)) {
      return exact.get(text);
    }
    return (labels.containsKey(lowered) && !text.equals(lowered) ? labels : anyCase).get(lowered);
  }

  private static boolean startsUpper(String text) {
    return Character.isUpperCase(text.codePointAt(0));
  }
}
