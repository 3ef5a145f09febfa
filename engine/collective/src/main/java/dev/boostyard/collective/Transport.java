package dev.boostyard.collective;

import dev.boostyard.engine.Collective.Reduction;
import dev.boostyard.engine.CollectiveException;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.nio.channels.ByteChannel;
import java.nio.channels.SelectionKey;
import org.jspecify.annotations.Nullable;

/**
 * Sends to one peer while receiving from another, on the calling thread. Doing both at once is what
 * keeps a ring of senders from blocking on full socket buffers. A message is the sender's {@link
 * Call}, then the values.
 */
final class Transport {
  private static final int BUFFER_BYTES = 128 << 10;

  /** A non-blocking connection to a peer. */
  record Link(int peer, ByteChannel channel, SelectionKey key) {}

  private final int rank;
  private final Membership membership;
  private final ByteBuffer outbox = newBuffer();
  private final ByteBuffer inbox = newBuffer();
  private final long[] scratch = new long[BUFFER_BYTES / Long.BYTES];
  private long bytesSent;

  Transport(int rank, Membership membership) {
    this.rank = rank;
    this.membership = membership;
  }

  private static ByteBuffer newBuffer() {
    return ByteBuffer.allocateDirect(BUFFER_BYTES).order(ByteOrder.LITTLE_ENDIAN);
  }

  SocketCollective.Traffic traffic() {
    return new SocketCollective.Traffic(membership.steps(), bytesSent);
  }

  /** The two spans must not overlap. With no reduction, what arrives replaces {@code incoming}. */
  void exchange(
      Link to, ValueCursor outgoing, Link from, ValueCursor incoming, @Nullable Reduction reduction)
      throws IOException {
    membership.beginStep();
    membership.call().writeTo(outbox.clear());
    pack(outgoing);
    int header = Call.BYTES;
    expect(header, incoming);
    boolean receiving = true;

    while (outbox.hasRemaining() || receiving) {
      int moved = send(to) + receive(from);
      if (!outbox.hasRemaining() && outgoing.remaining() > 0) {
        outbox.clear();
        pack(outgoing);
      }
      if (header > 0 && inbox.position() >= header) {
        requireSameCall(from.peer());
      }
      if (receiving && !inbox.hasRemaining()) {
        incoming.takeFrom(inbox.position(header).asLongBuffer(), reduction, scratch);
        header = 0;
        expect(header, incoming);
        receiving = incoming.remaining() > 0;
      }
      if (moved > 0) {
        membership.progressed();
      } else {
        to.key().interestOps(outbox.hasRemaining() ? SelectionKey.OP_WRITE : 0);
        from.key().interestOps(receiving ? SelectionKey.OP_READ : 0);
        membership.await(receiving ? from.peer() : to.peer());
      }
    }
    to.key().interestOps(0);
    from.key().interestOps(0);
  }

  private void pack(ValueCursor outgoing) {
    LongBuffer values = outbox.asLongBuffer();
    outgoing.copyTo(values);
    outbox.position(outbox.position() + values.position() * Long.BYTES).flip();
  }

  /** Limits the inbox, so that a read cannot run on into the peer's next message. */
  private void expect(int header, ValueCursor incoming) {
    long due = header + (long) incoming.remaining() * Long.BYTES;
    inbox.clear().limit((int) Math.min(due, BUFFER_BYTES));
  }

  private int send(Link to) throws IOException {
    try {
      int sent = outbox.hasRemaining() ? to.channel().write(outbox) : 0;
      bytesSent += sent;
      return sent;
    } catch (IOException e) {
      throw membership.explainLoss(to.peer(), e);
    }
  }

  private int receive(Link from) throws IOException {
    try {
      int received = inbox.hasRemaining() ? from.channel().read(inbox) : 0;
      if (received < 0) {
        throw new EOFException("the connection was closed");
      }
      return received;
    } catch (RecordCipher.AlteredException e) {
      throw new CollectiveException(
          "rank %d cannot trust rank %d: %s".formatted(rank, from.peer(), e.getMessage()), e);
    } catch (IOException e) {
      throw membership.explainLoss(from.peer(), e);
    }
  }

  private void requireSameCall(int peer) {
    Call theirs = Call.readFrom(inbox.slice(0, Call.BYTES).order(inbox.order()));
    if (!theirs.equals(membership.call())) {
      throw new CollectiveException(Call.outOfStep(rank, membership.call(), peer, theirs));
    }
  }
}
