package dev.boostyard.e2e.manual;

import static org.assertj.core.api.Assertions.assertThat;

import dev.boostyard.e2e.harness.Cluster;
import dev.boostyard.e2e.harness.Outcome;
import dev.boostyard.e2e.harness.SharedCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(SharedCluster.class)
class TuningGuideTest {
  @TempDir Path folder;

  @Test
  void itCrossValidatesAndSearches(Cluster cluster) throws IOException {
    Reader.checkOut(folder);

    Outcome page =
        Block.all("docs/guides/tuning.md", "bash")
            .inShell(folder)
            .env(cluster.clientEnvironment())
            .run()
            .succeeded();

    assertThat(Files.readAllLines(folder.resolve("target/tuning/out-of-fold.csv")))
        .hasSize(3001)
        .startsWith("fold,prediction,predicted_label");
    assertThat(Files.readAllLines(folder.resolve("target/tuning/trials.csv"))).hasSize(9);
    assertThat(page.err())
        .contains("5 folds, stratified by class", "on a grid of 8 points", "optimistic");
  }
}
