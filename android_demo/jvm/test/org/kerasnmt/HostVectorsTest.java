package org.kerasnmt;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertNotNull;

import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.json.JSONArray;
import org.json.JSONObject;
import org.junit.Test;
import org.junit.runner.RunWith;
import org.junit.runners.Parameterized;

/** The vectors that also hold Python and the web page to this behaviour. */
@RunWith(Parameterized.class)
public class HostVectorsTest {
  @Parameterized.Parameter(0)
  public String name;

  @Parameterized.Parameter(1)
  public JSONObject vector;

  @Parameterized.Parameters(name = "{0}")
  public static List<Object[]> cases() throws Exception {
    // tests/test_hosts.py gives further cases, made at random.
    String random = System.getenv("RANDOM_CASES");
    JSONArray all =
        random == null
            ? ScriptedEngine.vectors().getJSONArray("cases")
            : new JSONArray(new String(Files.readAllBytes(Paths.get(random)), UTF_8));
    List<Object[]> cases = new ArrayList<>();
    for (int i = 0; i < all.length(); i++) {
      cases.add(new Object[] {all.getJSONObject(i).getString("name"), all.getJSONObject(i)});
    }
    return cases;
  }

  @Test
  public void behavesAsTheVectorSays() throws Exception {
    ScriptedEngine engine = new ScriptedEngine(vector.getJSONObject("info"), this::reply);
    String input = vector.getString("input");
    float least = (float) vector.optDouble("min_confidence", 0);
    Translation translation = new Translator(engine).translate(input, least);

    List<String> calls = new ArrayList<>();
    vector.getJSONObject("calls").keys().forEachRemaining(calls::add);
    calls.addAll(Json.strings(vector, "repeated"));
    Collections.sort(calls);
    Collections.sort(engine.asked);
    assertEquals(calls, engine.asked);

    JSONObject expected = vector.getJSONObject("expected");
    assertEquals(expected.getString("text"), translation.text);
    assertEquals(expected.getDouble("score"), translation.score, 1e-6);
    assertEquals(expected.getInt("status"), translation.status.ordinal());
    assertEquals(expected.getJSONArray("restored"), new JSONArray(translation.restored));
    assertEquals(Json.strings(expected, "missing_words"), translation.missingWords);
    assertEquals(Json.strings(expected, "added"), translation.added);
    for (int at = 0; at < translation.missing.size(); at++) {
      int[] range = translation.missing.get(at);
      assertEquals(translation.missingWords.get(at), input.substring(range[0], range[1]));
    }
    if (expected.has("confidence")) {
      Float confidence = expected.isNull("confidence") ? null : number(expected, "confidence");
      assertEquals(confidence, translation.confidence);
      JSONArray doubtful = new JSONArray();
      addInCodePoints(doubtful, translation.doubtful.toArray(new int[0][]), translation.text);
      assertEquals(expected.getJSONArray("doubtful"), doubtful);
    }
    if (expected.has("source_ranges")) {
      JSONArray source = new JSONArray();
      JSONArray target = new JSONArray();
      for (Alignment alignment : translation.alignments) {
        addInCodePoints(source, alignment.sourceRanges(), input);
        addInCodePoints(target, alignment.targetRanges(), translation.text);
      }
      assertEquals(expected.getJSONArray("source_ranges"), source);
      assertEquals(expected.getJSONArray("target_ranges"), target);
    }
  }

  private Engine.Hypothesis reply(String sentence) {
    JSONObject reply = vector.optJSONObject("calls").optJSONObject(sentence);
    assertNotNull("the model was asked for: " + sentence, reply);
    Engine.Hypothesis hypothesis = new Engine.Hypothesis();
    hypothesis.text = reply.optString("text");
    hypothesis.score = (float) reply.optDouble("score");
    hypothesis.status = Translation.Status.values()[reply.optInt("status")];
    hypothesis.sourceEnds = ints(reply.optJSONArray("source_ends"));
    hypothesis.targetEnds = ints(reply.optJSONArray("target_ends"));
    int[] links = ints(reply.optJSONArray("links"));
    hypothesis.attention = new float[hypothesis.targetEnds.length][hypothesis.sourceEnds.length];
    for (int row = 0; row < links.length; row++) {
      hypothesis.attention[row][links[row]] = 1;
    }
    hypothesis.missing = reply.has("missing") ? ints(reply.optJSONArray("missing")) : null;
    if (reply.has("confidence")) {
      hypothesis.confidence = number(reply, "confidence");
      hypothesis.pieceConfidences = new float[links.length];
      for (int row = 0; row < links.length; row++) {
        hypothesis.pieceConfidences[row] =
            (float) reply.optJSONArray("piece_confidences").optDouble(row);
      }
    }
    return hypothesis;
  }

  private static Float number(JSONObject json, String key) {
    return (float) json.optDouble(key);
  }

  private static int[] ints(JSONArray array) {
    return IntStream.range(0, array == null ? 0 : array.length())
        .map(i -> array.optInt(i))
        .toArray();
  }

  private static void addInCodePoints(JSONArray all, int[][] ranges, String text) {
    for (int[] range : ranges) {
      JSONArray pair = new JSONArray();
      all.put(pair.put(text.codePointCount(0, range[0])).put(text.codePointCount(0, range[1])));
    }
  }
}
