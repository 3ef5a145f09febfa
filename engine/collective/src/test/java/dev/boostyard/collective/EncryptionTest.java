package dev.boostyard.collective;

import static dev.boostyard.collective.LoopbackGang.HOST;
import static dev.boostyard.collective.LoopbackGang.OTHER_HOST;
import static dev.boostyard.collective.LoopbackGang.SECRET;
import static dev.boostyard.collective.LoopbackGang.failureOf;
import static dev.boostyard.engine.Collective.Reduction.SUM;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.boostyard.engine.CollectiveException;
import dev.boostyard.testing.Gang;
import dev.boostyard.testing.Ports;
import dev.boostyard.testing.TcpTap;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EncryptionTest {
  /** Reads the same in either byte order. */
  private static final String VALUE = "x".repeat(32);

  private static final String CAUSE = "the cell 'Jane Doe' is no number";
  private static final String TAP_HOST = "127.0.0.3";
  private static final int DEMAND_AT = 20;
  private static final int HANDSHAKE_BYTES = 113;

  /** Two ranks, with taps before the tracker and before rank 1's port. */
  private static final class TappedGang implements AutoCloseable {
    final TcpTap control;
    final TcpTap data;
    private final TrackerAddress tracker;
    private final int trackerPort = Ports.free();
    private final int dataPort = Ports.free();

    /** Listeners see every caller at their own address, so only callers demand encryption. */
    TappedGang(String controlTapHost) throws IOException {
      control = new TcpTap(at(controlTapHost, 0), at(HOST, trackerPort));
      data = new TcpTap(at(TAP_HOST, dataPort), at(HOST, dataPort));
      tracker = new TrackerAddress(controlTapHost, control.port());
    }

    SocketCollective.Builder rank(int rank) {
      return rank == 0
          ? SocketCollective.builder(0, 2, new TrackerAddress(HOST, trackerPort)).secret(SECRET)
          : SocketCollective.builder(1, 2, tracker)
              .secret(SECRET)
              .listenOn(new ListenAddress(TAP_HOST, HOST, dataPort, dataPort));
    }

    /** Returns what ended each rank. */
    List<String> exchangeThenFail() {
      return Gang.run(
          2,
          rank -> {
            try (var gang = rank(rank).join()) {
              byte[] message = VALUE.repeat(5000).getBytes(ISO_8859_1);
              assertThat(gang.allgatherVariable(message)).containsExactly(message, message);
              // Only a large reduction sends values from the caller to the listener.
              long[] values = new long[message.length / Long.BYTES];
              ByteBuffer.wrap(message).asLongBuffer().get(values);
              gang.allreduce(values, SUM);
              if (rank == 1) {
                gang.abort(CAUSE);
              }
              return failureOf(() -> gang.allreduce(1L, SUM));
            } catch (CollectiveException e) {
              return e.getMessage();
            }
          });
    }

    @Override
    public void close() throws IOException {
      control.close();
      data.close();
    }
  }

  private static InetSocketAddress at(String host, int port) {
    return new InetSocketAddress(host, port);
  }

  private static String seenBy(TcpTap tap) {
    return tap.recording().stream()
        .map(bytes -> new String(bytes, ISO_8859_1))
        .collect(Collectors.joining());
  }

  @Test
  void aTapSeesNeitherValuesNorControlMessages() throws IOException {
    try (var gang = new TappedGang(TAP_HOST)) {
      assertThat(gang.exchangeThenFail().getFirst()).endsWith(CAUSE);

      assertThat(seenBy(gang.data)).hasSizeGreaterThan(160_000).doesNotContain(VALUE);
      assertThat(seenBy(gang.control)).isNotEmpty().doesNotContain(CAUSE, TAP_HOST);
    }
  }

  @Test
  void aConnectionWithinOneAddressStaysPlain() throws IOException {
    try (var gang = new TappedGang(HOST)) {
      gang.exchangeThenFail();

      assertThat(seenBy(gang.control)).contains(CAUSE, TAP_HOST);
    }
  }

  @Test
  void oneAlteredBitOfDataFailsEveryRank() throws IOException {
    try (var gang = new TappedGang(TAP_HOST)) {
      gang.data.flipBitAt(50_000);

      assertThat(gang.exchangeThenFail())
          .containsOnly("rank 1 cannot trust rank 0: its traffic was altered on the way");
    }
  }

  @Test
  void oneAlteredBitOfAControlMessageFailsEveryRank() throws IOException {
    try (var gang = new TappedGang(TAP_HOST)) {
      int helloRecord = 2 + 19 + TAP_HOST.length() + 16;
      gang.control.flipBitAt(HANDSHAKE_BYTES + helloRecord + 5);

      assertThat(gang.exchangeThenFail().getFirst())
          .isEqualTo("the link to rank 1 failed: its traffic was altered on the way");
    }
  }

  @ParameterizedTest
  @CsvSource({"0, " + DEMAND_AT + ", another gang secret", "2, -1, rank 0 answered in its place"})
  void nobodyInBetweenCanWithdrawADemandOrSwapRanks(int wanted, int flipAt, String refusal)
      throws IOException {
    var timeout = Duration.ofMinutes(1);
    var listening = new ListenAddress("", HOST, 0, 0);
    try (var acceptor =
            new Acceptor(listening, new Handshake(0, SECRET, timeout), Connection::close);
        var tap = new TcpTap(at(TAP_HOST, 0), at(HOST, acceptor.port()))) {
      tap.flipBitAt(flipAt);

      assertThatThrownBy(
              () -> new Handshake(1, SECRET, timeout).call(at(TAP_HOST, tap.port()), wanted))
          .hasMessageEndingWith(refusal);
    }
  }

  @Test
  void everyConnectionHasKeysOfItsOwn() throws IOException {
    try (var first = new TappedGang(TAP_HOST);
        var second = new TappedGang(TAP_HOST)) {
      first.exchangeThenFail();
      second.exchangeThenFail();

      String seen = seenBy(first.data);
      assertThat(seenBy(second.data)).doesNotContain(seen.substring(1000, 1016));
    }
  }

  @Test
  void messagesLargerThanTheSocketBuffersArriveWhole() {
    List<Long> correctValues =
        LoopbackGang.run(
            3,
            OTHER_HOST,
            gang -> {
              long[] values = new long[1_000_003];
              Arrays.fill(values, gang.rank() + 1);
              gang.allreduce(values, SUM);
              return Arrays.stream(values).filter(value -> value == 6).count();
            });

    assertThat(correctValues).containsOnly(1_000_003L);
  }
}
