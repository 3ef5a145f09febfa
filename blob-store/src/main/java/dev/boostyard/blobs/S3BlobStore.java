package dev.boostyard.blobs;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;

/** Blobs as objects under one S3 prefix. Drafts are local files until they are committed. */
public final class S3BlobStore extends BlobStore {
  private interface Call<T> {
    T run() throws IOException;
  }

  private final S3 s3;
  private final S3Address root;

  /** Fails now, rather than at the first upload, if the bucket cannot be reached. */
  public S3BlobStore(S3Settings settings, String uri, Path draftRoot) throws IOException {
    super(new Drafts(draftRoot));
    s3 = new S3(settings);
    root = ours(() -> S3Address.parse(uri));
    ours(
        () -> {
          s3.list(root.resolve("empty"), _ -> {});
          return root;
        });
  }

  @Override
  public void commit(Draft draft, String key) throws IOException {
    ours(
        () -> {
          s3.put(addressOf(key), draft.file(), draft.size());
          return key;
        });
  }

  @Override
  public InputStream read(String key, long offset, long length) throws IOException {
    return ours(() -> s3.open(addressOf(key), null, offset, length));
  }

  @Override
  public void delete(String key) throws IOException {
    ours(
        () -> {
          s3.delete(addressOf(key));
          return key;
        });
  }

  private S3Address addressOf(String key) {
    return root.resolve(checked(key));
  }

  /** What would be a user's mistake in a source is a failure of our own store. */
  private static <T> T ours(Call<T> call) throws IOException {
    try {
      return call.run();
    } catch (SourceException e) {
      throw new IOException(e.getMessage(), e);
    }
  }
}
