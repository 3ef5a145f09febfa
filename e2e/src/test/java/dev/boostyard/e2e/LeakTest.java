package dev.boostyard.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.condition.OS.LINUX;

import dev.boostyard.api.Job;
import dev.boostyard.api.JobSpec;
import dev.boostyard.e2e.harness.Churn;
import dev.boostyard.e2e.harness.Cluster;
import dev.boostyard.e2e.harness.Running;
import dev.boostyard.e2e.harness.SharedCluster;
import dev.boostyard.sdk.BoostyardClient;
import dev.boostyard.sdk.ModelFileFormat;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.extension.ExtendWith;

@ExtendWith(SharedCluster.class)
@EnabledOnOs(value = LINUX, disabledReason = "counts threads and descriptors in /proc")
class LeakTest {
  private static final int JOBS = 20;

  /** Pools grow and shrink a little. One leak a job would be more than this in every process. */
  private static final int SLACK = JOBS / 2 - 1;

  /** Every port is a descriptor. */
  private record Usage(long threads, long descriptors) {
    static Usage of(Running process) throws IOException {
      Path proc = Path.of("/proc", String.valueOf(process.handle().pid()));
      try (Stream<Path> threads = Files.list(proc.resolve("task"));
          Stream<Path> descriptors = Files.list(proc.resolve("fd"))) {
        return new Usage(threads.count(), descriptors.count());
      }
    }
  }

  @Test
  void twentyJobsInARowAndTwoAtOnceLeaveNothingBehind(Cluster cluster) throws IOException {
    BoostyardClient client = cluster.client();
    JobSpec spec = Churn.job(client).numNodes(2).numBoostRound(2).build();
    List<Running> processes = new ArrayList<>(cluster.agents());
    processes.add(cluster.service());

    List<Job> together = List.of(client.submitJob(spec), client.submitJob(spec));
    List<Job> done = together.stream().map(job -> cluster.awaitComplete(job.name())).toList();
    assertThat(done.get(1).startedAt()).isBefore(done.get(0).finishedAt());
    byte[] model = client.downloadModel(done.get(0).name(), ModelFileFormat.JSON);
    assertThat(client.downloadModel(done.get(1).name(), ModelFileFormat.JSON)).isEqualTo(model);
    List<Usage> before = new ArrayList<>();
    for (Running process : processes) {
      before.add(Usage.of(process));
    }

    for (int i = 0; i < JOBS; i++) {
      String name = cluster.train(spec).name();
      assertThat(client.downloadModel(name, ModelFileFormat.JSON)).isEqualTo(model);
      client.deleteJob(name);
    }

    for (int i = 0; i < processes.size(); i++) {
      Usage after = Usage.of(processes.get(i));
      assertThat(after.threads()).isLessThanOrEqualTo(before.get(i).threads() + SLACK);
      assertThat(after.descriptors()).isLessThanOrEqualTo(before.get(i).descriptors() + SLACK);
      assertThat(processes.get(i).handle().children()).isEmpty();
    }
    assertThat(client.listAgents()).allMatch(agent -> agent.used().slots() == 0);
  }
}
