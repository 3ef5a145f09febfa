package dev.boostyard.tabular.internal.parquet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.boostyard.engine.data.ColumnStore;
import dev.boostyard.engine.data.Table;
import dev.boostyard.engine.internal.support.Disk;
import dev.boostyard.engine.internal.support.HeapLimit;
import dev.boostyard.tabular.ByteSource;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A large range of a file that is kept elsewhere is copied to disk, and mapped from there. */
class ParquetBytesTest {
  private static final int OFFSET = 7;
  private static final int LENGTH = 1 << 20;
  private static final FileTime LONG_AGO = FileTime.fromMillis(0);

  private final byte[] content = new byte[2 * LENGTH];

  @Test
  void aNodeThatSpillsCopiesTheRangeToItsOwnFolder(@TempDir Path folder) throws IOException {
    new Random(1).nextBytes(content);
    var remote = new ParquetBytes(ByteSource.of("remote.parquet", content));
    Table rows = Table.builder().numbers("x", new float[] {0.5f, 1.5f}).build();
    var noRoom = new HeapLimit(1);

    try (var disk = new Disk(() -> folder, noRoom)) {
      var store = new ColumnStore(noRoom, disk, () -> {});
      store.load(
          () -> {
            rows.chunks().forEach(ColumnStore::keepIfLoading);
            return rows;
          });
      // The copy is unlinked at once, so the folder's time is all that shows it.
      Files.setLastModifiedTime(folder, LONG_AGO);
      store.load(
          () -> {
            assertIsMapped(remote);
            return rows;
          });

      assertThat(Files.getLastModifiedTime(folder)).isNotEqualTo(LONG_AGO);
      assertThat(folder).isEmptyDirectory();
    }
  }

  @Test
  void theRangeCostsNoHeapOutsideTrainingEither() {
    new Random(2).nextBytes(content);

    assertIsMapped(new ParquetBytes(ByteSource.of("remote.parquet", content)));
  }

  @Test
  void aCopyThatEndsEarlyIsAnError() {
    ByteSource cut =
        ByteSource.of(
            "remote.parquet",
            content.length,
            (_, length) -> new ByteArrayInputStream(content, 0, (int) length - 1));

    assertThatThrownBy(() -> new ParquetBytes(cut).readRange(OFFSET, LENGTH))
        .isInstanceOf(EOFException.class)
        .hasMessage("remote.parquet ends early");
  }

  private void assertIsMapped(ParquetBytes file) {
    try {
      ByteBuffer range = file.readRange(OFFSET, LENGTH);
      assertThat(range.isDirect()).isTrue();
      assertThat(range).isEqualTo(ByteBuffer.wrap(content, OFFSET, LENGTH));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
