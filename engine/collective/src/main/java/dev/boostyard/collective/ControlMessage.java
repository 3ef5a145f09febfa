package dev.boostyard.collective;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** What a rank and the tracker tell each other. */
sealed interface ControlMessage {
  /** A rank's first message, with where it awaits its peers; see {@link ListenAddress}. */
  record Hello(int rank, int size, int arithmeticVersion, String host, int port)
      implements ControlMessage {}

  /** The gang is whole: where each rank listens. Each rank resolves the names itself. */
  record Peers(List<InetSocketAddress> addresses) implements ControlMessage {}

  /** The tracker's heartbeat, which a rank answers with its {@link Status}. */
  record Ping() implements ControlMessage {}

  /**
   * Where a rank stands.
   *
   * @param call the last call it began
   * @param step how many messages it has begun to send. All ranks take the same steps
   * @param waitedMillis how long it has been waiting for {@code awaitedRank}; 0 while it computes
   */
  record Status(Call call, long step, long waitedMillis, int awaitedRank)
      implements ControlMessage {}

  /**
   * No call after {@code lastGoodCall} can succeed. A rank sends this as it leaves, and the tracker
   * passes the earliest on to everyone. Slower ranks may still finish the calls up to that one.
   */
  record Verdict(long lastGoodCall, String cause) implements ControlMessage {
    private static final int LONGEST_CAUSE = 4000;

    public Verdict {
      cause = cause.substring(0, Math.min(cause.length(), LONGEST_CAUSE));
    }

    /** A verdict that ends even the calls under way. */
    static Verdict fatal(String cause) {
      return new Verdict(-1, cause);
    }
  }

  default void writeTo(DataOutputStream out) throws IOException {
    switch (this) {
      case Hello hello -> {
        out.writeByte('H');
        out.writeInt(hello.rank());
        out.writeInt(hello.size());
        out.writeInt(hello.arithmeticVersion());
        out.writeUTF(hello.host());
        out.writeInt(hello.port());
      }
      case Peers peers -> {
        out.writeByte('A');
        out.writeInt(peers.addresses().size());
        for (InetSocketAddress address : peers.addresses()) {
          out.writeUTF(address.getHostString());
          out.writeInt(address.getPort());
        }
      }
      case Ping _ -> out.writeByte('P');
      case Status status -> {
        out.writeByte('S');
        out.write(status.call().writeTo(ByteBuffer.allocate(Call.BYTES)).array());
        out.writeLong(status.step());
        out.writeLong(status.waitedMillis());
        out.writeInt(status.awaitedRank());
      }
      case Verdict verdict -> {
        out.writeByte('V');
        out.writeLong(verdict.lastGoodCall());
        out.writeUTF(verdict.cause());
      }
    }
  }

  static ControlMessage readFrom(DataInputStream in) throws IOException {
    return switch (in.readByte()) {
      case 'H' -> new Hello(in.readInt(), in.readInt(), in.readInt(), in.readUTF(), in.readInt());
      case 'A' -> {
        List<InetSocketAddress> addresses = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
          addresses.add(InetSocketAddress.createUnresolved(in.readUTF(), in.readInt()));
        }
        yield new Peers(addresses);
      }
      case 'P' -> new Ping();
      case 'S' -> {
        byte[] call = new byte[Call.BYTES];
        in.readFully(call);
        yield new Status(
            Call.readFrom(ByteBuffer.wrap(call)), in.readLong(), in.readLong(), in.readInt());
      }
      case 'V' -> new Verdict(in.readLong(), in.readUTF());
      default -> throw new IOException("unknown control message");
    };
  }
}
