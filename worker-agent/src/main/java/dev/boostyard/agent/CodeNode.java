package dev.boostyard.agent;

import dev.boostyard.agent.code.CodeFailure;
import dev.boostyard.agent.code.CodeListener;
import dev.boostyard.agent.code.CodeRun;
import dev.boostyard.agent.code.CodeRunner;
import dev.boostyard.agent.pipe.ExitCodes;
import dev.boostyard.agent.pipe.NodeFailure;
import dev.boostyard.api.ErrorCode;
import dev.boostyard.protocol.AgentProtocol;
import dev.boostyard.protocol.v1.Assignment;
import dev.boostyard.protocol.v1.CodeProgress;
import dev.boostyard.protocol.v1.LogEntry.Level;
import dev.boostyard.protocol.v1.TrackerAddress;
import io.grpc.StatusException;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** Takes one node that runs users' code through its phases, and reports its outcome. */
final class CodeNode implements CodeListener {
  /**
   * A failure is held back this long for the node's files, so that they are there when it shows.
   */
  private static final Duration TIME_FOR_FILES = Duration.ofSeconds(1);

  /**
   * Node 0 starts this long before the others. An XGBoost worker that finds no tracker listening
   * loses six seconds, and then has one more try.
   */
  private static final Duration TRACKERS_LEAD = Duration.ofSeconds(1);

  private final NodeLaunch launch;
  private final Assignment assignment;
  private final Gpus gpus;
  private final StepReporter reporter;
  private final ServiceFiles files;
  private final Draining draining;
  private final BlockingQueue<TrackerAddress> signalToStart = new LinkedBlockingQueue<>(1);

  CodeNode(
      NodeLaunch launch, Gpus gpus, StepReporter reporter, ServiceFiles files, Draining draining) {
    this.launch = launch;
    this.assignment = launch.assignment();
    this.gpus = gpus;
    this.reporter = reporter;
    this.files = files;
    this.draining = draining;
  }

  /** The service names the tracker once every node of the gang is prepared. */
  void update(Assignment current) {
    if (current.hasTracker()) {
      boolean _ = signalToStart.offer(current.getTracker());
    }
  }

  /** Interrupting stops the code. Either way, its processes are gone when this returns. */
  void run(CodeRunner runner) {
    try (CodeRun run = runner.open(assignment, this)) {
      var sender = new ArtifactSender(assignment.getNode(), run, files, reporter);
      try {
        runAndReport(run, sender);
      } catch (InterruptedException _) {
        // The job has ended or moved on, and the service decides whether it wants the files.
        if (!draining.hasBegun()) {
          sender.sendRest();
        }
      }
    } catch (StatusException e) {
      reporter.failed(
          new NodeFailure(
              ErrorCode.ARTIFACTS_NOT_STORED,
              "the service did not take the node's files: " + e.getMessage()));
    } catch (IOException | RuntimeException e) {
      reporter.failed(NodeFailure.internal("the agent could not run the node: " + e));
    } catch (InterruptedException _) {
      // The agent is stopping.
    }
  }

  private void runAndReport(CodeRun run, ArtifactSender sender)
      throws IOException, InterruptedException, StatusException {
    try {
      reporter.phase("preparing");
      run.prepare();
      execute(run);
    } catch (CodeFailure e) {
      boolean isEviction =
          ExitCodes.wasAskedToStop(e.exitCode())
              && draining.beginsWithin(NodeProcess.SIGNAL_SPREAD);
      fail(isEviction ? draining.eviction() : e.toNodeFailure(), sender);
      return;
    }
    reporter.phase("saving");
    sender.sendModel();
    sender.sendRest();
    reporter.succeeded(null);
  }

  private void fail(NodeFailure failure, ArtifactSender sender)
      throws IOException, InterruptedException, StatusException {
    CompletableFuture.delayedExecutor(TIME_FOR_FILES.toMillis(), TimeUnit.MILLISECONDS)
        .execute(() -> reporter.failed(failure));
    try {
      sender.sendRest();
    } finally {
      reporter.failed(failure);
    }
  }

  private void execute(CodeRun run) throws IOException, InterruptedException, CodeFailure {
    int rank = assignment.getNode().getRank();
    try (Gpus.Loan loan = gpus.lend(assignment.getGpus());
        TrackerPort port = rank == 0 ? TrackerPort.take(launch.listening()) : null) {
      if (port != null) {
        reporter.tracker(launch.listening().host(), port.number());
      }
      reporter.phase(AgentProtocol.WAITING);
      TrackerAddress tracker = signalToStart.take();
      if (rank > 0) {
        Thread.sleep(TRACKERS_LEAD);
      }
      reporter.phase("running");
      Map<String, String> fixed = new HashMap<>(loan.variables());
      fixed.put("DMLC_TRACKER_URI", tracker.getHost());
      fixed.put("DMLC_TRACKER_PORT", Integer.toString(tracker.getPort()));
      fixed.put("DMLC_TASK_ID", Integer.toString(rank));
      fixed.put("DMLC_NUM_WORKER", Integer.toString(assignment.getGangSize()));
      run.run(threadSettings(), fixed, launch.memoryBytes());
    }
  }

  /** Threads that spin while they wait would take the cores of a gang's other nodes here. */
  private Map<String, String> threadSettings() {
    String threads = Integer.toString(launch.threads());
    return (long) assignment.getCpu() * assignment.getGangSize() > launch.machine().cpu()
        ? Map.of("OMP_NUM_THREADS", threads, "OMP_WAIT_POLICY", "passive")
        : Map.of("OMP_NUM_THREADS", threads);
  }

  @Override
  public void line(Level level, String text) throws InterruptedException {
    reporter.awaitRoom();
    reporter.line(level, text);
  }

  @Override
  public void progress(CodeProgress progress) throws InterruptedException {
    reporter.awaitRoom();
    reporter.progress(progress);
  }
}
