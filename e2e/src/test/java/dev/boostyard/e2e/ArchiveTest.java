package dev.boostyard.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.boostyard.e2e.harness.Command;
import dev.boostyard.e2e.harness.Outcome;
import dev.boostyard.testing.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;

/** The release archive, away from the checkout and with no service running. */
@Execution(CONCURRENT)
@Tag("long")
class ArchiveTest {
  @Test
  void itTrainsTheExampleFromAnyFolder(@TempDir Path folder) throws IOException {
    String release =
        Command.boostyard(folder, "--version").run().succeeded().out().strip().replace(' ', '-');
    Path archive = Checkout.root().resolve("cli/target/" + release + ".tar.gz");
    Path place = Files.createDirectory(folder.resolve("my programs"));
    Command.of(place, "tar", "--extract", "--file", archive).run().succeeded();
    Path unpacked = place.resolve(release);

    Outcome train =
        Command.of(folder, unpacked.resolve("bin/boostyard"), "train")
            .with(
                unpacked.resolve("examples/churn.csv"),
                "--label=churned",
                "--ignore=customer_id",
                "--nodes=3")
            .run()
            .succeeded();

    assertThat(train.err()).contains("[node-2] loaded", "round 100/100");
    assertThat(folder.resolve("model.json")).isNotEmptyFile();
    assertThat(unpacked.resolve("cache")).doesNotExist();
  }
}
