package dev.boostyard.e2e.manual;

import static org.assertj.core.api.Assertions.assertThat;

import dev.boostyard.api.ApiJson;
import dev.boostyard.api.InteractionsResponse;
import dev.boostyard.api.PartialDependenceRequest;
import dev.boostyard.api.PartialDependenceResponse;
import dev.boostyard.e2e.harness.Churn;
import dev.boostyard.e2e.harness.Cluster;
import dev.boostyard.e2e.harness.Command;
import dev.boostyard.e2e.harness.SharedCluster;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Runs the guide to explaining, in which the command, the service and the library must agree. */
@ExtendWith(SharedCluster.class)
class ExplainingExamplesTest {
  private static final String PAGE = "docs/guides/explaining.md";

  @TempDir Path folder;

  @Test
  void everyPathExplainsAlike(Cluster cluster) throws IOException {
    Reader.checkOut(folder);

    Block.all(PAGE, "bash").inShell(folder).env(cluster.clientEnvironment()).run().succeeded();

    var both = read("both.json", PartialDependenceResponse.class);
    assertThat(lastCells("both.csv")).hasSize(9).isEqualTo(floats(both));
    String dataset = cluster.client().uploadDataset(Churn.FILE).id();
    var request = PartialDependenceRequest.of(dataset, "tenure_months");
    assertThat(lastCells("tenure.csv"))
        .isEqualTo(floats(cluster.client().models().partialDependence(both.model(), request)));

    var served = read("interactions.json", InteractionsResponse.class);
    List<List<Float>> matrix = served.interactions().getFirst().getFirst().values();
    assertThat(folder.resolve("interactions.csv"))
        .content()
        .contains("\n1,C00001,age,contract," + matrix.get(0).get(3) + "\n");
    assertThat(lastCells("pairs.csv").reversed()).isNotEmpty().isSorted();
    assertThat(runJava("IO.println(pairs[0][3]);")).isEqualTo(matrix.get(0).get(3).toString());
  }

  private String runJava(String ending) throws IOException {
    Files.writeString(
        folder.resolve("Example.java"),
        """
        import dev.boostyard.engine.*;
        import dev.boostyard.engine.data.*;
        import dev.boostyard.tabular.*;

        void main() throws Exception {
        %s}
        """
            .formatted(Block.all(PAGE, "java").followedBy(ending).code()));
    return Command.of(folder, Path.of(System.getProperty("java.home"), "bin", "java"))
        .with("--class-path", Command.BOOSTYARD.resolveSibling("../lib/*"), "Example.java")
        .run()
        .succeeded()
        .out()
        .strip();
  }

  private <T> T read(String file, Class<T> type) {
    return ApiJson.mapper().readValue(folder.resolve(file), type);
  }

  private List<Float> lastCells(String file) throws IOException {
    return Files.readAllLines(folder.resolve(file)).stream()
        .skip(1)
        .map(line -> Float.valueOf(line.substring(line.lastIndexOf(',') + 1)))
        .toList();
  }

  private static List<Float> floats(PartialDependenceResponse answer) {
    return answer.averages().getFirst().stream().map(Double::floatValue).toList();
  }
}
