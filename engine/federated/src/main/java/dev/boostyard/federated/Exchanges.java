package dev.boostyard.federated;

import static dev.boostyard.federated.AbortedException.Reason.LEFT;
import static dev.boostyard.federated.AbortedException.Reason.MISMATCH;
import static dev.boostyard.federated.AbortedException.Reason.SILENT;
import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A relay's whole state: the open exchange, and the reply to the one before.
 *
 * <p>That one reply is all that a repeat can need. An exchange finishes only when every site has
 * sent its call, which a site does only once it has the reply before.
 */
final class Exchanges {
  /** How long sites have to learn of an abort before the relay goes. */
  private static final Duration TIME_TO_TELL = Duration.ofSeconds(5);

  private static final class Site {
    final String name;
    boolean hasJoined;

    /** Whether it has said goodbye, or has been told of the abort. */
    boolean isGone;

    /** Its part of the open exchange. */
    @Nullable Call call;

    Site(String name) {
      this.name = name;
    }

    @Override
    public String toString() {
      return "site '" + name + "'";
    }
  }

  private final List<Site> sites;
  private final RelayLimits limits;
  private final Consumer<String> onJoined;
  private final List<CompletableFuture<ByteString>> waiting = new ArrayList<>();

  private final Markers markers = new Markers();
  private long sequence;
  private long openedAt;
  private ByteString lastReply = ByteString.EMPTY;
  private @Nullable AbortedException abort;

  Exchanges(List<String> names, RelayLimits limits, Consumer<String> onJoined) {
    this.sites = names.stream().map(Site::new).toList();
    this.limits = limits;
    this.onJoined = onJoined;
  }

  /**
   * Takes a call from the site whose certificate proves this rank.
   *
   * @throws StatusRuntimeException if it is refused
   */
  synchronized CompletableFuture<ByteString> submit(int rank, Call call) {
    Site site = sites.get(rank);
    if (call.rank() != rank) {
      String claim = "%s has rank %d, but called as rank %d".formatted(site, rank, call.rank());
      abort(MISMATCH, claim);
      dismiss(site);
      throw Status.PERMISSION_DENIED.withDescription(claim).asRuntimeException();
    }
    if (sequence > 0 && call.sequence() == sequence - 1) {
      return CompletableFuture.completedFuture(lastReply);
    }
    if (abort == null) {
      refuseStray(site, call);
      admit(site, call);
    }
    if (abort != null) {
      dismiss(site);
      throw statusOf(abort);
    }
    var reply = new CompletableFuture<ByteString>();
    waiting.removeIf(CompletableFuture::isCancelled);
    waiting.add(reply);
    if (sites.stream().allMatch(each -> each.call != null)) {
      finish(call.operation());
    }
    return reply;
  }

  /** A late copy of an old call harms nobody, and neither does a client of an earlier attempt. */
  private void refuseStray(Site site, Call call) {
    if (call.sequence() < sequence || (call.sequence() > sequence && !site.hasJoined)) {
      throw Status.OUT_OF_RANGE
          .withDescription(
              "this is call %d, but the relay is at call %d".formatted(call.sequence(), sequence))
          .asRuntimeException();
    }
  }

  private void admit(Site site, Call call) {
    String misfit = misfit(site, call);
    if (misfit != null) {
      abort(MISMATCH, "at call %d, %s %s".formatted(sequence, site, misfit));
      return;
    }
    site.call = call;
    if (!site.hasJoined) {
      site.hasJoined = true;
      onJoined.accept(site.name);
    }
    abortIfDeserted();
  }

  private @Nullable String misfit(Site site, Call call) {
    if (call.sequence() != sequence) {
      return "skipped to call " + call.sequence();
    }
    if (site.call != null) {
      return site.call.equals(call) ? null : "sent the call again with other content";
    }
    if (!call.operation().isPossible(call.buffer().size(), sites.size())) {
      return "sent %s, which the protocol does not allow".formatted(call);
    }
    long bytes = call.buffer().size();
    for (Site other : sites) {
      if (other.call != null) {
        if (!call.goesWith(other.call)) {
          return "sent %s, but %s sent %s".formatted(call, other, other.call);
        }
        bytes += other.call.buffer().size();
      }
    }
    return bytes > limits.exchangeBytes()
        ? "sent %s, which takes the exchange past its limit of %d"
            .formatted(call, limits.exchangeBytes())
        : null;
  }

