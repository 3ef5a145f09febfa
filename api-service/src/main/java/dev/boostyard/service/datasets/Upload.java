package dev.boostyard.service.datasets;

import dev.boostyard.blobs.Draft;
import dev.boostyard.blobs.Manifest;
import dev.boostyard.tabular.ByteSource;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;

/** Files that have arrived whole, end to end in a draft. Closing discards what was not stored. */
public record Upload(String name, Manifest manifest, String contentHash, Draft draft)
    implements Closeable {

  List<ByteSource> files() {
    return manifest.map(
        (file, start) -> ByteSource.of(file.name(), draft.file(), start, file.size()));
  }

  @Override
  public void close() throws IOException {
    draft.close();
  }
}
