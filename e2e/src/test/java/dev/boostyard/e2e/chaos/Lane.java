package dev.boostyard.e2e.chaos;

import dev.boostyard.api.Job;
import dev.boostyard.api.StepStatus;
import dev.boostyard.e2e.harness.Running;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;

/** Three agents, the jobs that run on them one after another, and the faults dealt to those. */
final class Lane {
  /** One fault in this many comes as soon as the nodes have started, and not during boosting. */
  private static final int EARLY_ODDS = 5;

  private final Site site;
  private final String name;
  private final Workload workload;
  private final Random random;
  private final Tally tally;

  Lane(Site site, String name, Path folder, Random random, Tally tally) {
    this.site = site;
    this.name = name;
    this.workload = new Workload(folder, name, site.client, tally);
    this.random = random;
    this.tally = tally;
  }

  void run(Deck deck) throws Exception {
    // The wait for a target comes first, since a fault that is taken holds up those of other lanes.
    awaitTarget();
    for (Optional<Fault> next = deck.take(); next.isPresent(); next = deck.take()) {
      deck.finish(next.get(), deal(next.get()));
      site.requireAgentsAlive(name);
      awaitTarget();
    }
    site.liftSpeedLimits(name);
    workload.finish();
  }

  private boolean deal(Fault fault) throws Exception {
    Job job = workload.current();
    if (!isRunning(job)) {
      return false;
    }
    Optional<Duration> noticed = new Strike(site, job, random, tally).deal(fault);
    noticed.ifPresent(
        time ->
            System.out.printf(
                "%s %3d %s on attempt %d of %s at round %d, noticed after %d ms%n",
                Instant.now(),
                tally.addFault(fault, time),
                fault,
                job.attempt(),
                job.name(),
                job.progress().round(),
                time.toMillis()));
    return noticed.isPresent();
  }

  private void awaitTarget() throws InterruptedException {
    boolean isEarly = random.nextInt(EARLY_ODDS) == 0;
    Duration headStart = Duration.ofMillis(random.nextInt(1200));
    Job started = awaitGang(_ -> true);
    if (!isEarly) {
      awaitGang(job -> !job.progress().equals(started.progress()));
      Thread.sleep(headStart);
      awaitGang(_ -> true);
    }
  }

  private static boolean isRunning(Job job) {
    return job.steps().stream().allMatch(step -> step.status() == StepStatus.RUNNING);
  }

  private Job awaitGang(Predicate<Job> condition) {
    var job = new AtomicReference<Job>();
    Running.waitUntil(
        "a running gang",
        () -> {
          job.set(workload.current());
          return isRunning(job.get()) && condition.test(job.get());
        });
    return job.get();
  }
}
