package org.kerasnmt.demo;

import android.content.Context;
import android.net.Uri;
import android.os.Handler;
import android.os.Looper;
import java.io.IOException;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.kerasnmt.Info;
import org.kerasnmt.Translation;
import org.kerasnmt.Translator;

/**
 * Opens models and translates on a thread of its own. It outlives a rotation; its methods are
 * called, and its listener is told, on the main thread.
 */
final class Session {
  private static final int MAX_CHARACTERS = 10_000;

  /** All that the screen shows. */
  static final class State {
    Info info; // null while no model is open
    boolean chosenModel;
    Translation translation; // null if there is none
    double milliseconds;
    String problem = "";
  }

  interface Listener {
    void show(State state);
  }

  final ExecutorService worker = Executors.newSingleThreadExecutor();
  private final Handler main = new Handler(Looper.getMainLooper());
  private final Context context;
  private final ModelStore store;
  private Listener listener;
  private String text = "";
  private volatile int latest;

  // Only the worker touches these two.
  private Translator translator;
  private String modelProblem = "";

  Session(Context context) {
    this.context = context.getApplicationContext();
    store = new ModelStore(context);
    load(
        new Callable<Translator>() {
          @Override
          public Translator call() throws IOException {
            return store.open();
          }
        });
  }

  void setListener(Listener listener) {
    this.listener = listener;
  }

  /** Changes to the model in a document or, given null, to the bundled one. */
  void useModel(Uri document) {
    load(
        new Callable<Translator>() {
          @Override
          public Translator call() throws IOException {
            return document == null ? store.forgetChoice() : store.choose(document);
          }
        });
  }

  /** Supersedes every earlier request: those not begun are skipped, and the rest never shown. */
  void translate(String text) {
    this.text = text;
    int request = ++latest;
    worker.execute(
        new Runnable() {
          @Override
          public void run() {
            if (request == latest) {
              deliver(request, stateFor(text));
            }
          }
        });
  }

  void close() {
    latest++;
    worker.execute(
        new Runnable() {
          @Override
          public void run() {
            replace(null);
          }
        });
    worker.shutdown();
  }

  private void load(Callable<Translator> opener) {
    worker.execute(
        new Runnable() {
          @Override
          public void run() {
            try {
              replace(opener.call());
              modelProblem = "";
            } catch (Exception e) {
              modelProblem = context.getString(R.string.cannot_open, e.getMessage());
            }
          }
        });
    translate(text);
  }

  private void replace(Translator next) {
    if (translator != null) {
      translator.close();
    }
    translator = next;
  }

  private State stateFor(String text) {
    State state = new State();
    state.chosenModel = store.hasChoice();
    state.problem = modelProblem;
    if (translator == null) {
      return state;
    }
    modelProblem = ""; // the old model still works, so this is said only once
    state.info = translator.info;
    if (text.length() > MAX_CHARACTERS) {
      state.problem = context.getString(R.string.too_long, MAX_CHARACTERS);
      return state;
    }
    try {
      long start = System.nanoTime();
      state.translation = translator.translate(text);
      state.milliseconds = (System.nanoTime() - start) / 1e6;
      if (state.translation.status != Translation.Status.COMPLETE && state.problem.isEmpty()) {
        state.problem = context.getString(R.string.incomplete);
      }
    } catch (RuntimeException e) {
      // A damaged file can open, and fail only on some input.
      state.problem = context.getString(R.string.cannot_translate, e.getMessage());
    }
    return state;
  }

  private void deliver(int request, State state) {
    main.post(
        new Runnable() {
          @Override
          public void run() {
            if (request == latest && listener != null) {
              listener.show(state);
            }
          }
        });
  }
}
