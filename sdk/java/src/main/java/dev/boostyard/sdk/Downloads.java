package dev.boostyard.sdk;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.UUID;

/** Answers that are too large to hold in memory. */
final class Downloads {
  private Downloads() {}

  /** The file is replaced only by a whole download. A link or a device is written through. */
  static void toFile(Rest rest, String route, Path file) {
    Path draft = file.resolveSibling(".boostyard-" + UUID.randomUUID() + ".part");
    try {
      if (Files.exists(file, NOFOLLOW_LINKS) && !Files.isRegularFile(file, NOFOLLOW_LINKS)) {
        rest.retries().unrepeatable(() -> write(rest, route, file));
        return;
      }
      if (!Files.isDirectory(draft.toAbsolutePath().resolveSibling(""))) {
        throw new NoSuchFileException(file.toString());
      }
      try {
        rest.retries().repeatable(() -> write(rest, route, draft));
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
      } finally {
        Files.deleteIfExists(draft);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Path write(Rest rest, String route, Path file) {
    Body body = rest.exchange(rest.request(route).build()).body();
    try (OutputStream out = Files.newOutputStream(file)) {
      body.copyTo(out);
      return file;
    } catch (IOException e) {
      body.abandon();
      throw new UncheckedIOException(e);
    }
  }

  /** Returns the answer's headers. */
  static HttpHeaders toStream(Rest rest, HttpRequest request, OutputStream out) {
    HttpResponse<Body> answer = rest.exchange(request);
    answer.body().copyTo(out);
    return answer.headers();
  }
}
