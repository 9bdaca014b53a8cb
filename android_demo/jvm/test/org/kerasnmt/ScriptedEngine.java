package org.kerasnmt;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Function;
import org.json.JSONObject;

/** An engine that needs no model, for testing what the library does around one. */
final class ScriptedEngine implements Engine {
  final List<String> asked = new ArrayList<>();
  private final Info info;
  private final Function<String, Hypothesis> answer;

  /** Its info is that of the shared vectors, with some changes. */
  ScriptedEngine(JSONObject changes, Function<String, Hypothesis> answer) throws Exception {
    JSONObject json = vectors().getJSONObject("info");
    for (Iterator<String> keys = changes.keys(); keys.hasNext(); ) {
      String key = keys.next();
      json.put(key, changes.get(key));
    }
    info = Info.parse(json.toString());
    this.answer = answer;
  }

  static JSONObject vectors() throws Exception {
    byte[] bytes = Files.readAllBytes(Paths.get(System.getProperty("vectors")));
    return new JSONObject(new String(bytes, UTF_8));
  }

  @Override
  public Info info() {
    return info;
  }

  @Override
  public Hypothesis translate(String sentence) {
    asked.add(sentence);
    return answer.apply(sentence);
  }

  @Override
  public void close() {}
}
