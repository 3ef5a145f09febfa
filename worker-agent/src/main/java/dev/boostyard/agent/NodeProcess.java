package dev.boostyard.agent;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.io.FileBackedOutputStream;
import dev.boostyard.agent.pipe.ExitCodes;
import dev.boostyard.agent.pipe.NextJob;
import dev.boostyard.agent.pipe.NodeFailure;
import dev.boostyard.agent.pipe.NodeMessage;
import dev.boostyard.agent.pipe.NodeMessage.CheckpointBytes;
import dev.boostyard.agent.pipe.NodeMessage.ColumnsRead;
import dev.boostyard.agent.pipe.NodeMessage.Heartbeat;
import dev.boostyard.agent.pipe.NodeMessage.Log;
import dev.boostyard.agent.pipe.NodeMessage.ModelBytes;
import dev.boostyard.agent.pipe.NodeMessage.PhaseEntered;
import dev.boostyard.agent.pipe.NodeMessage.ReadBlob;
import dev.boostyard.agent.pipe.NodeMessage.ReadCheckpoints;
import dev.boostyard.agent.pipe.NodeMessage.ReadTrials;
import dev.boostyard.agent.pipe.NodeMessage.Round;
import dev.boostyard.agent.pipe.NodeMessage.SiteJoined;
import dev.boostyard.agent.pipe.NodeMessage.StoredTrials;
import dev.boostyard.agent.pipe.NodeMessage.Success;
import dev.boostyard.agent.pipe.NodeMessage.TrackerListening;
import dev.boostyard.agent.pipe.NodeMessage.TrialEnded;
import dev.boostyard.agent.pipe.Pipe;
import dev.boostyard.agent.pipe.ResultRequest;
import dev.boostyard.agent.pipe.SourceRequest;
import dev.boostyard.api.ErrorCode;
import dev.boostyard.protocol.v1.LogEntry.Level;
import dev.boostyard.protocol.v1.NodeId;
import io.grpc.Status;
import io.grpc.StatusException;
import java.io.BufferedReader;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs one node's process to its end: serves it, relays what it says, and reports its outcome. */
final class NodeProcess {
  private static final int LINES_QUOTED = 8;
  private static final int MODEL_BYTES_IN_MEMORY = 1 << 20;

  /** Ctrl-C and systemd signal an agent and its nodes together, and a node may react first. */
  static final Duration SIGNAL_SPREAD = Duration.ofSeconds(1);

  private final NodeId id;
  private final NodeLaunch launch;
  private final Gpus gpus;
  private final WarmNodes warm;

  private final StepReporter reporter;
  private final ServiceFiles files;
  private final Draining draining;
  private final Consumer<String> agentLog;
  private final FreezeWatch freezeWatch = new FreezeWatch();
  private final List<String> lastOutput = new ArrayList<>();
  private final CountDownLatch reportsRead = new CountDownLatch(1);
  private final FileBackedOutputStream model = new FileBackedOutputStream(MODEL_BYTES_IN_MEMORY);
  private volatile boolean attached;

  /** Set once the process is ready for another job. */
  private volatile @Nullable Long heapWhenIdle;

  private volatile @Nullable NodeMessage outcome;

  NodeProcess(
      NodeLaunch launch,
      Gpus gpus,
      WarmNodes warm,
      StepReporter reporter,
      ServiceFiles files,
      Draining draining,
      Consumer<String> agentLog) {
    this.agentLog = agentLog;
    this.id = launch.assignment().getNode();
    this.launch = launch;
    this.gpus = gpus;
    this.warm = warm;

    this.reporter = reporter;
    this.files = files;
    this.draining = draining;
  }

  /** Interrupting kills the process. Either way, it is gone or idle when this returns. */
  void run() {
    try (Closeable _ = model::reset) {
      int exitCode = runAndRecord();
      switch (outcome) {
        case Success success -> {
          if (success.result() != null) {
            files.uploadModel(id, model.asByteSource()::openStream);
          }
          reporter.succeeded(success.result());
        }
        case NodeFailure failure -> reporter.failed(failure);
        case null, default -> reporter.failed(explainDeath(exitCode));
      }
    } catch (StatusException e) {
      reporter.failed(explainRefusal(e));
    } catch (IOException | RuntimeException e) {
      reporter.failed(NodeFailure.internal("the agent could not run the node: " + e));
    } catch (InterruptedException _) {
      // Whoever stopped the node has reported why, or need not.
    }
  }

