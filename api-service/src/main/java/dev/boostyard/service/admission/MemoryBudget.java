package dev.boostyard.service.admission;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;

/**
 * Memory that requests claim before they use it, shared fairly between teams.
 *
 * <p>A claim is at most two thirds of the budget. The last third goes only to a team that has no
 * other claim, so a team alone can never keep a second one waiting. When memory is freed, it is
 * offered first to the team that holds least. Within a team, a small claim passes a larger one that
 * waits, unless small claims are what keeps that one waiting.
 */
final class MemoryBudget {
  private static final int MOST_WAITING_PER_TEAM = 64;

  /** How often a wait looks for its client. */
  private static final Duration POLL = Duration.ofMillis(100);

  private final long capacity;
  private final long smallestClaim;
  private final Lock lock = new ReentrantLock();
  private final Condition granted = lock.newCondition();
  private final List<Claim> holders = new ArrayList<>();

  /**
   * Those that already hold memory, which they free only by going on; then the rest as they came.
   */
  private final List<Claim> waiting = new ArrayList<>();

  private long held;

  /** Claims are rounded up so that at most {@code mostClaims} are held at once. */
  MemoryBudget(long capacity, int mostClaims) {
    this.capacity = capacity;
    smallestClaim = capacity / mostClaims;
  }

  long capacity() {
    return capacity;
  }

  long held() {
    lock.lock();
    try {
      return held;
    } finally {
      lock.unlock();
    }
  }

  /** A claim to nothing, so far. */
  Claim claim(String team) {
    return new Claim(team);
  }

  private void grantWhatFits() {
    while (true) {
      Claim next =
          waiting.stream()
              .filter(claim -> claim.fits() && !claim.mustLetAnotherGoFirst())
              .min(Comparator.comparingLong(Claim::heldByRestOfTeam))
              .orElse(null);
      if (next == null) {
        return;
      }
      waiting.remove(next);
      next.set(next.wanted);
      granted.signalAll();
    }
  }

  /** One request's part of the budget. */
  final class Claim {
    private final String team;
    private long size;
    private long wanted;

    private Claim(String team) {
      this.team = team;
    }

    /** Returns false if there is no room in time, or if the client has left meanwhile. */
    boolean growTo(long bytes, Duration patience, BooleanSupplier clientHasLeft)
        throws InterruptedException {
      long deadline = System.nanoTime() + patience.toNanos();
      lock.lock();
      try {
        wanted = rounded(bytes);
        if (wanted <= size) {
          return true;
        }
        waiting.add(size > 0 ? 0 : waiting.size(), this);
        grantWhatFits();
        if (waiting.stream().filter(other -> other.team.equals(team)).count()
            > MOST_WAITING_PER_TEAM) {
          return false;
        }
        while (size < wanted) {
          long left = deadline - System.nanoTime();
          if (left <= 0 || clientHasLeft.getAsBoolean()) {
            return false;
          }
          long _ = granted.awaitNanos(Math.min(left, POLL.toNanos()));
        }
        return true;
      } finally {
        if (waiting.remove(this)) {
          grantWhatFits();
        }
        lock.unlock();
      }
    }

    void shrinkTo(long bytes) {
      if (size == 0) {
        return; // Most requests claim nothing, and need not meet at the lock.
      }
      lock.lock();
      try {
        set(bytes == 0 ? 0 : Math.min(size, rounded(bytes)));
        grantWhatFits();
      } finally {
        lock.unlock();
      }
    }

    private long rounded(long bytes) {
      return Math.clamp(bytes, smallestClaim, Math.max(smallestClaim, capacity - capacity / 3));
    }

    private long heldByRestOfTeam() {
      return heldByTeammates(Long.MAX_VALUE);
    }

    private long heldByTeammates(long smallerThan) {
      return holders.stream()
          .filter(
              other -> !other.equals(this) && other.team.equals(team) && other.size < smallerThan)
          .mapToLong(other -> other.size)
          .sum();
    }

    private boolean fits() {
      return fitsOnceTeamFrees(0);
    }

    private boolean fitsOnceTeamFrees(long bytes) {
      long left = capacity - (held - bytes) - (wanted - size);
      return left >= (heldByRestOfTeam() == bytes ? 0 : capacity / 3);
    }

    private boolean mustLetAnotherGoFirst() {
      return size == 0
          && waiting.subList(0, waiting.indexOf(this)).stream()
              .anyMatch(
                  earlier ->
                      earlier.team.equals(team)
                          && earlier.fitsOnceTeamFrees(earlier.heldByTeammates(earlier.wanted)));
    }

    private void set(long bytes) {
      held += bytes - size;
      holders.remove(this);
      if (bytes > 0) {
        holders.add(this);
      }
      size = bytes;
    }
  }
}
