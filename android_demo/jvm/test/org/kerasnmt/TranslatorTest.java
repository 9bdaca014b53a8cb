package org.kerasnmt;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertThrows;
import static org.junit.Assert.assertTrue;
import static org.junit.Assume.assumeFalse;

import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.After;
import org.junit.Before;
import org.junit.Test;

/** The library, a real export and the real runtime. Nothing here needs the model to be good. */
public class TranslatorTest {
  private static final String[] SENTENCES = {
    "Ein Hund läuft.", "Zwei Männer sitzen auf einer Bank.", "我爱中国。", "A cat sleeps."
  };

  private Translator translator;
  private Engine engine;

  @Before
  public void open() throws IOException {
    translator = Translator.open(Models.REAL);
    byte[] bytes = Models.bytes();
    ByteBuffer model = ByteBuffer.allocateDirect(bytes.length);
    model.put(bytes).rewind();
    engine = LiteRtEngine.open(model);
  }

  @After
  public void close() {
    translator.close();
    engine.close();
  }

  private static void assertRefused(byte[] model, String reason) throws IOException {
    File file = Models.write(model);
    String message = assertThrows(IOException.class, () -> Translator.open(file)).getMessage();
    assertTrue(message, message.contains(reason) && !message.contains("\n"));
  }

  @Test
  public void piecesCoverBothTextsAndAttentionSumsToOne() {
    for (String sentence : SENTENCES) {
      Engine.Hypothesis best = engine.translate(sentence);
      assertFalse(best.text.isEmpty());
      assertTrue(best.score <= 0);
      assertEquals(sentence.getBytes(UTF_8).length, best.sourceEnds[best.sourceEnds.length - 1]);
      assertEquals(best.text.getBytes(UTF_8).length, best.targetEnds[best.targetEnds.length - 1]);
      for (float[] row : best.attention) {
        double sum = 0;
        for (float weight : row) {
          sum += weight;
        }
        // The weight on the source's end token is left out.
        assertTrue("a row sums to " + sum, sum > 0 && sum < 1.001);
      }
    }
  }

  @Test
  public void inputThatOverflowsTheTensorIsReportedAsTooLong() {
    String text = String.join("", Collections.nCopies(engine.info().maxSourceBytes, "中"));
    assertEquals(Translation.Status.SOURCE_TOO_LONG, engine.translate(text).status);
  }

  @Test
  public void aShortSentenceIsNotAffectedByALongOneBeforeIt() {
    String first = translator.translate(SENTENCES[0]).text;
    translator.translate(SENTENCES[1]);
    assertEquals(first, translator.translate(SENTENCES[0]).text);
  }

  @Test
  public void linesAreTranslatedOneByOne() {
    String first = translator.translate(SENTENCES[0]).text;
    String second = translator.translate(SENTENCES[1]).text;
    assertEquals(
        first + "\n\n" + second,
        translator.translate(SENTENCES[0] + "\r\n \n" + SENTENCES[1]).text);
  }

  @Test
  public void numbersPlaceholdersAndUrlsSurvive() {
    assumeFalse(translator.info.placeholders.isEmpty());
    String text = translator.translate("{name} sieht 73914 Hunde auf https://a.de/Bär?id=7.").text;
    for (String span : new String[] {"{name}", "73914", "https://a.de/Bär?id=7"}) {
      assertTrue(text, text.contains(span));
    }
  }

  @Test
  public void halfAnEmojiIsNotInvalidInput() {
    assertTrue(translator.translate("Ein \ud83d Hund").status != Translation.Status.INVALID_INPUT);
  }

  @Test
  public void threadsGetTheirOwnTranslations() throws Exception {
    ExecutorService threads = Executors.newFixedThreadPool(4);
    List<Future<Translation>> results = new ArrayList<>();
    for (int i = 0; i < 100; i++) {
      String sentence = SENTENCES[i % SENTENCES.length];
      results.add(threads.submit(() -> translator.translate(sentence)));
    }
    threads.shutdown();
    for (int i = 0; i < results.size(); i++) {
      Translation alone = translator.translate(SENTENCES[i % SENTENCES.length]);
      assertEquals(alone.text, results.get(i).get().text);
      assertEquals(alone.score, results.get(i).get().score, 0);
    }
  }

  @Test
  public void aClosedTranslatorRefusesWorkButItsResultsLast() {
    Translation translation = translator.translate(SENTENCES[0]);
    translator.close();
    assertThrows(IllegalStateException.class, () -> translator.translate(SENTENCES[0]));
    assertFalse(translation.sourceOf(0, translation.text.length()).isEmpty());
  }

  @Test
  public void otherKindsOfFileAreRefused() throws IOException {
    assertRefused(new byte[0], "not a .tflite file");
    assertRefused("Ein Hund läuft.\tA dog runs.\n".getBytes(UTF_8), "not a .tflite file");
    assertRefused(Models.withoutInfo(), "not a translator made by kerasnmt");
    assertRefused(Models.withInfo("kerasnmt", "whatever"), "not a translator made by kerasnmt");
    assertRefused(Models.withInfo("{\"source", "<\"source"), "not a translator made by kerasnmt");
  }

  @Test
  public void aFileThatIsCutShortIsRefused() throws IOException {
    byte[] whole = Models.bytes();
    for (int length : new int[] {8, 100, whole.length / 2, whole.length - 64}) {
      assertRefused(Arrays.copyOf(whole, length), "cut short");
    }
  }

  @Test
  public void aNewerFormatIsRefused() throws IOException {
    assertRefused(Models.ofNewerFormat(), "format version 9");
  }
}
