package dev.boostyard.service.rpc;

import com.google.protobuf.UnsafeByteOperations;
import dev.boostyard.grpc.v1.FileChunk;
import java.io.IOException;
import java.io.InputStream;

/** Files as streams of messages. */
public final class FileChunks {
  /** Well under the 4 MiB that clients take by default. */
  private static final int CHUNK_BYTES = 256 << 10;

  private FileChunks() {}

  /** Closes the file. */
  public static void send(InputStream file, Outbound<FileChunk> out) throws IOException {
    try (file) {
      byte[] data = file.readNBytes(CHUNK_BYTES);
      while (data.length > 0) {
        out.send(FileChunk.newBuilder().setData(UnsafeByteOperations.unsafeWrap(data)).build());
        data = file.readNBytes(CHUNK_BYTES);
      }
    }
  }
}
