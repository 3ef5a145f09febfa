package dev.boostyard.federated.secure;

import static dev.boostyard.federated.secure.KeyStream.BLOCK;
import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Sums of which the relay sees only noise. Each pair of sites has a stream of masks, which the
 * lower rank adds and the higher subtracts. Rank 0 also subtracts the group's mask g, which all
 * sites add to the total.
 *
 * <pre>
 * rank 0 sends   x + m01 + m02       - g
 * rank 1 sends   y - m01       + m12
 * rank 2 sends   z       - m02 - m12
 * the relay has  x + y + z           - g
 * </pre>
 *
 * <p>The values are read once on the way out and once on the way back, a block at a time. In
 * between, their place holds g.
 */
final class MaskedSums {
  /** With its tag, which is shorter than a block, a piece is one call to the relay. */
  static final int PIECE = (1 << 19) - BLOCK;

  private final Uplink relay;
  private final List<KeyStream> added = new ArrayList<>();
  private final List<KeyStream> subtracted = new ArrayList<>();
  private final KeyStream group;
  private final SumTag tag;
  private final Words block = new Words(BLOCK);

  MaskedSums(Uplink relay, Handshake keys) {
    this.relay = relay;
    for (int peer = 0; peer < relay.size(); peer++) {
      if (peer != relay.rank()) {
        (relay.rank() < peer ? added : subtracted).add(new KeyStream(keys.pairKey(peer, "masks")));
      }
    }
    group = new KeyStream(keys.groupKey("masks"));
    tag = new SumTag(new KeyStream(keys.groupKey("tags")));
  }

  /** A sum that fails leaves zeros, and so neither masks nor a false total. */
  void sum(long[] values, int offset, int length) {
    try {
      for (int done = 0; done < length; done += PIECE) {
        sumPiece(values, offset + done, Math.min(PIECE, length - done));
      }
    } catch (RuntimeException e) {
      Arrays.fill(values, offset, offset + length, 0);
      throw e;
    }
  }

  private void sumPiece(long[] values, int offset, int length) {
    tag.renew(length);
    byte[] message = new byte[(length + tag.length()) * Long.BYTES];
    LongBuffer masked = ByteBuffer.wrap(message).order(LITTLE_ENDIAN).asLongBuffer();
    for (int done = 0; done < length; done += BLOCK) {
      int count = Math.min(BLOCK, length - done);
      tag.update(values, offset + done, count);
      mask(values, offset + done, count, masked);
    }
    long[] tagWords = tag.finish();
    mask(tagWords, 0, tagWords.length, masked);

    ByteBuffer total = relay.sum(message);

    requireUnaltered(total.remaining() == message.length);
    for (int done = 0; done < length; done += BLOCK) {
      int count = Math.min(BLOCK, length - done);
      unmask(total, values, offset + done, count);
      tag.update(values, offset + done, count);
    }
    unmask(total, tagWords, 0, tagWords.length);
    requireUnaltered(Arrays.equals(tagWords, tag.finish()));
  }

  /** Appends the masked words to the message, and leaves g in their place. */
  private void mask(long[] words, int offset, int count, LongBuffer message) {
    for (KeyStream pair : added) {
      pair.next(count).addTo(words, offset, count);
    }
    for (KeyStream pair : subtracted) {
      pair.next(count).subtractFrom(words, offset, count);
    }
    Words groupMask = group.next(count);
    if (relay.rank() == 0) {
      groupMask.subtractFrom(words, offset, count);
    }
    message.put(words, offset, count);
    groupMask.copyTo(words, offset, count);
  }

  /** Adds the relay's next words to the g that {@link #mask} left. */
  private void unmask(ByteBuffer total, long[] words, int offset, int count) {
    total.get(block.bytes(), 0, count * Long.BYTES);
    block.addTo(words, offset, count);
  }

  private static void requireUnaltered(boolean isUnaltered) {
    if (!isUnaltered) {
      throw new UntrustedException("a sum was altered on its way through the relay");
    }
  }
}
