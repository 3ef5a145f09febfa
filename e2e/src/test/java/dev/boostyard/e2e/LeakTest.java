package dev.boostyard.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.condition.OS.LINUX;

import dev.boostyard.api.Job;
import dev.boostyard.api.JobData;
import dev.boostyard.api.JobSpec;
import dev.boostyard.api.Resources;
import dev.boostyard.e2e.harness.Churn;
import dev.boostyard.e2e.harness.Cluster;
import dev.boostyard.e2e.harness.Running;
import dev.boostyard.e2e.harness.SharedCluster;
import dev.boostyard.sdk.BoostyardClient;
import dev.boostyard.sdk.ModelFileFormat;
import dev.boostyard.testing.Referee;
import dev.boostyard.testing.Signals;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

@ExtendWith(SharedCluster.class)
@EnabledOnOs(value = LINUX, disabledReason = "counts threads and descriptors in /proc")
class LeakTest {
  private static final int JOBS = 20;

  /** Pools grow and shrink a little. One leak a job would be more than this in every process. */
  private static final int SLACK = JOBS / 2 - 1;

  /** Every port is a descriptor. */
  private record Usage(long threads, long descriptors) {
    static Usage of(ProcessHandle process) throws IOException {
      Path proc = Path.of("/proc", String.valueOf(process.pid()));
      try (Stream<Path> threads = Files.list(proc.resolve("task"));
          Stream<Path> descriptors = Files.list(proc.resolve("fd"))) {
        return new Usage(threads.count(), descriptors.count());
      }
    }
  }

  @Test
  void twentyJobsInARowAndTwoAtOnceLeaveNothingBehind(Cluster cluster) throws Exception {
    BoostyardClient client = cluster.client();
    JobSpec spec = Churn.job(client).numNodes(2).numBoostRound(2).build();

    List<Job> together = placeTwice(cluster, spec);
    List<Job> done = together.stream().map(job -> cluster.awaitComplete(job.name())).toList();
    assertThat(done.get(1).startedAt()).isBefore(done.get(0).finishedAt());
    byte[] model = client.downloadModel(done.get(0).name(), ModelFileFormat.JSON);
    assertThat(client.downloadModel(done.get(1).name(), ModelFileFormat.JSON)).isEqualTo(model);
    Map<ProcessHandle, Usage> before = usageOf(cluster);

    for (int i = 0; i < JOBS; i++) {
      String name = cluster.train(spec).name();
      assertThat(client.downloadModel(name, ModelFileFormat.JSON)).isEqualTo(model);
      client.deleteJob(name);
    }

    Map<ProcessHandle, Usage> after = usageOf(cluster);
    assertThat(after.keySet()).as("warm nodes took every job").isSubsetOf(before.keySet());
    after.forEach(
        (process, usage) -> {
          assertThat(usage.threads()).isLessThanOrEqualTo(before.get(process).threads() + SLACK);
          assertThat(usage.descriptors())
              .isLessThanOrEqualTo(before.get(process).descriptors() + SLACK);
        });

    assertThat(client.listAgents()).allMatch(agent -> agent.used().slots() == 0);
  }

  @Test
  void warmNodesMakeWayForAJobThatReservesAllMemory(Cluster cluster) {
    BoostyardClient client = cluster.client();
    JobSpec spec = Churn.job(client).numNodes(2).numBoostRound(2).build();
    cluster.train(spec);
    List<ProcessHandle> warm = nodesOf(cluster).toList();
    long nearlyAll = client.listAgents().getFirst().capacity().memoryBytes() - (64 << 20);

    cluster.train(
        spec.toBuilder()
            .resourcesPerNode(Resources.builder().memory(String.valueOf(nearlyAll)).build())
            .build());

    assertThat(warm).hasSizeGreaterThanOrEqualTo(2).noneMatch(Running::isRunning);
  }

  @Test
  void aWarmNodeThatDiedCostsNoAttempt(Cluster cluster) {
    JobSpec spec = Churn.job(cluster.client()).numNodes(2).numBoostRound(2).maxAttempts(1).build();
    cluster.train(spec);
    List<ProcessHandle> warm = nodesOf(cluster).toList();
    assertThat(warm).hasSizeGreaterThanOrEqualTo(2).allMatch(ProcessHandle::destroyForcibly);
    Running.waitUntil("the nodes to end", () -> nodesOf(cluster).findAny().isEmpty());

    cluster.train(spec);
  }

  @Test
  void aWarmNodeKeepsNoDatasetMapped(Cluster cluster, @TempDir Path folder) throws Exception {
    Path parquet = folder.resolve("numbers.parquet");
    Referee.run("e2e/src/test/python/write_numbers.py", parquet);
    String dataset = cluster.client().uploadDataset(parquet).id();
    JobData data = JobData.builder().train(dataset).labelColumn("y").build();

    cluster.train(JobSpec.builder().data(data).numBoostRound(2).build());

    assertThat(nodesOf(cluster)).isNotEmpty();
    Running.waitUntil(
        "the nodes to unmap the dataset",
        () -> nodesOf(cluster).noneMatch(node -> mapsACopyOf(parquet, node)));
  }

  private static boolean mapsACopyOf(Path file, ProcessHandle process) {
    try {
      for (String mapping : Files.readAllLines(Path.of("/proc/" + process.pid() + "/maps"))) {
        Path mapped = Path.of(mapping.substring(Math.max(0, mapping.indexOf('/'))));
        // A node that fetches the dataset maps a temporary file, which it deletes at once.
        if (mapping.matches(".*/boostyard\\d+ \\(deleted\\)")
            || (Files.isRegularFile(mapped) && Files.mismatch(mapped, file) < 0)) {
          return true;
        }
      }
      return false;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** An agent stands still meanwhile, or warm nodes could end one job before the other starts. */
  private static List<Job> placeTwice(Cluster cluster, JobSpec spec) throws Exception {
    BoostyardClient client = cluster.client();
    ProcessHandle agent = cluster.agent("first").handle();
    Signals.send("STOP", agent);
    try {
      List<Job> jobs = List.of(client.submitJob(spec), client.submitJob(spec));
      String last = jobs.getLast().name();
      Running.waitUntil("the second job's place", () -> client.getJob(last).startedAt() != null);
      return jobs;
    } finally {
      Signals.send("CONT", agent);
    }
  }

  private static Stream<ProcessHandle> nodesOf(Cluster cluster) {
    return cluster.agents().stream().flatMap(agent -> agent.handle().children());
  }

  private static Map<ProcessHandle, Usage> usageOf(Cluster cluster) throws IOException {
    List<ProcessHandle> processes = new ArrayList<>(nodesOf(cluster).toList());
    cluster.agents().forEach(agent -> processes.add(agent.handle()));
    processes.add(cluster.service().handle());
    Map<ProcessHandle, Usage> usage = new HashMap<>();
    for (ProcessHandle process : processes) {
      usage.put(process, Usage.of(process));
    }
    return usage;
  }
}
