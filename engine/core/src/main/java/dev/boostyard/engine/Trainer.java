package dev.boostyard.engine;

import static java.util.Objects.requireNonNull;

import dev.boostyard.engine.data.Table;
import dev.boostyard.engine.internal.device.Device;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Trains a model, alone or as one node of a gang. The model's bytes depend on the spec and the rows
 * alone: not on threads, and not on how the rows are spread over nodes.
 *
 * {@snippet :
 * var parameters = Parameters.of(Map.of("objective", "binary:logistic", "max_depth", 4));
 * var spec = TrainingSpec.builder(ColumnRoles.withLabel("churned"), parameters).rounds(50).build();
 * Model model = new Trainer(spec).train(table).model();
 * }
 *
 * <p>A trainer is immutable: each option returns a new one.
 */
public final class Trainer {
  /** Changes whenever the same input would give another model. A gang's nodes must agree on it. */
  public static final int ARITHMETIC_VERSION = 1;

  private final TrainingRun.Setup setup;

  public Trainer(TrainingSpec spec) {
    this(
        new TrainingRun.Setup(
            spec,
            Collective.alone(),
            Runtime.getRuntime().availableProcessors(),
            new TrainingListener() {},
            null));
  }

  private Trainer(TrainingRun.Setup setup) {
    this.setup = setup;
  }

  /** Trains with the other nodes of a gang, each on its own shard. The caller closes the gang. */
  public Trainer collective(Collective gang) {
    return new Trainer(
        new TrainingRun.Setup(
            setup.spec(), gang, setup.threads(), setup.listener(), setup.devices()));
  }

  /** How many threads to use, unless {@code nthread} asks for fewer; by default one per CPU. */
  public Trainer threads(int threads) {
    if (threads < 1) {
      throw new IllegalArgumentException("threads is " + threads + "; choose at least 1");
    }
    return new Trainer(
        new TrainingRun.Setup(
            setup.spec(), setup.gang(), threads, setup.listener(), setup.devices()));
  }

  public Trainer listener(TrainingListener listener) {
    return new Trainer(
        new TrainingRun.Setup(
            setup.spec(), setup.gang(), setup.threads(), listener, setup.devices()));
  }

  Trainer devices(Device.Factory devices) {
    return new Trainer(
        new TrainingRun.Setup(
            setup.spec(), setup.gang(), setup.threads(), setup.listener(), devices));
  }

  /** Trains where the spec names no evaluation sets. */
  public TrainingResult train(Table training) {
    return train(training, Map.of());
  }

  /** Trains with a table for each evaluation set that the spec names. */
  public TrainingResult train(Table training, Map<String, Table> evaluationSets) {
    if (!evaluationSets.keySet().equals(Set.copyOf(setup.spec().evaluationSets()))) {
      throw new IllegalArgumentException(
          "the spec names the evaluation sets %s, but there are tables for %s"
              .formatted(setup.spec().evaluationSets(), evaluationSets.keySet()));
    }
    return train(() -> training, name -> requireNonNull(evaluationSets.get(name)));
  }

  /**
   * Loads the training table, then each evaluation set by name, and trains. Unless the caller keeps
   * the training table, its memory is freed once it has been binned.
   *
   * @throws InvalidInputException if the data does not suit the spec; on every node alike
   * @throws DeviceException if the GPU cannot train; if there is none, before any table is loaded
   * @throws CollectiveException if another node is lost
   * @throws java.util.concurrent.CancellationException if this thread is interrupted
   */
  public TrainingResult train(Supplier<Table> training, Function<String, Table> evaluationSet) {
    return TrainingRun.run(setup, training, evaluationSet);
  }
}
