package dev.boostyard.engine.internal.boosting;

import static dev.boostyard.engine.Collective.Reduction.SUM;
import static java.util.Objects.requireNonNull;

import dev.boostyard.engine.Collective;
import dev.boostyard.engine.InvalidInputException;
import dev.boostyard.engine.internal.binning.BinnedDataset;
import dev.boostyard.engine.internal.model.SavedRounds.Round;
import dev.boostyard.engine.internal.support.ExecutionContext;
import dev.boostyard.engine.internal.support.ThreadPool;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Boosts several models, a few rounds at a time.
 *
 * <p>On large data, all threads of all nodes work on one model after another. On small data, which
 * every node holds whole, each model belongs to one node, and each thread boosts a model of its
 * own. A model's rounds are the same either way, and every node gets all of them.
 */
public final class Scheduler implements AutoCloseable {
  /** Side by side, so many rounds outweigh waiting for the slowest thread and node. */
  private static final int ROUNDS_SIDE_BY_SIDE = 8;

  /** Trees of the usual depths need no more histograms than one of this depth. */
  private static final int USUAL_DEPTH = 10;

  /** One model's rounds. Only the node that it belongs to calls these. */
  public interface RoundSource {
    void begin(ExecutionContext context, Worker worker);

    Round next(Worker worker);
  }

  /** A model that has been given to a node. */
  public static final class Task {
    private final RoundSource source;
    private final int node;
    private final List<Round> rounds = new ArrayList<>();
    private boolean hasBegun;
    private @Nullable InvalidInputException failure;

    private Task(RoundSource source, int node) {
      this.source = source;
      this.node = node;
    }

    /**
     * One of the rounds of the latest {@link #advance}, from 0.
     *
     * @throws InvalidInputException if the model failed before it
     */
    public Round round(int index) {
      if (index >= rounds.size()) {
        throw requireNonNull(failure);
      }
      return rounds.get(index);
    }

    /** Throws what stopped the model, if anything has. */
    public void requireSound() {
      if (failure != null) {
        throw failure;
      }
    }
  }

  private final ThreadPool threads;
  private final Collective peers;
  private final ExecutionContext ofEachModel;
  private final List<Worker> workers;
  private final RoundExchange exchange;
  private final int allWorkers;
  private int tasksGiven;

  /** All nodes open one together, for about so many models at a time. */
  public Scheduler(Cores cores, BinnedDataset data, int outputs, int models) {
    threads = cores.all().threads();
    peers = cores.peers();
    int count = workersFor(cores, data, outputs, Math.ceilDiv(models, peers.size()));
    ofEachModel =
        count > 1 ? new ExecutionContext(Collective.alone(), new ThreadPool(1)) : cores.together();
    workers = Stream.generate(() -> new Worker(data, cores.devices())).limit(count).toList();
    exchange = new RoundExchange(peers, data.features().count(), outputs);
    allWorkers = (int) peers.allreduce(count, SUM);
  }

  /** One, unless a thread for each model keeps most threads busy and their devices fit the heap. */
  private static int workersFor(Cores cores, BinnedDataset data, int outputs, int models) {
    int threads = cores.all().threads().count();
    long each = MemoryEstimate.ofDevice(data, cores.vectorLeaves() ? outputs : 1, USUAL_DEPTH);
    long count = Math.min(Math.min(models, threads), Runtime.getRuntime().maxMemory() / 2 / each);
    return cores.rowsOnEveryNode() && !cores.onGpu() && 2 * count > threads ? (int) count : 1;
  }

  /** How many models the gang boosts at the same time. */
  public int parallelism() {
    return allWorkers;
  }

  /** How many rounds are worth asking for at once. */
  public int stride() {
    return allWorkers > 1 ? ROUNDS_SIDE_BY_SIDE : 1;
  }

  /** All nodes must add the same models in the same order. */
  public Task add(RoundSource source) {
    return new Task(source, tasksGiven++ % peers.size());
  }

  /** Begins the tasks that are new, and boosts each for so many rounds, or until it fails. */
  public void advance(List<Task> tasks, int rounds) {
    tasks.forEach(task -> task.rounds.clear());
    List<Task> own = new ArrayList<>(tasks);
    own.removeIf(task -> task.node != peers.rank());
    // A round at a time, in turn, so that five models keep two threads equally busy.
    Queue<Task> waiting = new ConcurrentLinkedQueue<>(own);
    threads.forEach(workers.size(), (worker, _) -> work(waiting, rounds, workers.get(worker)));
    if (peers.size() > 1) {
      Booster.requireUninterrupted();
      share(tasks, own);
    }
  }

  private void work(Queue<Task> waiting, int rounds, Worker worker) {
    for (Task task = waiting.poll(); task != null; task = waiting.poll()) {
      try {
        if (!task.hasBegun) {
          task.hasBegun = true;
          task.source.begin(ofEachModel, worker);
        }
        if (task.failure == null && task.rounds.size() < rounds) {
          task.rounds.add(task.source.next(worker));
          waiting.add(task);
        }
      } catch (InvalidInputException e) {
        task.failure = e;
      }
    }
  }

  private void share(List<Task> tasks, List<Task> own) {
    List<Iterator<RoundExchange.Progress>> byNode =
        exchange.gather(
            own.stream()
                .map(task -> new RoundExchange.Progress(task.rounds, task.failure))
                .toList());
    for (Task task : tasks) {
      if (task.node != peers.rank()) {
        RoundExchange.Progress progress = byNode.get(task.node).next();
        task.rounds.addAll(progress.rounds());
        task.failure = progress.failure();
      }
    }
  }

  @Override
  public void close() {
    workers.forEach(Worker::close);
  }
}
