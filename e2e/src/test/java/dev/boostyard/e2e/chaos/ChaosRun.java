package dev.boostyard.e2e.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import dev.boostyard.api.Job;
import dev.boostyard.e2e.harness.Running;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ExecutorCompletionService;
import java.util.stream.IntStream;

/**
 * Deals faults to running jobs: {@code ChaosRun SEED FAULTS LANES}, where the faults are a count or
 * a list of names. It needs a network namespace of its own, which {@link ChaosTest} gives it.
 */
final class ChaosRun {

  private ChaosRun() {}

  public static void main(String[] arguments) throws Exception {
    var random = new Random(Long.parseLong(arguments[0]));
    List<Fault> faults =
        arguments[1].matches("\\d+")
            ? Fault.draw(Integer.parseInt(arguments[1]), random)
            : Arrays.stream(arguments[1].split(",", -1)).map(Fault::valueOf).toList();
    List<String> lanes =
        IntStream.rangeClosed(1, Integer.parseInt(arguments[2]))
            .mapToObj(lane -> "lane" + lane)
            .toList();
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
      System.out.printf("processor time, start included: %d s%n", processorSeconds());
    }
  }

  /** Of every process in the namespace, and all that they have reaped. */
  private static long processorSeconds() throws IOException {
    long ticks = 0;
    for (ProcessHandle process : ProcessHandle.allProcesses().toList()) {
      try {
        String stat = Files.readString(Path.of("/proc/" + process.pid() + "/stat"));
        // After the name come the state and ten other fields, and then the four times.
        ticks +=
            Arrays.stream(stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1))
                .skip(11)
                .limit(4)
                .mapToLong(Long::parseLong)
                .sum();
      } catch (NoSuchFileException _) {
        // It has just ended.
      }
    }
    return ticks / 100;
  }
}
