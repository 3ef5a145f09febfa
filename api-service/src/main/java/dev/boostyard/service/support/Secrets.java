package dev.boostyard.service.support;

import java.security.SecureRandom;
import java.util.HexFormat;

/** Makes tokens and other values that must not be guessed. */
public final class Secrets {
  private static final SecureRandom RANDOM = new SecureRandom();

  private Secrets() {}

  public static String randomHex(int bytes) {
    byte[] random = new byte[bytes];
    RANDOM.nextBytes(random);
    return HexFormat.of().formatHex(random);
  }
}