  private int runAndRecord() throws IOException, InterruptedException {
    try {
      return runProcess();
    } finally {
      if (launch.site() != null) {
        launch.site().recordEnd(outcome);
      }
    }
  }

  /** The only model of ours that the service cannot read is one that outgrows its memory. */
  private static NodeFailure explainRefusal(StatusException refusal) {
    Status status = refusal.getStatus();
    return switch (status.getCode()) {
      case OUT_OF_RANGE, INVALID_ARGUMENT ->
          new NodeFailure(
              ErrorCode.MODEL_TOO_LARGE, "the model is too large: " + status.getDescription());
      default ->
          NodeFailure.internal("the service did not take the model: " + refusal.getMessage());
    };
  }

  private NodeFailure explainDeath(int exitCode) throws InterruptedException {
    return ExitCodes.wasAskedToStop(exitCode) && draining.beginsWithin(SIGNAL_SPREAD)
        ? draining.eviction()
        : launch.death(exitCode, lastOutput);
  }

  private int runProcess() throws IOException, InterruptedException {
    Path folder = Files.createTempDirectory("boostyard-node");
    Path socket = folder.resolve("agent");
    var keeper = new ResultKeeper(launch, files, ResultRequest.fileBeside(socket));
    try (Gpus.Loan loan = gpus.lend(launch.gpus());
        var server = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
        ExecutorService helpers = Executors.newVirtualThreadPerTaskExecutor()) {
      server.bind(UnixDomainSocketAddress.of(socket));
      WarmNodes.Node node = start(socket, loan);
      Process process = node.process();
      Long keptHeap = null;
      try {
        agentLog.accept(
            "starting %s in process %d"
                .formatted(NodeLaunch.titleOf(launch.assignment()), process.pid()));
        warm.reserve(id, launch.reservedBytes());
        // A platform thread, since reading a process's output would block a virtual one's carrier.
        Thread output = Thread.ofPlatform().daemon().start(() -> relayOutput(process));
        helpers.execute(() -> acceptPipes(server, helpers, process, keeper));
        int exitCode = awaitEnd(process, output);
        if (attached) {
          reportsRead.await();
        }
        keptHeap = heapWhenIdle;
        return exitCode;
      } finally {
        warm.release(id);
        if (keptHeap != null) {
          warm.keep(node, keptHeap + NodeLaunch.OVERHEAD_BYTES);
        } else {
          process.destroyForcibly().onExit().join();
        }
        helpers.shutdownNow();
      }
    } finally {
      Files.deleteIfExists(ResultRequest.fileBeside(socket));
      Files.deleteIfExists(socket);
      Files.deleteIfExists(folder);
    }
  }

  private WarmNodes.Node start(Path socket, Gpus.Loan loan) throws IOException {
    boolean staysWarm = warm.isOn() && launch.suitsWarmProcess();
    List<WarmNodes.Kind> kinds = launch.kinds();
    WarmNodes.Node woken =
        staysWarm
            ? warm.wake(id, launch.reservedBytes(), kinds, launch.asNextJob(socket)).orElse(null)
            : null;
    if (woken != null) {
      return woken;
    }
    WarmNodes.Kind kind = kinds.getLast();
    return new WarmNodes.Node(kind, loan.confine(launch.process(kind, socket, staysWarm)).start());
  }

  /** A job's output ends when the process does, or turns idle. */
  private int awaitEnd(Process process, Thread output) throws InterruptedException {
    while (!output.join(FreezeWatch.TICK)) {
      if (!reporter.isHeldBack() && freezeWatch.isFrozen(process.toHandle())) {
        String message =
            "the node's process has been frozen for %d s".formatted(FreezeWatch.LIMIT.toSeconds());
        reporter.failed(new NodeFailure(ErrorCode.NODE_FROZEN, message));
        process.destroyForcibly();
      }
    }
    return heapWhenIdle != null ? 0 : process.waitFor();
  }

