package dev.boostyard.node;

import static java.util.Objects.requireNonNull;

import dev.boostyard.api.JobData;
import dev.boostyard.api.JobSpec;
import dev.boostyard.collective.SocketCollective;
import dev.boostyard.engine.BadCellException;
import dev.boostyard.engine.Collective;
import dev.boostyard.engine.Collective.Reduction;
import dev.boostyard.engine.Model;
import dev.boostyard.engine.Trainer;
import dev.boostyard.engine.TrainingListener;
import dev.boostyard.engine.TrainingListener.MetricValue;
import dev.boostyard.engine.TrainingListener.Phase;
import dev.boostyard.engine.TrainingResult;
import dev.boostyard.engine.TrainingSpec;
import dev.boostyard.engine.data.Schema;
import dev.boostyard.engine.data.Table;
import dev.boostyard.federated.RelayCollective;
import dev.boostyard.federated.RelayLink;
import dev.boostyard.protocol.TrainingSpecs;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One rank's part of a job, from joining the gang to the model. Every node runs this. */
public final class NodeTraining {
  private final JobSpec job;
  private final TrainingSpec spec;
  private final Datasets datasets;
  private final int threads;
  private final NodeListener listener;
  private final PhaseClock clock = new PhaseClock();
  private @Nullable Recovery recovery;

  public NodeTraining(
      JobSpec job,
      @Nullable Model baseModel,
      Datasets datasets,
      int threads,
      NodeListener listener) {
    this.job = job;
    this.spec = TrainingSpecs.of(job, baseModel);
    this.datasets = datasets;
    this.threads = threads;
    this.listener = listener;
  }

  void recoverWith(Recovery recovery) {
    this.recovery = recovery;
  }

  /** Trains as a gang of one. */
  public TrainingResult runAlone() {
    return train(Collective.alone());
  }

  /** Trains as one rank of a gang. If it fails, the other ranks learn why. */
  public TrainingResult run(SocketCollective.Builder place) {
    enter("joining");
    try (SocketCollective gang = place.join()) {
      try {
        return train(gang);
      } catch (RuntimeException | OutOfMemoryError e) {
        gang.abort(NodeFailure.of(e).message());
        throw e;
      }
    }
  }

  /** Trains as a federated site. If it fails, the other sites learn only that. */
  TrainingResult runAtSite(Meeting meeting) {
    enter("joining");
    var link =
        new RelayLink(
            meeting.host(),
            meeting.port(),
            meeting.relayName(),
            meeting.identity(),
            listener::onLog);
    try (var gang = new RelayCollective(link)) {
      try {
        // A site joins with its first exchange, which should not wait until its data is read.
        long _ = gang.allreduce(0, Reduction.SUM);
        return train(gang);
      } catch (RuntimeException | OutOfMemoryError e) {
        gang.abort();
        throw e;
      }
    }
  }

  private TrainingResult train(Collective gang) {
    var progress = new Progress(gang.rank() == 0);
    var shares = new Shares(gang, progress);
    Trainer trainer = new Trainer(spec).collective(gang).threads(threads).listener(progress);
    if (recovery != null) {
      trainer = recovery.applyTo(trainer, gang.rank(), listener::onLog);
    }
    try {
      TrainingResult result = trainer.train(shares::training, shares::evaluation);
      listener.onLog(clock.stop());
      return result;
    } catch (BadCellException e) {
      throw datasets.locate(datasetOf(e.set()), e);
    }
  }

  private String datasetOf(String set) {
    JobData data = requireNonNull(job.data());
    return set.equals(TrainingSpec.TRAINING_SET)
        ? data.train()
        : requireNonNull(data.evals()).get(spec.evaluationSets().indexOf(set)).dataset();
  }

  private void enter(String phase) {
    clock.enter(phase);
    listener.onPhase(phase);
  }

  /** Reads on demand and keeps nothing, so that raw values can go once they are binned. */
  private final class Shares {
    private final Collective gang;
    private final Progress progress;
    private final Set<String> told = new HashSet<>();
    private Schema trainingSchema = Schema.dense(List.of());

    Shares(Collective gang, Progress progress) {
      this.gang = gang;
      this.progress = progress;
    }

    Table training() {
      Table share = read(datasetOf(TrainingSpec.TRAINING_SET), spec::schemaToRead);
      trainingSchema = share.schema();
      return share;
    }

    Table evaluation(String name) {
      return read(datasetOf(name), file -> spec.evaluationSchema(trainingSchema, file));
    }

    /** An evaluation set mostly has the notes of the training data. */
    private void note(String note) {
      if (told.add(note)) {
        progress.onNote(note);
      }
    }

    private Table read(String dataset, UnaryOperator<Schema> wanted) {
      Table share = datasets.readShare(dataset, wanted, gang, this::note);
      long total = gang.allreduce(share.rows(), Reduction.SUM);
      listener.onLog(
          "loaded " + share.rows() + " of " + total + " rows of " + datasets.displayName(dataset));
      return share;
    }
  }

  /** Notes and metrics are the same on every rank, so only rank 0 reports them. */
  private final class Progress implements TrainingListener {
    private final boolean speaksForGang;

    Progress(boolean speaksForGang) {
      this.speaksForGang = speaksForGang;
    }

    @Override
    public void onPhase(Phase phase) {
      enter(phase.name().toLowerCase(Locale.ROOT));
    }

    @Override
    public void onGpu(String description) {
      listener.onLog("training on " + description);
    }

    @Override
    public void onNote(String note) {
      if (speaksForGang) {
        listener.onLog(note);
      }
    }

    @Override
    public void onRound(int round, int total, List<MetricValue> metrics) {
      if (speaksForGang) {
        listener.onLog(RoundLine.of(round, total, metrics).toString());
        listener.onRound(round, total, metrics);
      }
    }
  }
}
