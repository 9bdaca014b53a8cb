package org.kerasnmt;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertTrue;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.json.JSONArray;
import org.json.JSONObject;
import org.junit.Test;

/**
 * On a phone, java.util.regex is ICU, which refuses or misreads some patterns that the JVM takes.
 * Every other test runs on the JVM's, so this one holds the two together.
 */
public class IcuTest {
  @Test
  public void icuFindsWhatTheJvmFindsForEveryRuleOnEveryVector() throws Exception {
    Set<String> patterns = new TreeSet<>();
    try (Translator translator = Translator.open(Models.REAL)) {
      collect(translator.info.rules, patterns);
    }
    JSONObject info = ScriptedEngine.vectors().getJSONObject("info").put("rules", new JSONObject());
    JSONObject table = new JSONObject(String.join("", RuleTable.JSON));
    for (Iterator<String> codes = table.getJSONObject("sources").keys(); codes.hasNext(); ) {
      String code = codes.next();
      String target = code.equals("en") ? "zh" : code.equals("de") ? "fr" : "en";
      collect(new Rules(info.put("source", code).put("target", target)), patterns);
    }
    List<String> texts = inputs();
    assertTrue(patterns.size() > 10 && texts.size() > 10);

    StringBuilder records = new StringBuilder();
    for (String pattern : patterns) {
      records.append("P" + pattern + "\0T" + String.join("\0T", texts) + "\0");
    }
    Process icu =
        new ProcessBuilder(System.getProperty("icu"))
            .redirectInput(Models.write(records.toString().getBytes(UTF_8)))
            .start();
    try (BufferedReader found = new BufferedReader(new InputStreamReader(icu.getInputStream()))) {
      for (String pattern : patterns) {
        Matcher matcher = Pattern.compile(pattern).matcher("");
        for (String text : texts) {
          assertEquals(pattern + " in " + text, matches(matcher.reset(text)), found.readLine());
        }
      }
    }
  }

  private static String matches(Matcher matcher) {
    StringBuilder line = new StringBuilder();
    while (matcher.find()) {
      line.append(matcher.start() + "-" + matcher.end() + " ");
    }
    return line.toString();
  }

  /** The inputs of the shared vectors, but for the few that UTF-8 records cannot hold. */
  private static List<String> inputs() throws Exception {
    List<String> texts = new ArrayList<>();
    JSONArray cases = ScriptedEngine.vectors().getJSONArray("cases");
    for (int at = 0; at < cases.length(); at++) {
      String text = cases.getJSONObject(at).getString("input");
      if (!text.contains("\0") && UTF_8.newEncoder().canEncode(text)) {
        texts.add(text);
      }
    }
    return texts;
  }

  /** Finds the patterns by reflection, so that a new rule cannot be forgotten. */
  private static void collect(Object from, Set<String> patterns) throws IllegalAccessException {
    for (Field field : from.getClass().getDeclaredFields()) {
      field.setAccessible(true);
      Object value = field.get(from);
      if (value instanceof Pattern) {
        patterns.add(value.toString());
      } else if (value instanceof List) {
        for (Object rule : (List<?>) value) {
          if (!(rule instanceof String)) {
            collect(rule, patterns);
          }
        }
      }
    }
  }
}
