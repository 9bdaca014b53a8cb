package org.kerasnmt.demo;

import android.content.Context;
import android.content.SharedPreferences;
import android.net.Uri;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.kerasnmt.Translator;

/** The app's model: one of those in its assets, or a file that the user chose. */
final class ModelStore {
  private static final long MAX_MEGABYTES = 500;
  private static final String PICKED = "picked";

  private final Context context;
  private final File chosen;
  private final SharedPreferences preferences;

  ModelStore(Context context) {
    this.context = context.getApplicationContext();
    chosen = new File(context.getFilesDir(), "chosen.tflite");
    preferences = context.getSharedPreferences("model", Context.MODE_PRIVATE);
  }

  /** The names of the built-in models, in alphabetical order. */
  List<String> builtIn() {
    List<String> names = new ArrayList<>();
    try {
      for (String name : context.getAssets().list("")) {
        if (name.endsWith(".tflite")) {
          names.add(name);
        }
      }
    } catch (IOException e) {
      return names; // open() then says that there is none
    }
    Collections.sort(names);
    return names;
  }

  /** The built-in model in use; null if there is none, or the user chose a file. */
  String current() {
    List<String> names = builtIn();
    if (chosen.exists() || names.isEmpty()) {
      return null;
    }
    return names.get(Math.max(0, names.indexOf(preferences.getString(PICKED, ""))));
  }

  Translator open() throws IOException {
    if (chosen.exists()) {
      return Translator.open(chosen);
    }
    if (current() == null) {
      throw new IOException("this app was built without a .tflite file in app/src/main/assets/.");
    }
    return Translator.open(context.getAssets(), current());
  }

  /** Opens a document and keeps it as the choice. A bad one leaves the old choice in place. */
  Translator choose(Uri document) throws IOException {
    // A document may be a stream from another app, which can be neither mapped nor kept.
    File copy = File.createTempFile("model", null, context.getCacheDir());
    try {
      copy(document, copy);
      Translator translator = Translator.open(copy);
      if (!copy.renameTo(chosen)) {
        translator.close();
        throw new IOException("it could not be saved in the app's storage.");
      }
      return translator;
    } finally {
      copy.delete();
    }
  }

  /** Opens a built-in model, and forgets a chosen file. */
  Translator pick(String name) throws IOException {
    Translator translator = Translator.open(context.getAssets(), name);
    preferences.edit().putString(PICKED, name).apply();
    chosen.delete();
    return translator;
  }

  private void copy(Uri document, File file) throws IOException {
    try (InputStream in = context.getContentResolver().openInputStream(document);
        OutputStream out = new FileOutputStream(file)) {
      if (in == null) {
        throw new IOException("the app that holds it did not answer.");
      }
      byte[] buffer = new byte[1 << 16];
      long total = 0;
      for (int count; (count = in.read(buffer)) >= 0; ) {
        total += count;
        if (total > MAX_MEGABYTES * 1_000_000) {
          throw new IOException("this demo takes files of up to " + MAX_MEGABYTES + " MB.");
        }
        out.write(buffer, 0, count);
      }
    }
  }
}