  private void finish(Operation operation) {
    lastReply =
        operation.combine(sites.stream().map(site -> requireNonNull(site.call).buffer()).toList());
    markers.note(operation, lastReply);
    sites.forEach(site -> site.call = null);
    sequence++;
    openedAt = System.nanoTime();
    waiting.forEach(reply -> reply.complete(lastReply));
    waiting.clear();
    if (sequence == 1) {
      notifyAll(); // The sites' time starts to run.
    }
  }

  synchronized void refuseOversized(int rank) {
    Site site = sites.get(rank);
    abort(MISMATCH, "%s sent a message of over %d bytes".formatted(site, limits.messageBytes()));
    dismiss(site);
  }

  synchronized void leave(int rank, boolean failed) {
    Site site = sites.get(rank);
    if (failed) {
      abort(LEFT, site + " has failed");
    }
    dismiss(site);
    abortIfDeserted();
  }

  /** Stock XGBoost's only goodbye. One that gives up waiting for the others may start again. */
  synchronized void hangUp(int rank) {
    if (sequence > 0) {
      leave(rank, false);
    }
  }

  private void dismiss(Site site) {
    site.isGone = true;
    notifyAll();
  }

  private void abortIfDeserted() {
    if (sites.stream().anyMatch(site -> site.call != null)) {
      sites.stream()
          .filter(site -> site.isGone)
          .findFirst()
          .ifPresent(site -> abort(LEFT, "%s went away at call %d".formatted(site, sequence)));
    }
  }

  /** Only the first cause counts. */
  private void abort(AbortedException.Reason reason, String message) {
    if (abort != null) {
      return;
    }
    abort = new AbortedException(reason, message);
    for (Site site : sites) {
      site.isGone |= site.call != null;
      site.call = null;
    }
    StatusRuntimeException status = statusOf(abort);
    waiting.forEach(reply -> reply.completeExceptionally(status));
    waiting.clear();
    notifyAll();
  }

  private static StatusRuntimeException statusOf(AbortedException abort) {
    return Status.ABORTED.withDescription(abort.getMessage()).asRuntimeException();
  }

  /** Holds the sites to their deadline until all have left, and returns how many exchanges ran. */
  synchronized long awaitEnd() throws AbortedException, InterruptedException {
    while (abort == null && !sites.stream().allMatch(site -> site.isGone)) {
      long left = openedAt + limits.patience().toNanos() - System.nanoTime();
      if (sequence == 0) {
        wait();
      } else if (left > 0) {
        TimeUnit.NANOSECONDS.timedWait(this, left);
      } else {
        abortForSilence();
      }
    }
    if (markers.isUnfinished()) {
      abort(
          LEFT,
          "every site went away at call %d, before it had broadcast '%s'"
              .formatted(sequence, Markers.FINISH));
    }
    if (abort == null) {
      return sequence;
    }
    long end = System.nanoTime() + TIME_TO_TELL.toNanos();
    while (sites.stream().anyMatch(site -> site.hasJoined && !site.isGone)
        && end - System.nanoTime() > 0) {
      TimeUnit.NANOSECONDS.timedWait(this, end - System.nanoTime());
    }
    throw abort;
  }

  private void abortForSilence() {
    List<Site> silent = sites.stream().filter(site -> site.call == null && !site.isGone).toList();
    abort(
        SILENT,
        "nothing came from %s for %d s, at call %d"
            .formatted(
                String.join(" or ", silent.stream().map(Site::toString).toList()),
                limits.patience().toSeconds(),
                sequence));
    silent.forEach(this::dismiss);
  }
}
