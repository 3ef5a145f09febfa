package dev.boostyard.service.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.boostyard.engine.Collective;
import dev.boostyard.engine.ColumnRoles;
import dev.boostyard.engine.Model;
import dev.boostyard.engine.ModelFormat;
import dev.boostyard.engine.Parameters;
import dev.boostyard.engine.Trainer;
import dev.boostyard.engine.TrainingSpec;
import dev.boostyard.service.jobs.checks.ModelLimit;
import dev.boostyard.tabular.DataReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The limits refuse a job early by two rules of thumb, which must never refuse one that would fit.
 */
class ModelLimitTest {
  @Test
  void aTreeIsNoSmallerInAFileAndNoLargerInACheckpointThanAssumed(@TempDir Path folder)
      throws IOException {
    Path rows = Files.writeString(folder.resolve("rows.csv"), "x,y\n1,0\n1,0\n");
    TrainingSpec spec =
        TrainingSpec.builder(
                ColumnRoles.withLabel("y"), Parameters.of(Map.of("num_parallel_tree", 500)))
            .rounds(2)
            .build();
    var saved = new AtomicLong();

    Model model =
        new Trainer(spec)
            .checkpoints(Duration.ZERO, checkpoint -> saved.addAndGet(checkpoint.toBytes().length))
            .train(DataReader.of(rows).readShare(Collective.alone(), spec::schemaToRead))
            .model();

    long bytes = model.toBytes(ModelFormat.JSON).length;
    assertThat(bytes / model.trees()).isGreaterThan(ModelLimit.LEAST_TREE_BYTES);
    assertThat(saved.get()).isBetween(1L, 2 * bytes);
  }
}
