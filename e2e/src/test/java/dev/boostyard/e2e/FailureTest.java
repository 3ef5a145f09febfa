package dev.boostyard.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.boostyard.api.Job;
import dev.boostyard.api.JobData;
import dev.boostyard.api.JobSpec;
import dev.boostyard.api.JobStatus;
import dev.boostyard.api.Resources;
import dev.boostyard.e2e.harness.Churn;
import dev.boostyard.e2e.harness.Cluster;
import dev.boostyard.e2e.harness.NodeGang;
import dev.boostyard.e2e.harness.Outcome;
import dev.boostyard.e2e.harness.Running;
import dev.boostyard.e2e.harness.SharedCluster;
import dev.boostyard.sdk.BoostyardClient;
import dev.boostyard.testing.Signals;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** A job that cannot go on ends promptly, names the real cause and leaves no process. */
@ExtendWith(SharedCluster.class)
class FailureTest {
  /** Less than any silence timeout, so a death must have been noticed as such. */
  private static final Duration PROMPTLY = Duration.ofSeconds(14);

  @TempDir Path folder;

  private static void awaitGone(List<ProcessHandle> processes) {
    Running.waitUntil("the nodes to end", () -> processes.stream().noneMatch(Running::isRunning));
  }

  @Test
  void aKilledNodeIsNamedRatherThanItsPeers(Cluster cluster) {
    String name = Churn.startEndless(cluster.client(), 3);
    List<ProcessHandle> nodes = cluster.nodes(name);

    nodes.get(1).destroyForcibly();

    Job job = cluster.client().waitForJob(name, PROMPTLY);
    assertThat(job.status()).isEqualTo(JobStatus.FAILED);
    assertThat(job.error().code()).isEqualTo("node_died");
    assertThat(job.error().step()).isEqualTo("node-1");
    assertThat(job.error().message()).contains("SIGKILL");
    awaitGone(nodes);
  }

  @Test
  void aKilledAgentFailsTheJobAndItsNodesDieWithIt(Cluster cluster) {
    Running agent = cluster.agent("second");
    String name = Churn.startEndless(cluster.client(), 2);
    List<ProcessHandle> nodes = cluster.nodes(name);
    List<ProcessHandle> ownNodes = agent.handle().children().toList();
    assertThat(nodes).filteredOn(ownNodes::contains).hasSize(1);

    agent.kill();

    try {
      Job job = cluster.client().waitForJob(name, PROMPTLY);
      assertThat(job.error().code()).isEqualTo("agent_lost");
      assertThat(job.error().message()).contains("second");
      awaitGone(nodes);
      awaitGone(ownNodes);
    } finally {
      cluster.startAgent("second", SharedCluster.SLOTS).awaitErr(Running.AGENT_READY);
    }
  }

  @Test
  void aNodeOutOfMemoryFailsItsJobAtOnceAndItsAgentLivesOn(Cluster cluster) throws Exception {
    BoostyardClient client = cluster.client();
    Path large = folder.resolve("large.csv");
    // The estimate counts one class, since nobody has yet counted those that are numbers.
    String classes =
        IntStream.range(0, 500).mapToObj(i -> i + ",1\n").collect(Collectors.joining());
    Files.writeString(large, "y,a\n" + classes.repeat(400));
    var spec = JobSpec.builder().resourcesPerNode(Resources.builder().memory("384Mi").build());
    spec.param("objective", "multi:softprob");
    spec.data(JobData.builder().train(client.uploadDataset(large).id()).labelColumn("y").build());

    Job job = client.waitForJob(client.submitJob(spec.build()).name(), Running.PATIENCE);

    assertThat(job.error().code()).isEqualTo("out_of_memory");
    assertThat(job.error().message()).contains("more memory");
    assertThat(job.attempt()).isEqualTo(1);
    assertThat(cluster.agents()).allMatch(agent -> agent.handle().isAlive());
  }

  @Test
  void trainOutlastsANodeAndStoppingItCancelsTheJob(Cluster cluster) throws Exception {
    try (Running train =
        cluster
            .boostyard(folder, "train", Churn.ARGUMENTS, "--rounds", Churn.ENDLESS)
            .with("--nodes=2", "--name=cancelled")
            .start()) {
      train.awaitErr("round 1/");
      cluster.nodes("cancelled").getLast().destroyForcibly();
      train.awaitErr("Retrying: ").awaitErr("SIGKILL");
      Running.waitUntil(
          "the second attempt",
          () -> cluster.client().getJob("cancelled").status() == JobStatus.RUNNING);
      List<ProcessHandle> nodes = cluster.nodes("cancelled");
      assertThat(nodes).hasSize(2);

      Signals.send("TERM", train.handle());

      assertThat(train.await().exitedWith(1).err()).contains("job cancelled was cancelled");
      assertThat(cluster.client().getJob("cancelled").status()).isEqualTo(JobStatus.CANCELLED);
      assertThat(folder.resolve("model.json")).doesNotExist();
      awaitGone(nodes);
    }
  }

  @Test
  void aBadRowOnOneNodeFailsTheJobWithItsValueAndPlace(Cluster cluster) throws Exception {
    Files.writeString(folder.resolve("bad.csv"), "x,y\n" + "1,0\n2,1\n".repeat(50) + "3,7\n");

    Outcome train =
        cluster
            .boostyard(folder, "train", "bad.csv", "--label=y", "--nodes=2")
            .with("-p", "objective=reg:logistic", "--name=bad-row")
            .run();

    assertThat(train.exitedWith(1).err().lines().toList().getLast())
        .contains("failed", "bad.csv, line 102", "'7'");
    assertThat(cluster.client().getJob("bad-row").attempt()).isEqualTo(1);
  }

  @Test
  void aJobThatCannotBePlacedEndsAtItsDeadline(Cluster cluster) {
    Outcome train =
        cluster
            .boostyard(folder, "train", Churn.ARGUMENTS, "--name=late", "--agent-label=zone=moon")
            .with(
                "--deadline=1s", "--priority=-5", "--nodes=3", "--min-nodes=2", "--max-attempts=7")
            .run();

    assertThat(train.exitedWith(1).err()).contains("job late failed", "deadline");
    assertThat(cluster.client().getJob("late").spec())
        .extracting(JobSpec::priority, JobSpec::minNodes, JobSpec::maxAttempts)
        .containsExactly(-5, 2, 7);
  }

  @Test
  void withNoServiceEveryRankNamesTheKilledOne() throws Exception {
    List<Object> job = List.of("--rounds", Churn.ENDLESS, "--threads=1");
    try (var gang = new NodeGang(folder, 3, _ -> List.of(Churn.ARGUMENTS, job))) {
      gang.rank(0).awaitErr("round 1/");

      gang.rank(2).kill();

      assertThat(gang.rank(0).await().exitedWith(1).err()).contains("rank 2 was lost");
      assertThat(gang.rank(1).await().exitedWith(1).err()).contains("rank 2 was lost");
    }
  }
}
