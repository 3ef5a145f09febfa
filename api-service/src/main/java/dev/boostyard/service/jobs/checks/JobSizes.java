package dev.boostyard.service.jobs.checks;

import static java.util.Objects.requireNonNull;

import dev.boostyard.api.ErrorCode;
import dev.boostyard.api.EvaluationSet;
import dev.boostyard.api.JobData;
import dev.boostyard.api.Quantities;
import dev.boostyard.engine.TrainingSpec;
import dev.boostyard.engine.data.Schema;
import dev.boostyard.service.access.Caller;
import dev.boostyard.service.datasets.Datasets;
import dev.boostyard.service.errors.ApiException;
import dev.boostyard.service.support.Plural;
import dev.boostyard.store.jobs.AcceptedSpec;
import dev.boostyard.store.jobs.CodeAuthor;
import dev.boostyard.store.jobs.MemoryEstimate;
import dev.boostyard.store.jobs.NodeNeeds;
import dev.boostyard.tabular.DataIndex;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Works out what a job's nodes need, and refuses a job that has asked for too little. */
@Component
public class JobSizes {
  /**
   * What a node needs beside its heap, and the share of its memory that its agent lets the heap
   * have.
   */
  private static final long PROCESS_BYTES = 128 << 20;

  private static final double HEAP_SHARE = 0.9;

  /** Rounding makes jobs alike to the scheduler, which then thinks about them once. */
  private static final long GRAIN = 16 << 20;

  private final Datasets datasets;

  JobSizes(Datasets datasets) {
    this.datasets = datasets;
  }

  public NodeNeeds needsOf(
      Caller caller, AcceptedSpec spec, JobData data, TrainingSpec training, DataIndex train) {
    long rows = train.rows();
    long entries = train.sparseEntries();
    for (EvaluationSet set : requireNonNull(data.evals())) {
      DataIndex evaluation = datasets.index(caller, set.dataset());
      rows += evaluation.rows();
      entries += evaluation.sparseEntries();
    }
    Schema columns = training.schemaToRead(train.schema());
    // A straight line through the engine's estimates for this gang and for one of twice the size.
    int nodes = spec.numNodes();
    int classes = classesOf(train, data.label());
    long heap = training.estimateMemory(columns, rows / nodes, entries / nodes, classes);
    long half = training.estimateMemory(columns, rows / nodes / 2, entries / nodes / 2, classes);
    long forRows = 2 * (heap - half);
    return spec.needs(
        new MemoryEstimate(
            memoryFor(Math.max(0, heap - forRows) + PROCESS_BYTES), memoryFor(forRows * nodes)),
        CodeAuthor.NOBODY);
  }

  /** A scan counts a column's categories, but not its distinct numbers. */
  private static int classesOf(DataIndex train, @Nullable List<String> label) {
    return train.columns().stream()
        .filter(column -> List.of(column.name()).equals(label))
        .mapToInt(column -> (int) column.distinctCount().orElse(1))
        .findAny()
        .orElse(1);
  }

  public static void requireEnoughMemory(NodeNeeds needs, int nodes) {
    int fewest = needs.fewestNodes();
    if (fewest > nodes) {
      throw new ApiException(
              ErrorCode.JOB_TOO_LARGE,
              "on %s, each needs about %s, but resources_per_node.memory is %s; ask for that much%s"
                  .formatted(
                      Plural.of(nodes, "node"),
                      Quantities.formatBytes(needs.estimate().perNode(nodes)),
                      Quantities.formatBytes(needs.memoryBytes()),
                      fewest <= JobDefaults.MAX_NODES ? ", or for " + fewest + " nodes" : ""))
          .about("memory");
    }
  }

  private static long memoryFor(long heapBytes) {
    return rounded(heapBytes / HEAP_SHARE);
  }

  static long rounded(double bytes) {
    return Math.round(bytes / GRAIN) * GRAIN;
  }
}
