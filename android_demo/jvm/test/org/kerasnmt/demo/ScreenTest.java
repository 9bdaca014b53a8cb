package org.kerasnmt.demo;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertNotEquals;
import static org.junit.Assert.assertSame;
import static org.junit.Assert.assertTrue;
import static org.robolectric.Shadows.shadowOf;

import android.app.Activity;
import android.content.ClipboardManager;
import android.content.Intent;
import android.content.pm.PackageManager;
import android.graphics.Color;
import android.net.Uri;
import android.os.Bundle;
import android.os.Parcel;
import android.text.SpannableString;
import android.view.View;
import java.util.Arrays;
import java.util.Collections;
import java.util.concurrent.Semaphore;
import org.junit.After;
import org.junit.Before;
import org.junit.Test;
import org.junit.runner.RunWith;
import org.kerasnmt.Models;
import org.kerasnmt.Translator;
import org.robolectric.RobolectricTestRunner;
import org.robolectric.RuntimeEnvironment;
import org.robolectric.annotation.Config;
import org.robolectric.annotation.GraphicsMode;
import org.robolectric.shadows.ShadowToast;

/** The real screen, with the APK's resources and model, and the real runtime. */
@RunWith(RobolectricTestRunner.class)
@Config(sdk = 35, qualifiers = "w360dp-h640dp-xhdpi")
@GraphicsMode(GraphicsMode.Mode.NATIVE)
public class ScreenTest {
  private static final String SENTENCE = "Ein kleiner Hund springt über einen roten Zaun.";

  private Translator reference;
  private String expected;
  private Screen screen;

  @Before
  public void start() throws Exception {
    reference = Translator.open(Models.REAL);
    expected = reference.translate(SENTENCE).text;
    screen = new Screen(new Intent());
  }

  @After
  public void stop() {
    screen.controller.close();
    reference.close();
  }

  private static Intent selection(boolean readOnly) {
    return new Intent(Intent.ACTION_PROCESS_TEXT)
        .setType("text/plain")
        .putExtra(Intent.EXTRA_PROCESS_TEXT, SENTENCE)
        .putExtra(Intent.EXTRA_PROCESS_TEXT_READONLY, readOnly);
  }

  private void restart(Intent intent) throws Exception {
    screen.controller.close();
    screen = new Screen(intent);
  }

  @Test
  public void typingShowsTheTranslationAndTheTime() throws Exception {
    assertFalse(screen.view(R.id.copy).isEnabled());
    screen.type(SENTENCE);
    assertEquals(expected, screen.text(R.id.target));
    assertTrue(screen.text(R.id.timing).matches("[0-9]+\\.[0-9] ms.*"));
    assertTrue(screen.text(R.id.source_label).matches("From .+"));

    screen.type("");
    assertEquals("", screen.text(R.id.target) + screen.text(R.id.timing));
  }

  @Test
  public void aResultThatWasOvertakenIsNeverShown() throws Exception {
    screen.view(R.id.source).setText("Zwei Männer sitzen.");
    screen.awaitWorker(); // its result now waits on the main thread
    Semaphore gate = new Semaphore(0);
    screen.activity().session.worker.execute(gate::acquireUninterruptibly);
    screen.view(R.id.source).setText(SENTENCE); // returns although the worker is held
    screen.idle();
    String meanwhile = screen.text(R.id.target);
    gate.release();
    screen.settle();

    assertEquals("", meanwhile);
    assertEquals(expected, screen.text(R.id.target));
  }

  @Test
  public void touchingAWordLightsItsSourceUntilTheNextEdit() throws Exception {
    screen.type(SENTENCE);
    int offset = expected.indexOf(' ', expected.length() / 4) + 1;
    screen.touch(offset);
    screen.save("light");

    String word = screen.lit(R.id.target).get(0);
    assertTrue(expected.startsWith(word, offset));
    int attended =
        reference.translate(SENTENCE).sourceOf(offset, offset + word.length()).nextSetBit(0);
    String first = screen.lit(R.id.source).get(0);
    assertTrue(SENTENCE.lastIndexOf(first, attended) + first.length() > attended);
    assertTrue(screen.text(R.id.origin).contains(first));

    screen.view(R.id.source).getEditableText().delete(0, 4);
    screen.touch(offset); // the old translation is still there, but its offsets are wrong now
    screen.settle();
    assertEquals(Collections.emptyList(), screen.lit(R.id.source));
  }

  @Test
  public void copyAndShareCarryTheTranslation() throws Exception {
    screen.type(SENTENCE);
    screen.view(R.id.copy).performClick();
    screen.view(R.id.share).performClick();

    ClipboardManager clipboard = screen.activity().getSystemService(ClipboardManager.class);
    assertEquals(expected, clipboard.getPrimaryClip().getItemAt(0).getText());
    Intent chooser = shadowOf(screen.activity()).getNextStartedActivity();
    Intent send = chooser.getParcelableExtra(Intent.EXTRA_INTENT, Intent.class);
    assertEquals(expected, send.getStringExtra(Intent.EXTRA_TEXT));
  }

  @Test
  public void aSelectionInAnotherAppIsTranslatedAndCanBeReplaced() throws Exception {
    PackageManager packages = screen.activity().getPackageManager();
    assertEquals(1, packages.queryIntentActivities(selection(true), 0).size());
    restart(selection(true));
    assertEquals(expected, screen.text(R.id.target));
    assertEquals(View.GONE, screen.view(R.id.replace).getVisibility());

    restart(selection(false));
    screen.view(R.id.replace).performClick();
    assertEquals(Activity.RESULT_OK, shadowOf(screen.activity()).getResultCode());
    Intent result = shadowOf(screen.activity()).getResultIntent();
    assertEquals(expected, result.getStringExtra(Intent.EXTRA_PROCESS_TEXT));
  }

