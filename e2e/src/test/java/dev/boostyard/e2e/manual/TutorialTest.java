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

/** Runs the tutorial on the shared service, which spares starting one for each of its jobs. */
@ExtendWith(SharedCluster.class)
class TutorialTest {
  @TempDir Path folder;

  @Test
  void itLeadsFromACsvFileToScores(Cluster cluster) throws IOException {
    Reader.checkOut(folder);

    Outcome page =
        Block.all("docs/tutorial.md", "bash")
            .inShell(folder)
            .env(cluster.clientEnvironment())
            .run()
            .succeeded();

    assertThat(Files.readAllLines(folder.resolve("target/tutorial/scores.csv")))
        .hasSize(501)
        .startsWith("customer_id,prediction,predicted_label");
    assertThat(page.out().lines().toList())
        .hasSize(5)
        .allMatch(line -> line.matches("C\\d+,[\\d.]+,(yes|no)"));
    assertThat(page.err()).contains("[node-1] loaded");
  }
}
