package dev.boostyard.collective;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import javax.crypto.AEADBadTagException;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * AES-GCM for one direction of one connection. All buffers are on the heap.
 *
 * <pre>
 * record: length of the text (2 bytes) | ciphertext | tag (16 bytes)
 * </pre>
 *
 * A record's nonce is its number, so one that is dropped, repeated or moved fails like one that is
 * altered.
 */
final class RecordCipher {
  static final int LONGEST_TEXT = 16 << 10;
  private static final int TAG_BYTES = 16;
  static final int LONGEST_RECORD = Short.BYTES + LONGEST_TEXT + TAG_BYTES;

  /** Well within the 2^24.5 records that TLS 1.3 allows one key (RFC 8446, section 5.5). */
  private static final long RECORDS_PER_KEY = 1 << 22;

  private static final int KEY_BYTES = 16;
  private static final int NONCE_BYTES = 12;

  /** What arrived is not what the other end sent. */
  static final class AlteredException extends IOException {
    private static final long serialVersionUID = 1;

    AlteredException() {
      super("its traffic was altered on the way");
    }
  }

  private final Cipher cipher;
  private final long recordsPerKey;
  private byte[] secret;
  private long records;

  RecordCipher(byte[] secret) {
    this(secret, RECORDS_PER_KEY);
  }

  RecordCipher(byte[] secret, long recordsPerKey) {
    this.secret = secret;
    this.recordsPerKey = recordsPerKey;
    try {
      cipher = Cipher.getInstance("AES/GCM/NoPadding");
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("every JDK has AES-GCM", e);
    }
  }

  /** Moves as much of {@code text} as one record holds to {@code wire}, which must have room. */
  void encrypt(ByteBuffer text, ByteBuffer wire) {
    int length = Math.min(text.remaining(), LONGEST_TEXT);
    wire.putShort((short) length);
    try {
      transform(Cipher.ENCRYPT_MODE, text, length, wire);
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Moves the next record's text to {@code text}; false if it has not wholly arrived. */
  boolean decrypt(ByteBuffer wire, ByteBuffer text) throws AlteredException {
    if (wire.remaining() < Short.BYTES) {
      return false;
    }
    int length = wire.getShort(wire.position());
    if (length < 1 || length > LONGEST_TEXT) {
      throw new AlteredException();
    }
    if (wire.remaining() < Short.BYTES + length + TAG_BYTES) {
      return false;
    }
    wire.position(wire.position() + Short.BYTES);
    try {
      transform(Cipher.DECRYPT_MODE, wire, length + TAG_BYTES, text);
      return true;
    } catch (AEADBadTagException _) {
      throw new AlteredException();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }

  private void transform(int mode, ByteBuffer from, int length, ByteBuffer to)
      throws GeneralSecurityException {
    if (records == recordsPerKey) {
      secret = Hmac.of(secret, "next key".getBytes(UTF_8));
      records = 0;
    }
    byte[] nonce = ByteBuffer.allocate(NONCE_BYTES).putLong(records++).array();
    cipher.init(
        mode,
        new SecretKeySpec(secret, 0, KEY_BYTES, "AES"),
        new GCMParameterSpec(TAG_BYTES * Byte.SIZE, nonce));
    int made =
        cipher.doFinal(
            from.array(),
            from.arrayOffset() + from.position(),
            length,
            to.array(),
            to.arrayOffset() + to.position());
    from.position(from.position() + length);
    to.position(to.position() + made);
  }
}
