package dev.boostyard.agent;

import static java.util.Objects.requireNonNullElse;

import dev.boostyard.agent.node.NodeMain;
import dev.boostyard.agent.pipe.ExitCodes;
import dev.boostyard.agent.pipe.FederatedStep;
import dev.boostyard.agent.pipe.LocalDataset;
import dev.boostyard.agent.pipe.NextJob;
import dev.boostyard.agent.pipe.NodeFailure;
import dev.boostyard.agent.pipe.NodeMessage.Work;
import dev.boostyard.agent.pipe.StoredDataset;
import dev.boostyard.api.ApiJson;
import dev.boostyard.api.Capacity;
import dev.boostyard.api.ErrorCode;
import dev.boostyard.api.JobData;
import dev.boostyard.api.JobSpec;
import dev.boostyard.collective.ListenAddress;
import dev.boostyard.collective.TrackerAddress;
import dev.boostyard.engine.Folds;
import dev.boostyard.federated.Identity;
import dev.boostyard.federated.Relay;
import dev.boostyard.node.GangSettings;
import dev.boostyard.protocol.GpuDriver;
import dev.boostyard.protocol.v1.Assignment;
import dev.boostyard.protocol.v1.Federation;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How the process for an assignment is started, and what its exit means. */
record NodeLaunch(
    Assignment assignment,
    Capacity machine,
    ListenAddress listening,
    AgentData data,
    @Nullable SiteJob site) {
  /** The exit code of {@code -XX:+ExitOnOutOfMemoryError}. */
  private static final int OUT_OF_MEMORY = 3;

  /** What a JVM needs beside its heap. */
  static final long OVERHEAD_BYTES = 128L << 20;

  /** A node's bytes of data times its rounds, reading counted as ten: a quarter second of work. */
  private static final double BRIEF_BYTE_ROUNDS = 64e6;

  static boolean isRelay(Assignment assignment) {
    return assignment.hasFederation()
        && assignment.getFederation().getRelayRank() == assignment.getNode().getRank();
  }

  /** As the agent's log names the node. */
  static String titleOf(Assignment assignment) {
    return "%s of job %s".formatted(stepOf(assignment), assignment.getJobName());
  }

  static String stepOf(Assignment assignment) {
    return isRelay(assignment) ? "relay" : "node-" + assignment.getNode().getRank();
  }

  /** A GPU's memory is free only once its process has ended, and a relay trains nothing. */
  boolean suitsWarmProcess() {
    return gpus() == 0 && !isRelay(assignment);
  }

  /** The kinds of process that can run the node, the fastest first. A new one is of the last. */
  List<WarmNodes.Kind> kinds() {
    var fullSpeed = kind(JavaCommand.fullSpeed(heapBytes()), "node");
    // However few its rows, a node that encrypts its histograms needs the optimising compiler.
    return isBrief() && !mayEncrypt()
        ? List.of(fullSpeed, kind(JavaCommand.QUICK_START, "brief-node"))
        : List.of(fullSpeed);
  }

  /** All of the agent's memory, if the scheduler has only guessed at data that it has not seen. */
  long reservedBytes() {
    boolean isGuess = assignment.getMemoryBytes() == 0 && !work().held().isEmpty() && !isBrief();
    return isGuess ? machine.memoryBytes() : assignment.getReservedBytes();
  }

  NextJob asNextJob(Path socket) {
    return new NextJob(socket.toString(), gang().toEnvironment());
  }

  private WarmNodes.Kind kind(List<String> tuning, String cache) {
    List<String> flags = new ArrayList<>(tuning);
    flags.addAll(JavaCommand.startupCache(cache));
    flags.add("-XX:ParallelGCThreads=" + threads());
    flags.add("-Xmx" + (heapBytes() >> 20) + "m");
    flags.add("-XX:+ExitOnOutOfMemoryError");
    return new WarmNodes.Kind(assignment.getTeam(), flags);
  }

  ProcessBuilder process(WarmNodes.Kind kind, Path socket, boolean staysWarm) {
    List<String> arguments = List.of(socket.toString(), staysWarm ? NodeMain.WARM : "once");
    var process = new ProcessBuilder(JavaCommand.of(kind.flags(), NodeMain.class, arguments));
    process.environment().keySet().removeIf(name -> name.startsWith("BOOSTYARD_"));
    process.environment().putAll(gang().toEnvironment());
    return process.redirectErrorStream(true);
  }

  /** Whether the node would be done before the optimising compiler had paid for itself. */
  private boolean isBrief() {
    if (isRelay(assignment)) {
      return false; // Its traffic is unknown, and only that compiler makes TLS fast.
    }
    Work work = work();
    double bytes = work.datasets().values().stream().mapToLong(StoredDataset::sizeBytes).sum();
    double held = work.held().values().stream().mapToLong(LocalDataset::sizeBytes).sum();
    Integer rounds = work.spec().numBoostRound();
    return rounds != null
        && work.spec().search() == null
        && (held + bytes / assignment.getGangSize())
                * ((double) rounds * modelsOf(work.spec()) + 10)
            < BRIEF_BYTE_ROUNDS;
  }

  /** How many are boosted side by side, at most. */
  private static int modelsOf(JobSpec spec) {
    JobData data = spec.data();
    return data == null
        ? 1
        : 1 + requireNonNullElse(data.folds(), data.foldColumn() == null ? 0 : Folds.MOST);
  }

  private boolean mayEncrypt() {
    return site != null || (assignment.getGangSize() > 1 && !gang().tracker().isLoopback());
  }

  private GangSettings gang() {
    int rank = assignment.getNode().getRank();
    var tracker =
        rank == 0
            ? new TrackerAddress(listening.host(), 0)
            : new TrackerAddress(
                assignment.getTracker().getHost(), assignment.getTracker().getPort());
    return new GangSettings(rank, assignment.getGangSize(), tracker, assignment.getSecret());
  }

  FederatedStep federation(Identity own) {
    Federation federation = assignment.getFederation();
    return new FederatedStep(
        site == null ? null : site.forNode(),
        federation.getRelayName(),
        assignment.getTracker().getHost(),
        assignment.getTracker().getPort(),
        own,
        federation.getSitesList().stream()
            .map(each -> new Relay.Site(each.getName(), each.getCertificate()))
            .toList(),
        federation.getPatienceSeconds());
  }

  int gpus() {
    return isRelay(assignment) ? 0 : assignment.getGpus();
  }

  Work work() {
    JobSpec spec = ApiJson.mapper().readValue(assignment.getSpecJson(), JobSpec.class);
    return new Work(
        spec,
        data.datasetsOf(assignment),
        data.heldFor(spec),
        assignment.hasBaseModel() ? AgentData.blob(assignment.getBaseModel()) : null,
        threads(),
        listening,
        assignment.getResumeRound(),
        assignment.getScoredPartsList());
  }

  /** An overcommitted agent may be assigned more cores than it has, and threads would not help. */
  int threads() {
    return Math.clamp(assignment.getCpu(), 1, machine.cpu());
  }

  /** A node that reserved no memory shares all of its agent's. */
  long memoryBytes() {
    return assignment.getMemoryBytes() > 0 && !isRelay(assignment)
        ? assignment.getMemoryBytes()
        : machine.memoryBytes();
  }

  private long heapBytes() {
    long forDriver = gpus() > 0 ? Math.min(GpuDriver.HOST_BYTES, memoryBytes() / 4 * 3) : 0;
    long memory = memoryBytes() - forDriver;
    return Math.max(memory / 2, memory - memory / 10 - OVERHEAD_BYTES);
  }

  /** Explains a process that ended without saying how its work went. */
  NodeFailure death(int exitCode, List<String> lastOutput) {
    if (exitCode == OUT_OF_MEMORY) {
      return NodeFailure.outOfMemory(heapBytes());
    }
    String how = ExitCodes.describe(exitCode);
    String output =
        lastOutput.isEmpty() ? "" : "; its last output:\n" + String.join("\n", lastOutput);
    return new NodeFailure(ErrorCode.NODE_DIED, "the node's process " + how + output);
  }
}
