package dev.boostyard.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.boostyard.e2e.harness.Churn;
import dev.boostyard.e2e.harness.Cluster;
import dev.boostyard.e2e.harness.Command;
import dev.boostyard.e2e.harness.SharedCluster;
import dev.boostyard.e2e.manual.Block;
import dev.boostyard.engine.Model;
import dev.boostyard.testing.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** Builds and runs the Maven project of docs/guides/java.md, on Java 17. */
@ExtendWith(SharedCluster.class)
class OutsideProjectTest {
  @TempDir Path folder;

  @Test
  void trainsThroughTheSdk(Cluster cluster) throws IOException {
    Optional<Path> java17 = findJava17();
    Checkout.requireProgram(
        java17.isPresent(), "there is no JDK 17; OLDEST_JAVA_HOME can name one");
    Files.writeString(folder.resolve("pom.xml"), Block.all("docs/guides/java.md", "xml").code());
    Path sources = Files.createDirectories(folder.resolve("src/main/java"));
    Files.writeString(
        sources.resolve("Churn.java"), Block.all("docs/guides/java.md", "java").code());

    String output =
        Command.of(folder, "mvn", "--batch-mode", "--quiet", "--show-version")
            .with("-Dmaven.repo.local=" + repositoryWithTheSdk(cluster.client().info().version()))
            .with("compile", "exec:java", "-Dexec.args='" + Churn.FILE + "'")
            .env("JAVA_HOME", java17.orElseThrow())
            .env("MAVEN_OPTS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC")
            .env(cluster.clientEnvironment())
            .run()
            .succeeded()
            .out();

    assertThat(output)
        .contains("Java version: 17", "node-0: round 20/20", "churns: [no]")
        .containsPattern("invalid_parameter: .*'max_depth'");
    assertThat(Model.read(folder.resolve("model.json")).rounds()).isEqualTo(20);
  }

  private static Optional<Path> findJava17() {
    return Stream.of(
            System.getenv().getOrDefault("OLDEST_JAVA_HOME", "/usr/lib/jvm/java-17"),
            "/usr/lib/jvm/java-17-openjdk-amd64",
            "/usr/lib/jvm/java-17-openjdk-arm64")
        .map(Path::of)
        .filter(home -> Files.exists(home.resolve("bin/javac")))
        .findFirst();
  }

  /**
   * Holds what {@code mvn install} would put in the user's repository, which stays as it is. Links
   * to that one spare downloading the rest again.
   */
  private Path repositoryWithTheSdk(String version) throws IOException {
    Path repository = Files.createDirectory(folder.resolve("repository"));
    try (Stream<Path> groups = Files.list(Path.of(System.getProperty("localRepository")))) {
      for (Path group : groups.filter(each -> !each.endsWith("dev")).toList()) {
        Files.createSymbolicLink(repository.resolve(group.getFileName()), group);
      }
    }
    for (List<String> module :
        List.of(List.of("parent", ""), List.of("openapi", "openapi"), List.of("sdk", "sdk/java"))) {
      String artifact = "boostyard-" + module.getFirst();
      String file = artifact + "-" + version;
      Path built = Checkout.root().resolve(module.getLast());
      Path installed =
          Files.createDirectories(repository.resolve("dev/boostyard", artifact, version));
      Files.copy(built.resolve("pom.xml"), installed.resolve(file + ".pom"));
      if (!module.getLast().isEmpty()) {
        Files.copy(built.resolve("target", file + ".jar"), installed.resolve(file + ".jar"));
      }
    }
    return repository;
  }
}
