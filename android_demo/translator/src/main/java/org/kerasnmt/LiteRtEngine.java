package org.kerasnmt;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import org.tensorflow.lite.Interpreter;
import org.tensorflow.lite.Tensor;

/** The two signatures of an exported model. This is the only class that calls LiteRT. */
final class LiteRtEngine implements Engine {
  private static final String TRANSLATE = "translate";
  private static final int IDENTIFIER = 0x54464c33; // "TFL3", the second word of every .tflite file

  final Interpreter interpreter;
  private final Info info;
  private final int capacity;
  private final Map<String, Tensor> outputs = new HashMap<>();

  static LiteRtEngine open(ByteBuffer model) throws IOException {
    if (model.limit() < 8 || model.getInt(4) != IDENTIFIER) {
      throw new IOException("it is not a .tflite file. Make one with `kerasnmt export`.");
    }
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
    if (!Arrays.asList(interpreter.getSignatureKeys()).contains("info")) {
      throw new IOException(Info.NOT_OURS);
    }
    run("info", "unused", new int[1]);
    info = Info.parse(text(interpreter.getOutputTensorFromSignature("json", "info")));
    capacity = interpreter.getInputTensorFromSignature("text", TRANSLATE).numElements();
    for (String name : interpreter.getSignatureOutputs(TRANSLATE)) {
      outputs.put(name, interpreter.getOutputTensorFromSignature(name, TRANSLATE));
    }
    // The runtime prepares some ops only when they first run, so find out now if it cannot.
    translate("a");
  }

  @Override
  public Info info() {
    return info;
  }

  @Override
  public Hypothesis translate(String sentence) {
    byte[] bytes = sentence.getBytes(UTF_8);
    int length = Math.min(bytes.length, capacity);
    while (length < bytes.length && (bytes[length] & 0xc0) == 0x80) {
      length--; // never cut inside a character
    }
    int[] input = new int[capacity];
    for (int i = 0; i < length; i++) {
      input[i] = bytes[i] & 0xff;
    }
    run(TRANSLATE, "text", input);

    Hypothesis best = new Hypothesis();
    best.text = text(outputs.get("translation"));
    best.score = data(outputs.get("score")).getFloat();
    best.status =
        length < bytes.length
            ? Translation.Status.SOURCE_TOO_LONG
            : Translation.Status.values()[ints("status", 1)[0]];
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
    return best;
  }

  @Override
  public void close() {
    interpreter.close();
  }

  /** Names no outputs, so that none is copied whole: most of each is padding. */
  private void run(String signature, String name, int[] input) {
    interpreter.runSignature(
        Collections.<String, Object>singletonMap(name, input),
        Collections.<String, Object>emptyMap(),
        signature);
  }

  private int[] ints(String output, int count) {
    IntBuffer values = data(outputs.get(output)).asIntBuffer();
    int[] first = new int[Math.min(count, values.limit())];
    values.get(first);
    return first;
  }

  private static String text(Tensor tensor) {
    IntBuffer values = data(tensor).asIntBuffer();
    byte[] bytes = new byte[values.limit()];
    int length = 0;
    while (length < bytes.length && (bytes[length] = (byte) values.get(length)) != 0) {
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
