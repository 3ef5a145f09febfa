package dev.boostyard.federated.secure;

import java.security.GeneralSecurityException;
import javax.crypto.Cipher;
import javax.crypto.SecretKey;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/** The endless output of AES-CTR under one key. It only moves forward, so no word comes twice. */
final class KeyStream {
  static final int KEY_BYTES = 16;

  /** The most words of one draw. So few stay in the first-level cache. */
  static final int BLOCK = 1024;

  private static final byte[] ZEROS = new byte[BLOCK * Long.BYTES];

  private final Cipher cipher;
  private final Words drawn = new Words(BLOCK);

  KeyStream(SecretKey key) {
    try {
      cipher = Cipher.getInstance("AES/CTR/NoPadding");
      cipher.init(Cipher.ENCRYPT_MODE, key, new IvParameterSpec(new byte[cipher.getBlockSize()]));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  /** One that no other site can follow. */
  static KeyStream secret() {
    return new KeyStream(new SecretKeySpec(Bytes.random(KEY_BYTES), "AES"));
  }

  /** Up to {@link #BLOCK} words, which the next draw overwrites. */
  Words next(int count) {
    try {
      cipher.update(ZEROS, 0, count * Long.BYTES, drawn.bytes());
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
    return drawn;
  }

  void next(long[] into, int offset, int count) {
    for (int done = 0; done < count; done += BLOCK) {
      int size = Math.min(BLOCK, count - done);
      next(size).copyTo(into, offset + done, size);
    }
  }
}
