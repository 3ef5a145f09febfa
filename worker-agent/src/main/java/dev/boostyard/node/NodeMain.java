package dev.boostyard.node;

import dev.boostyard.collective.SocketCollective;
import dev.boostyard.engine.Checkpoint;
import dev.boostyard.engine.Model;
import dev.boostyard.engine.ModelFormat;
import dev.boostyard.engine.TrainingListener.MetricValue;
import dev.boostyard.engine.TrainingResult;
import dev.boostyard.node.NodeMessage.Attach;
import dev.boostyard.node.NodeMessage.Log;
import dev.boostyard.node.NodeMessage.ModelBytes;
import dev.boostyard.node.NodeMessage.PhaseEntered;
import dev.boostyard.node.NodeMessage.Pulse;
import dev.boostyard.node.NodeMessage.ReadCheckpoints;
import dev.boostyard.node.NodeMessage.Result;
import dev.boostyard.node.NodeMessage.Round;
import dev.boostyard.node.NodeMessage.Saved;
import dev.boostyard.node.NodeMessage.Success;
import dev.boostyard.node.NodeMessage.TrackerListening;
import dev.boostyard.node.NodeMessage.Work;
import dev.boostyard.protocol.AgentProtocol;
import dev.boostyard.protocol.LocalData;
import java.io.EOFException;
import java.io.IOException;
import java.io.ObjectStreamException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * The process that an agent starts for a node. Its first argument is the agent's socket file, and
 * its second a title for the list of processes.
 */
public final class NodeMain implements NodeListener {
  /** The title of a process that waits for another job after each that succeeds. */
  public static final String WARM = "warm-node";

  private static final Duration PULSE = Duration.ofMillis(500);

  /** Only rank 0 has to wait for others: the rest start once its tracker listens. */
  private static final Duration TRACKER_PATIENCE = Duration.ofSeconds(15);

  private final Path socket;
  private final Map<String, String> variables;
  private final Pipe agent;
  private volatile boolean isDone;

  private NodeMain(NextJob job) throws IOException {
    this.socket = job.socket();
    this.variables = job.variables();
    this.agent = Pipe.open(socket, new Attach());
  }

  public static void main(String[] arguments) throws IOException {
    VectorModule.load();
    boolean succeeded = new NodeMain(new NextJob(Path.of(arguments[0]), System.getenv())).run();
    try {
      while (succeeded && arguments[1].equals(WARM)) {
        IO.println(NextJob.READY);
        succeeded = new NodeMain(NextJob.read(System.in)).run();
      }
    } catch (EOFException _) {
      // The agent is gone.
    }
    Runtime.getRuntime().halt(succeeded ? 0 : 1);
  }

  private boolean run() throws IOException {
    try (agent) {
      Work work = (Work) agent.receive();
      Meeting meeting = work.spec().sites() == null ? null : (Meeting) agent.receive();
      Thread.ofPlatform().daemon().name("agent-lifeline").start(this::dieWithAgent);
      Thread.ofPlatform().daemon().name("agent-pulse").start(this::showLife);

      NodeMessage outcome = attempt(work, meeting);
      send(outcome);
      isDone = true;
      return outcome instanceof Success;
    }
  }

  private NodeMessage attempt(Work work, @Nullable Meeting meeting) {
    try {
      if (meeting != null && meeting.isRelay()) {
        return new RelayStep(meeting, work.spec().data() != null, this::send).run(work.listening());
      }
      GangSettings gang = GangSettings.of(variables);
      var stored = new AgentDatasets(socket, work, this::onLog);
      Model base = work.baseModel() == null ? null : Model.read(stored.readAll(work.baseModel()));
      Datasets datasets =
          LocalData.isUsedBy(work.spec())
              ? new LocalDatasets(work.held(), work.threads(), meeting)
              : stored;
      var training = new NodeTraining(work.spec(), base, datasets, work.threads(), this);
      training.recoverWith(new Recovery(earlierCheckpoints(work), this::save));
      TrainingResult result =
          meeting != null
              ? training.runAtSite(meeting)
              : gang.size() == 1 ? training.runAlone() : training.run(placeIn(gang, work));
      return new Success(gang.rank() == 0 ? sendModel(result) : null);
    } catch (IOException | RuntimeException | OutOfMemoryError e) {
      NodeFailure failure = Recovery.explain(e, work.resumeRound());
      if (meeting != null && !meeting.isRelay()) {
        return SiteLog.withhold(e, failure);
      }
      if (failure.category() == NodeFailure.Category.INTERNAL) {
        e.printStackTrace(); // The agent adds standard error to the step's log.
      }
      return failure;
    }
  }

  private SocketCollective.Builder placeIn(GangSettings gang, Work work) {
    SocketCollective.Builder place = gang.collective().listenOn(work.listening());
    return gang.rank() == 0
        ? place.onTrackerListening(port -> send(new TrackerListening(port)))
        : place.joinTimeout(TRACKER_PATIENCE);
  }

  private List<Checkpoint> earlierCheckpoints(Work work) throws IOException {
    if (work.resumeRound() == 0) {
      return List.of();
    }
    try (Pipe pipe = Pipe.open(socket, new ReadCheckpoints())) {
      return Recovery.read(pipe, work.resumeRound());
    }
  }

  private void save(Checkpoint checkpoint) {
    sendInParts(
        checkpoint.toBytes(),
        (part, isLast) -> new Saved(checkpoint.firstRound(), checkpoint.lastRound(), part, isLast));
  }

  private void sendInParts(byte[] bytes, BiFunction<byte[], Boolean, NodeMessage> message) {
    for (int from = 0, to; from < bytes.length; from = to) {
      to = from + Math.min(AgentProtocol.CHECKPOINT_PART_BYTES, bytes.length - from);
      send(message.apply(Arrays.copyOfRange(bytes, from, to), to == bytes.length));
    }
  }

  private Result sendModel(TrainingResult result) {
    sendInParts(result.model().toBytes(ModelFormat.JSON), (part, _) -> new ModelBytes(part));
    OptionalInt best = result.bestIteration();
    return new Result(
        best.isPresent() ? best.getAsInt() : null, result.parameters().withDefaults());
  }

  private void showLife() {
    while (!isDone) {
      LockSupport.parkNanos(PULSE.toNanos());
      send(new Pulse());
    }
  }

  /** The agent sends nothing more, so the read returns only when its process has ended. */
  private void dieWithAgent() {
    try {
      agent.receive();
    } catch (IOException _) {
      abandon();
    }
  }

  private void abandon() {
    if (isDone) {
      return; // This process closed the pipe itself.
    }
    Path folder = socket.toAbsolutePath().resolveSibling("");
    boolean _ = socket.toFile().delete() && folder.toFile().delete();
    Runtime.getRuntime().halt(1);
  }

  private void send(NodeMessage message) {
    try {
      agent.send(message);
    } catch (ObjectStreamException e) {
      throw new IllegalStateException("cannot report " + message.getClass(), e);
    } catch (IOException _) {
      abandon();
    }
  }

  @Override
  public void onLog(String line) {
    send(new Log(line));
  }

  @Override
  public void onPhase(String phase) {
    send(new PhaseEntered(phase));
  }

  @Override
  public void onRound(int round, int total, List<MetricValue> metrics) {
    send(new Round(round, total, List.copyOf(metrics)));
  }
}
