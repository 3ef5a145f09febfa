package dev.boostyard.service.support;

import dev.boostyard.blobs.BlobStore;
import dev.boostyard.blobs.Draft;
import dev.boostyard.store.BlobRef;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** Keeps the blob store in step with the rows that refer to it. */
@Component
public class Blobs {
  private static final Logger LOG = LoggerFactory.getLogger(Blobs.class);

  private final BlobStore store;

  Blobs(BlobStore store) {
    this.store = store;
  }

  public Draft newDraft() throws IOException {
    return store.newDraft();
  }

  public Draft newDraft(byte[] content) throws IOException {
    Draft draft = newDraft();
    try {
      draft.append(new ByteArrayInputStream(content));
      return draft;
    } catch (IOException e) {
      draft.close();
      throw e;
    }
  }

  public InputStream read(BlobRef blob, long offset, long length) throws IOException {
    return store.read(blob.key(), offset, length);
  }

  public byte[] readAll(BlobRef blob) {
    try (InputStream bytes = read(blob, 0, blob.size())) {
      return bytes.readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Deletes a blob once the row that refers to it is surely gone. */
  public void deleteAfterCommit(BlobRef blob) {
    Transactions.afterCommit(() -> delete(blob));
  }

  private void delete(BlobRef blob) {
    try {
      store.delete(blob.key());
    } catch (IOException e) {
      LOG.warn("The unused blob {} could not be deleted", blob.key(), e);
    }
  }

  /** Stores drafts and then the row that refers to them, or else neither. */
  public <T> T commit(String folder, List<Draft> drafts, Function<List<BlobRef>, T> saveRow)
      throws IOException {
    List<BlobRef> stored = new ArrayList<>();
    try {
      for (Draft draft : drafts) {
        BlobRef blob =
            new BlobRef(folder + "/" + UUID.randomUUID(), draft.size(), draft.contentHash());
        stored.add(blob);
        store.commit(draft, blob.key());
      }
      return saveRow.apply(stored);
    } catch (IOException | RuntimeException e) {
      stored.forEach(this::delete);
      throw e;
    }
  }
}
