package org.kerasnmt;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.Assert.assertEquals;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.regex.Matcher;
import java.util.stream.Collectors;
import org.json.JSONArray;
import org.json.JSONObject;
import org.junit.Test;

/** Spans, sentences and alignment, around an engine that reverses the words of a sentence. */
public class TextTest {
  private static ScriptedEngine reverser(String language) throws Exception {
    return new ScriptedEngine(new JSONObject().put("source", language), TextTest::reverse);
  }

  private static Engine.Hypothesis reverse(String sentence) {
    List<String> words = Arrays.asList(sentence.split(" "));
    Engine.Hypothesis hypothesis = new Engine.Hypothesis();
    hypothesis.sourceEnds = ends(words);
    Collections.reverse(words);
    hypothesis.targetEnds = ends(words);
    hypothesis.text = String.join(" ", words);
    hypothesis.status = Translation.Status.COMPLETE;
    hypothesis.attention = new float[words.size()][words.size()];
    for (int row = 0; row < words.size(); row++) {
      Arrays.fill(hypothesis.attention[row], 0.1f);
      hypothesis.attention[row][words.size() - 1 - row] = 0.6f;
    }
    return hypothesis;
  }

  private static int[] ends(List<String> words) {
    int[] ends = new int[words.size()];
    for (int i = 0; i < ends.length; i++) {
      ends[i] = String.join(" ", words.subList(0, i + 1)).getBytes(UTF_8).length;
    }
    return ends;
  }

  private static String originOf(String word, String input) throws Exception {
    Translation translation = new Translator(reverser("de")).translate(input);
    int start = translation.text.indexOf(word);
    return translation.sourceOf(start, start + word.length()).stream()
        .mapToObj(at -> input.substring(at, at + 1))
        .collect(Collectors.joining());
  }

  @Test
  public void findsTheSpansOfTheSharedVectors() throws Exception {
    Info info = reverser("de").info();
    JSONArray vectors = ScriptedEngine.vectors().getJSONArray("spans");
    for (int i = 0; i < vectors.length(); i++) {
      String text = vectors.getJSONObject(i).getString("text");
      List<String> found = new ArrayList<>();
      for (Matcher span = info.rules.spans.matcher(text); span.find(); ) {
        found.add(span.group());
      }
      assertEquals(vectors.getJSONObject(i).getJSONArray("spans"), new JSONArray(found));
    }
  }

  @Test
  public void splitsTheSentencesOfTheSharedVectors() throws Exception {
    JSONArray vectors = ScriptedEngine.vectors().getJSONArray("sentences");
    for (int i = 0; i < vectors.length(); i++) {
      JSONObject vector = vectors.getJSONObject(i);
      List<String> sentences = new ArrayList<>();
      for (int at = 0; at < vector.getJSONArray("sentences").length(); at++) {
        sentences.add(vector.getJSONArray("sentences").getString(at));
      }
      JSONObject info = new JSONObject().put("source", vector.get("source"));
      info.put("placeholders", "").put("lower_capitals", false);
      ScriptedEngine engine = new ScriptedEngine(info, TextTest::reverse);
      new Translator(engine).translate(String.join(vector.optString("between", " "), sentences));
      assertEquals(sentences, engine.asked);
    }
  }

  @Test
  public void runnersUpChangeOneSentenceAndKeepItsMarks() throws Exception {
    Engine plain = new ScriptedEngine(new JSONObject().put("n_best", 2), TextTest::reverse);
    Engine engine =
        new Engine() {
          public Info info() {
            return plain.info();
          }

          public Hypothesis translate(String sentence) {
            return reverse(sentence);
          }

          public List<Hypothesis> nBest(String sentence) {
            Hypothesis other = new Hypothesis();
            other.text = "x";
            other.score = -sentence.length();
            other.status = Translation.Status.COMPLETE;
            return Arrays.asList(reverse(sentence), other);
          }

          public void close() {}
        };
    List<String> texts = new ArrayList<>();
    new Translator(engine).nBest("* Hund. <b>Ja</b>", 5).forEach(one -> texts.add(one.text));
    assertEquals(Arrays.asList("* Hund. <b>Ja</b>", "* Hund. <b>X</b>", "* X <b>Ja</b>"), texts);
  }

  @Test
  public void alignmentPointsIntoTheTextAsItWasTyped() throws Exception {
    String typed = "  𠮷野 Ma\u0308dchen \t lacht.\r\n\nEs sieht  https://a.de/x heute";
    assertEquals("𠮷野", originOf("𠮷野", typed));
    assertEquals("Ma\u0308dchen", originOf("Mädchen", typed));
    assertEquals("lacht.", originOf("lacht", typed));
    assertEquals("https://a.de/x", originOf("a.de", typed));
    assertEquals("heute", originOf("Heute", typed));
  }

  @Test
  public void alignmentSurvivesNormalisationThatLengthensAWord() throws Exception {
    assertEquals("\u0958\u0958", originOf("\u0915\u093c\u0915\u093c", "\u0958\u0958 b"));
    assertEquals("b", originOf("b", "\u0958\u0958 b"));
  }

  @Test
  public void copiedTextHasNoOrigin() throws Exception {
    assertEquals("", originOf("42", "Ein Hund\n42"));
  }

  @Test
  public void aVeryLongLineLosesNoWord() throws Exception {
    String line = String.join(" ", Collections.nCopies(20_000, "Wort"));
    assertEquals(line, new Translator(reverser("de")).translate(line).text);
  }
}
