package dev.boostyard.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.boostyard.api.ApiJson;
import dev.boostyard.api.Job;
import dev.boostyard.api.JobStatus;
import dev.boostyard.e2e.harness.Churn;
import dev.boostyard.e2e.harness.Cluster;
import dev.boostyard.e2e.harness.Outcome;
import dev.boostyard.e2e.harness.SharedCluster;
import dev.boostyard.e2e.manual.Block;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** The commands that talk to a running service. */
@ExtendWith(SharedCluster.class)
class ClientCommandsTest {
  /** Presses Tab after "boostyard datasets up". */
  private static final String COMPLETING =
      """
      set +eu
      COMP_WORDS=(boostyard datasets up) COMP_CWORD=2 COMP_LINE='boostyard datasets up'
      _complete_boostyard
      echo "completed to ${COMPREPLY[*]}"
      """;

  @TempDir Path folder;

  @Test
  void theManualsExamplesRun(Cluster cluster) throws IOException {
    Churn.copyTo(folder);

    Outcome page =
        Block.all("docs/reference/cli.md", "bash")
            .followedBy(COMPLETING)
            .inShell(folder)
            .env(cluster.clientEnvironment())
            .run()
            .succeeded();

    assertThat(page.err()).containsSubsequence(" is Suspended", " is Created", " is Cancelled");
    assertThat(page.out())
        .containsPattern("\nchurn-spec +Complete +30/30 ")
        .containsPattern("\nage +numeric +\\d+ .* to \\d+\n")
        .contains("[node-0] round 30/30", "completed to upload\n");
    assertThat(ApiJson.mapper().readValue(folder.resolve("job.json"), Job.class))
        .isEqualTo(cluster.client().getJob("churn-spec"));
    assertThat(folder.resolve("served.csv"))
        .hasSameTextualContentAs(folder.resolve("predictions.csv"));
    assertThat(folder.resolve("ada.token")).content().hasLineCount(1);
  }

  @Test
  void watchingACancelledJobFailsAndStillPrintsIt(Cluster cluster) {
    var waiting = Churn.job(cluster.client()).agentLabels(Map.of("zone", "moon"));
    String name = cluster.client().submitJob(waiting.build()).name();
    cluster.client().cancelJob(name);

    Outcome watch = cluster.boostyard(folder, "watch", name, "--json").run().exitedWith(1);

    assertThat(ApiJson.mapper().readValue(watch.out(), Job.class).status())
        .isEqualTo(JobStatus.CANCELLED);
  }

  @Test
  void aRefusedSpecLeavesNoDataset(Cluster cluster) throws IOException {
    Path specs = Files.createDirectory(folder.resolve("specs"));
    Files.writeString(specs.resolve("refused.csv"), "x,y\n1,2\n3,4\n");
    Files.writeString(
        specs.resolve("job.json"), "{\"data\": {\"train\": \"refused.csv\", \"label\": \"yy\"}}");

    Outcome submit = cluster.boostyard(folder, "submit", "specs/job.json").run().exitedWith(2);

    assertThat(submit.err()).contains("uploaded", "did you mean 'y'");
    assertThat(cluster.client().datasets().list())
        .noneMatch(dataset -> dataset.filename().equals("refused.csv"));
  }
}
