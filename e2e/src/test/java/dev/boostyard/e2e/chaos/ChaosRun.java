package dev.boostyard.e2e.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import dev.boostyard.api.Job;
import dev.boostyard.e2e.harness.Running;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutorCompletionService;

/**
 * Deals faults to running jobs: {@code ChaosRun SEED FAULTS}, with a count or a list of names. It
 * needs a network namespace of its own, which {@link ChaosTest} gives it.
 */
final class ChaosRun {
  private static final List<String> LANES = List.of("east", "south", "west");
  private static final int FAULTS_PER_LANE = 50;

  private ChaosRun() {}

  public static void main(String[] arguments) throws Exception {
    var random = new Random(Long.parseLong(arguments[0]));
    List<Fault> faults =
        arguments[1].matches("\\d+")
            ? Fault.draw(Integer.parseInt(arguments[1]), random)
            : Arrays.stream(arguments[1].split(",", -1)).map(Fault::valueOf).toList();
    List<String> lanes =
        LANES.subList(0, Math.clamp(faults.size() / FAULTS_PER_LANE, 1, LANES.size()));
    Path folder = Path.of("").toAbsolutePath();
    try (var site = new Site(folder, lanes)) {
      Instant start = Instant.now();
      var deck = new Deck(faults, site);
      var tally = new Tally();
      var running =
          new ExecutorCompletionService<Lane>(task -> Thread.ofPlatform().daemon().start(task));
      for (String name : lanes) {
        var lane = new Lane(site, name, folder, new Random(random.nextLong()), tally);
        var _ =
            running.submit(
                () -> {
                  lane.run(deck);
                  return lane;
                });
      }
      for (String _ : lanes) {
        running.take().get();
      }
      List<Job> stored = Workload.ask(site.client::listJobs);
      assertThat(stored).hasSize(tally.jobs());
      Running.waitUntil("every node to end", () -> !site.hasNodes());
      site.requireReplicasAlive();
      tally.print(Duration.between(start, Instant.now()));
    }
  }
}
