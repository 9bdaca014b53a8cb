package org.kerasnmt;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.tensorflow.lite.Interpreter;
import org.tensorflow.lite.Tensor;

/** The signatures of an exported model. This is the only class that calls LiteRT. */
final class LiteRtEngine implements Engine {
  private static final String TRANSLATE = "translate";
  private static final String N_BEST = "n_best";
  private static final int IDENTIFIER = 0x54464c33; // "TFL3", the second word of every .tflite file

  final Interpreter interpreter;
  private final Info info;
  private final int capacity;
  private final Map<String, Tensor> outputs;
  private Map<String, Tensor> candidates; // the outputs of n_best, once it has run

  static LiteRtEngine open(ByteBuffer model) throws IOException {
    if (model.limit() < 8 || model.getInt(4) != IDENTIFIER) {
      throw new IOException("it is not a .tflite file. Make one with `kerasnmt export`.");
    }
    Checksum.verify(model);
    Interpreter interpreter;
    try {
      // A step of this model is too small to share among threads.
      interpreter = new Interpreter(model, new Interpreter.Options().setNumThreads(1));
    } catch (RuntimeException e) {
      throw new IOException(
          "it is cut short or damaged, or needs a newer runtime. " + firstLine(e), e);
    } catch (UnsatisfiedLinkError e) {
      throw new IOException("the runtime does not load on this device. " + firstLine(e), e);
    }
    try {
      return new LiteRtEngine(interpreter);
    } catch (IOException e) {
      interpreter.close();
      throw e;
    } catch (RuntimeException e) {
      interpreter.close();
      throw new IOException("it is damaged, or kerasnmt did not make it. " + firstLine(e), e);
    }
  }

  private LiteRtEngine(Interpreter interpreter) throws IOException {
    this.interpreter = interpreter;
    if (!has("info")) {
      throw new IOException(Info.NOT_OURS);
    }
    run("info", "unused", new int[1]);
    info = Info.parse(text(data(outputsOf("info").get("json")).asIntBuffer()));
    capacity = interpreter.getInputTensorFromSignature("text", TRANSLATE).numElements();
    outputs = outputsOf(TRANSLATE);
    // The runtime prepares some ops only when they first run, so find out now if it cannot.
    translate("a");
  }

  @Override
  public Info info() {
    return info;
  }

  @Override
  public Hypothesis translate(String sentence) {
    boolean whole = search(TRANSLATE, sentence);
    Hypothesis best = new Hypothesis();
    best.status = whole ? status(outputs) : Translation.Status.SOURCE_TOO_LONG;
    best.text = text(data(outputs.get("translation")).asIntBuffer());
    best.score = data(outputs.get("score")).getFloat();
    int[] lengths = ints("lengths", 2);
    best.sourceEnds = ints("source_ends", lengths[0]);
    best.targetEnds = ints("target_ends", lengths[1]);
    best.attention = new float[lengths[1]][lengths[0]];
    FloatBuffer attention = data(outputs.get("attention")).asFloatBuffer();
    int width = data(outputs.get("source_ends")).asIntBuffer().limit();
    for (int row = 0; row < lengths[1]; row++) {
      attention.position(row * width);
      attention.get(best.attention[row]);
    }
    best.missing = outputs.containsKey("missing") ? ints("missing", lengths[0]) : null;
    if (outputs.containsKey("confidence")) {
      best.confidence = data(outputs.get("confidence")).getFloat();
      best.pieceConfidences = new float[best.targetEnds.length];
      data(outputs.get("target_confidences")).asFloatBuffer().get(best.pieceConfidences);
    }
    return best;
  }

  @Override
  public List<Hypothesis> nBest(String sentence) {
    if (!has(N_BEST)) {
      return Collections.singletonList(translate(sentence));
    }
    boolean whole = search(N_BEST, sentence);
    if (candidates == null) {
      candidates = outputsOf(N_BEST);
    }
    FloatBuffer scores = data(candidates.get("scores")).asFloatBuffer();
    IntBuffer rows = data(candidates.get("translations")).asIntBuffer();
    int width = rows.capacity() / scores.capacity();
    int count = data(candidates.get("count")).getInt();
    List<Hypothesis> found = new ArrayList<>();
    for (int row = 0; row < count; row++) {
      Hypothesis next = new Hypothesis();
      rows.limit((row + 1) * width).position(row * width);
      next.text = text(rows);
      next.score = scores.get(row);
      next.status = whole ? status(candidates) : Translation.Status.SOURCE_TOO_LONG;
      found.add(next);
    }
    return found;
  }

  @Override
  public void close() {
    interpreter.close();
  }

  private boolean has(String signature) {
    return Arrays.asList(interpreter.getSignatureKeys()).contains(signature);
  }

  private Map<String, Tensor> outputsOf(String signature) {
    Map<String, Tensor> tensors = new HashMap<>();
    for (String name : interpreter.getSignatureOutputs(signature)) {
      tensors.put(name, interpreter.getOutputTensorFromSignature(name, signature));
    }
    return tensors;
  }

  /** Runs a signature on as much of a sentence as fits, and returns whether that was all of it. */
  private boolean search(String signature, String sentence) {
    byte[] bytes = sentence.getBytes(UTF_8);
    int length = Math.min(bytes.length, capacity);
    while (length < bytes.length && (bytes[length] & 0xc0) == 0x80) {
      length--; // never cut inside a character
    }
    int[] input = new int[capacity];
    for (int i = 0; i < length; i++) {
      input[i] = bytes[i] & 0xff;
    }
    run(signature, "text", input);
    return length == bytes.length;
  }

  /** Names no outputs, so that none is copied whole: most of each is padding. */
  private void run(String signature, String name, int[] input) {
    try {
      interpreter.runSignature(
          Collections.<String, Object>singletonMap(name, input),
          Collections.<String, Object>emptyMap(),
          signature);
    } catch (IllegalArgumentException | IllegalStateException e) {
      // The runtime reports a failed op with either, and in several lines.
      throw new IllegalStateException(
          "the model failed to run, so its file may be damaged. " + firstLine(e), e);
    }
  }

  private int[] ints(String output, int count) {
    IntBuffer values = data(outputs.get(output)).asIntBuffer();
    int[] first = new int[Math.min(count, values.limit())];
    values.get(first);
    return first;
  }

  private static Translation.Status status(Map<String, Tensor> outputs) {
    return Translation.Status.values()[data(outputs.get("status")).getInt()];
  }

  /** Reads UTF-8, stored as an int32 for each byte, up to the first zero. */
  private static String text(IntBuffer values) {
    byte[] bytes = new byte[values.remaining()];
    int length = 0;
    while (length < bytes.length && (bytes[length] = (byte) values.get()) != 0) {
      length++;
    }
    return new String(bytes, 0, length, UTF_8);
  }

  /** A view of the runtime's own memory, valid until the next run. */
  private static ByteBuffer data(Tensor tensor) {
    return tensor.asReadOnlyBuffer().order(ByteOrder.nativeOrder());
  }

  private static String firstLine(Throwable e) {
    return "(" + String.valueOf(e.getMessage()).split("\n", 2)[0].trim() + ")";
  }
}
