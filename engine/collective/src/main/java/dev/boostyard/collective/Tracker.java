package dev.boostyard.collective;

import dev.boostyard.collective.ControlMessage.Hello;
import dev.boostyard.collective.ControlMessage.Peers;
import dev.boostyard.collective.ControlMessage.Ping;
import dev.boostyard.collective.ControlMessage.Status;
import dev.boostyard.collective.ControlMessage.Verdict;
import java.io.Closeable;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Introduces the ranks to each other, then watches them. Heartbeats are answered by a thread of
 * their own, so a rank that computes for minutes is not taken for a dead one.
 */
final class Tracker implements Closeable {
  private final Timeouts timeouts;
  private final Roster roster;
  private final Map<ControlLink, Thread> listeners = new HashMap<>();
  private final CountDownLatch closed = new CountDownLatch(1);
  private final long start = System.nanoTime();
  private final Acceptor acceptor;
  private final Thread watchdog;
  private @Nullable Verdict verdict;

  Tracker(ListenAddress address, Handshake handshake, Roster roster, Timeouts timeouts)
      throws IOException {
    this.timeouts = timeouts;
    this.roster = roster;
    acceptor = new Acceptor(address, handshake, this::listenTo);
    watchdog = Thread.ofPlatform().daemon().name("gang-watchdog").start(this::watch);
  }

  int port() {
    return acceptor.port();
  }

  /** Frees the port once every rank is in. */
  void stopAdmitting() {
    acceptor.close();
  }

  private void listenTo(Connection connection) throws IOException {
    try (var link = new ControlLink(connection, timeouts.silence())) {
      if (link.receive() instanceof Hello hello && enrol(link, hello)) {
        announce(followUntilGone(link, hello.rank()));
      }
    }
  }

  private synchronized boolean enrol(ControlLink link, Hello hello) {
    if (verdict != null) {
      link.send(verdict);
      return false;
    }
    listeners.put(link, Thread.currentThread());
    roster.enrol(hello, link.remoteAddress()).map(Verdict::fatal).ifPresent(this::announce);
    if (verdict == null && roster.isWhole()) {
      tellAll(new Peers(roster.addresses()));
    }
    return true;
  }

  private Verdict followUntilGone(ControlLink link, int rank) {
    try {
      while (true) {
        switch (link.receive()) {
          case Status status -> update(rank, status);
          case Verdict farewell -> {
            depart(rank);
            return farewell;
          }
          default -> throw new IOException("unexpected control message");
        }
      }
    } catch (IOException e) {
      return Verdict.fatal(link.describeLoss(rank, e));
    }
  }

  private synchronized void update(int rank, Status status) {
    roster.update(rank, status, age());
  }

  private synchronized void depart(int rank) {
    roster.depart(rank, age());
  }

  private Duration age() {
    return Duration.ofNanos(System.nanoTime() - start);
  }

  private void watch() {
    try {
      while (!closed.await(timeouts.pingInterval().toMillis(), TimeUnit.MILLISECONDS)) {
        inspect();
      }
    } catch (InterruptedException _) {
      // Nobody else holds this thread, and ending is all that an interrupt could ask for.
    }
  }

  private synchronized void inspect() {
    roster.fault(age()).map(Verdict::fatal).ifPresent(this::announce);
    tellAll(new Ping());
  }

  /** The first cause stands, unless a later one ends the gang at an earlier call. */
  private synchronized void announce(Verdict news) {
    if (closed.getCount() > 0
        && (verdict == null || news.lastGoodCall() < verdict.lastGoodCall())) {
      verdict = news;
      tellAll(news);
    }
  }

  private void tellAll(ControlMessage message) {
    listeners.keySet().forEach(link -> link.send(message));
  }

  @Override
  public void close() {
    acceptor.close();
    Map<ControlLink, Thread> open;
    synchronized (this) {
      // Rank 0 has normally said why it leaves; this also turns away whoever is still arriving.
      if (verdict == null) {
        announce(Verdict.fatal("rank 0 left the gang"));
      }
      closed.countDown();
      open = Map.copyOf(listeners);
    }
    open.keySet().forEach(ControlLink::finishSending);
    Cleanup.join(open.values());
    open.keySet().forEach(ControlLink::close);
    Cleanup.join(open.values());
    Cleanup.join(List.of(watchdog));
  }
}
