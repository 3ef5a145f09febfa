package dev.boostyard.e2e.chaos;

import dev.boostyard.api.Job;
import dev.boostyard.api.StepStatus;
import dev.boostyard.e2e.harness.Running;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;

/**
 * Deals faults to running jobs: {@code ChaosRun SEED FAULTS}, with a count or a list of names. It
 * needs a network namespace of its own, which {@link ChaosTest} gives it.
 */
final class ChaosRun {
  /** These wait until both replicas are up, since one that is starting would not outlast them. */
  private static final Set<Fault> AT_THE_SERVICE =
      Set.of(
          Fault.PAUSE_REPLICA,
          Fault.FREEZE_REPLICA,
          Fault.KILL_REPLICA,
          Fault.KILL_BOTH_REPLICAS,
          Fault.RESTART_POSTGRES);

  /** One fault in this many comes as soon as the nodes have started, and not during boosting. */
  private static final int EARLY_ODDS = 5;

  private final Site site;
  private final Workload workload;
  private final Random random;
  private final Tally tally = new Tally();

  private ChaosRun(Site site, Path folder, Random random) {
    this.site = site;
    this.workload = new Workload(folder, site.client, tally);
    this.random = random;
  }

  public static void main(String[] arguments) throws Exception {
    var random = new Random(Long.parseLong(arguments[0]));
    List<Fault> faults =
        arguments[1].matches("\\d+")
            ? Fault.draw(Integer.parseInt(arguments[1]), random)
            : Arrays.stream(arguments[1].split(",", -1)).map(Fault::valueOf).toList();
    Path folder = Path.of("").toAbsolutePath();
    try (var site = new Site(folder)) {
      new ChaosRun(site, folder, random).run(new ArrayList<>(faults));
    }
  }

  private void run(List<Fault> left) throws Exception {
    Instant start = Instant.now();
    while (!left.isEmpty()) {
      Running.waitUntil("both replicas", () -> nextOf(left).isPresent());
      Fault fault = nextOf(left).orElseThrow();
      Job job = awaitTarget();
      Optional<Duration> noticed = new Strike(site, job, random, tally).deal(fault);
      site.requireAllAlive();
      if (noticed.isPresent()) {
        left.remove(fault);
        System.out.printf(
            "%s %3d %s on attempt %d of %s at round %d, noticed after %d ms%n",
            Instant.now(),
            tally.addFault(fault, noticed.get()),
            fault,
            job.attempt(),
            job.name(),
            job.progress().round(),
            noticed.get().toMillis());
      }
    }
    workload.finish();
    Running.waitUntil("every node to end", () -> !site.hasNodes());
    site.requireAllAlive();
    tally.print(Duration.between(start, Instant.now()));
  }

  private Optional<Fault> nextOf(List<Fault> left) {
    boolean isServiceWhole = site.areReplicasReady();
    return left.stream()
        .filter(fault -> isServiceWhole || !AT_THE_SERVICE.contains(fault))
        .findFirst();
  }

  private Job awaitTarget() throws InterruptedException {
    boolean isEarly = random.nextInt(EARLY_ODDS) == 0;
    Duration headStart = Duration.ofMillis(random.nextInt(1200));
    Job started = awaitGang(_ -> true);
    if (isEarly) {
      return started;
    }
    awaitGang(job -> !job.progress().equals(started.progress()));
    Thread.sleep(headStart);
    return awaitGang(_ -> true);
  }

  private Job awaitGang(Predicate<Job> condition) {
    var job = new AtomicReference<Job>();
    Running.waitUntil(
        "a running gang",
        () -> {
          job.set(workload.current());
          return job.get().steps().stream().allMatch(step -> step.status() == StepStatus.RUNNING)
              && condition.test(job.get());
        });
    return job.get();
  }
}
