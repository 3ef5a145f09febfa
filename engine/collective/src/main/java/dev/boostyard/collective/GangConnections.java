package dev.boostyard.collective;

import dev.boostyard.collective.ControlMessage.Hello;
import dev.boostyard.collective.ControlMessage.Verdict;
import dev.boostyard.collective.RecursiveHalving.Hop;
import dev.boostyard.collective.RecursiveHalving.Step;
import dev.boostyard.collective.Transport.Link;
import dev.boostyard.engine.CollectiveException;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.nio.channels.Selector;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** Makes one rank's connections to the tracker and its peers, and owns them until it leaves. */
final class GangConnections {
  private static final long LONGEST_RETRY_MILLIS = 250;

  private final int rank;
  private final int size;
  private final ListenAddress listening;
  private final Timeouts timeouts;
  private final Handshake handshake;
  private final Map<Integer, Connection> callersByRank = new ConcurrentHashMap<>();
  private final List<Closeable> resources = new ArrayList<>();
  private @Nullable Membership membership;

  GangConnections(int rank, int size, ListenAddress listening, String secret, Timeouts timeouts) {
    this.rank = rank;
    this.size = size;
    this.listening = listening;
    this.timeouts = timeouts;
    this.handshake = new Handshake(rank, secret, timeouts.silence());
  }

  Membership membership() {
    return Objects.requireNonNull(membership);
  }

  /** Finds the tracker, which rank 0 first starts, and connects to the peers that it names. */
  RecursiveHalving join(
      TrackerAddress address, int arithmeticVersion, IntConsumer onTrackerListening)
      throws IOException, InterruptedException {
    Selector selector = own(Selector.open());
    Tracker tracker = rank == 0 ? startTracker(address, arithmeticVersion) : null;
    if (tracker != null) {
      onTrackerListening.accept(tracker.port());
    }
    Connection control =
        own(callTracker(tracker == null ? address : listening.seenFromItself(tracker.port())));
    var link = new ControlLink(control, timeouts.silence());

    try (var acceptor = new Acceptor(listening, handshake, caller -> register(caller, selector))) {
      var hello = new Hello(rank, size, arithmeticVersion, listening.host(), acceptor.port());
      membership = new Membership(hello, link, selector, timeouts);
      List<InetSocketAddress> peers = membership.awaitPeers();
      if (tracker != null) {
        tracker.stopAdmitting();
      }
      List<Step> steps = connect(peers, link.remoteAddress(), selector);
      return new RecursiveHalving(rank, size, steps, new Transport(rank, membership()));
    }
  }

  private Tracker startTracker(TrackerAddress address, int arithmeticVersion) throws IOException {
    var roster = new Roster(size, arithmeticVersion, timeouts);
    ListenAddress place = address.port() == 0 ? listening : listening.withPort(address.port());
    return own(new Tracker(place, handshake, roster, timeouts));
  }

  /** Rank 0 may start later than this rank, and its name may not resolve until it has. */
  private Connection callTracker(TrackerAddress address) throws InterruptedException {
    long deadline = System.nanoTime() + timeouts.join().toNanos();
    for (long pause = 5; ; pause = Math.min(2 * pause, LONGEST_RETRY_MILLIS)) {
      try {
        return handshake.call(new InetSocketAddress(address.host(), address.port()), 0);
      } catch (Handshake.RefusedException e) {
        throw new CollectiveException(
            "rank %d cannot join the tracker at %s: %s".formatted(rank, address, e.getMessage()),
            e);
      } catch (IOException e) {
        if (System.nanoTime() - deadline > 0) {
          String why = e instanceof UnknownHostException ? "unknown host" : e.getMessage();
          throw new CollectiveException(
              "rank 0 did not answer at %s within %s (%s)"
                  .formatted(address, Timeouts.describe(timeouts.join()), why),
              e);
        }
      }
      Thread.sleep(pause);
    }
  }

  private void register(Connection caller, Selector selector) {
    callersByRank.put(caller.peer(), caller);
    selector.wakeup();
  }

  /** Every rank calls those ahead of it, and is called by those behind. */
  private List<Step> connect(List<InetSocketAddress> peers, InetAddress tracker, Selector selector)
      throws IOException {
    List<Step> steps = new ArrayList<>();
    for (Hop hop : Hop.forGangOf(size)) {
      int ahead = (rank + hop.distance()) % size;
      int behind = Math.floorMod(rank - hop.distance(), size);
      Connection outbound = callPeer(ahead, peers.get(ahead), tracker);
      Connection inbound;
      while ((inbound = callersByRank.get(behind)) == null) {
        membership().await(behind);
      }
      membership().progressed();
      steps.add(new Step(hop, link(outbound, selector), link(inbound, selector)));
    }
    return steps;
  }

  private Connection callPeer(int peer, InetSocketAddress address, InetAddress tracker)
      throws IOException {
    try {
      String name = address.getHostString();
      // A peer that the tracker sees on loopback shares the tracker's machine.
      boolean isBesideTracker = TrackerAddress.isLoopback(name) && !tracker.isLoopbackAddress();
      InetAddress host = isBesideTracker ? tracker : InetAddress.getByName(name);
      return own(handshake.call(new InetSocketAddress(host, address.getPort()), peer));
    } catch (IOException e) {
      throw membership().explainLoss(peer, e);
    }
  }

  private static Link link(Connection to, Selector selector) throws IOException {
    return new Link(to.peer(), to.forData(), to.channel().register(selector, 0));
  }

  private <T extends Closeable> T own(T resource) {
    resources.add(resource);
    return resource;
  }

  /** Tells the gang why, then releases every socket and thread. */
  void leave(Verdict farewell) {
    // An interrupted thread's write would close the channel instead of sending the farewell.
    boolean interrupted = Thread.interrupted();
    if (membership != null) {
      membership.leave(farewell);
    }
    callersByRank.values().forEach(Cleanup::close);
    resources.reversed().forEach(Cleanup::close);
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
