package dev.boostyard.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.boostyard.api.Job;
import dev.boostyard.api.JobSpec;
import dev.boostyard.api.JobStatus;
import dev.boostyard.api.Step;
import dev.boostyard.e2e.harness.Churn;
import dev.boostyard.e2e.harness.Cluster;
import dev.boostyard.e2e.harness.Running;
import dev.boostyard.e2e.harness.SharedCluster;
import dev.boostyard.sdk.BoostyardClient;
import dev.boostyard.sdk.ModelFileFormat;
import dev.boostyard.testing.GpuStandIn;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Jobs with {@code device=cuda}, on an agent whose NVIDIA driver is the stand-in. */
@ExtendWith(SharedCluster.class)
class GpuJobTest {
  @TempDir Path folder;

  @Test
  void nodesGetAGpuEachAndTrainTheCpusModel(Cluster cluster) {
    BoostyardClient client = cluster.client();
    JobSpec onCpu = Churn.job(client).numBoostRound(3).params(Map.of("max_depth", 3)).build();
    JobSpec onGpus =
        onCpu.toBuilder()
            .params(Map.of("max_depth", 3, "device", "cuda"))
            .agentLabels(Map.of("driver", "two-gpus"))
            .numNodes(2)
            .build();
    Map<String, String> twoOfThree = Map.of("STAND_IN_GPUS", "3", "CUDA_VISIBLE_DEVICES", "2,0");

    try (Running agent = startAgent(cluster, "two-gpus", twoOfThree)) {
      assertThat(agent.err()).contains("GPU 2: Stand-in GPU 2", "GPU 0: Stand-in GPU 0");
      String holder =
          client
              .submitJob(onGpus.toBuilder().numNodes(1).numBoostRound(Churn.ENDLESS).build())
              .name();
      Running.waitUntil("the first round", () -> client.getJob(holder).progress().round() > 0);
      String name = client.submitJob(onGpus).name();
      Running.waitUntil(
          "the job to wait for a GPU",
          () -> String.valueOf(client.getJob(name).reason()).contains("GPU"));
      String reference = cluster.train(onCpu).name();
      assertThat(client.getJob(name).status()).isEqualTo(JobStatus.CREATED);

      client.cancelJob(holder);
      Job job = cluster.awaitComplete(name);

      assertThat(job.steps())
          .extracting(Step::device, Step::deviceCount)
          .containsExactly(tuple("gpu", 1), tuple("gpu", 1));
      assertThat(cluster.log(name).stream().filter(line -> line.contains("training on Stand-in")))
          .map(line -> line.replaceAll(".*(GPU \\d).*", "$1"))
          .containsExactlyInAnyOrder("GPU 0", "GPU 2");
      assertThat(client.downloadModel(name, ModelFileFormat.JSON))
          .isEqualTo(client.downloadModel(reference, ModelFileFormat.JSON));
      assertThat(client.getMetrics(name)).isEqualTo(client.getMetrics(reference));
    }
  }

  @Test
  void aJobTooLargeForTheCardSaysSoAndIsNotRetried(Cluster cluster) {
    BoostyardClient client = cluster.client();
    JobSpec spec =
        Churn.job(client)
            .params(Map.of("device", "cuda"))
            .agentLabels(Map.of("driver", "small-gpu"))
            .build();

    try (Running _ = startAgent(cluster, "small-gpu", Map.of("STAND_IN_MEMORY", "1048576"))) {
      Job job = client.waitForJob(client.submitJob(spec).name(), Running.PATIENCE);

      assertThat(job.error().code()).isEqualTo("device_out_of_memory");
      assertThat(job.error().message()).contains("MiB of GPU memory", "has 1 MiB free");
      assertThat(job.attempt()).isEqualTo(1);
    }
  }

  /** Its label keeps these jobs off any real GPU that the other agents have found. */
  private Running startAgent(Cluster cluster, String name, Map<String, String> environment) {
    return cluster
        .boostyard(folder, "agent", "--name", name, "--label", "driver=" + name, "--slots=4")
        .with("--overcommit-cpu", "--drain-timeout=0")
        .env("LD_LIBRARY_PATH", GpuStandIn.folder())
        .env(environment)
        .start()
        .awaitErr("joined the service");
  }
}
