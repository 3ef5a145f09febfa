package dev.boostyard.agent.node;

import static java.util.Objects.requireNonNull;

import dev.boostyard.agent.node.data.AgentDatasets;
import dev.boostyard.agent.node.data.LocalDatasets;
import dev.boostyard.agent.node.data.SiteDatasets;
import dev.boostyard.agent.node.data.SiteLog;
import dev.boostyard.agent.pipe.FederatedStep;
import dev.boostyard.agent.pipe.NextJob;
import dev.boostyard.agent.pipe.NodeFailure;
import dev.boostyard.agent.pipe.NodeMessage;
import dev.boostyard.agent.pipe.NodeMessage.CheckpointBytes;
import dev.boostyard.agent.pipe.NodeMessage.ModelBytes;
import dev.boostyard.agent.pipe.NodeMessage.ReadCheckpoints;
import dev.boostyard.agent.pipe.NodeMessage.ReadTrials;
import dev.boostyard.agent.pipe.NodeMessage.Result;
import dev.boostyard.agent.pipe.NodeMessage.StoredTrials;
import dev.boostyard.agent.pipe.NodeMessage.Success;
import dev.boostyard.agent.pipe.NodeMessage.TrackerListening;
import dev.boostyard.agent.pipe.NodeMessage.Work;
import dev.boostyard.agent.pipe.Pipe;
import dev.boostyard.agent.pipe.ResultRequest;
import dev.boostyard.api.JobKind;
import dev.boostyard.api.JobScoring;
import dev.boostyard.collective.SocketCollective;
import dev.boostyard.engine.Checkpoint;
import dev.boostyard.engine.Collective;
import dev.boostyard.engine.Model;
import dev.boostyard.engine.ModelFormat;
import dev.boostyard.engine.TrainingResult;
import dev.boostyard.engine.TrainingSpec;
import dev.boostyard.engine.Trial;
import dev.boostyard.node.Datasets;
import dev.boostyard.node.GangSettings;
import dev.boostyard.node.NodeTraining;
import dev.boostyard.node.Recovery;
import dev.boostyard.protocol.AgentProtocol;
import dev.boostyard.protocol.TrainingSpecs;
import dev.boostyard.protocol.Trials;
import dev.boostyard.tabular.OutOfFoldWriter;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What a node's process does for one assignment. */
final class NodeJob {
  /** Only rank 0 has to wait for others: the rest start once its tracker listens. */
  private static final Duration TRACKER_PATIENCE = Duration.ofSeconds(15);

  private final Path socket;
  private final Map<String, String> variables;
  private final AgentLink agent;

  private NodeJob(Path socket, Map<String, String> variables, AgentLink agent) {
    this.socket = socket;
    this.variables = variables;
    this.agent = agent;
  }

  /** Returns whether it succeeded. */
  static boolean run(NextJob job) throws IOException {
    Path socket = Path.of(job.socket());
    try (var agent = new AgentLink(socket)) {
      Work work = (Work) agent.receive();
      FederatedStep federation =
          kindOf(work) instanceof JobKind.Federated ? (FederatedStep) agent.receive() : null;
      agent.watch();
      NodeMessage outcome = new NodeJob(socket, job.variables(), agent).attempt(work, federation);
      agent.send(outcome);
      return outcome instanceof Success;
    }
  }

  private NodeMessage attempt(Work work, @Nullable FederatedStep federation) {
    try {
      if (federation != null && federation.isRelay()) {
        return new RelayStep(federation, kindOf(work) instanceof JobKind.OnSites, agent::send)
            .run(work.listening());
      }
      GangSettings gang = GangSettings.of(variables);
      var stored = new AgentDatasets(socket, work, agent::onLog);
      Model base = work.baseModel() == null ? null : Model.read(stored.readAll(work.baseModel()));
      if (kindOf(work) instanceof JobKind.Scoring(JobScoring scoring)) {
        var step = new ScoringStep(work, scoring, stored, socket, agent);
        if (gang.size() == 1) {
          step.run(requireNonNull(base), Collective.alone());
        } else {
          step.run(requireNonNull(base), placeIn(gang, work));
        }
        return new Success(null);
      }
      return train(work, federation, gang, stored, base);
    } catch (IOException | RuntimeException | OutOfMemoryError e) {
      NodeFailure failure = StoredCheckpoints.explain(e, work.resumeRound());
      if (federation != null && !federation.isRelay()) {
        return SiteLog.withhold(e, failure);
      }
      if (failure.category() == NodeFailure.Category.INTERNAL) {
        e.printStackTrace(); // The agent adds standard error to the step's log.
      }
      return failure;
    }
  }