  @Test
  public void sharedTextIsTranslatedAndASharedFileIsExplained() throws Exception {
    Intent send = new Intent(Intent.ACTION_SEND).setType("text/plain");
    assertEquals(1, screen.activity().getPackageManager().queryIntentActivities(send, 0).size());
    restart(new Intent(send).putExtra(Intent.EXTRA_TEXT, new SpannableString(SENTENCE)));
    assertEquals(expected, screen.text(R.id.target));
    assertEquals(View.GONE, screen.view(R.id.replace).getVisibility());

    restart(send.putExtra(Intent.EXTRA_STREAM, Uri.parse("content://documents/notes.txt")));
    assertTrue(ShadowToast.getTextOfLatestToast().contains("not a file"));
  }

  @Test
  public void theTextOutlastsARestartButAnotherAppsIsNotStored() throws Exception {
    screen.type("Zwei Männer sitzen.");
    restart(selection(true));
    assertEquals(SENTENCE, screen.text(R.id.source));
    restart(new Intent());
    assertEquals("Zwei Männer sitzen.", screen.text(R.id.source));
    assertEquals(reference.translate("Zwei Männer sitzen.").text, screen.text(R.id.target));
  }

  @Test
  public void rotationKeepsTheTextAndTheOpenModel() throws Exception {
    screen.type(SENTENCE);
    MainActivity before = screen.activity();
    screen.configure("+land");

    assertNotEquals(before, screen.activity());
    assertSame(before.session, screen.activity().session);
    assertEquals(SENTENCE, screen.text(R.id.source));
    assertEquals(expected, screen.text(R.id.target));
    screen.save("landscape");
  }

  @Test
  public void rotatingAnEmptyScreenKeepsTheLanguages() throws Exception {
    String label = screen.text(R.id.source_label);
    screen.configure("+land");
    assertEquals(label, screen.text(R.id.source_label));
  }

  @Test
  public void darkModeTurnsThePageDarkAndTheTextLight() throws Exception {
    assertTrue(Color.luminance(screen.draw().getPixel(1, 1)) > 0.8);
    screen.configure("+night");
    screen.type(SENTENCE);
    screen.touch(0);
    assertTrue(Color.luminance(screen.draw().getPixel(1, 1)) < 0.2);
    assertTrue(Color.luminance(screen.view(R.id.target).getCurrentTextColor()) > 0.8);
    screen.save("dark");
  }

  @Test
  public void aChosenModelLastsUntilTheBuiltInOneIsAskedFor() throws Exception {
    String bundled = screen.text(R.id.source_label);
    String code = reference.info.source;
    String other = code.replaceAll(".", "q");
    screen.choose(Models.withInfo("\"source\": \"" + code, "\"source\": \"" + other));
    assertEquals("From " + other, screen.text(R.id.source_label));

    restart(new Intent());
    assertEquals("From " + other, screen.text(R.id.source_label));
    screen.pick("English to French");
    screen.settle();
    assertEquals(bundled, screen.text(R.id.source_label));
    restart(new Intent());
    assertEquals(bundled, screen.text(R.id.source_label));
  }

  @Test
  public void chineseSwapsDirectionAndTheChoiceOutlastsARestart() throws Exception {
    assertEquals(View.GONE, screen.view(R.id.swap).getVisibility());
    screen.pick("Chinese to English");
    screen.type(SENTENCE);
    assertEquals("From Chinese", screen.text(R.id.source_label));
    assertEquals(View.GONE, screen.view(R.id.credits).getVisibility()); // this file has no card
    String translation = screen.text(R.id.target);

    assertEquals(View.VISIBLE, screen.view(R.id.swap).getVisibility());
    screen.view(R.id.swap).performClick();
    screen.settle();
    assertEquals(translation, screen.text(R.id.source));
    assertEquals("To Chinese", screen.text(R.id.target_label));
    restart(new Intent());
    assertEquals("To Chinese", screen.text(R.id.target_label));
  }

  @Test
  public void aBadFileGetsAMessageAndTheOldModelStays() throws Exception {
    screen.type(SENTENCE);
    screen.choose(new byte[100]);
    assertTrue(screen.text(R.id.problem).contains("not a .tflite file"));
    screen.choose(Arrays.copyOf(Models.bytes(), 5000));
    assertTrue(screen.text(R.id.problem).contains("cut short"));
    byte[] damaged = Models.sealed(Models.bytes());
    damaged[damaged.length / 2] ^= 1;
    screen.choose(damaged);
    assertTrue(screen.text(R.id.problem).contains("checksum"));
    screen.choose(Models.ofNewerFormat());
    assertTrue(screen.text(R.id.problem).contains("format version 9"));
    screen.save("problem");

    assertEquals(View.VISIBLE, screen.view(R.id.problem).getVisibility());
    assertEquals(expected, screen.text(R.id.target));
    assertEquals(0, RuntimeEnvironment.getApplication().getCacheDir().list().length);
    screen.type("");
    assertEquals(View.GONE, screen.view(R.id.problem).getVisibility());
  }

  @Test
  public void tooMuchTextIsKeptButRefused() throws Exception {
    screen.type(String.join("", Collections.nCopies(10_001, "Hund ")));
    assertTrue(screen.text(R.id.problem).contains("50,000"));
    assertEquals(50_005, screen.text(R.id.source).length());
    Bundle saved = new Bundle();
    screen.controller.saveInstanceState(saved);
    Parcel parcel = Parcel.obtain();
    parcel.writeBundle(saved);
    assertTrue(parcel.dataSize() < 50_000);
    screen.configure("+land");
    assertEquals(50_005, screen.text(R.id.source).length());
  }
}
