package dev.boostyard.service.jobs.checks;

import com.google.common.primitives.Longs;
import dev.boostyard.api.ErrorCode;
import dev.boostyard.api.Quantities;
import dev.boostyard.engine.Model;
import dev.boostyard.engine.TrainingSpec;
import dev.boostyard.service.errors.ApiException;
import java.util.Locale;
import java.util.Map;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.stereotype.Component;
import org.springframework.util.unit.DataSize;

/** How large a job's model may be. The service reads a model whole, so its heap sets the limit. */
@Component
public class ModelLimit {
  /** In a model file, a tree of one leaf takes more than this. */
  public static final int LEAST_TREE_BYTES = 350;

  private final long bytes;

  ModelLimit(@Value("${boostyard.max-model:1GB}") DataSize wanted) {
    if (wanted.toBytes() < 1) {
      throw new IllegalArgumentException("BOOSTYARD_MAX_MODEL must be above 0");
    }
    bytes = Longs.min(wanted.toBytes(), Runtime.getRuntime().maxMemory() / 4, 1L << 30);
  }

  public long bytes() {
    return bytes;
  }

  /** Says what the limit is, and what to do about it. */
  public String rule() {
    return "this service takes models of up to %s; use fewer rounds, fewer parallel trees or smaller trees, or give the service more heap"
        .formatted(Quantities.formatBytes(bytes));
  }

  /** Refuses a job whose model would be too large even if every tree were one leaf. */
  public void requireFeasible(TrainingSpec training, Map<String, Object> params) {
    long rounds =
        training.earlyStoppingRounds().isPresent() || training.search().isPresent()
            ? 1
            : training.rounds();
    double trees =
        (double) rounds * treesAddedPerRound(params)
            + training.continuedModel().map(Model::trees).orElse(0);
    if (trees * LEAST_TREE_BYTES > bytes) {
      throw new ApiException(
          ErrorCode.JOB_TOO_LARGE,
          String.format(
              Locale.ROOT,
              "the model would have at least %,.0f trees of over %d bytes each, but %s",
              trees,
              LEAST_TREE_BYTES,
              rule()));
    }
  }

  private static double treesAddedPerRound(Map<String, Object> params) {
    if ("update".equals(params.get("process_type"))) {
      return 0;
    }
    boolean hasVectorLeaves = "multi_output_tree".equals(params.get("multi_strategy"));
    return (double) count(params, "num_parallel_tree")
        * (hasVectorLeaves ? 1 : count(params, "num_class"));
  }

  private static int count(Map<String, Object> params, String name) {
    return params.get(name) instanceof Number number ? Math.max(1, number.intValue()) : 1;
  }
}
