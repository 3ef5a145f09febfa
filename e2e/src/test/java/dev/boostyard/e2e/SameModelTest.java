package dev.boostyard.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.boostyard.e2e.harness.Cluster;
import dev.boostyard.e2e.harness.Command;
import dev.boostyard.e2e.harness.NodeGang;
import dev.boostyard.e2e.harness.Outcome;
import dev.boostyard.e2e.harness.SharedCluster;
import java.io.BufferedWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The model and its metrics are those of one thread on one node, however the job is run. */
@ExtendWith(SharedCluster.class)
class SameModelTest {
  private static final int ROWS = 24_000;

  /** So few that most nodes of a gang get none. */
  private static final int VALIDATION_ROWS = 2;

  @TempDir static Path folder;

  @BeforeAll
  static void trainPlainly() throws IOException {
    writeSortedByClass("train.csv", ROWS);
    writeSortedByClass("valid.csv", VALIDATION_ROWS);
    Command.boostyard(folder, "node", job("train.csv", "plain", 1)).run().succeeded();
  }

  /** The rows are in order of class, so on three nodes or more each lacks some class. */
  private static void writeSortedByClass(String name, int rows) throws IOException {
    var random = new SplittableRandom(rows);
    List<String> lines = new ArrayList<>(List.of("kind,size,depth,site,weight"));
    for (int row = 0; row < rows; row++) {
      int kind = 3 * row / rows;
      String depth = random.nextInt(10) == 0 ? "" : String.valueOf(random.nextInt(50 + 20 * kind));
      lines.add(
          String.join(
              ",",
              List.of("trout", "perch", "carp").get(kind),
              String.valueOf(kind + random.nextGaussian()),
              depth,
              "lake " + (char) ('a' + 3 * kind + random.nextInt(8)),
              String.valueOf(0.5 + random.nextInt(4))));
    }
    Files.write(folder.resolve(name), lines);
  }

  private static List<Object> job(String data, String run, int threads) {
    return List.of(
        data,
        "--valid=valid.csv",
        "--label=kind",
        "--weight=weight",
        "--rounds=6",
        "-psubsample=0.8",
        "-pmin_child_weight=0.1",
        "--threads=" + threads,
        "--out=" + run + ".json",
        "--metrics=" + run + "-metrics.json");
  }

  @ParameterizedTest(name = "{0} nodes, {1} threads")
  @CsvSource({"1, 2", "2, 1", "3, 2", "8, 1"})
  void throughTheService(int nodes, int threads, Cluster cluster) {
    String run = "service-" + nodes;

    Outcome train =
        cluster
            .boostyard(folder, "train", job("train.csv", run, threads), "--nodes", nodes)
            .run()
            .succeeded();

    assertSameResults(run, "plain");
    assertEachLoadedItsShare(train.err(), nodes);
  }

  @ParameterizedTest(name = "{0} nodes, {1} threads")
  @CsvSource({"2, 2", "3, 1"})
  void withNoService(int nodes, int threads) throws IOException {
    String run = "gang-" + nodes;

    String output = runGang(nodes, job("train.csv", run, threads));

    assertSameResults(run, "plain");
    assertEachLoadedItsShare(output, nodes);
  }

  @Test
  void whenANodeGetsNoRows(Cluster cluster) throws IOException {
    writeSortedByClass("few.csv", 3);
    Command.boostyard(folder, "node", job("few.csv", "few-plain", 1)).run().succeeded();

    String gang = runGang(4, job("few.csv", "few-gang", 1));
    Outcome train =
        cluster.boostyard(folder, "train", job("few.csv", "few-service", 1), "--nodes=4").run();

    assertThat(List.of(gang, train.succeeded().err()))
        .allSatisfy(log -> assertThat(log).contains("loaded 0 of 3 rows"));
    assertSameResults("few-gang", "few-plain");
    assertSameResults("few-service", "few-plain");
  }

  @Test
  void whenTheDataDoesNotFitMemory(Cluster cluster) throws IOException {
    writeWide("wide.csv");
    Command.boostyard(folder, "node", wideJob("wide-plain")).run().succeeded();

    String alone =
        inSmallHeap(Command.boostyard(folder, "node", wideJob("wide-alone"))).succeeded().err();
    String service =
        cluster
            .boostyard(folder, "train", wideJob("wide-service"), "--memory=320Mi")
            .run()
            .succeeded()
            .err();
    // No file may grow past a few MiB, as on a disk that is full.
    Outcome full =
        inSmallHeap(
            Command.of(
                    folder,
                    "sh",
                    "-c",
                    "ulimit -f 8192; exec \"$@\"",
                    "sh",
                    Command.BOOSTYARD,
                    "node")
                .with(wideJob("wide-full")));

    assertThat(alone).contains("The raw values do not fit a heap of", "The bins do not fit");
    assertThat(service).contains("The raw values do not fit").doesNotContain("The bins do not fit");
    assertSameResults("wide-alone", "wide-plain");
    assertSameResults("wide-service", "wide-plain");
    assertThat(full.exitedWith(1).err())
        .contains("does not fit the node's memory, and writing to", "TMPDIR")
        .doesNotContain("internal error");
  }

  private static Outcome inSmallHeap(Command node) {
    return node.env("BOOSTYARD_JAVA_OPTS", "-Xmx52m -XX:MaxNewSize=16m").run();
  }

  /** Its values take 64 MB as floats, and half as much as bins. */
  private static void writeWide(String name) throws IOException {
    var random = new SplittableRandom(0);
    try (BufferedWriter out = Files.newBufferedWriter(folder.resolve(name))) {
      out.write(IntStream.range(0, 100).mapToObj(i -> "x" + i).collect(Collectors.joining(",")));
      for (int row = 0; row < 160_000; row++) {
        for (int column = 0; column < 100; column++) {
          out.write((column == 0 ? "\n" : ",") + (random.nextInt(10) - 1));
        }
      }
    }
  }

  private static List<Object> wideJob(String run) {
    return List.of(
        "wide.csv",
        "--label=x0",
        "--validation-fraction=0.1",
        "--rounds=2",
        "-pmax_depth=3",
        "--threads=1",
        "--out=" + run + ".json",
        "--metrics=" + run + "-metrics.json");
  }

  private static String runGang(int nodes, List<Object> job) throws IOException {
    try (var gang = new NodeGang(folder, nodes, _ -> job)) {
      return gang.await().stream()
          .map(rank -> rank.succeeded().err())
          .collect(Collectors.joining());
    }
  }

  private static void assertSameResults(String run, String reference) {
    for (String ending : List.of(".json", "-metrics.json")) {
      assertThat(folder.resolve(run + ending))
          .hasSameBinaryContentAs(folder.resolve(reference + ending));
    }
  }

  private static void assertEachLoadedItsShare(String log, int nodes) {
    List<Integer> shares =
        Pattern.compile("loaded (\\d+) of \\d+ rows of train.csv")
            .matcher(log)
            .results()
            .map(match -> Integer.parseInt(match.group(1)))
            .toList();
    assertThat(shares).hasSize(nodes).allMatch(rows -> rows <= 1.1 * ROWS / nodes);
    assertThat(shares.stream().mapToInt(Integer::intValue).sum()).isEqualTo(ROWS);
  }
}
