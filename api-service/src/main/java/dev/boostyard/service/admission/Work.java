package dev.boostyard.service.admission;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.boostyard.api.Quantities;
import dev.boostyard.service.errors.ApiException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * What one request holds, on REST or gRPC. It starts with one of its team's turns. It gives that up
 * when another limit takes over: for a claim on the memory budget, a transfer, or a stream.
 */
public final class Work implements AutoCloseable {
  /** Up to here, memory is bounded by the turns alone. */
  private static final long LIGHT_BYTES = 8 << 20;

  /** The same for a request without a turn, of which a team may have many. */
  private static final long STREAM_BYTES = 256 << 10;

  private static final int LIGHT_BODY_BYTES = 512 << 10;
  private static final Duration PATIENCE = Duration.ofSeconds(10);

  /** Short, since the request keeps its turn meanwhile. */
  private static final Duration BODY_PATIENCE = Duration.ofSeconds(2);

  private static final Duration POLL = Duration.ofMillis(100);
  private static final ScopedValue<Work> CURRENT = ScopedValue.newInstance();

  private final Admission admission;
  private final TeamLimits team;
  private final MemoryBudget.Claim memory;
  private final MemoryBudget.Claim body;
  private final BooleanSupplier clientHasLeft;
  private final AtomicInteger users = new AtomicInteger(1);
  private long reserved;
  private boolean hasTurn;
  private boolean isTransfer;

  Work(
      Admission admission,
      TeamLimits team,
      MemoryBudget.Claim memory,
      MemoryBudget.Claim body,
      BooleanSupplier clientHasLeft) {
    this.admission = admission;
    this.team = team;
    this.memory = memory;
    this.body = body;
    this.clientHasLeft = clientHasLeft;
  }

  /** Of the request that this thread handles. */
  public static Work current() {
    return CURRENT.get();
  }

  /** Makes this the {@link #current} work of what the result runs. */
  public ScopedValue.Carrier bound() {
    return ScopedValue.where(CURRENT, this);
  }

  /** Adds a thread that will also {@link #close} it. */
  public Work shared() {
    users.incrementAndGet();
    return this;
  }

  public Duration clientTimeout() {
    return admission.clientTimeout();
  }

  void takeTurn() {
    acquire(team.turns(), "the team's other requests take all of its turns");
    hasTurn = true;
  }

  /** For a stream that lasts. Each of its queries then runs {@link #inTurn}. */
  public void endTurn() {
    if (hasTurn) {
      hasTurn = false;
      team.turns().release();
    }
  }

  public <T> T inTurn(Supplier<T> query) {
    endTurn();
    team.turns().acquireUninterruptibly();
    try {
      return query.get();
    } finally {
      team.turns().release();
    }
  }

  /** For an upload or a download, which takes as long as its client does. */
  public void beginTransfer() {
    endTurn();
    if (!isTransfer) {
      acquire(
          team.transfers(),
          "the team has %d uploads and downloads open".formatted(TeamLimits.TRANSFERS));
      isTransfer = true;
    }
  }

  /**
   * Reads a body whole, before anything is claimed for parsing it, so that a slow client holds no
   * more than its bytes.
   *
   * @param statedLength -1 if the client has not said
   */
  public byte[] receive(InputStream in, long statedLength, int limit) throws IOException {
    byte[] bytes = new byte[0];
    if (statedLength <= limit) {
      bytes = in.readNBytes(LIGHT_BODY_BYTES + 1);
      if (bytes.length > LIGHT_BODY_BYTES) {
        // The pieces, and their copy in one array.
        holdBuffers(2 * (statedLength < 0 ? limit : statedLength));
        endTurn();
        bytes = new SequenceInputStream(new ByteArrayInputStream(bytes), in).readNBytes(limit + 1);
      }
    }
    if (Math.max(statedLength, bytes.length) > limit) {
      throw ApiException.tooLarge("this request may have " + Quantities.formatBytes(limit));
    }
    return bytes;
  }

