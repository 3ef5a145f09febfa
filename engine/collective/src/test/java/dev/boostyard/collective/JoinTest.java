package dev.boostyard.collective;

import static dev.boostyard.collective.LoopbackGang.HOST;
import static dev.boostyard.collective.LoopbackGang.failureOf;
import static dev.boostyard.engine.Collective.Reduction.SUM;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.boostyard.testing.Gang;
import dev.boostyard.testing.Ports;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class JoinTest {
  @Test
  void rankZeroMayStartLast() throws Exception {
    var tracker = new TrackerAddress(HOST, Ports.free());

    List<long[]> ranks =
        Gang.run(
            4,
            rank -> {
              Thread.sleep(100L * (3 - rank));
              try (var gang = SocketCollective.builder(rank, 4, tracker).join()) {
                return gang.allgather(new long[] {rank});
              }
            });

    assertThat(ranks).containsOnly(new long[] {0, 1, 2, 3});
  }

  @Test
  void ranksThatNeverStartAreNamed() {
    var gang = new LoopbackGang(4);

    List<String> failures =
        Gang.run(2, i -> failureOf(gang.rank(2 * i).joinTimeout(Duration.ofSeconds(3))::join));

    assertThat(failures).containsOnly("ranks 1, 3 did not join the gang within 3 s");
  }

  @Test
  void anAbsentTrackerIsNamed() throws Exception {
    var tracker = new TrackerAddress(HOST, Ports.free());
    var rank = SocketCollective.builder(1, 2, tracker).joinTimeout(Duration.ofMillis(200));

    assertThat(failureOf(rank::join)).startsWith("rank 0 did not answer at " + tracker);
  }

  @Test
  void aPortInUseIsNamed() throws Exception {
    try (var taken = new ServerSocket(0, 1, InetAddress.ofLiteral(HOST))) {
      var rank = SocketCollective.builder(0, 2, new TrackerAddress(HOST, taken.getLocalPort()));

      assertThat(failureOf(rank::join)).contains("port " + taken.getLocalPort(), "in use");
    }
  }

  @Test
  void ranksListenOnlyWhereTheyAreTold() throws Exception {
    int port = Ports.free();
    var gang = new LoopbackGang(2);
    var onePort = new ListenAddress(HOST, HOST, port, port);

    assertThat(failureOf(gang.rank(0).listenOn(onePort)::join))
        .as("the tracker has taken the only port")
        .contains("cannot listen on " + HOST + " port " + port, "in use");
    assertThat(gang.port()).isEqualTo(port);
  }

  @Test
  void strangersAndWrongSecretsDoNotDisturbTheGang() {
    var gang = new LoopbackGang(2);

    List<Long> sums =
        Gang.run(
            2,
            rank -> {
              if (rank == 0) {
                return countRanks(gang.rank(0));
              }
              try (var _ = new Socket(InetAddress.ofLiteral(HOST), gang.port());
                  var browser = new Socket(InetAddress.ofLiteral(HOST), gang.port())) {
                browser
                    .getOutputStream()
                    .write("GET / HTTP/1.1\r\nHost: x\r\n\r\n".getBytes(UTF_8));
                assertThat(failureOf(gang.rank(1).secret("last attempt's")::join))
                    .endsWith("it has another gang secret");
                return countRanks(gang.rank(1));
              }
            });

    assertThat(sums).containsExactly(2L, 2L);
  }

  private static long countRanks(SocketCollective.Builder rank) {
    try (var gang = rank.join()) {
      return gang.allreduce(1L, SUM);
    }
  }

  @Test
  void anotherArithmeticVersionIsRefused() {
    var gang = new LoopbackGang(2);

    assertThat(Gang.run(2, rank -> failureOf(gang.rank(rank).arithmeticVersion(7 + rank)::join)))
        .containsOnly(
            "rank 1 has arithmetic version 8, but rank 0 has 7; run one release on all nodes");
  }

  @Test
  void aRankClaimedTwiceIsRefused() {
    var gang = new LoopbackGang(3);

    assertThat(Gang.run(3, i -> failureOf(gang.rank(Math.min(i, 1))::join)))
        .containsOnly("two nodes claim rank 1");
  }

  @Test
  void aGangBeyondLoopbackNeedsASecret() {
    var rank = SocketCollective.builder(1, 2, new TrackerAddress("node-0.invalid", 29500));

    assertThatThrownBy(rank::join).hasMessageContaining("needs a secret");
  }
}
