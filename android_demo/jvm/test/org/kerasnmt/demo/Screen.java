package org.kerasnmt.demo;

import static org.junit.Assert.assertEquals;
import static org.robolectric.Shadows.shadowOf;

import android.app.Activity;
import android.app.AlertDialog;
import android.content.ClipData;
import android.content.ClipboardManager;
import android.content.Intent;
import android.graphics.Bitmap;
import android.graphics.Canvas;
import android.graphics.Rect;
import android.net.Uri;
import android.os.Looper;
import android.text.Layout;
import android.text.Spanned;
import android.text.TextPaint;
import android.text.style.ClickableSpan;
import android.view.MotionEvent;
import android.view.View;
import android.widget.TextView;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.kerasnmt.Parrot;
import org.robolectric.Robolectric;
import org.robolectric.RuntimeEnvironment;
import org.robolectric.android.controller.ActivityController;
import org.robolectric.shadows.ShadowAlertDialog;

/** Works the screen as a user would. */
final class Screen {
  final ActivityController<MainActivity> controller;

  Screen(Intent intent) throws Exception {
    controller = Robolectric.buildActivity(MainActivity.class, intent).setup();
    settle();
  }

  MainActivity activity() {
    return controller.get();
  }

  TextView view(int id) {
    return activity().findViewById(id);
  }

  String text(int id) {
    return view(id).getText().toString();
  }

  List<String> lit(int id) {
    return marked(id, AlignmentView.Light.class);
  }

  List<String> marked(int id, Class<?> kind) {
    Spanned text = (Spanned) view(id).getText();
    List<String> words = new ArrayList<>();
    for (Object span : text.getSpans(0, text.length(), kind)) {
      words.add(text.toString().substring(text.getSpanStart(span), text.getSpanEnd(span)));
    }
    return words;
  }

  void awaitWorker() throws Exception {
    activity().session.worker.submit(() -> {}).get();
  }

  void idle() {
    shadowOf(Looper.getMainLooper()).idle();
  }

  void settle() throws Exception {
    awaitWorker();
    pass(20); // a frame, in which the result is laid out
  }

  /** Changes to a model whose answers are known. */
  Parrot useParrot() throws Exception {
    Parrot model = new Parrot();
    activity().session.load(() -> model.translator);
    settle();
    return model;
  }

  void pass(long milliseconds) {
    shadowOf(Looper.getMainLooper()).idleFor(Duration.ofMillis(milliseconds));
  }

  /** Presses Copy, and returns what the clipboard then holds. */
  String copy() {
    view(R.id.copy).performClick();
    ClipData clip = activity().getSystemService(ClipboardManager.class).getPrimaryClip();
    return clip == null ? null : clip.getItemAt(0).getText().toString();
  }

  /** The translation's links, or only those that are drawn underlined. */
  List<String> links(boolean underlined) {
    Spanned text = (Spanned) view(R.id.target).getText();
    List<String> words = new ArrayList<>();
    for (ClickableSpan link : text.getSpans(0, text.length(), ClickableSpan.class)) {
      TextPaint paint = new TextPaint();
      link.updateDrawState(paint);
      if (paint.isUnderlineText() || !underlined) {
        words.add(text.toString().substring(text.getSpanStart(link), text.getSpanEnd(link)));
      }
    }
    return words;
  }

  boolean isWhollyInSight(int id) {
    Rect seen = new Rect();
    return view(id).getGlobalVisibleRect(seen) && seen.height() == view(id).getHeight();
  }

  void type(String text) throws Exception {
    view(R.id.source).setText(text);
    settle();
  }

  /** Taps the translation just inside the character at an offset. */
  void touch(int offset) {
    TextView target = view(R.id.target);
    Layout layout = target.getLayout();
    float x = target.getTotalPaddingLeft() + layout.getPrimaryHorizontal(offset) + 2;
    float y = target.getTotalPaddingTop() + layout.getLineBaseline(layout.getLineForOffset(offset));
    for (int action : new int[] {MotionEvent.ACTION_DOWN, MotionEvent.ACTION_UP}) {
      target.dispatchTouchEvent(MotionEvent.obtain(0, 0, action, x, y, 0));
    }
  }

  void choose(byte[] file) throws Exception {
    view(R.id.open).performClick();
    Intent picker = shadowOf(activity()).getNextStartedActivityForResult().intent;
    assertEquals(Intent.ACTION_OPEN_DOCUMENT, picker.getAction());
    Uri document = Uri.parse("content://documents/model");
    shadowOf(activity().getContentResolver())
        .registerInputStream(document, new ByteArrayInputStream(file));
    shadowOf(activity()).receiveResult(picker, Activity.RESULT_OK, new Intent().setData(document));
    settle();
  }

  /** Presses a button, and returns the dialog that it opens. */
  AlertDialog dialogOf(int button) {
    assertEquals(View.VISIBLE, view(button).getVisibility());
    view(button).performClick();
    return ShadowAlertDialog.getLatestAlertDialog();
  }

  /** Picks a built-in model by its label, without waiting for it to open. */
  void pick(String label) {
    ShadowAlertDialog list = shadowOf(dialogOf(R.id.languages));
    list.clickOnItem(Arrays.asList(list.getItems()).indexOf(label));
  }

  void configure(String qualifiers) throws Exception {
    RuntimeEnvironment.setQualifiers(qualifiers);
    controller.configurationChange().visible();
    settle();
  }

  Bitmap draw() {
    idle();
    View window = activity().getWindow().getDecorView();
    Bitmap bitmap =
        Bitmap.createBitmap(window.getWidth(), window.getHeight(), Bitmap.Config.ARGB_8888);
    window.draw(new Canvas(bitmap));
    return bitmap;
  }

  void save(String name) throws IOException {
    save(draw(), name);
  }

  static void save(Bitmap picture, String name) throws IOException {
    File file = new File(System.getProperty("screenshots"), name + ".png");
    try (OutputStream out = new FileOutputStream(file)) {
      picture.compress(Bitmap.CompressFormat.PNG, 100, out);
    }
  }
}
