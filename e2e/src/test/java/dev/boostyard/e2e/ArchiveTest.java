package dev.boostyard.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.parallel.ExecutionMode.CONCURRENT;

import dev.boostyard.e2e.harness.Command;
import dev.boostyard.e2e.harness.Outcome;
import dev.boostyard.e2e.manual.Example;
import dev.boostyard.testing.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;

/** The release archive, away from the checkout and with no service running. */
@Execution(CONCURRENT)
class ArchiveTest {
  @Test
  void itTrainsTheExampleFromAnyFolder(@TempDir Path folder) throws IOException {
    Path place = Files.createDirectory(folder.resolve("my programs"));

    Outcome train =
        Example.ARCHIVE
            .block()
            .withoutLine("scripts/mvn") // This build has made the archive.
            .with("cli/target", "\"$built\"")
            .with("/opt", "\"$place\"")
            .inShell(folder)
            .env("built", Checkout.root().resolve("cli/target"))
            .env("place", place)
            .run()
            .succeeded();

    assertThat(train.err()).contains("[node-2] loaded", "round 100/100");
    assertThat(folder.resolve("model.json")).isNotEmptyFile();
    try (Stream<Path> unpacked = Files.walk(place)) {
      assertThat(unpacked).noneMatch(file -> file.endsWith("cache"));
    }

    // The first node makes a cache, and in this mode Java refuses to start without a sound one.
    Path installed = place.resolve("boostyard-0.1.0");
    Command node =
        Command.of(
                folder,
                installed.resolve("bin/boostyard"),
                "node",
                installed.resolve("examples/churn.csv"))
            .with("--label", "churned", "--ignore", "customer_id", "--rounds", 2);
    assertThat(node.run().succeeded().err()).contains("preparing this installation");
    Outcome again = node.env("BOOSTYARD_JAVA_OPTS", "-XX:AOTMode=on -Xlog:class+load").run();
    assertThat(again.succeeded().err()).doesNotContain("preparing");
    assertThat(again.out())
        .contains(
            "TreeGrower source: shared objects file",
            "picocli.CommandLine source: shared objects file",
            "vector.LongVector source: shared objects file");

    // Outside its module, the Vector API gets its instructions only through the cache's flags.
    Outcome flags = node.env("BOOSTYARD_JAVA_OPTS", "-XX:+PrintFlagsFinal").run().succeeded();
    assertThat(flags.out()).containsPattern("EnableVectorSupport += true");
  }
}
