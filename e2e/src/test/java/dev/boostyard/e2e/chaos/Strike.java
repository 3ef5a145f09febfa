package dev.boostyard.e2e.chaos;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.boostyard.api.Job;
import dev.boostyard.api.JobEvent;
import dev.boostyard.api.Step;
import dev.boostyard.e2e.chaos.Network.Machine;
import dev.boostyard.e2e.harness.Running;
import dev.boostyard.testing.Signals;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;

/** One fault, aimed at a running attempt: injects it, proves that it fired, and mends it. */
final class Strike {
  private static final Set<String> ENDINGS = Set.of("Retrying", "Evicted");

  private static final int BY_SIGTERM = 143;

  /** Longer than a lease. */
  private static final Duration REPLICA_FREEZE = Duration.ofSeconds(17);

  private interface Action {
    void run() throws Exception;
  }

  private final Site site;
  private final Job job;
  private final Tally tally;
  private final Step victim;
  private final int replica;
  private final Duration pause;
  private Instant time;

  Strike(Site site, Job job, Random random, Tally tally) {
    this.tally = tally;
    this.site = site;
    this.job = job;
    victim = job.steps().get(random.nextInt(6) % job.steps().size());
    replica = random.nextInt(2);
    pause = Duration.ofMillis(random.nextInt(300, 3000));
  }

  static boolean endsAttempt(JobEvent event) {
    return ENDINGS.contains(event.reason());
  }

  /**
   * Returns how long the fault took to be noticed, which is zero for one that is only to be
   * outlasted. Returns nothing if it missed, as when the job completed first.
   */
  Optional<Duration> deal(Fault fault) throws Exception {
    String name = victim.agent();
    Running agent = site.agent(name);
    Machine machine = site.machine(name);
    ProcessHandle node = agent.node(job.name(), victim.name()).orElse(null);
    if (node == null) {
      return Optional.empty();
    }
    time = Instant.now();
    return switch (fault) {
      case KILL_NODE -> {
        node.destroyForcibly();
        yield awaitNotice(() -> {}, victim.name(), "SIGKILL");
      }
      case KILL_AGENT -> {
        agent.kill();
        Running.waitUntil("the node to die with its agent", () -> !Running.isRunning(node));
        yield awaitNotice(() -> site.startAgent(name), name);
      }
      case STOP_AGENT -> {
        agent.handle().destroy();
        agent.await().succeeded();
        yield awaitNotice(() -> site.startAgent(name), name, "stopping");
      }
      case FREEZE_NODE ->
          // If its job has just completed, the agent keeps the process, and has not seen it freeze.
          freeze(node)
              ? awaitNotice(node::destroyForcibly, victim.name(), "frozen")
              : Optional.empty();
      case FREEZE_AGENT -> awaitNotice(frozen(agent), name);
      case CUT_AGENT_FROM_ALL -> awaitNotice(site.network.cutFromAll(machine)::run, name);
      case CUT_AGENT_FROM_SERVICE -> awaitNotice(site.network.cutFromHub(machine)::run, name);
      case CUT_AGENT_FROM_PEER -> cutFromPeer(machine);
      case PAUSE_NODE -> freeze(node) ? outlast(pause, () -> thaw(node)) : Optional.empty();
      case PAUSE_AGENT -> outlast(pause, frozen(agent));
      case PAUSE_LINK -> outlast(pause, site.network.cutFromAll(machine)::run);
      case PAUSE_REPLICA -> outlast(pause, frozen(site.replicas().get(replica)));
      case FREEZE_REPLICA -> outlast(REPLICA_FREEZE, frozen(site.replicas().get(replica)));
      case KILL_REPLICA -> killReplicas(List.of(replica));
      case KILL_BOTH_REPLICAS -> killReplicas(List.of(0, 1));
      case STOP_REPLICA -> stopReplicas(List.of(replica));
      case STOP_BOTH_REPLICAS -> stopReplicas(List.of(0, 1));
      case FILL_DISK -> outlast(pause, fillDisk());
      case FILL_DISK_UNTIL_MODEL_WAITS -> fillDiskUntilModelWaits();
      case RESTART_POSTGRES -> outlast(Duration.ZERO, site.postgres::restart);
    };
  }

