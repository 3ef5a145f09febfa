package dev.boostyard.blobs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PathDestinationTest {
  private static final List<String> NAMES = List.of("a", "b");

  @TempDir Path root;
  private Path allowed;
  private Path file;

  @BeforeEach
  void makeFolders() throws IOException {
    allowed = Files.createDirectory(root.resolve("allowed"));
    file = Files.writeString(root.resolve("file"), "rows");
  }

  private Destination destination(String name, String job) {
    return new Sources(S3Settings.of(_ -> null), List.of(allowed + "/own"))
        .destination(allowed + "/" + name, List.of(allowed.toString()), job);
  }

  @Test
  void filesAppearTogetherHoweverOftenEachStepIsTaken() throws IOException {
    Destination scores = destination("day/scores", "1");
    scores.stage("a", file);
    scores.stage("a", file);
    assertThatThrownBy(() -> scores.publish(NAMES))
        .hasMessageContainingAll("b was staged", "but is not there");
    scores.stage("b", file);
    assertThat(allowed.resolve("day/scores")).doesNotExist();

    scores.publish(NAMES);
    scores.publish(NAMES);

    assertThat(allowed.resolve("day").toFile().list()).containsExactly("scores");
    assertThat(allowed.resolve("day/scores").toFile().list()).containsOnly("_SUCCESS", "a", "b");
    assertThat(allowed.resolve("day/scores/b")).hasContent("rows");
  }

  @Test
  void anEmptyFolderKeepsItsPermissions() throws IOException {
    var ownerOnly = PosixFilePermissions.fromString("rwx------");
    Path folder =
        Files.setPosixFilePermissions(Files.createDirectory(allowed.resolve("scores")), ownerOnly);

    destination("scores", "1").stage("a", file);
    destination("scores", "1").publish(List.of("a"));

    assertThat(folder.resolve("a")).exists();
    assertThat(Files.getPosixFilePermissions(folder)).isEqualTo(ownerOnly);
  }

  @Test
  void anotherJobsFilesAreNeverReplaced() throws IOException {
    Destination early = destination("scores", "1");
    Destination late = destination("scores", "2");
    early.stage("a", file);
    late.stage("a", Files.writeString(file, "other rows"));
    early.publish(List.of("a"));

    assertThatThrownBy(() -> late.publish(List.of("a"))).hasMessageContaining("is not empty");
    late.discard();

    assertThat(allowed.toFile().list()).containsExactly("scores");
    assertThat(allowed.resolve("scores/a")).hasContent("rows");
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "../scores", "link/scores", "own/scores"})
  void refusesWhatIsNotAllowed(String name) throws IOException {
    Files.createSymbolicLink(allowed.resolve("link"), root);

    assertThatThrownBy(() -> destination(name, "1").stage("a", file))
        .isInstanceOfSatisfying(SourceException.class, e -> assertThat(e.isForbidden()).isTrue());
    assertThat(root.toFile().list()).containsOnly("allowed", "file");
  }
}
