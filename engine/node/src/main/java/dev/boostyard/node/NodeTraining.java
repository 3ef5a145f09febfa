package dev.boostyard.node;

import static java.util.Objects.requireNonNull;

import dev.boostyard.collective.SocketCollective;
import dev.boostyard.engine.BadCellException;
import dev.boostyard.engine.Collective;
import dev.boostyard.engine.Collective.Reduction;
import dev.boostyard.engine.Trainer;
import dev.boostyard.engine.TrainingListener;
import dev.boostyard.engine.TrainingListener.MetricValue;
import dev.boostyard.engine.TrainingListener.Phase;
import dev.boostyard.engine.TrainingResult;
import dev.boostyard.engine.TrainingSpec;
import dev.boostyard.engine.Trial;
import dev.boostyard.engine.data.Schema;
import dev.boostyard.engine.data.Table;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One rank's part of a job, from joining the gang to the model. Every node runs this. */
public final class NodeTraining {
  private final Map<String, String> datasetsBySet;
  private final TrainingSpec spec;
  private final Datasets datasets;
  private final int threads;
  private final NodeListener listener;
  private final PhaseClock clock = new PhaseClock();
  private @Nullable Recovery recovery;

  /** {@code datasetsBySet} names the dataset of the training set and of each evaluation set. */
  public NodeTraining(
      TrainingSpec spec,
      Map<String, String> datasetsBySet,
      Datasets datasets,
      int threads,
      NodeListener listener) {
    this.spec = spec;
    this.datasetsBySet = datasetsBySet;
    this.datasets = datasets;
    this.threads = threads;
    this.listener = listener;
  }

  public void recoverWith(Recovery recovery) {
    this.recovery = recovery;
  }

  /** Trains as a gang of one. */
  public TrainingResult runAlone() {
    return train(Collective.alone());
  }

  /**
   * Trains as one rank of a gang. If it fails, the other ranks are told what {@code explain} says.
   */
  public TrainingResult run(SocketCollective.Builder place, Function<Throwable, String> explain) {
    startJoining();
    try (SocketCollective gang = place.join()) {
      try {
        return train(gang);
      } catch (RuntimeException | OutOfMemoryError e) {
        gang.abort(explain.apply(e));
        throw e;
      }
    }
  }

  /** For a caller that joins a gang of another kind, and then calls {@link #train}. */
  public void startJoining() {
    enter("joining");
  }

  public TrainingResult train(Collective gang) {
    var progress = new Progress(gang);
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
    return requireNonNull(datasetsBySet.get(set));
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
      // The log goes to the service, which is not told a site's own count.
      String own = gang.mayMoveRows() ? String.valueOf(share.rows()) : "its part";
      listener.onLog(
          "loaded " + own + " of " + total + " rows of " + datasets.displayName(dataset));
      return share;
    }
  }

  /** Notes and metrics are the same on every rank, so only rank 0 reports them. */
  private final class Progress implements TrainingListener {
    private final boolean speaksForGang;
    private final boolean isSite;

    Progress(Collective gang) {
      speaksForGang = gang.rank() == 0;
      isSite = !gang.mayMoveRows();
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
    public void onSpill(String description) {
      // The description names a folder, and a site's log goes to the service.
      listener.onSpill(isSite ? "Data that does not fit the heap goes to disk" : description);
    }

    @Override
    public void onNote(String note) {
      if (speaksForGang) {
        listener.onLog(note);
      }
    }

    @Override
    public void onTrial(Trial trial, int total) {
      if (speaksForGang) {
        listener.onTrial(trial, total);
        listener.onLog(TrialLine.of(trial, total).toString());
      }
    }

    @Override
    public void onRound(int round, int total, List<MetricValue> metrics) {
      if (speaksForGang) {
        listener.onRoundLine(round, total, () -> RoundLine.of(round, total, metrics));
        listener.onRound(round, total, metrics);
      }
    }
  }
}
