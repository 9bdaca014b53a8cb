package org.kerasnmt;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.json.JSONArray;
import org.json.JSONException;
import org.json.JSONObject;

/**
 * The text rules for a model: this library's, with what the model was trained with. {@code
 * kerasnmt/text/rules.py} says what each means. A pattern that does not apply never matches.
 */
final class Rules {
  static final class Mark {
    Token.Kind kind;
    Pattern pattern;
    Pattern close; // null unless it finds pairs
    String reserved;
    boolean soft;
  }

  static final class Case {
    Pattern when;
    Pattern word;
    Pattern sharpS;
    String raise;
  }

  final Pattern spans;
  final Pattern ownPatterns;
  final Pattern plain;
  final Pattern inWord;
  final Pattern word;
  final Pattern message;
  final Pattern entity;
  final JSONObject entities;
  final List<Mark> marks = new ArrayList<>();

  final Pattern sentenceEnd;
  final Pattern noEnd;
  final Pattern doubtfulEnd;

  final List<Case> cases = new ArrayList<>();
  final List<String> acronyms;
  final Pattern needsCapital;
  final Pattern needsNoCapital;
  final Pattern elision;
  final boolean dotlessI;
  final boolean dottedI;

  final Pattern name;
  final Pattern run;
  final Pattern stop;
  final Pattern usualRun;
  final Pattern counted;
  final List<String> symbols; // null if they were not counted

  final Pattern numeric;
  final Pattern number;
  final Pattern wellFormed;
  final Pattern identifier;
  final Pattern date;
  final Pattern amount;
  final Pattern unconverted;
  final Pattern quantityPiece;
  final Map<Pattern, String> layouts;
  final Map<Pattern, String> ordinals;
  final Pattern readNumber;
  final Pattern times;
  final boolean readsTimes;
  final boolean targetMyriads;
  final JSONObject numerals;
  final JSONArray scales;
  final JSONArray months;
  final JSONArray dates;
  final String more;
  final String separators; // empty if the source's need no change
  final String targetSeparators;

  Rules(JSONObject info) throws JSONException {
    JSONObject table = new JSONObject(Text.join(Arrays.asList(RuleTable.JSON)));
    JSONObject json = table.getJSONObject("general");
    JSONObject trained = trained(info, json);
    List<String> tags = Json.strings(trained, "languages");
    String source = tags.isEmpty() ? languageTag(info.getString("source"), table) : tags.get(0);
    String target = tags.isEmpty() ? languageTag(info.getString("target"), table) : tags.get(1);
    layOver(json, table.getJSONObject("sources"), source);
    layOver(json, table.getJSONObject("targets"), target);

    plain = pattern(json, "plain");
    inWord = pattern(json, "in_word");
    word = pattern(json, "word");
    message = pattern(json, "message");
    entity = pattern(json, "entity");
    entities = json.getJSONObject("entities");
    boolean protects = !info.getString("placeholders").isEmpty();
    addMarks(json, protects, trained.optBoolean("reads_brackets"));

    sentenceEnd = pattern(json, "sentence_end");
    noEnd = pattern(json, "no_end");
    doubtfulEnd = pattern(json, "doubtful_end");

    addCases(info.getBoolean("lower_capitals") ? json : trained);
    acronyms = Json.strings(trained, "acronyms");
    needsCapital = pattern(json, "needs_capital");
    needsNoCapital = pattern(json, "needs_no_capital");
    elision = pattern(json, "elision");
    dotlessI = json.getBoolean("dotless_i");
    dottedI = json.getBoolean("dotted_i");

    name = pattern(json, "name");
    run = pattern(json, "run");
    stop = compile(info.getBoolean("split_sentences") ? json.getString("stop") : "");
    usualRun = pattern(json, "usual_run");
    counted = pattern(json, "counted");
    symbols = trained.isNull("symbols") ? null : Json.strings(trained, "symbols");

    targetMyriads = json.getBoolean("target_myriads");
    if (json.getBoolean("myriads") == targetMyriads) {
      json.put("amount", json.optString("in_words")).put("unconverted", "").put("date", "");
    }
    months = json.getJSONArray("months");
    dates = json.getJSONArray("dates");
    if (!json.getString("date").isEmpty() && months.length() > 0) {
      json.put("times", json.getString("hours"));
    } else {
      json.put("date", "");
    }
    date = pattern(json, "date");
    numeric = pattern(json, "numeric");
    number = pattern(json, "number");
    wellFormed = pattern(json, "well_formed");
    identifier = pattern(json, "identifier");
    amount = pattern(json, "amount");
    unconverted = pattern(json, "unconverted");
    quantityPiece = pattern(json, "quantity_piece");
    layouts = byPattern(json.getJSONArray("layouts"));
    ordinals = byPattern(json.getJSONArray("ordinals"));
    readNumber = pattern(json, "read_number");
    times = pattern(json, "times");
    readsTimes = trained.optBoolean("reads_times");
    numerals = json.getJSONObject("numerals");
    scales = json.getJSONArray("scales");
    more = json.getString("more");
    String ours = separators(source, table);
    String theirs = separators(target, table);
    separators = theirs.isEmpty() || theirs.equals(ours) ? "" : ours;
    targetSeparators = theirs.isEmpty() ? ".," : theirs;

    ownPatterns = pattern(trained, "own_patterns");
    boolean isSpaced = !ours.isEmpty() && Character.isSpaceChar(ours.charAt(1));
    String spaced = isSpaced ? json.getString("spaced_number") : "";
    String first = "";
    String own = trained.optString("own_patterns");
    for (String one : Arrays.asList(own, json.getString("date"), json.getString("amount"), spaced)) {
      first += one.isEmpty() ? "" : one + "|";
    }
    spans = compile(protects ? first + json.getString("spans") : "");
  }