  private Success train(
      Work work,
      @Nullable FederatedStep federation,
      GangSettings gang,
      AgentDatasets stored,
      @Nullable Model base)
      throws IOException {
    TrainingSpec spec = TrainingSpecs.of(work.spec(), base);
    var training =
        new NodeTraining(
            spec,
            TrainingSpecs.datasetsOf(work.spec()),
            datasetsOf(work, federation, stored),
            work.threads(),
            agent);
    List<Trial> trials = earlierTrials(work);
    TrainingResult result;
    if (federation != null) {
      SiteStep.SignedRecovery signed = sites -> recovery(work, trials, sites::sign, sites::verify);
      result = new SiteStep(federation, agent::onLog).run(spec, training, trials, signed);
    } else {
      training.recoverWith(recovery(work, trials, UnaryOperator.identity(), Optional::of));
      result =
          gang.size() == 1
              ? training.runAlone()
              : training.run(placeIn(gang, work), failure -> NodeFailure.of(failure).message());
    }
    return new Success(gang.rank() == 0 ? sendResults(result) : null);
  }

  private Datasets datasetsOf(Work work, @Nullable FederatedStep federation, AgentDatasets stored) {
    if (!(kindOf(work) instanceof JobKind.TrainingAtAgents kind)) {
      return stored;
    }
    var held = new LocalDatasets(work.held(), work.threads(), federation);
    return federation == null
        ? held
        : new SiteDatasets(
            held, requireNonNull(federation.site()).rules(), kind.data(), agent::send);
  }

  private static JobKind kindOf(Work work) {
    return JobKind.of(work.spec());
  }

  private SocketCollective.Builder placeIn(GangSettings gang, Work work) {
    SocketCollective.Builder place = gang.collective().listenOn(work.listening());
    return gang.rank() == 0
        ? place.onTrackerListening(port -> agent.send(new TrackerListening(port)))
        : place.joinTimeout(TRACKER_PATIENCE);
  }

  private List<Trial> earlierTrials(Work work) throws IOException {
    if (work.spec().search() == null) {
      return List.of();
    }
    try (Pipe pipe = Pipe.open(socket, new ReadTrials())) {
      return ((StoredTrials) pipe.receive()).trials().stream().map(Trials::toEngine).toList();
    }
  }

  private Recovery recovery(
      Work work,
      List<Trial> trials,
      UnaryOperator<byte[]> sign,
      Function<byte[], Optional<byte[]>> verify)
      throws IOException {
    List<Checkpoint> earlier = List.of();
    if (work.resumeRound() > 0) {
      try (Pipe pipe = Pipe.open(socket, new ReadCheckpoints())) {
        earlier = StoredCheckpoints.read(pipe, work.resumeRound(), verify);
      }
    }
    return new Recovery(trials, earlier, checkpoint -> save(checkpoint, sign));
  }

  private void save(Checkpoint checkpoint, UnaryOperator<byte[]> sign) {
    sendInParts(
        sign.apply(checkpoint.toBytes()),
        (part, isLast) ->
            new CheckpointBytes(checkpoint.firstRound(), checkpoint.lastRound(), part, isLast));
  }

  private void sendInParts(byte[] bytes, BiFunction<byte[], Boolean, NodeMessage> message) {
    for (int from = 0, to; from < bytes.length; from = to) {
      to = from + Math.min(AgentProtocol.CHECKPOINT_PART_BYTES, bytes.length - from);
      agent.send(message.apply(Arrays.copyOfRange(bytes, from, to), to == bytes.length));
    }
  }

  private Result sendResults(TrainingResult result) throws IOException {
    if (result.outOfFold().isPresent()) {
      OutOfFoldWriter.write(
          result.outOfFold().get(), result.model(), ResultRequest.fileBeside(socket));
      new ResultRequest.KeepOutOfFold().send(socket);
    }
    sendInParts(result.model().toBytes(ModelFormat.JSON), (part, _) -> new ModelBytes(part));
    OptionalInt best = result.bestIteration();
    return new Result(
        best.isPresent() ? best.getAsInt() : null, result.parameters().withDefaults());
  }
}
