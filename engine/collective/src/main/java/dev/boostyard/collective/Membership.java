package dev.boostyard.collective;

import dev.boostyard.collective.ControlMessage.Hello;
import dev.boostyard.collective.ControlMessage.Peers;
import dev.boostyard.collective.ControlMessage.Ping;
import dev.boostyard.collective.ControlMessage.Status;
import dev.boostyard.collective.ControlMessage.Verdict;
import dev.boostyard.engine.CollectiveException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.channels.Selector;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * One rank's tie to the tracker: it answers heartbeats in the background, and ends the rank's waits
 * when a verdict comes. Every wait of the rank goes through {@link #await}.
 */
final class Membership {
  /** How long a rank with a broken link gives the tracker to name the real culprit. */
  private static final Duration VERDICT_PATIENCE = Duration.ofSeconds(5);

  private record Wait(int rank, long step, long since) {
    long millis() {
      return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - since);
    }
  }

  private final int rank;
  private final ControlLink link;
  private final Selector selector;
  private final Timeouts timeouts;
  private final Thread listener;

  private volatile Call call = Call.JOINING;
  private final AtomicLong step = new AtomicLong();
  private volatile @Nullable Wait wait;
  private volatile @Nullable List<InetSocketAddress> peers;
  private volatile @Nullable Verdict verdict;
  private volatile @Nullable Wait sinceTrackerLeft;

  Membership(Hello hello, ControlLink link, Selector selector, Timeouts timeouts) {
    this.rank = hello.rank();
    this.link = link;
    this.selector = selector;
    this.timeouts = timeouts;
    link.send(hello);
    listener = Thread.ofPlatform().daemon().name("gang-heartbeat").start(this::listen);
  }

  private void listen() {
    try (link) {
      while (true) {
        switch (link.receive()) {
          case Ping _ -> link.send(status());
          case Peers whole -> peers = whole.addresses();
          case Verdict news -> verdict = news;
          default -> throw new IOException("unexpected control message");
        }
        selector.wakeup();
      }
    } catch (IOException e) {
      if (verdict == null) {
        verdict = Verdict.fatal(link.describeLoss(0, e));
      }
      sinceTrackerLeft = new Wait(0, step.get(), System.nanoTime());
      selector.wakeup();
    }
  }

  private Status status() {
    Wait current = wait;
    return current == null
        ? new Status(call, step.get(), 0, rank)
        : new Status(call, current.step(), current.millis(), current.rank());
  }

  /** Waits until all ranks have joined, and returns where they listen. */
  List<InetSocketAddress> awaitPeers() throws IOException {
    List<InetSocketAddress> addresses;
    while ((addresses = peers) == null) {
      sleep();
    }
    return addresses;
  }

  Call call() {
    return call;
  }

  void begin(Call next) {
    call = next;
    requireGang();
  }

  void beginStep() {
    step.incrementAndGet();
  }

  long steps() {
    return step.get();
  }

  /** Sleeps until a socket may be ready. The wait goes on until {@link #progressed}. */
  void await(int peer) throws IOException {
    Wait current = wait;
    if (current == null) {
      current = new Wait(peer, step.get(), System.nanoTime());
      wait = current;
    }
    if (unexcusedMillis(current) > timeouts.silence().toMillis()) {
      throw new CollectiveException("rank %d got no answer from rank %d".formatted(rank, peer));
    }
    sleep();
  }

  /**
   * The part of a wait in which the peer had no reason to be busy: while joining, or since the
   * tracker left, which it does only once all ranks are in the last call. Until then the tracker
   * keeps the deadline of calls.
   */
  private long unexcusedMillis(Wait current) {
    if (call.equals(Call.JOINING)) {
      return current.millis();
    }
    Wait unwatched = sinceTrackerLeft;
    return unwatched == null ? 0 : Math.min(current.millis(), unwatched.millis());
  }

  void progressed() {
    wait = null;
  }

  /**
   * Explains a broken link. The peer may merely have given up because of a third rank, so the
   * tracker's verdict comes first.
   */
  CollectiveException explainLoss(int peer, IOException cause) throws IOException {
    selector.keys().stream().filter(key -> key.isValid()).forEach(key -> key.interestOps(0));
    Wait patience = new Wait(peer, step.get(), System.nanoTime());
    while (sinceTrackerLeft == null && patience.millis() < VERDICT_PATIENCE.toMillis()) {
      sleep();
    }
    requireGang();
    return new CollectiveException(
        "rank %d cannot reach rank %d: %s".formatted(rank, peer, cause.getMessage()), cause);
  }

  private void sleep() throws IOException {
    requireGang();
    selector.select(_ -> {}, timeouts.pingInterval().toMillis());
  }

  private void requireGang() {
    if (Thread.currentThread().isInterrupted()) {
      throw new CancellationException("rank " + rank + " was interrupted");
    }
    Verdict known = verdict;
    if (known != null && call.number() > known.lastGoodCall()) {
      throw new CollectiveException(known.cause());
    }
  }

  /** Tells the tracker why this rank goes, and hangs up. */
  void leave(Verdict farewell) {
    link.send(farewell);
    link.finishSending();
    Cleanup.join(List.of(listener));
    link.close();
    Cleanup.join(List.of(listener));
  }
}
