package org.kerasnmt.demo;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertNull;
import static org.junit.Assert.assertSame;
import static org.junit.Assert.assertTrue;
import static org.robolectric.Shadows.shadowOf;

import android.content.ClipData;
import android.content.ClipboardManager;
import android.content.Intent;
import android.view.View;
import android.view.ViewGroup;
import android.widget.RadioButton;
import java.io.IOException;
import java.util.Arrays;
import java.util.concurrent.Semaphore;
import org.junit.After;
import org.junit.Before;
import org.junit.Test;
import org.junit.runner.RunWith;
import org.kerasnmt.Parrot;
import org.robolectric.RobolectricTestRunner;
import org.robolectric.annotation.Config;
import org.robolectric.annotation.GraphicsMode;
import org.robolectric.annotation.Implementation;
import org.robolectric.annotation.Implements;
import org.robolectric.shadows.ShadowToast;

/** The screen with long text, a slow model, doubts and candidates. */
@RunWith(RobolectricTestRunner.class)
@Config(sdk = 35, qualifiers = "w360dp-h640dp-xhdpi")
@GraphicsMode(GraphicsMode.Mode.NATIVE)
public class EditingTest {
  private static final String LONG = Parrot.sentences(400, "\n"); // 20,000 characters

  private Screen screen;
  private Parrot model;

  @Before
  public void start() throws Exception {
    screen = new Screen(new Intent());
    model = screen.useParrot();
  }

  @After
  public void stop() {
    model.permits.release(1_000_000);
    screen.controller.close();
  }

  /** Lets the model translate some sentences, and waits until it is held up at the next. */
  private void allow(int sentences) throws InterruptedException {
    model.permits.release(sentences);
    while (model.permits.availablePermits() > 0 || !model.permits.hasQueuedThreads()) {
      Thread.sleep(2);
    }
  }

  private boolean looksBusy() {
    return screen.activity().findViewById(R.id.busy).getVisibility() == View.VISIBLE
        && !screen.view(R.id.copy).isEnabled();
  }

  private RadioButton candidate(int at) {
    return (RadioButton) screen.activity().<ViewGroup>findViewById(R.id.candidates).getChildAt(at);
  }

  @Test
  public void aPasteShowsWorkAndResultsAsTheyComeAndCopyWaitsForTheEnd() throws Exception {
    screen.type("Ein Hund bellt.");
    screen.activity().session.millisecondsBetweenResults = 0;
    model.permits.drainPermits();
    screen.view(R.id.source).setText("Der Hund ruht. Kein Hund da. Mein Hund isst.");
    assertNull(screen.copy());
    screen.pass(200);
    assertTrue(looksBusy());

    allow(1);
    screen.pass(20);
    assertEquals("Der dog ruht. Kein Hund da. Mein Hund isst.", screen.text(R.id.target));
    assertTrue(screen.text(R.id.timing).contains("2 sentences to go"));
    assertTrue(looksBusy());
    assertNull(screen.copy());
    screen.save("busy");

    model.permits.release(100);
    screen.settle();
    assertFalse(looksBusy());
    assertEquals("Der dog ruht. Kein dog da. Mein dog isst.", screen.copy());
  }

  @Test
  public void anEditEndsTheWorkOnTheTextBeforeIt() throws Exception {
    screen.activity().session.millisecondsBetweenResults = 0;
    model.permits.drainPermits();
    screen.view(R.id.source).setText(LONG);
    allow(1);
    screen.view(R.id.source).setText("");
    model.permits.release(1000);
    screen.settle();
    assertEquals(2, model.asked.size());
  }

  @Test
  public void theOldModelsOutputCannotBeCopiedWhileAnotherOpens() throws Exception {
    screen.type("Ein Hund bellt.");
    Semaphore gate = new Semaphore(0);
    screen.activity().session.worker.execute(gate::acquireUninterruptibly);
    screen.pick("English to French");
    String copied = screen.copy();
    screen.pass(200);
    String status = screen.text(R.id.timing);
    gate.release();
    screen.settle();

    assertNull(copied);
    assertEquals("Opening the model…", status);
    assertFalse(screen.copy().equals("Ein dog bellt."));
  }

  @Test
  public void aKeyInALongTextRedoesOneSentenceAndBringsItIntoSight() throws Exception {
    screen.type(LONG + "Der Hund ruht");
    assertFalse(screen.links(false).contains("ruht"));
    model.asked.clear();
    screen.view(R.id.source).append("e");
    screen.settle();

    assertEquals(Arrays.asList("Der Hund ruhte"), model.asked);
    assertEquals(LONG.replace("Hund", "dog") + "Der dog ruhte", screen.copy());
    assertTrue(screen.links(false).contains("ruhte"));
    assertTrue(screen.links(false).size() < 100);
    screen.touch(screen.text(R.id.target).lastIndexOf("dog"));
    assertEquals("“dog” came from “Hund”.", screen.text(R.id.origin));
    assertEquals(LONG.length() + "Der ".length(), screen.view(R.id.source).getSelectionStart());
  }

