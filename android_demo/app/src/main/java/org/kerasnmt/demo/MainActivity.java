package org.kerasnmt.demo;

import android.app.Activity;
import android.app.Dialog;
import android.content.ActivityNotFoundException;
import android.content.ClipData;
import android.content.ClipboardManager;
import android.content.ComponentName;
import android.content.Intent;
import android.os.Build;
import android.os.Bundle;
import android.os.Handler;
import android.os.Looper;
import android.text.Editable;
import android.text.TextUtils;
import android.text.TextWatcher;
import android.view.View;
import android.widget.EditText;
import android.widget.TextView;
import android.widget.Toast;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.kerasnmt.Info;
import org.kerasnmt.Translation;

/** The one screen: it hands each edit to the session, and shows the state that comes back. */
public final class MainActivity extends Activity
    implements Session.Listener,
        CandidateRow.Listener,
        Dialogs.Listener,
        TextWatcher,
        View.OnClickListener {
  private static final int CHOOSE_MODEL = 1;
  private static final String DRAFT = "draft";
  private static final int NAMED_WORDS = 5;
  private static final int[] BUTTONS = {
    R.id.copy, R.id.share, R.id.replace, R.id.swap, R.id.languages, R.id.open, R.id.credits
  };
  // Most keys are answered sooner, and to look busy for each would flicker.
  private static final long BUSY_AFTER_MILLISECONDS = 150;

  Session session;
  private final Handler busyTimer = new Handler(Looper.getMainLooper());
  private EditText source;
  private TextView target;
  private AlignmentView alignment;
  private CandidateRow candidates;
  private Session.State current; // null from an edit or a change of model until its first result
  private Session.State latest;
  private Dialog dialog;

  @Override
  protected void onCreate(Bundle saved) {
    super.onCreate(saved);
    setContentView(R.layout.main);
    source = findViewById(R.id.source);
    target = findViewById(R.id.target);
    alignment = new AlignmentView(source, target, findViewById(R.id.origin));
    candidates = new CandidateRow(findViewById(R.id.candidates), this);
    for (int id : BUTTONS) {
      findViewById(id).setOnClickListener(this);
    }
    boolean readOnly = getIntent().getBooleanExtra(Intent.EXTRA_PROCESS_TEXT_READONLY, false);
    setVisible(R.id.replace, getIntent().hasExtra(Intent.EXTRA_PROCESS_TEXT) && !readOnly);

    Session kept = (Session) getLastNonConfigurationInstance();
    session = kept != null ? kept : new Session(this);
    session.setListener(this);
    show(new Session.State());
    source.addTextChangedListener(this);
    source.setText(kept != null ? kept.text : firstText());
    if (kept == null) {
      expect(R.string.opening);
    }
  }

  /** The text that another app sent, or else the one that the user left here. */
  private String firstText() {
    if (!isGuest()) {
      return getPreferences(MODE_PRIVATE).getString(DRAFT, "");
    }
    boolean shared = Intent.ACTION_SEND.equals(getIntent().getAction());
    CharSequence text =
        getIntent().getCharSequenceExtra(shared ? Intent.EXTRA_TEXT : Intent.EXTRA_PROCESS_TEXT);
    if (text == null) { // a .txt file has the same type as text
      Toast.makeText(this, R.string.no_text, Toast.LENGTH_LONG).show();
    }
    return text == null ? "" : text.toString();
  }

  /** Whether another app opened this screen. Its text is then not ours to store. */
  private boolean isGuest() {
    String action = getIntent().getAction();
    return Intent.ACTION_SEND.equals(action) || Intent.ACTION_PROCESS_TEXT.equals(action);
  }

  @Override
  protected void onPause() {
    super.onPause();
    if (!isGuest()) {
      getPreferences(MODE_PRIVATE).edit().putString(DRAFT, session.text).apply();
    }
  }

  @Override
  public Object onRetainNonConfigurationInstance() {
    return session;
  }

  @Override
  protected void onDestroy() {
    super.onDestroy();
    if (dialog != null) {
      dialog.dismiss();
    }
    busyTimer.removeCallbacksAndMessages(null);
    session.setListener(null);
    if (!isChangingConfigurations()) {
      session.close();
    }
  }

  @Override
  public void beforeTextChanged(CharSequence text, int start, int count, int after) {}

  @Override
  public void onTextChanged(CharSequence text, int start, int before, int count) {}

  @Override
  public void afterTextChanged(Editable text) {
    // Android ends an app whose saved state passes about a megabyte.
    source.setSaveEnabled(text.length() <= Session.MAX_CHARACTERS);
    expect(R.string.translating);
    session.translate(text.toString());
  }

  /** Takes what is on the screen out of use until the session has answered. */
  private void expect(int activity) {
    if (current == null && activity != R.string.opening) {
      return;
    }
    current = null;
    alignment.invalidate();
    busyTimer.removeCallbacksAndMessages(null);
    busyTimer.postDelayed(
        new Runnable() {
          @Override
          public void run() {
            candidates.hide();
            setNote(R.id.missing, "");
            setNote(R.id.doubts, "");
            setNote(R.id.problem, "");
            setStatus(getString(activity), true);
          }
        },
        BUSY_AFTER_MILLISECONDS);
  }

  @Override
  public void show(Session.State state) {
    current = latest = state;
    busyTimer.removeCallbacksAndMessages(null);
    if (state.info != null) {
      String from = Languages.name(state.info.source);
      setText(R.id.source_label, getString(R.string.source_label, from));
      setText(R.id.target_label, getString(R.string.target_label, Languages.name(state.info.target)));
      setLocale(source, state.info.source);
      setLocale(target, state.info.target);
    }
    setNote(R.id.problem, state.problem);
    setVisible(R.id.languages, state.builtIn.size() > (state.current == null ? 0 : 1));
    setVisible(R.id.swap, state.builtIn.contains(Languages.reverse(state.current)));
    setVisible(R.id.credits, state.info != null && !Dialogs.card(this, state.info).isEmpty());
    candidates.show(state.translations, session.candidate);
    showTranslation(state);
  }

  @Override
  public void pick(int candidate) {
    if (current != null) {
      session.candidate = candidate;
      showTranslation(current);
    }
  }

  private void showTranslation(Session.State state) {
    int last = state.translations.size() - 1;
    Translation shown = last < 0 ? null : state.translations.get(Math.min(session.candidate, last));
    alignment.show(shown);
    boolean busy = state.waiting > 0;
    if (busy) {
      setStatus(
          getResources().getQuantityString(R.plurals.waiting, state.waiting, state.waiting), true);
    } else {
      setStatus(target.length() > 0 ? getString(R.string.timing, state.milliseconds) : "", false);
    }
    boolean isFinal = !busy && shown != null;
    alignment.markMissing(isFinal ? shown : null);
    setNote(R.id.missing, isFinal ? named(R.string.missing_words, session.text, shown.missing) : "");
    setNote(R.id.doubts, isFinal ? doubts(shown, state.info) : "");
  }

  private String doubts(Translation translation, Info info) {
    boolean guess = translation.confidence != null && translation.confidence < info.doubtfulSentence;
    String named = named(R.string.doubtful_words, translation.text, translation.doubtful);
    String note = ((guess ? getString(R.string.guess) : "") + " " + named).trim();
    if (!translation.added.isEmpty()) {
      note += "\n" + getString(R.string.added, TextUtils.join(" ", new LinkedHashSet<>(translation.added)));
    }
    return note.trim();
  }

  /** Says what a mark means, and names its words, since a screen reader does not speak of marks. */
  private String named(int meaning, String text, List<int[]> ranges) {
    Set<String> words = new LinkedHashSet<>();
    for (int[] range : ranges) {
      String word = text.substring(range[0], range[1]);
      words.add(words.size() < NAMED_WORDS || words.contains(word) ? word : "…");
    }
    return words.isEmpty() ? "" : getString(meaning, TextUtils.join(", ", words));
  }

  private void setStatus(String status, boolean busy) {
    setText(R.id.timing, status);
    findViewById(R.id.busy).setVisibility(busy ? View.VISIBLE : View.INVISIBLE);
    target.setAlpha(busy ? 0.6f : 1);
    for (int id : new int[] {R.id.copy, R.id.share, R.id.replace}) {
      findViewById(id).setEnabled(!busy && target.length() > 0);
    }
  }

  @Override
  public void onClick(View button) {
    int id = button.getId();
    if (id == R.id.open) {
      chooseModel();
    } else if (id == R.id.languages) {
      dialog = Dialogs.languages(this, latest.builtIn, latest.current, this);
    } else if (id == R.id.credits) {
      dialog = Dialogs.credits(this, latest.info);
    } else if (id == R.id.swap) {
      swap();
    } else if (isFinished()) {
      handOver(id, target.getText().toString());
    }
  }

  private boolean isFinished() {
    return current != null && current.waiting == 0;
  }

  /** Changes direction. A finished translation becomes the source. */
  private void swap() {
    String translation = isFinished() ? target.getText().toString() : "";
    useBuiltIn(Languages.reverse(latest.current));
    if (!translation.isEmpty()) {
      source.setText(translation);
    }
  }

  @Override
  public void useBuiltIn(String name) {
    expect(R.string.opening);
    session.useBuiltIn(name);
  }

  private void handOver(int button, String text) {
    if (button == R.id.copy) {
      copy(text);
    } else if (button == R.id.share) {
      Intent send = new Intent(Intent.ACTION_SEND).setType("text/plain");
      startActivity(
          Intent.createChooser(send.putExtra(Intent.EXTRA_TEXT, text), null)
              .putExtra(Intent.EXTRA_EXCLUDE_COMPONENTS, new ComponentName[] {getComponentName()}));
    } else {
      setResult(RESULT_OK, new Intent().putExtra(Intent.EXTRA_PROCESS_TEXT, text));
      finish();
    }
  }

  private void copy(String text) {
    try {
      getSystemService(ClipboardManager.class).setPrimaryClip(ClipData.newPlainText(null, text));
    } catch (RuntimeException e) {
      Toast.makeText(this, R.string.cannot_copy, Toast.LENGTH_LONG).show();
      return;
    }
    if (Build.VERSION.SDK_INT < 33) { // later versions confirm it themselves
      Toast.makeText(this, R.string.copied, Toast.LENGTH_SHORT).show();
    }
  }

  @Override
  protected void onActivityResult(int request, int result, Intent data) {
    if (request == CHOOSE_MODEL && result == RESULT_OK && data != null && data.getData() != null) {
      expect(R.string.opening);
      session.useDocument(data.getData());
    }
  }

  private void chooseModel() {
    Intent pick = new Intent(Intent.ACTION_OPEN_DOCUMENT).addCategory(Intent.CATEGORY_OPENABLE);
    try {
      startActivityForResult(pick.setType("*/*"), CHOOSE_MODEL);
    } catch (ActivityNotFoundException e) {
      Toast.makeText(this, R.string.no_picker, Toast.LENGTH_LONG).show();
    }
  }

  /** Chinese and Japanese draw some of the same characters differently. */
  private static void setLocale(TextView view, String code) {
    Locale locale = Languages.locale(code);
    if (!locale.equals(view.getTextLocale())) { // setting it lays out the whole text again
      view.setTextLocale(locale);
    }
  }

  /** A screen reader announces a note whenever it is set, so only a change is. */
  private void setText(int id, String text) {
    TextView view = findViewById(id);
    if (!text.contentEquals(view.getText())) {
      view.setText(text);
    }
  }

  private void setNote(int id, String text) {
    setText(id, text);
    setVisible(id, !text.isEmpty());
  }

  private void setVisible(int id, boolean visible) {
    findViewById(id).setVisibility(visible ? View.VISIBLE : View.GONE);
  }
}
