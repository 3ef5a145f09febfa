package dev.boostyard.e2e.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import dev.boostyard.e2e.harness.Running;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The faults still to be dealt, for lanes that take them at the same time. Pauses overlap with
 * anything. A fault that ends an attempt is kept apart from those at the service, so that the time
 * until it is noticed is its own.
 */
final class Deck {
  /** How far a fault may jump ahead of those that have to wait. */
  private static final int LOOK_AHEAD = 200;

  private static final Set<Fault> AT_THE_SERVICE =
      Set.of(
          Fault.PAUSE_REPLICA,
          Fault.FREEZE_REPLICA,
          Fault.KILL_REPLICA,
          Fault.KILL_BOTH_REPLICAS,
          Fault.STOP_REPLICA,
          Fault.STOP_BOTH_REPLICAS,
          Fault.RESTART_POSTGRES);

  private static final Set<Fault> AT_THE_DISK =
      Set.of(Fault.FILL_DISK, Fault.FILL_DISK_UNTIL_MODEL_WAITS);

  private final List<Fault> left;
  private final List<Fault> underWay = new ArrayList<>();
  private final Site site;

  Deck(List<Fault> faults, Site site) {
    this.left = new ArrayList<>(faults);
    this.site = site;
  }

  /** Waits for a fault whose turn it is. Empty once none is left. */
  synchronized Optional<Fault> take() throws InterruptedException {
    Instant deadline = Instant.now().plus(Running.PATIENCE);
    while (!left.isEmpty()) {
      Optional<Fault> next = left.stream().limit(LOOK_AHEAD).filter(this::mayStart).findFirst();
      if (next.isPresent()) {
        left.remove(next.get());
        underWay.add(next.get());
        return next;
      }
      assertThat(Instant.now()).as("waiting to deal one of %s", left).isBefore(deadline);
      wait(200);
    }
    return Optional.empty();
  }

  /** A fault that missed is dealt again. */
  synchronized void finish(Fault fault, boolean fired) {
    underWay.remove(fault);
    if (!fired) {
      left.addFirst(fault);
    }
    notifyAll();
  }

  private boolean mayStart(Fault fault) {
    if (AT_THE_DISK.contains(fault)) {
      return underWay.stream().noneMatch(AT_THE_DISK::contains);
    }
    boolean isServiceStruck = underWay.stream().anyMatch(AT_THE_SERVICE::contains);
    if (AT_THE_SERVICE.contains(fault)) {
      // A replica that is starting would not outlast it.
      return !isServiceStruck
          && underWay.stream().noneMatch(other -> other.endsAttempt)
          && site.areReplicasReady();
    }
    return !(fault.endsAttempt && isServiceStruck);
  }
}
