package dev.boostyard.blobs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FolderBlobStoreTest {
  @TempDir Path root;

  @Test
  void aCommittedDraftIsReadFromAnyOffset() throws IOException {
    BlobStore store = new FolderBlobStore(root);
    try (Draft draft = store.newDraft()) {
      draft.append(bytes("a"));
      draft.append(bytes("bc"));
      assertThat(draft.size()).isEqualTo(3);
      assertThat(draft.contentHash())
          .isEqualTo("sha256:ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
      store.commit(draft, "datasets/one");
    }

    try (InputStream rest = store.read("datasets/one", 1, 2)) {
      assertThat(rest).hasContent("bc");
    }
    store.delete("datasets/one");
    assertThat(files()).isEmpty();
  }

  @Test
  void aDraftThatIsNotCommittedLeavesNothing() throws IOException {
    try (Draft draft = new FolderBlobStore(root).newDraft()) {
      draft.append(bytes("half"));
    }

    assertThat(files()).isEmpty();
  }

  @Test
  void onlyOldDraftsAreClearedAtTheStart() throws IOException {
    BlobStore store = new FolderBlobStore(root);
    try (Draft old = store.newDraft();
        Draft live = store.newDraft()) {
      Files.setLastModifiedTime(old.file(), FileTime.from(Instant.EPOCH));

      var _ = new FolderBlobStore(root);

      assertThat(files()).containsExactly(live.file());
    }
  }

  @Test
  void keysStayInsideTheFolder() throws IOException {
    BlobStore store = new FolderBlobStore(root.resolve("blobs"));

    assertThatThrownBy(() -> store.read("../token", 0, 1))
        .isInstanceOf(IllegalArgumentException.class);
  }

  @Test
  void aBlobThatIsShorterThanItsRecordFails() throws IOException {
    BlobStore store = new FolderBlobStore(root);
    try (Draft draft = store.newDraft()) {
      draft.append(bytes("abc"));
      store.commit(draft, "one");
    }

    try (InputStream range = store.read("one", 1, 5)) {
      assertThatThrownBy(range::readAllBytes).hasMessage("a stored file ends 3 bytes early");
    }
  }

  private static InputStream bytes(String text) {
    return new ByteArrayInputStream(text.getBytes(UTF_8));
  }

  private List<Path> files() throws IOException {
    try (Stream<Path> all = Files.walk(root)) {
      return all.filter(Files::isRegularFile).toList();
    }
  }
}
