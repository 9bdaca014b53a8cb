package org.kerasnmt.demo;

import android.content.Context;
import android.net.Uri;
import android.os.Handler;
import android.os.Looper;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.kerasnmt.Info;
import org.kerasnmt.LiveTranslator;
import org.kerasnmt.Translation;
import org.kerasnmt.Translator;

/**
 * Opens models and translates on a thread of its own. It outlives a rotation; its methods are
 * called, and its listener is told, on the main thread.
 */
final class Session {
  static final int MAX_CHARACTERS = 50_000;
  // Candidates are for a name or a phrase: longer ones could not be told apart in a row.
  private static final int MAX_CANDIDATE_CHARACTERS = 60;

  /** All that the screen shows. */
  static final class State {
    Info info; // null while no model is open
    List<String> builtIn = new ArrayList<>();
    String current; // the built-in model in use, if one is
    // The translation, then any other candidates; empty if there is none.
    final List<Translation> translations = new ArrayList<>();
    int waiting; // sentences that are still to come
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
  private volatile int latest;
  private String modelProblem = "";
  private boolean editClearsProblem; // once it has been shown, if the old model still works

  String text = "";
  int candidate; // which of the text's translations the user picked
  volatile long millisecondsBetweenResults = 200;

  // Only the worker touches these.
  private Translator translator;
  private LiveTranslator live;
  private List<String> builtIn;
  private String current;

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

  void useDocument(Uri document) {
    load(
        new Callable<Translator>() {
          @Override
          public Translator call() throws IOException {
            return store.choose(document);
          }
        });
  }

  void useBuiltIn(String name) {
    load(
        new Callable<Translator>() {
          @Override
          public Translator call() throws IOException {
            return store.pick(name);
          }
        });
  }

  /** Supersedes every earlier request: those not begun are skipped, and the rest never shown. */
  void translate(String text) {
    if (!text.equals(this.text)) {
      candidate = 0;
      modelProblem = editClearsProblem ? "" : modelProblem;
    }
    this.text = text;
    int request = ++latest;
    worker.execute(
        new Runnable() {
          @Override
          public void run() {
            long start = System.nanoTime();
            for (boolean more = true; more && request == latest; ) {
              State state = advance(text);
              state.milliseconds = (System.nanoTime() - start) / 1e6;
              more = state.waiting > 0;
              deliver(request, state);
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

  void load(Callable<Translator> opener) {
    latest++; // a long text must not hold up the change
    worker.execute(
        new Runnable() {
          @Override
          public void run() {
            try {
              replace(opener.call());
              report("");
            } catch (Exception e) {
              report(context.getString(R.string.cannot_open, e.getMessage()));
            }
            builtIn = store.builtIn();
            current = store.current();
          }
        });
    candidate = 0;
    translate(text);
  }

  private void replace(Translator next) {
    if (translator != null) {
      translator.close();
    }
    translator = next;
    live = next == null ? null : new LiveTranslator(next);
  }

  /** Translates some more of a text. */
  private State advance(String text) {
    State state = new State();
    state.builtIn = builtIn;
    state.current = current;
    if (translator == null) {
      return state;
    }
    state.info = translator.info;
    if (text.length() > MAX_CHARACTERS) {
      state.problem = context.getString(R.string.too_long, MAX_CHARACTERS);
      return state;
    }
    try {
      Translation best = live.translate(text, millisecondsBetweenResults);
      state.translations.add(best);
      if (live.waiting() == 0) {
        state.translations.addAll(otherCandidates(text, best));
      }
      state.waiting = live.waiting();
      if (best.status != Translation.Status.COMPLETE) {
        state.problem = context.getString(R.string.incomplete);
      }
    } catch (RuntimeException e) {
      // A damaged file with no checksum can open, and fail only on some input.
      state.problem = context.getString(R.string.cannot_translate, e.getMessage());
    }
    return state;
  }

  private List<Translation> otherCandidates(String text, Translation best) {
    List<Translation> others = new ArrayList<>();
    if (translator.info.nBest > 1 && text.length() <= MAX_CANDIDATE_CHARACTERS) {
      for (Translation candidate : translator.nBest(text, translator.info.nBest)) {
        if (!candidate.text.equals(best.text)) {
          others.add(candidate);
        }
      }
    }
    return others;
  }

  /** Tells the main thread how opening a model went. Unlike a result, this is never superseded. */
  private void report(String problem) {
    main.post(
        new Runnable() {
          @Override
          public void run() {
            modelProblem = problem;
            editClearsProblem = false;
          }
        });
  }

  private void deliver(int request, State state) {
    main.post(
        new Runnable() {
          @Override
          public void run() {
            if (request == latest && listener != null) {
              editClearsProblem = state.info != null;
              state.problem = modelProblem.isEmpty() ? state.problem : modelProblem;
              listener.show(state);
            }
          }
        });
  }
}
