package dev.boostyard.service.models;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.boostyard.engine.InvalidInputException;
import dev.boostyard.engine.Model;
import dev.boostyard.service.admission.Work;
import dev.boostyard.service.support.Blobs;
import dev.boostyard.store.BlobRef;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.function.LongFunction;
import org.springframework.stereotype.Component;

/** Parses model files within the memory budget, and keeps the most used. */
@Component
class ParsedModels {
  /** Of files. A parsed model is smaller than its file. */
  static final long CACHE_BYTES = Runtime.getRuntime().maxMemory() / 4;

  /** What each output takes, though a file states their number in a few bytes. */
  private static final int OUTPUT_BYTES = 100;

  /** Decoded, a byte of the densest file takes this many, and of a usual one far fewer. */
  private static final int MOST_EXPANSION = 64;

  private static final int USUAL_EXPANSION = 4;
  private static final long USUAL_OVERHEAD = 16 << 20;

  private record Parsed(Model model, long weight) {}

  private final Blobs blobs;

  /** Soft, so that the cache gives way to requests when the heap is short. */
  private final Cache<BlobRef, Parsed> cache =
      Caffeine.newBuilder()
          .maximumWeight(CACHE_BYTES)
          .weigher((BlobRef _, Parsed parsed) -> Math.clamp(parsed.weight(), 0, Integer.MAX_VALUE))
          .softValues()
          .build();

  ParsedModels(Blobs blobs) {
    this.blobs = blobs;
  }

  Model get(BlobRef file) {
    Parsed known = cache.getIfPresent(file);
    if (known != null) {
      return known.model();
    }
    return admit(
        file.size(),
        memory ->
            cache
                .get(
                    file,
                    _ -> {
                      Model model = Model.read(blobs.readAll(file), memory);
                      return new Parsed(model, file.size() + (long) model.outputs() * OUTPUT_BYTES);
                    })
                .model());
  }

  /** Does not keep the model. */
  static Model read(Path file, long size) {
    return admit(
        size,
        memory -> {
          try {
            return Model.read(file, memory);
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        });
  }

  void put(BlobRef file, Model model) {
    cache.put(file, new Parsed(model, file.size()));
  }

  void forget(BlobRef file) {
    cache.invalidate(file);
  }

  /** Claims what a usual file takes, and the most that a file may only if that is not enough. */
  private static Model admit(long size, LongFunction<Model> parseWithin) {
    long most = Math.min(MOST_EXPANSION * size + (1 << 20), Runtime.getRuntime().maxMemory() / 3);
    long usual = Math.min(most, USUAL_EXPANSION * size + USUAL_OVERHEAD);
    try {
      return Work.current().load(2 * size + usual, () -> parseWithin.apply(usual));
    } catch (InvalidInputException e) {
      if (usual == most) {
        throw e;
      }
      return Work.current().load(2 * size + most, () -> parseWithin.apply(most));
    }
  }
}
