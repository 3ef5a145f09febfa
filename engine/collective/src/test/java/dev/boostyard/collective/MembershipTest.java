package dev.boostyard.collective;

import static dev.boostyard.collective.LoopbackGang.HOST;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.boostyard.collective.ControlMessage.Hello;
import dev.boostyard.collective.ControlMessage.Verdict;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class MembershipTest {
  private static final Duration SILENCE = Duration.ofMillis(200);
  private static final Duration AMPLE = Duration.ofMinutes(1);

  @Test
  void aLongWaitForABusyPeerGetsAFreshDeadlineWhenTheTrackerLeaves() throws IOException {
    var anyPort = new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);
    try (var server = ServerSocketChannel.open().bind(anyPort);
        var link = plainLink(SocketChannel.open(server.getLocalAddress()));
        var tracker = plainLink(server.accept());
        var selector = Selector.open()) {
      var timeouts = new Timeouts(AMPLE, SILENCE, AMPLE);
      var membership = new Membership(new Hello(2, 3, 0, HOST, 1), link, selector, timeouts);
      membership.begin(new Call(1, Call.Kind.ALLGATHER, 1));
      awaitRankOne(membership, SILENCE.multipliedBy(2));

      long left = System.nanoTime();
      tracker.send(new Verdict(1, "rank 0 left the gang before exchange 2"));
      tracker.finishSending();

      assertThatThrownBy(() -> awaitRankOne(membership, AMPLE))
          .hasMessage("rank 2 got no answer from rank 1");
      assertThat(since(left)).isGreaterThanOrEqualTo(SILENCE);
    }
  }

  private static ControlLink plainLink(SocketChannel channel) throws IOException {
    return new ControlLink(new Connection(channel, 0, null), AMPLE);
  }

  private static void awaitRankOne(Membership membership, Duration duration) throws IOException {
    long start = System.nanoTime();
    while (since(start).compareTo(duration) < 0) {
      membership.await(1);
    }
  }

  private static Duration since(long nanoTime) {
    return Duration.ofNanos(System.nanoTime() - nanoTime);
  }
}