  /** Holds at least this much, until the request ends, for what the client has sent. */
  public synchronized void holdBuffers(long bytes) {
    if (bytes > STREAM_BYTES) {
      grow(body, bytes, BODY_PATIENCE, () -> false);
    }
  }

  /** Adds memory that is held until the request ends. Refuses with 413 what could never fit. */
  public void reserve(long bytes) {
    long total = reserved + bytes;
    if (total > Math.max(admission.capacity(), LIGHT_BYTES)) {
      throw ApiException.tooLarge(
          "the request would take about %d MiB of memory, and the service has %d MiB for all requests; send or ask for less at a time"
              .formatted(total >> 20, admission.capacity() >> 20));
    }
    reserveAtLeast(total);
  }

  /** As {@link #reserve}, for one of several steps that each take over the memory of the last. */
  public void reserveForStep(long bytes) {
    reserve(Math.max(0, bytes - reserved));
  }

  /** For stored things that are read one at a time, and that the client cannot make smaller. */
  public void reserveAtLeast(long bytes) {
    if (bytes > reserved) {
      if (!isLight(bytes)) {
        claim(bytes, PATIENCE);
      }
      reserved = bytes;
    }
  }

  /** Runs a task whose time goes with its memory, so that a small one need not wait. */
  public <T> T load(long bytes, Supplier<T> task) {
    return isLight(bytes) ? task.get() : compute(bytes, PATIENCE, task);
  }

  /** Runs a long task whose memory has been reserved. */
  public <T> T compute(Supplier<T> task) {
    return compute(0, PATIENCE, task);
  }

  /** Runs a task that reads a dataset. */
  public <T> T read(Duration patience, Supplier<T> task) {
    return compute(admission.readingBytes(), patience, task);
  }

  /**
   * The task gets a thread of its own, which is interrupted if the client leaves. So it must not
   * use the database: an interrupt would close H2's file.
   */
  private <T> T compute(long bytes, Duration patience, Supplier<T> task) {
    claim(reserved + bytes, patience);
    var result =
        new FutureTask<>(
            () -> {
              LowPriority.forThisThread();
              return task.get();
            });
    Thread worker = Thread.ofPlatform().daemon().name("request-work").unstarted(result);
    try {
      worker.start();
      while (!clientHasLeft.getAsBoolean()) {
        try {
          return requireNonNull(Uninterruptibles.getUninterruptibly(result, POLL));
        } catch (TimeoutException _) {
          // Still at work.
        } catch (ExecutionException e) {
          Throwables.throwIfUnchecked(requireNonNull(e.getCause()));
          throw new IllegalStateException(e);
        }
      }
      result.cancel(true);
      throw ApiException.clientTimeout("the client has left");
    } finally {
      Uninterruptibles.joinUninterruptibly(worker);
      memory.shrinkTo(Math.max(reserved, 1)); // Without a turn, the claim bounds what follows.
    }
  }

  private boolean isLight(long bytes) {
    return bytes <= (hasTurn ? LIGHT_BYTES : STREAM_BYTES);
  }

  private void claim(long bytes, Duration patience) {
    // The turns are what bounds a team's connections to the database.
    if (!TransactionSynchronizationManager.isActualTransactionActive()) {
      endTurn();
    }
    grow(memory, bytes, patience, clientHasLeft);
  }

  private void grow(
      MemoryBudget.Claim claim, long bytes, Duration patience, BooleanSupplier hasLeft) {
    try {
      if (claim.growTo(bytes, patience, hasLeft)) {
        return;
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
    throw admission.busy("other requests hold the memory that this one needs");
  }

  private void acquire(Semaphore places, String otherwise) {
    if (!Uninterruptibles.tryAcquireUninterruptibly(places, PATIENCE)) {
      throw admission.busy(otherwise);
    }
  }

  /** Gives back what the handler held, though the last of its answer may still wait to be read. */
  public void finish() {
    endTurn();
    if (isTransfer) {
      isTransfer = false;
      team.transfers().release();
    }
    memory.shrinkTo(0);
  }

  @Override
  public void close() {
    if (users.decrementAndGet() > 0) {
      return;
    }
    finish();
    body.shrinkTo(0);
    team.open().release();
  }
}