  private void relayOutput(Process process) {
    BufferedReader output = process.inputReader(UTF_8); // It closes with the process.
    try {
      for (String line; (line = output.readLine()) != null; ) {
        if (line.startsWith(NextJob.READY)) {
          heapWhenIdle = Long.valueOf(line.substring(NextJob.READY.length()));
          return;
        }
        if (launch.site() != null) {
          // It may quote the site's cells.
          agentLog.accept("job %s: %s".formatted(launch.assignment().getJobName(), line));
          continue;
        }
        reporter.awaitRoom();
        reporter.log(Level.WARNING, line);
        lastOutput.add(line);
        if (lastOutput.size() > LINES_QUOTED) {
          lastOutput.removeFirst();
        }
      }
    } catch (IOException | InterruptedException _) {
      // Killing the process closes the stream.
    }
  }

  private void acceptPipes(
      ServerSocketChannel server, ExecutorService helpers, Process process, ResultKeeper keeper) {
    try {
      while (true) {
        var pipe = new Pipe(server.accept());
        try {
          helpers.execute(() -> serve(pipe, process, keeper));
        } catch (RejectedExecutionException _) {
          pipe.close();
        }
      }
    } catch (IOException e) {
      if (server.isOpen()) {
        abort(process, "the agent cannot hear the node: " + e);
      }
    }
  }

  private void serve(Pipe pipe, Process process, ResultKeeper keeper) {
    try (pipe) {
      // The process must die before the pipe closes, or it would take a part for the whole.
      try {
        switch (pipe.receive()) {
          case ReadBlob range -> files.read(id, range, pipe.rawOutput());
          case SourceRequest request -> launch.data().serve(launch.assignment(), request, pipe);
          case ReadCheckpoints _ -> files.readCheckpoints(id, pipe);
          case ReadTrials _ -> pipe.send(new StoredTrials(files.readTrials(id)));
          case ResultRequest request -> pipe.send(keeper.answer(request));
          default -> relayReports(pipe);
        }
      } catch (StatusException e) {
        abort(process, "the service did not deliver the data: " + e.getMessage());
      } catch (RuntimeException e) {
        abort(process, "the agent could not serve the node: " + e);
      }
    } catch (IOException | InterruptedException _) {
      // The node has ended, or has closed a range that it needs no more of.
    }
  }

  private void relayReports(Pipe pipe) throws IOException, InterruptedException, StatusException {
    attached = true;
    try {
      pipe.send(launch.work());
      if (launch.assignment().hasFederation()) {
        SiteJob job = launch.site();
        pipe.send(
            launch.federation(
                job != null
                    ? job.site().identity()
                    : files.certifyRelay(id, launch.listening().host())));
      }
      while (true) {
        reporter.awaitRoom();
        NodeMessage message = pipe.receive();
        freezeWatch.hear();
        switch (message) {
          case Heartbeat _ -> {}
          case ModelBytes part -> keep(part);
          case CheckpointBytes checkpoint -> reporter.checkpoint(checkpoint);
          case TrackerListening tracker ->
              reporter.tracker(launch.listening().host(), tracker.port());
          case PhaseEntered entered -> reporter.phase(entered.phase());
          case SiteJoined joined -> reporter.siteJoined(joined.site());
          case ColumnsRead read -> requireNonNull(launch.site()).recordRead(read);
          case Log log -> reporter.log(Level.INFO, log.line());
          case Round round -> reporter.round(round);
          case TrialEnded ended -> reporter.trial(ended.trial(), ended.total());
          case NodeMessage last -> outcome = last;
        }
      }
    } finally {
      reportsRead.countDown();
    }
  }

  /** Unchecked, since an IOException would pass for the end of the node. */
  private void keep(ModelBytes part) {
    try {
      model.write(part.bytes());
    } catch (IOException e) {
      throw new UncheckedIOException("cannot keep the model in a temporary file", e);
    }
  }

  private void abort(Process process, String cause) {
    reporter.failed(NodeFailure.internal(cause));
    process.destroyForcibly().onExit().join();
  }
}