  private static Map<Pattern, String> byPattern(JSONArray rows) throws JSONException {
    Map<Pattern, String> forms = new LinkedHashMap<>();
    for (int at = 0; at < rows.length(); at++) {
      forms.put(compile(rows.getJSONArray(at).getString(0)), rows.getJSONArray(at).getString(1));
    }
    return forms;
  }

  private void addMarks(JSONObject json, boolean protects, boolean readsBrackets)
      throws JSONException {
    for (JSONObject one : Json.objects(json, "marks")) {
      Mark mark = new Mark();
      mark.kind = Token.Kind.valueOf(Text.upper(one.getString("kind")));
      mark.pattern = pattern(one, "pattern");
      mark.close = one.has("close") ? pattern(one, "close") : null;
      mark.soft = readsBrackets && one.optBoolean("prose");
      mark.reserved = mark.soft ? "" : one.getString("reserved");
      boolean isUnseen = mark.kind == Token.Kind.SPACE || mark.kind == Token.Kind.HIDDEN;
      if (protects || (isUnseen && mark.close == null)) {
        marks.add(mark);
      }
    }
  }

  private void addCases(JSONObject json) throws JSONException {
    for (JSONObject one : Json.objects(json, "cases")) {
      Case rule = new Case();
      rule.when = pattern(one, "when");
      rule.word = pattern(one, "word");
      rule.sharpS = pattern(one, "sharp_s");
      rule.raise = one.getString("raise");
      cases.add(rule);
    }
  }

  /** Release 2 stored all its rules, in which what is the model's own must be found. */
  private static JSONObject trained(JSONObject info, JSONObject general) throws JSONException {
    JSONObject stored = Json.object(info, "rules");
    if (!stored.has("marks")) {
      return stored;
    }
    String spans = info.getString("span_pattern");
    int end = Math.max(0, spans.lastIndexOf(general.getString("first_of_release_2")));
    stored.put("own_patterns", spans.substring(0, end));
    for (JSONObject rule : Json.objects(stored, "cases")) {
      Matcher found = pattern(general, "acronyms_of_release_2").matcher(rule.getString("word"));
      if (found.find()) {
        stored.put("acronyms", new JSONArray(Arrays.asList(found.group(1).split("\\|"))));
      }
    }
    for (JSONObject mark : Json.objects(stored, "marks")) {
      stored.put("reads_brackets", stored.optBoolean("reads_brackets") || mark.optBoolean("soft"));
    }
    return stored;
  }

  private static String languageTag(String label, JSONObject table) throws JSONException {
    String[] subtags = label.toLowerCase(Locale.ROOT).split("[-_]", 3);
    String code = table.getJSONObject("aliases").optString(subtags[0], subtags[0]);
    return subtags.length > 1 ? code + "-" + subtags[1] : code;
  }

  private static String code(String tag) {
    return tag.split("-", 2)[0];
  }

  private static String separators(String tag, JSONObject table) throws JSONException {
    JSONObject languages = table.getJSONObject("separators");
    for (String wanted : Arrays.asList(tag, code(tag))) {
      for (Iterator<String> keys = languages.keys(); keys.hasNext(); ) {
        String key = keys.next();
        if (Arrays.asList(languages.getString(key).split(" ")).contains(wanted)) {
          return key;
        }
      }
    }
    return "";
  }

  private static void layOver(JSONObject json, JSONObject languages, String tag)
      throws JSONException {
    JSONObject over = Json.object(languages, languages.has(tag) ? tag : code(tag));
    for (Iterator<String> keys = over.keys(); keys.hasNext(); ) {
      String key = keys.next();
      json.put(key, over.get(key));
    }
  }

  private static Pattern pattern(JSONObject json, String key) {
    return compile(json.optString(key));
  }

  private static Pattern compile(String source) {
    // The JVM looks behind by chars, not code points, unless a supplementary character follows in
    // the pattern. This branch adds one, and never matches, since no line has NUL.
    return Pattern.compile((source.isEmpty() ? "" : source + "|") + "\\x00\ud800\udc00");
  }
}
