package org.kerasnmt;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.Assert.assertNotEquals;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;

/** The model under test, and altered copies of it. */
public final class Models {
  public static final File REAL = new File(System.getProperty("model"));

  public static byte[] bytes() throws IOException {
    return Files.readAllBytes(REAL.toPath());
  }

  /** Swaps some text in the model's info, which is stored as an int32 for each byte. */
  public static byte[] withInfo(String old, String next) throws IOException {
    return replace(old.replaceAll(".", "$0\0\0\0"), next.replaceAll(".", "$0\0\0\0"));
  }

  /** A valid .tflite file of another kind. A flatbuffer string starts with its length. */
  public static byte[] withoutInfo() throws IOException {
    return replace("\4\0\0\0info\0", "\4\0\0\0main\0");
  }

  public static File write(byte[] bytes) throws IOException {
    File file = File.createTempFile("model", ".tflite");
    file.deleteOnExit();
    return Files.write(file.toPath(), bytes).toFile();
  }

  private static byte[] replace(String old, String next) throws IOException {
    String whole = new String(bytes(), ISO_8859_1);
    assertNotEquals(-1, whole.indexOf(old));
    return whole.replace(old, next).getBytes(ISO_8859_1);
  }
}
