package org.kerasnmt.demo;

import android.app.Activity;
import android.content.ActivityNotFoundException;
import android.content.ClipData;
import android.content.ClipboardManager;
import android.content.Intent;
import android.os.Build;
import android.os.Bundle;
import android.text.Editable;
import android.text.TextWatcher;
import android.view.View;
import android.widget.EditText;
import android.widget.TextView;
import android.widget.Toast;
import java.util.Locale;

/** The one screen: it hands each edit to the session, and shows the state that comes back. */
public final class MainActivity extends Activity
    implements Session.Listener, TextWatcher, View.OnClickListener {
  private static final int CHOOSE_MODEL = 1;

  Session session;
  private EditText source;
  private TextView target;
  private AlignmentView alignment;

  @Override
  protected void onCreate(Bundle saved) {
    super.onCreate(saved);
    setContentView(R.layout.main);
    source = findViewById(R.id.source);
    target = findViewById(R.id.target);
    alignment = new AlignmentView(source, target, findViewById(R.id.origin));
    for (int id : new int[] {R.id.copy, R.id.share, R.id.replace, R.id.open, R.id.bundled}) {
      findViewById(id).setOnClickListener(this);
    }

    Session kept = (Session) getLastNonConfigurationInstance();
    session = kept != null ? kept : new Session(this);
    session.setListener(this);
    show(new Session.State());
    // The field restores its own text after a rotation, and that counts as an edit.
    source.addTextChangedListener(this);

    CharSequence selection = getIntent().getCharSequenceExtra(Intent.EXTRA_PROCESS_TEXT);
    if (selection != null && saved == null) {
      source.setText(selection.toString());
    }
    boolean readOnly = getIntent().getBooleanExtra(Intent.EXTRA_PROCESS_TEXT_READONLY, false);
    setVisible(R.id.replace, selection != null && !readOnly);
  }

  @Override
  public Object onRetainNonConfigurationInstance() {
    return session;
  }

  @Override
  protected void onDestroy() {
    super.onDestroy();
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
    alignment.invalidate();
    session.translate(text.toString());
  }

  @Override
  public void show(Session.State state) {
    if (state.info != null) {
      setText(R.id.source_label, getString(R.string.source_label, language(state.info.source)));
      setText(R.id.target_label, getString(R.string.target_label, language(state.info.target)));
      // Chinese and Japanese draw some of the same characters differently.
      source.setTextLocale(Locale.forLanguageTag(state.info.source));
      target.setTextLocale(Locale.forLanguageTag(state.info.target));
    }
    alignment.show(state.translation);
    boolean any = target.length() > 0;
    setText(R.id.timing, any ? getString(R.string.timing, state.milliseconds) : "");
    setText(R.id.problem, state.problem);
    setVisible(R.id.problem, !state.problem.isEmpty());
    setVisible(R.id.bundled, state.chosenModel);
    for (int id : new int[] {R.id.copy, R.id.share, R.id.replace}) {
      findViewById(id).setEnabled(any);
    }
  }

  @Override
  public void onClick(View button) {
    String text = target.getText().toString();
    int id = button.getId();
    if (id == R.id.copy) {
      getSystemService(ClipboardManager.class).setPrimaryClip(ClipData.newPlainText(null, text));
      if (Build.VERSION.SDK_INT < 33) { // later versions confirm it themselves
        Toast.makeText(this, R.string.copied, Toast.LENGTH_SHORT).show();
      }
    } else if (id == R.id.share) {
      Intent send = new Intent(Intent.ACTION_SEND).setType("text/plain");
      startActivity(Intent.createChooser(send.putExtra(Intent.EXTRA_TEXT, text), null));
    } else if (id == R.id.replace) {
      setResult(RESULT_OK, new Intent().putExtra(Intent.EXTRA_PROCESS_TEXT, text));
      finish();
    } else if (id == R.id.open) {
      chooseModel();
    } else if (id == R.id.bundled) {
      session.useModel(null);
    }
  }

  @Override
  protected void onActivityResult(int request, int result, Intent data) {
    if (request == CHOOSE_MODEL && result == RESULT_OK && data != null && data.getData() != null) {
      session.useModel(data.getData());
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

  /** A model's languages are any codes that its maker liked, so some have no name. */
  private static String language(String code) {
    Locale locale = Locale.forLanguageTag(code.replace('_', '-'));
    boolean named = !locale.getDisplayLanguage().equalsIgnoreCase(locale.getLanguage());
    return named ? locale.getDisplayName() : code;
  }

  private void setText(int id, String text) {
    this.<TextView>findViewById(id).setText(text);
  }

  private void setVisible(int id, boolean visible) {
    findViewById(id).setVisibility(visible ? View.VISIBLE : View.GONE);
  }
}