  private Optional<Duration> cutFromPeer(Machine machine) throws Exception {
    Optional<String> peer =
        job.steps().stream()
            .map(Step::agent)
            .filter(name -> !name.equals(victim.agent()))
            .findAny();
    return peer.isEmpty()
        ? Optional.empty()
        : awaitNotice(site.network.cutBetween(machine, site.machine(peer.get()))::run, "rank");
  }

  private Optional<Duration> killReplicas(List<Integer> indices) throws Exception {
    indices.forEach(index -> site.replicas().get(index).kill());
    return outlast(Duration.ZERO, () -> indices.forEach(site::startReplica));
  }

  private Optional<Duration> stopReplicas(List<Integer> indices) throws Exception {
    indices.forEach(index -> site.replicas().get(index).handle().destroy());
    indices.forEach(index -> site.replicas().get(index).await().exitedWith(BY_SIGTERM));
    return outlast(Duration.ZERO, () -> indices.forEach(site::startReplica));
  }

  /** Returns what frees it. */
  private Action fillDisk() {
    site.disk.fill();
    Running.waitUntil("bad health", () -> site.answersHealth("", 503));
    Running.waitUntil("readiness in spite of it", () -> site.answersHealth("/readiness", 200));
    return site.disk::free;
  }

  /** The job runs to its end at full speed. */
  private Optional<Duration> fillDiskUntilModelWaits() throws Exception {
    Action free = fillDisk();
    String lane = requireNonNull(job.spec().agentLabels()).get("lane");
    site.liftSpeedLimits(lane);
    var now = new AtomicReference<>(job);
    Running.waitUntil(
        "the job to wait for room",
        () -> {
          now.set(Workload.ask(() -> site.client.getJob(job.name())));
          return now.get().status().isFinal()
              || String.valueOf(now.get().reason()).contains("waiting for room");
        });
    site.restoreSpeedLimits(lane);
    free.run();
    if (now.get().status().isFinal()) {
      return Optional.empty();
    }
    // Its nodes have ended, so it is no target for the next fault.
    Workload.ask(() -> site.client.waitForJob(job.name(), Running.PATIENCE));
    return Optional.of(Duration.ZERO);
  }

  private static Optional<Duration> outlast(Duration length, Action mend) throws Exception {
    Thread.sleep(length);
    mend.run();
    return Optional.of(Duration.ZERO);
  }

  /** Mends the fault once the attempt has ended for it, and looks for these words in the cause. */
  private Optional<Duration> awaitNotice(Action mend, String... words) throws Exception {
    Running.waitUntil(
        "the attempt to end",
        () -> {
          Job now = Workload.ask(() -> site.client.getJob(job.name()));
          return now.attempt() > job.attempt() || now.status().isFinal();
        });
    mend.run();
    List<JobEvent> events = Workload.ask(() -> site.client.listEvents(job.name()));
    Optional<JobEvent> ending =
        events.stream()
            .filter(event -> endsAttempt(event) && event.attempt() == job.attempt())
            .findFirst();
    if (ending.isEmpty() || ending.get().time().isBefore(time)) {
      return Optional.empty();
    }
    String cause = ending.get().step() + " " + ending.get().message();
    if (!Arrays.stream(words).allMatch(cause::contains)) {
      tally.addMisnamed(List.of(words) + " is not in " + ending.get());
    }
    return Optional.of(Duration.between(time, ending.get().time()));
  }

  /** Returns what thaws it. */
  private static Action frozen(Running process) throws Exception {
    assertThat(freeze(process.handle())).isTrue();
    return () -> thaw(process.handle());
  }

  /** Returns false if the process has ended instead. */
  private static boolean freeze(ProcessHandle process) throws Exception {
    Signals.sendIfAlive("STOP", process);
    Running.waitUntil("the freeze", () -> isStopped(process) || !Running.isRunning(process));
    return isStopped(process);
  }

  private static void thaw(ProcessHandle process) throws Exception {
    Signals.sendIfAlive("CONT", process);
  }

  private static boolean isStopped(ProcessHandle process) throws IOException {
    try {
      return Files.readString(Path.of("/proc/" + process.pid() + "/status")).contains("State:\tT");
    } catch (NoSuchFileException _) {
      return false;
    }
  }
}
