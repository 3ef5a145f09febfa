package dev.boostyard.service.datasets;

import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/** What a client is sending, over REST or gRPC: one file, or the parts of a folder. */
interface UploadContent {
  /** The name is only ever text: no file is made under it. */
  record Part(String name, InputStream content) {}

  /** The parts, as they arrive. */
  interface Parts {
    /** Null after the last. The part before must have been read to its end. */
    @Nullable Part next() throws IOException;
  }

  /** -1 if the client has not said. */
  long statedLength();

  boolean hasParts() throws IOException;

  InputStream file() throws IOException;

  Parts parts() throws IOException;
}
