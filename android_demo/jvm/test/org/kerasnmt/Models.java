package org.kerasnmt;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.Assert.assertNotEquals;

import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.util.zip.CRC32;

/** The model under test, and altered copies of it. */
public final class Models {
  public static final File REAL = new File(System.getProperty("model"));

  public static byte[] bytes() throws IOException {
    return Files.readAllBytes(REAL.toPath());
  }

  /** Swaps some text in the model's info, which the first release stored as an int32 a byte. */
  public static byte[] withInfo(String old, String next) throws IOException {
    if (new String(bytes(), ISO_8859_1).contains("\"format_version\"")) {
      return replace(old, next);
    }
    return replace(old.replaceAll(".", "$0\0\0\0"), next.replaceAll(".", "$0\0\0\0"));
  }

  /** The model, saying that it has format version 9. */
  public static byte[] ofNewerFormat() throws IOException {
    String key = "\"format_version\": ";
    int version = new String(bytes(), ISO_8859_1).contains(key + 3) ? 3 : 1;
    return withInfo(key + version, key + 9);
  }

  /** A valid .tflite file of another kind. A flatbuffer string starts with its length. */
  public static byte[] withoutInfo() throws IOException {
    return replace("\4\0\0\0info\0", "\4\0\0\0main\0");
  }

  public static boolean isSealed(byte[] model) {
    return new String(model, 8, 8, ISO_8859_1).equals("kerasnmt");
  }

  /** A file with the checksum that an export would give it, whether it had one or not. */
  public static byte[] sealed(byte[] model) {
    int added = isSealed(model) ? 0 : 16;
    ByteBuffer file = ByteBuffer.allocate(model.length + added).order(ByteOrder.LITTLE_ENDIAN);
    file.put(model, 0, 8).put(new byte[added]).put(model, 8, model.length - 8);
    file.putInt(0, file.getInt(0) + added); // the root's is a flatbuffer's only absolute offset
    file.position(8);
    file.put("kerasnmt".getBytes(ISO_8859_1)).putInt(file.limit());
    CRC32 crc = new CRC32();
    crc.update(file.array(), 0, 20);
    crc.update(file.array(), 24, file.limit() - 24);
    return file.putInt((int) crc.getValue()).array();
  }

  public static File write(byte[] bytes) throws IOException {
    File file = File.createTempFile("model", ".tflite");
    file.deleteOnExit();
    return Files.write(file.toPath(), bytes).toFile();
  }

  private static byte[] replace(String old, String next) throws IOException {
    String whole = new String(bytes(), ISO_8859_1);
    assertNotEquals(-1, whole.indexOf(old));
    return sealed(whole.replace(old, next).getBytes(ISO_8859_1));
  }
}
