package dev.boostyard.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

/** Compares the models of one table in different saved forms. */
public final class ModelFiles {
  private ModelFiles() {}

  /** All of a JSON model but the record of how its training data was written. */
  public static String withoutSignature(byte[] json) {
    return new String(json, UTF_8)
        .replaceFirst(",?\"boostyard_signature\":\"(?:[^\"\\\\]++|\\\\.)*+\"", "");
  }
}
