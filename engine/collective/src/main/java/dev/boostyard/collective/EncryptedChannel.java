package dev.boostyard.collective;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ByteChannel;

/**
 * Carries bytes as {@link RecordCipher}'s records, over a channel that may or may not block. One
 * thread may read while another writes.
 */
final class EncryptedChannel implements ByteChannel {
  private final ByteChannel wire;
  private final RecordCipher sending;
  private final RecordCipher receiving;

  // Between calls, each buffer's remaining bytes are those not yet passed on.
  private final ByteBuffer unsent;
  private final ByteBuffer received;
  private final ByteBuffer decrypted = ByteBuffer.allocate(RecordCipher.LONGEST_TEXT).flip();

  private final ByteBuffer toEncrypt = ByteBuffer.allocate(RecordCipher.LONGEST_TEXT);
  private int textInUnsent;

  /** Moves up to {@code batch} records in one system call. */
  EncryptedChannel(ByteChannel wire, RecordCipher sending, RecordCipher receiving, int batch) {
    this.wire = wire;
    this.sending = sending;
    this.receiving = receiving;
    unsent = ByteBuffer.allocate(batch * RecordCipher.LONGEST_RECORD).flip();
    received = ByteBuffer.allocate(batch * RecordCipher.LONGEST_RECORD).flip();
  }

  /**
   * Takes bytes from {@code source} only once their records have left, so no flush is needed. After
   * a result of 0, the next call must offer the same bytes.
   */
  @Override
  public int write(ByteBuffer source) throws IOException {
    if (!unsent.hasRemaining()) {
      encryptAhead(source);
    }
    wire.write(unsent);
    if (unsent.hasRemaining()) {
      return 0;
    }
    source.position(source.position() + textInUnsent);
    return textInUnsent;
  }

  private void encryptAhead(ByteBuffer source) {
    ByteBuffer ahead = source.slice();
    unsent.clear();
    while (ahead.hasRemaining() && unsent.remaining() >= RecordCipher.LONGEST_RECORD) {
      move(ahead, toEncrypt.clear());
      sending.encrypt(toEncrypt.flip(), unsent);
    }
    unsent.flip();
    textInUnsent = ahead.position();
  }

  /** Returns 0 only when no whole record is at hand, so the caller may then wait for the socket. */
  @Override
  public int read(ByteBuffer target) throws IOException {
    int count = drainTo(target);
    while (count == 0 && target.hasRemaining()) {
      int arrived = wire.read(received.compact());
      received.flip();
      if (arrived <= 0) {
        return arrived;
      }
      count = drainTo(target);
    }
    return count;
  }

  private int drainTo(ByteBuffer target) throws IOException {
    int count = 0;
    while (target.hasRemaining() && (decrypted.hasRemaining() || decryptNext())) {
      count += move(decrypted, target);
    }
    return count;
  }

  private boolean decryptNext() throws IOException {
    try {
      return receiving.decrypt(received, decrypted.clear());
    } finally {
      decrypted.flip();
    }
  }

  private static int move(ByteBuffer from, ByteBuffer to) {
    int count = Math.min(from.remaining(), to.remaining());
    to.put(from.slice(from.position(), count));
    from.position(from.position() + count);
    return count;
  }

  @Override
  public boolean isOpen() {
    return wire.isOpen();
  }

  @Override
  public void close() throws IOException {
    wire.close();
  }
}
