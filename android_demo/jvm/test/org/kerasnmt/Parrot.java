package org.kerasnmt;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Semaphore;
import org.json.JSONObject;

/**
 * A model whose answers are known: it turns each "Hund" into "dog", word for word. It doubts a word
 * with an x, misses "nicht", fails on "Absturz", and has two other candidates for every sentence.
 */
public final class Parrot implements Engine {
  private static final String CARD =
      "{description: 'A parrot', license: CC0, credits: ['<b>Tatoeba</b>', Others],"
          + " scores: {BLEU: 39.5}}";

  public final List<String> asked = Collections.synchronizedList(new ArrayList<>());

  /** Each sentence takes a permit, so that a test can hold the model up. */
  public final Semaphore permits = new Semaphore(1_000_000);

  public final Translator translator;
  private final Info info;

  public Parrot() throws Exception {
    info =
        Info.parse(
            ScriptedEngine.vectors()
                .getJSONObject("info")
                .put("doubtful_sentence", 0.5)
                .put("doubtful_piece", 0.5)
                .put("n_best", 3)
                .put("card", new JSONObject(CARD))
                .toString());
    translator = new Translator(this);
  }

  /** Different sentences, each followed by a separator. */
  public static String sentences(int count, String separator) {
    StringBuilder text = new StringBuilder();
    for (int at = 0; at < count; at++) {
      char[] letters = {(char) ('a' + at % 23), (char) ('a' + at / 23)};
      String name = new String(letters);
      text.append("Ein kleiner Hund springt über einen roten " + name + "zaun." + separator);
    }
    return text.toString();
  }

  @Override
  public Info info() {
    return info;
  }

  @Override
  public Hypothesis translate(String sentence) {
    permits.acquireUninterruptibly();
    asked.add(sentence);
    if (sentence.contains("Absturz")) {
      throw new IllegalStateException("the model failed to run");
    }
    Hypothesis best = answer(sentence, "dog", -1);
    String[] pieces = best.text.split("(?= )");
    best.sourceEnds = ends(sentence.split("(?= )"));
    best.targetEnds = ends(pieces);
    best.attention = new float[pieces.length][pieces.length];
    best.confidence = sentence.contains("x") ? 0.2f : 0.9f;
    best.pieceConfidences = new float[pieces.length];
    best.missing = new int[pieces.length];
    for (int piece = 0; piece < pieces.length; piece++) {
      best.missing[piece] = pieces[piece].matches(" ?nicht\\W*") ? 1 : 0;
      best.attention[piece][piece] = 1;
      best.pieceConfidences[piece] = pieces[piece].contains("x") ? 0.2f : 0.9f;
    }
    return best;
  }

  @Override
  public List<Hypothesis> nBest(String sentence) {
    List<Hypothesis> all = new ArrayList<>();
    for (String word : new String[] {"dog", "hound", "cur"}) {
      all.add(answer(sentence, word, -1 - all.size()));
    }
    return all;
  }

  @Override
  public void close() {}

  private static Hypothesis answer(String sentence, String word, float score) {
    Hypothesis answer = new Hypothesis();
    answer.text = sentence.replace("Hund", word);
    answer.score = score;
    answer.status = Translation.Status.COMPLETE;
    return answer;
  }

  private static int[] ends(String[] pieces) {
    int[] ends = new int[pieces.length];
    for (int piece = 0, end = 0; piece < pieces.length; piece++) {
      ends[piece] = end += pieces[piece].getBytes(UTF_8).length;
    }
    return ends;
  }
}
