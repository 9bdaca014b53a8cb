package org.kerasnmt;

import android.content.res.AssetFileDescriptor;
import android.content.res.AssetManager;
import java.io.Closeable;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.kerasnmt.Retries.Call;

/**
 * Translates any text with a .tflite file that kerasnmt exported.
 *
 * <pre>{@code
 * try (Translator translator = Translator.open(context.getAssets(), "model.tflite")) {
 *   String english = translator.translate("Ein Hund läuft.").text;
 * }
 * }</pre>
 *
 * <p>Keep one open for as long as it is needed, and call it off the main thread. Threads may share
 * it; their calls take turns.
 */
public final class Translator implements Closeable {
  public final Info info;
  final Engine engine;
  boolean closed;

  Translator(Engine engine) {
    this.engine = engine;
    info = engine.info();
  }

  /**
   * Maps a model in the app's assets, which must be stored uncompressed.
   *
   * @throws IOException if the model cannot be used; the message says why
   */
  public static Translator open(AssetManager assets, String name) throws IOException {
    try (AssetFileDescriptor asset = assets.openFd(name);
        FileInputStream apk = new FileInputStream(asset.getFileDescriptor())) {
      return open(apk.getChannel(), asset.getStartOffset(), asset.getLength());
    }
  }

  /**
   * Maps a model file, which must not be written to while it is open.
   *
   * @throws IOException if the model cannot be used; the message says why
   */
  public static Translator open(File file) throws IOException {
    try (FileInputStream stream = new FileInputStream(file)) {
      return open(stream.getChannel(), 0, file.length());
    }
  }

  private static Translator open(FileChannel file, long start, long length) throws IOException {
    if (length > Integer.MAX_VALUE) {
      throw new IOException("it is over 2 GB, which no kerasnmt model is.");
    }
    ByteBuffer model = file.map(FileChannel.MapMode.READ_ONLY, start, length);
    return new Translator(LiteRtEngine.open(model));
  }

  /** Translates a text of any length, a line for a line. */
  public Translation translate(String text) {
    return translate(text, 0);
  }

  /**
   * Translates a text, but copies each sentence whose confidence is below the given one.
   *
   * @throws IllegalArgumentException if that is not from 0 to 1, or the model has no calibration
   */
  public synchronized Translation translate(String text, float minConfidence) {
    if (!(minConfidence >= 0 && minConfidence <= 1)) {
      throw new IllegalArgumentException("minConfidence must be from 0 to 1");
    }
    if (minConfidence > 0 && info.doubtfulSentence == null) {
      throw new IllegalArgumentException("minConfidence needs a model with calibration");
    }
    return assemble(search(text), minConfidence, null);
  }

  /**
   * Up to n distinct translations, of which the first is that of {@link #translate}. The runners-up
   * differ from it in one sentence, and there are none if {@link Info#nBest} is 0.
   */
  public synchronized List<Translation> nBest(String text, int n) {
    if (n < 1) {
      throw new IllegalArgumentException("n must be at least 1, not " + n);
    }
    Map<Line, List<Call>> lines = search(text);
    List<Change> changes = new ArrayList<>();
    for (List<Call> calls : lines.values()) {
      for (Call call : calls) {
        if (info.nBest > 0 && call.best != null) {
          List<Engine.Hypothesis> found = engine.nBest(call.segment.text());
          for (int at = 1; at < found.size(); at++) {
            Call other = new Call(call.segment, found.get(at));
            if (other.holdsTerms()) {
              changes.add(new Change(other, call.best.score - other.best.score));
            }
          }
        }
      }
    }
    Collections.sort(changes);
    changes.add(0, null);
    List<Translation> distinct = new ArrayList<>();
    Set<String> texts = new HashSet<>();
    for (int at = 0; at < changes.size() && distinct.size() < n; at++) {
      Translation translation = assemble(lines, 0, changes.get(at));
      if (texts.add(translation.text)) {
        distinct.add(translation);
      }
    }
    return distinct;
  }

  /** A runner-up for one segment, and how much worse it scores than the best. */
  private static final class Change implements Comparable<Change> {
    final Call call;
    final float cost;

    Change(Call call, float cost) {
      this.call = call;
      this.cost = cost;
    }

    @Override
    public int compareTo(Change other) {
      return Float.compare(cost, other.cost);
    }
  }

  private Map<Line, List<Call>> search(String text) {
    if (closed) {
      throw new IllegalStateException("the translator is closed");
    }
    Map<Line, List<Call>> lines = new LinkedHashMap<>();
    for (int start = 0, end; start <= text.length(); start = end + 1) {
      end = text.indexOf('\n', start);
      end = end < 0 ? text.length() : end;
      Line line = new Line(text, start, end, info);
      lines.put(line, new ArrayList<Call>());
      for (Segment segment : Segment.split(line)) {
        lines.get(line).addAll(Retries.translate(engine, segment));
      }
    }
    return lines;
  }

  private Translation assemble(Map<Line, List<Call>> lines, float minConfidence, Change change) {
    Assembly result = new Assembly(info, minConfidence);
    for (Map.Entry<Line, List<Call>> line : lines.entrySet()) {
      result.startLine(line.getKey());
      for (Call call : line.getValue()) {
        result.add(change != null && change.call.segment == call.segment ? change.call : call);
      }
      result.endLine();
    }
    return new Translation(result);
  }

  /** Waits for a translation in progress, then frees the runtime's memory. */
  @Override
  public synchronized void close() {
    closed = true;
    engine.close();
  }
}
