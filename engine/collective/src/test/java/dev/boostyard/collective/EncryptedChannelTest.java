package dev.boostyard.collective;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ByteChannel;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class EncryptedChannelTest {
  private static final int RECORDS_PER_KEY = 3;

  /** Reads back what was written, a few bytes at a time and often none, like a busy socket. */
  private static final class Echo implements ByteChannel {
    private final ByteBuffer held = ByteBuffer.allocate(5000);
    private final Random random = new Random(1);

    @Override
    public int write(ByteBuffer source) {
      return moveSome(source, held);
    }

    @Override
    public int read(ByteBuffer target) {
      int count = moveSome(held.flip(), target);
      held.compact();
      return count;
    }

    private int moveSome(ByteBuffer from, ByteBuffer to) {
      int most = Math.min(from.remaining(), to.remaining());
      int count = Math.min(most, random.nextInt(1 << random.nextInt(13)));
      for (int i = 0; i < count; i++) {
        to.put(from.get());
      }
      return count;
    }

    @Override
    public boolean isOpen() {
      return true;
    }

    @Override
    public void close() {}
  }

  private static RecordCipher cipher() {
    return new RecordCipher(new byte[Hmac.BYTES], RECORDS_PER_KEY);
  }

  private static ByteBuffer nextRecord(RecordCipher sender) {
    ByteBuffer record = ByteBuffer.allocate(RecordCipher.LONGEST_RECORD);
    sender.encrypt(ByteBuffer.allocate(8), record);
    return record.flip();
  }

  @Test
  void bytesSurvivePartialWritesAndReadsAndChangesOfKey() throws IOException {
    byte[] text = new byte[200_001];
    new Random(2).nextBytes(text);
    ByteBuffer source = ByteBuffer.wrap(text);
    ByteBuffer target = ByteBuffer.allocate(text.length);

    try (var channel = new EncryptedChannel(new Echo(), cipher(), cipher(), 2)) {
      while (target.position() < text.length) {
        channel.write(source);
        channel.read(target.limit(Math.min(text.length, target.position() + 7001)));
      }
    }

    assertThat(target.array()).isEqualTo(text);
  }

  @Test
  void noTwoRecordsOfOneTextAreAlike() {
    RecordCipher sender = cipher();

    assertThat(Stream.generate(() -> nextRecord(sender)).limit(3 * RECORDS_PER_KEY))
        .doesNotHaveDuplicates();
  }

  @Test
  void aRepeatedRecordIsRefused() throws IOException {
    ByteBuffer record = nextRecord(cipher());
    RecordCipher receiver = cipher();
    ByteBuffer text = ByteBuffer.allocate(RecordCipher.LONGEST_TEXT);

    assertThat(receiver.decrypt(record, text)).isTrue();
    assertThatThrownBy(() -> receiver.decrypt(record.rewind(), text))
        .isInstanceOf(RecordCipher.AlteredException.class);
  }
}
