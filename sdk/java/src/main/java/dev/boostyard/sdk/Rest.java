package dev.boostyard.sdk;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.boostyard.api.ApiJson;
import dev.boostyard.api.Page;
import dev.boostyard.api.Problem;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandler;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import javax.net.ssl.SSLHandshakeException;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JavaType;

/** Sends requests with the token, and turns every failure into a {@link BoostyardException}. */
final class Rest {
  private static final Duration ANSWER_TIMEOUT = Duration.ofMinutes(1);

  private final Settings settings;
  private final HttpClient http;

  Rest(Settings settings) {
    this.settings = settings;
    HttpClient.Builder client =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(Duration.ofSeconds(10));
    settings.caCertificate().map(Trust::only).ifPresent(client::sslContext);
    http = client.build();
  }

  /** Makes any text safe as one path segment or query value. */
  static String escape(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }

  HttpRequest.Builder request(String route) {
    return patientRequest(route).timeout(ANSWER_TIMEOUT);
  }

  static HttpRequest.Builder post(HttpRequest.Builder request, Record body) {
    return request
        .header("Content-Type", "application/json")
        .POST(BodyPublishers.ofByteArray(ApiJson.mapper().writeValueAsBytes(body)));
  }

  /** Streams a file. The answer has no deadline, as it comes once the service has read it all. */
  HttpRequest.Builder upload(String route, Path file) {
    try {
      return patientRequest(route)
          .expectContinue(true) // A refusal then comes before the file is sent.
          .header("Content-Type", "application/octet-stream")
          .POST(BodyPublishers.ofFile(file));
    } catch (FileNotFoundException e) {
      throw new UncheckedIOException(e);
    }
  }

  HttpRequest.Builder patientRequest(String route) {
    URI url = settings.url().orElseThrow(this::noService);
    HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(url + "/api/v1" + route));
    settings.token().ifPresent(token -> request.header("Authorization", "Bearer " + token));
    return request;
  }

  private ServiceUnreachableException noService() {
    return new ServiceUnreachableException(
        "no service is running in %s; start one with 'boostyard serve', or set %s"
            .formatted(settings.home(), Settings.URL),
        null);
  }

  <T> T read(HttpRequest.Builder request, Class<T> type) {
    byte[] body = send(request);
    try {
      return ApiJson.mapper().readValue(body, type);
    } catch (JacksonException e) {
      throw new BoostyardException(origin(request.build()) + " does not answer like Boostyard", e);
    }
  }

  /** Every item of a paged list. */
  <T> List<T> list(String route, Class<T> item) {
    JavaType pageType = ApiJson.mapper().getTypeFactory().constructParametricType(Page.class, item);
    List<T> items = new ArrayList<>();
    String query = "";
    while (true) {
      Page<T> page = ApiJson.mapper().readValue(send(request(route + query)), pageType);
      items.addAll(page.items());
      if (page.nextPageToken() == null) {
        return items;
      }
      query = (route.contains("?") ? "&" : "?") + "page_token=" + escape(page.nextPageToken());
    }
  }

  byte[] send(HttpRequest.Builder builder) {
    HttpRequest request = builder.build();
    try {
      HttpResponse<byte[]> response = http.send(request, BodyHandlers.ofByteArray());
      if (response.statusCode() / 100 != 2) {
        throw refusal(request, response.statusCode(), response.body());
      }
      return response.body();
    } catch (IOException e) {
      throw unreachable(request, e);
    } catch (InterruptedException e) {
      throw cancelled();
    }
  }

  <T> CompletableFuture<HttpResponse<T>> open(HttpRequest request, BodyHandler<T> body) {
    return http.sendAsync(request, body);
  }

  static ApiException refusal(HttpRequest request, int status, byte[] body) {
    String detail = origin(request) + " answered with HTTP status " + status;
    Problem problem = new Problem("", status, "http_" + status, detail);
    try {
      Problem given = ApiJson.mapper().readValue(body, Problem.class);
      return ApiException.of(given != null && given.code() != null ? given : problem);
    } catch (JacksonException e) {
      return ApiException.of(problem); // A proxy's error page, most likely.
    }
  }

  static ServiceUnreachableException unreachable(HttpRequest request, Throwable cause) {
    String why = cause instanceof ConnectException ? "nothing answers there" : cause.getMessage();
    if (cause instanceof SSLHandshakeException) {
      why += "; " + Settings.CA_CERTIFICATE + " names the certificate to trust";
    }
    return new ServiceUnreachableException(
        "cannot reach the service at " + origin(request) + ": " + why, cause);
  }

  static void pause(Duration duration) {
    try {
      Thread.sleep(duration.toMillis());
    } catch (InterruptedException e) {
      throw cancelled();
    }
  }

  static CancellationException cancelled() {
    Thread.currentThread().interrupt();
    return new CancellationException("interrupted");
  }

  private static String origin(HttpRequest request) {
    return request.uri().getScheme() + "://" + request.uri().getAuthority();
  }
}
