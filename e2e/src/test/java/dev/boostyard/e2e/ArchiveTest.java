package dev.boostyard.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.boostyard.e2e.harness.Churn;
import dev.boostyard.e2e.harness.Cluster;
import dev.boostyard.e2e.harness.Command;
import dev.boostyard.e2e.harness.SharedCluster;
import dev.boostyard.testing.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** The release archive, away from the checkout. */
@ExtendWith(SharedCluster.class)
class ArchiveTest {
  @TempDir Path folder;

  @Test
  void itTrainsTheExampleFromAnyFolder(Cluster cluster) throws IOException {
    String release = "boostyard-" + cluster.client().info().version();
    Path archive = Checkout.root().resolve("cli/target/" + release + ".tar.gz");
    Path place = Files.createDirectory(folder.resolve("my programs"));
    Command.of(place, "tar", "--extract", "--file", archive).run().succeeded();
    Path unpacked = place.resolve(release);

    Command.of(folder, unpacked.resolve("bin/boostyard"), "train")
        .with(
            unpacked.resolve("examples/churn.csv"),
            "--label=churned",
            "--ignore=customer_id",
            "--nodes=3")
        .run()
        .succeeded();

    Path expected = folder.resolve("expected.json");
    Command.boostyard(folder, "node", Churn.ARGUMENTS, "--out", expected).run().succeeded();
    assertThat(folder.resolve("model.json")).hasSameBinaryContentAs(expected);
    assertThat(unpacked.resolve("cache")).doesNotExist();
  }
}