  @Test
  public void anOriginIsQuotedWithNoSpaceThatTheSourceLacks() throws Exception {
    screen.type("Ein Hund火车票 bellt");
    screen.touch(screen.text(R.id.target).indexOf("dog"));
    assertEquals("“dog” came from “Hund火车票”.", screen.text(R.id.origin));
  }

  @Test
  public void aLongTextLeavesCopyAndErrorsInSight() throws Exception {
    for (String turn : new String[] {"+land", "+port"}) {
      screen.configure(turn);
      screen.type(LONG);
      screen.save("long" + turn);
      assertTrue(screen.isWhollyInSight(R.id.source) && screen.isWhollyInSight(R.id.copy));
      screen.type(LONG + "Absturz");
      assertTrue(screen.isWhollyInSight(R.id.problem));
    }
  }

  @Test
  public void aFailedRunShowsAnErrorAndNoTextUntilItsCauseHasGone() throws Exception {
    screen.type("Ein Hund bellt.");
    screen.type("Ein Hund bellt. Absturz");
    assertEquals("Cannot translate: the model failed to run", screen.text(R.id.problem));
    assertEquals("", screen.text(R.id.target));
    screen.type("Ein Hund bellt.");
    assertEquals(View.GONE, screen.view(R.id.problem).getVisibility());
  }

  @Test
  public void aRefusedModelIsReportedEvenIfTheUserTypesMeanwhile() throws Exception {
    screen.activity().session.load(() -> { throw new IOException("it is cut short."); });
    screen.awaitWorker();
    screen.type("Ein Hund");
    assertTrue(screen.text(R.id.problem).contains("cut short"));
    screen.type("Ein Hund bellt.");
    assertEquals("", screen.text(R.id.problem));
  }

  @Implements(ClipboardManager.class)
  public static class RefusingClipboard {
    @Implementation
    protected void setPrimaryClip(ClipData clip) {
      throw new SecurityException("not allowed");
    }
  }

  @Test
  @Config(shadows = RefusingClipboard.class)
  public void aRefusedClipboardIsReported() throws Exception {
    screen.type("Ein Hund bellt.");
    screen.view(R.id.copy).performClick();
    assertTrue(ShadowToast.getTextOfLatestToast().contains("did not allow copying"));
  }

  @Test
  public void doubtfulWordsAreUnderlinedAndNamedOnceForAScreenReader() throws Exception {
    screen.type("Über 3 Hunde boxen im Taxi heute");
    screen.save("doubts");
    assertEquals(Arrays.asList("boxen", "Taxi"), screen.links(true));
    CharSequence note = screen.view(R.id.doubts).getText();
    assertTrue(note.toString(), note.toString().matches(".*guessing.*Underlined words may be wrong: boxen, Taxi"));
    assertEquals(
        View.ACCESSIBILITY_LIVE_REGION_POLITE, screen.view(R.id.doubts).getAccessibilityLiveRegion());
    assertFalse(screen.view(R.id.target).createAccessibilityNodeInfo().isEditable());

    screen.type("Über 3 Hunde boxen im Taxi heute früh");
    assertSame(note, screen.view(R.id.doubts).getText());
    screen.type("Ein Hund bellt.");
    assertEquals(Arrays.asList(), screen.links(true));
    assertEquals(View.GONE, screen.view(R.id.doubts).getVisibility());
  }

  @Test
  public void missingWordsAreMarkedInTheSourceAsItWasTypedAndExplained() throws Exception {
    screen.type("Über  3 Hunde\nla\u0308uft der Hund   nicht heim");
    screen.save("missing");
    assertEquals(Arrays.asList("nicht"), screen.marked(R.id.source, AlignmentView.Missing.class));
    assertTrue(screen.text(R.id.missing).matches(".*red may be missing.*: nicht"));
    screen.type("Ein Hund bellt.");
    assertEquals(Arrays.asList(), screen.marked(R.id.source, AlignmentView.Missing.class));
    assertEquals(View.GONE, screen.view(R.id.missing).getVisibility());
  }

  @Test
  public void theCardIsShownAsText() {
    assertEquals(
        "A parrot\n\nLicense: CC0\n\nCredits:\n<b>Tatoeba</b>\nOthers\n\nScores:\nBLEU: 39.5",
        shadowOf(screen.dialogOf(R.id.credits)).getMessage().toString());
  }

  @Test
  public void aPickedCandidateIsCopiedAndLastsUntilTheNextEdit() throws Exception {
    screen.type("Ein Hund");
    assertTrue(candidate(0).isChecked());
    assertEquals("Ein cur", candidate(2).getText().toString());
    candidate(1).performClick();
    screen.save("candidates");
    screen.configure("+land");
    assertTrue(candidate(1).isChecked());
    assertEquals("Ein hound", screen.copy());

    screen.type("Der Hund");
    assertEquals("Der dog", screen.copy());
    screen.type(Parrot.sentences(3, " "));
    assertNull(candidate(0));
  }
}
