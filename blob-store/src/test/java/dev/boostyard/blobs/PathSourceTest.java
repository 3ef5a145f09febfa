package dev.boostyard.blobs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.boostyard.blobs.Manifest.Entry;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PathSourceTest {
  @TempDir Path root;
  private Path allowed;

  @BeforeEach
  void layOut() throws IOException {
    allowed = root.resolve("team");
    for (String file :
        List.of("team/sales/b.csv", "team/sales/year=1/a.csv", "team/home/token", "team-b/a.csv")) {
      Files.createDirectories(root.resolve(file).getParent());
      Files.writeString(root.resolve(file), "0123456789");
    }
    Files.createSymbolicLink(allowed.resolve("folder-link"), root.resolve("team-b"));
    Files.createSymbolicLink(allowed.resolve("file-link"), Path.of("../team-b/a.csv"));
    Files.createSymbolicLink(allowed.resolve("dead-link"), root.resolve("nothing"));
  }

  private Source open(String path) {
    return new Sources(S3Settings.none(), List.of(allowed + "/home"))
        .open(root + "/" + path, List.of(allowed.toString()));
  }

  private Manifest pin(String path) throws IOException {
    return open(path).pin(name -> name.startsWith("_"));
  }

  private static void assertForbidden(ThrowingCallable call) {
    assertThatThrownBy(call)
        .isInstanceOfSatisfying(SourceException.class, e -> assertThat(e.isForbidden()).isTrue());
  }

  @Test
  void pinsAFolderInOrderWithoutItsMarkers() throws IOException {
    Files.createSymbolicLink(allowed.resolve("sales/_out"), root.resolve("team-b"));
    Files.createSymbolicLink(allowed.resolve("sales/c.csv"), Path.of("b.csv"));

    Manifest manifest = pin("team/sales/");

    assertThat(manifest.files())
        .extracting(Entry::name)
        .containsExactly("b.csv", "c.csv", "year=1/a.csv");
    assertThat(Manifest.fromBytes(manifest.toBytes())).isEqualTo(manifest);
    try (InputStream range = open("team/sales").open(true, manifest.files().getLast(), 2, 3)) {
      assertThat(range).hasContent("234");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "team-b/a.csv",
        "team-b/nothing.csv",
        "team/../team-b/a.csv",
        "team/file-link",
        "team/folder-link",
        "team/folder-link/a.csv",
        "team/folder-link/nothing.csv",
        "team/dead-link",
        "team/home/token",
        "team"
      })
  void refusesWhatLeadsOut(String path) {
    assertForbidden(() -> pin(path));
  }

  @Test
  void aLinkThatIsSwappedInLaterIsRefused() throws IOException {
    Entry pinned = pin("team/sales").files().getLast();
    Path folder = allowed.resolve("sales/year=1");
    Files.move(folder.resolve("a.csv"), root.resolve("a.csv"));
    Files.delete(folder);
    Files.createSymbolicLink(folder, root);

    assertForbidden(() -> open("team/sales").open(true, pinned, 0, 1));
    assertForbidden(() -> open("team/sales").open(true, new Entry("../file-link", 10, ""), 0, 1));
  }

  @Test
  void anAllowedFolderMayItselfBeALink() throws IOException {
    Path mount = Files.createSymbolicLink(root.resolve("mount"), allowed);
    Source source =
        new Sources(S3Settings.none(), List.of())
            .open(mount + "/sales/b.csv", List.of(mount.toString()));

    assertThat(source.pin(_ -> false).totalBytes()).isEqualTo(10);
  }

  @Test
  void aChangeIsNamedEvenDuringTheRead() throws IOException {
    Path file = allowed.resolve("sales/b.csv");
    Source source = open("team/sales/b.csv");
    Entry pinned = source.pin(_ -> false).files().getFirst();
    InputStream reading = source.open(false, pinned, 0, 10);

    Files.setLastModifiedTime(Files.writeString(file, "9876543210"), FileTime.from(Instant.EPOCH));

    assertThatThrownBy(reading::close).hasMessageStartingWith(file + " has changed");
    assertThatThrownBy(() -> source.check(false, pinned)).hasMessageContaining("has changed");
    Files.delete(file);
    assertThatThrownBy(() -> source.check(false, pinned)).hasMessage(file + " does not exist");
  }

  @Test
  void saysWhatIsWrongWithAPath() throws IOException {
    Files.createDirectory(allowed.resolve("empty"));
    Files.createSymbolicLink(allowed.resolve("sales/loop"), Path.of("."));

    assertThatThrownBy(() -> pin("team/empty")).hasMessageStartingWith("there is no file of data");
    assertThatThrownBy(() -> pin("team/no/such.csv")).hasMessageEndingWith("does not exist");
    assertThatThrownBy(() -> pin("team/sales")).hasMessageContaining("loop is a link to a folder");
    assertThatThrownBy(() -> Sources.normalise("sales.csv")).hasMessageContaining("absolute path");
  }
}
