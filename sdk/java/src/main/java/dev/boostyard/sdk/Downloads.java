package dev.boostyard.sdk;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.UUID;

/** Answers that are too large to hold in memory. */
final class Downloads {
  private static final int BUFFER_BYTES = 1 << 16;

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
    HttpResponse<InputStream> answer = open(rest, rest.request(route).build());
    try (InputStream unused = answer.body();
        OutputStream out = Files.newOutputStream(file)) {
      copy(answer, out);
      return file;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns the answer's headers. */
  static HttpHeaders toStream(Rest rest, HttpRequest request, OutputStream out) {
    HttpResponse<InputStream> answer = open(rest, request);
    copy(answer, out);
    return answer.headers();
  }

  private static HttpResponse<InputStream> open(Rest rest, HttpRequest request) {
    HttpResponse<InputStream> answer = rest.exchange(request, BodyHandlers.ofInputStream());
    if (answer.statusCode() == 200) {
      return answer;
    }
    try (InputStream body = answer.body()) {
      throw Rest.refusal(request, answer.statusCode(), body == null ? null : body.readAllBytes());
    } catch (IOException e) {
      throw Rest.unreachable(request, e);
    }
  }

  private static void copy(HttpResponse<InputStream> answer, OutputStream out) {
    try (InputStream body = answer.body()) {
      byte[] buffer = new byte[BUFFER_BYTES];
      for (int count; (count = body.read(buffer)) >= 0; ) {
        write(buffer, count, out);
      }
    } catch (IOException e) {
      throw Thread.currentThread().isInterrupted()
          ? Rest.cancelled()
          : new ServiceUnreachableException("the answer was broken off before its end", e);
    }
  }

  /** The caller's failure to write is not the service's to deliver. */
  private static void write(byte[] buffer, int count, OutputStream out) {
    try {
      out.write(buffer, 0, count);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
