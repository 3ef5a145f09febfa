package dev.boostyard.agent.node;

import static java.util.Objects.requireNonNullElse;

import dev.boostyard.agent.node.data.AgentDatasets;
import dev.boostyard.agent.pipe.NodeFailure;
import dev.boostyard.agent.pipe.NodeMessage.Work;
import dev.boostyard.agent.pipe.ResultRequest;
import dev.boostyard.api.JobScoring;
import dev.boostyard.collective.SocketCollective;
import dev.boostyard.engine.Collective;
import dev.boostyard.engine.Collective.Reduction;
import dev.boostyard.engine.Model;
import dev.boostyard.node.NodeListener;
import dev.boostyard.protocol.ScoringPlan;
import dev.boostyard.tabular.BatchPrediction;
import dev.boostyard.tabular.BatchPrediction.Extra;
import dev.boostyard.tabular.DataIndex;
import dev.boostyard.tabular.DataReader;
import dev.boostyard.tabular.OutputFormat;
import dev.boostyard.tabular.OutputParts;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * One rank's share of a job that scores. The ranks divide the parts that no earlier attempt has
 * finished, and meet only at the end, so that rank 0 succeeds when every part is safe.
 */
final class ScoringStep {
  /** One rank's rows may take much longer to read than another's. A lost one is noticed anyway. */
  private static final Duration LONGEST_WAIT_FOR_PEERS = Duration.ofDays(30);

  /** Consecutive parts. */
  record Run(int from, int to) {}

  private final Work work;
  private final JobScoring scoring;
  private final AgentDatasets datasets;
  private final Path socket;
  private final NodeListener listener;

  ScoringStep(
      Work work, JobScoring scoring, AgentDatasets datasets, Path socket, NodeListener listener) {
    this.work = work;
    this.scoring = scoring;
    this.datasets = datasets;
    this.socket = socket;
    this.listener = listener;
  }

  /** If it fails, the other ranks are told why. */
  void run(Model model, SocketCollective.Builder place) throws IOException {
    listener.onPhase("joining");
    try (SocketCollective gang = place.exchangeTimeout(LONGEST_WAIT_FOR_PEERS).join()) {
      try {
        run(model, gang);
      } catch (IOException | RuntimeException | OutOfMemoryError e) {
        gang.abort(NodeFailure.of(e).message());
        throw e;
      }
    }
  }

  void run(Model model, Collective gang) throws IOException {
    listener.onPhase("scoring");
    var batch =
        new BatchPrediction(
            model,
            plain -> ScoringPlan.configure(plain, scoring).threads(work.threads()),
            Extra.of(scoring.margins(), scoring.leafIndices(), scoring.contributions()),
            requireNonNullElse(scoring.keep(), List.of()));
    DataReader data = datasets.open(scoring.dataset(), gang);
    DataIndex index =
        datasets
            .indexOf(scoring.dataset())
            .map(scanned -> batch.fit(data, scanned))
            .orElseGet(() -> batch.scan(data));
    ScoringPlan plan = ScoringPlan.of(scoring, index.rows());
    if (gang.rank() == 0) {
      batch.notes(index).forEach(note -> listener.onLog("warning: " + note));
      if (!work.scoredParts().isEmpty()) {
        listener.onLog(
            "resuming with %d of the %d parts scored"
                .formatted(work.scoredParts().size(), plan.parts()));
      }
    }

    for (Run run : shareOf(gang.rank(), gang.size(), plan.parts(), work.scoredParts())) {
      for (String warning : batch.writeParts(data, index, run.from(), run.to(), new Parts(plan))) {
        listener.onLog(
            "warning: in parts %d to %d, %s".formatted(run.from(), run.to() - 1, warning));
      }
    }
    long _ = gang.allreduce(0, Reduction.SUM);

    if (gang.rank() == 0 && scoring.destination() != null) {
      listener.onPhase("publishing");
      new ResultRequest.Publish(plan.rows()).send(socket);
    }
  }

  /** Neighbours stay together, as a gzip file can only be read from its start. */
  static List<Run> shareOf(int rank, int size, int parts, List<Integer> scored) {
    List<Integer> open =
        IntStream.range(0, parts).filter(part -> !scored.contains(part)).boxed().toList();
    List<Run> runs = new ArrayList<>();
    for (int part : open.subList(open.size() * rank / size, open.size() * (rank + 1) / size)) {
      boolean follows = !runs.isEmpty() && runs.getLast().to() == part;
      runs.add(new Run(follows ? runs.removeLast().from() : part, part + 1));
    }
    return runs;
  }

  /** Hands each part to the agent. */
  private final class Parts implements OutputParts {
    private final ScoringPlan plan;

    Parts(ScoringPlan plan) {
      this.plan = plan;
    }

    @Override
    public OutputFormat format() {
      return OutputFormat.named(plan.format());
    }

    @Override
    public long rowsPerPart() {
      return plan.rowsPerPart();
    }

    @Override
    public OutputStream open(int number) throws IOException {
      return Files.newOutputStream(ResultRequest.fileBeside(socket));
    }

    @Override
    public void finished(int number) throws IOException {
      new ResultRequest.KeepPart(number, plan.rows()).send(socket);
      listener.onLog("scored %s: %d rows".formatted(plan.nameOf(number), plan.rowsOf(number)));
    }
  }
}
