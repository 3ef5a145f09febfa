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
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandler;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLParameters;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JavaType;

/** Sends requests with the token, and turns every failure into a {@link BoostyardException}. */
final class Rest {
  private final Settings settings;
  private final Duration answerTimeout;
  private final Retries retries;
  private final Optional<SSLContext> trusted;
  private final Map<String, HttpClient> clientsByScheme = new ConcurrentHashMap<>();

  Rest(Settings settings, Duration answerTimeout, Retries retries) {
    this.settings = settings;
    this.answerTimeout = answerTimeout;
    this.retries = retries;
    trusted = settings.caCertificate().map(Trust::only);
  }

  private HttpClient clientFor(HttpRequest request) {
    return clientsByScheme.computeIfAbsent(request.uri().getScheme(), this::newClient);
  }

  private HttpClient newClient(String scheme) {
    HttpClient.Builder client =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(Duration.ofSeconds(10));
    if (scheme.equals("http")) {
      // Java would take a tenth of a second to load its authorities all the same.
      return client.sslContext(Trust.nobody()).sslParameters(new SSLParameters()).build();
    }
    trusted.ifPresent(client::sslContext);
    return client.build();
  }

  /** Makes any text safe as one path segment or query value. */
  static String escape(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }

  /** Each try makes its request anew, since a local service may come back on another port. */
  Retries retries() {
    return retries;
  }

  <T> T get(String route, Class<T> type) {
    return retries.repeatable(() -> read(request(route), type));
  }

  byte[] getBytes(String route) {
    return retries.repeatable(() -> send(request(route)));
  }

  /** A POST that does no harm if it arrives twice. */
  <T> T postRepeatably(String route, @Nullable Record body, Class<T> type) {
    return retries.repeatable(() -> read(post(request(route), body), type));
  }

  /** The same for another method. */
  <T> T sendRepeatably(String method, String route, Record body, Class<T> type) {
    return retries.repeatable(() -> read(withJson(method, request(route), body), type));
  }

  /** A request that would make a second thing if it arrived twice. */
  <T> T create(Supplier<HttpRequest.Builder> request, Class<T> type) {
    return retries.unrepeatable(() -> read(request.get(), type));
  }

  void delete(String route) {
    var mayHaveArrived = new AtomicBoolean();
    retries.repeatable(
        () -> {
          try {
            return send(request(route).DELETE());
          } catch (BoostyardException e) {
            if (e instanceof ApiException.NotFound && mayHaveArrived.get()) {
              return new byte[0]; // An earlier try deleted it, and its answer was lost.
            }
            mayHaveArrived.compareAndSet(false, !Retries.hadNoEffect(e));
            throw e;
          }
        });
  }

  HttpRequest.Builder request(String route) {
    return request(route, answerTimeout);
  }

  HttpRequest.Builder request(String route, Duration atMost) {
    return patientRequest(route).timeout(Collections.min(List.of(atMost, answerTimeout)));
  }

  static HttpRequest.Builder post(HttpRequest.Builder request, @Nullable Record body) {
    if (body == null) {
      return request.POST(BodyPublishers.noBody());
    }
    return withJson("POST", request, body);
  }

  static HttpRequest.Builder withJson(String method, HttpRequest.Builder request, Record body) {
    return request
        .header("Content-Type", "application/json")
        .method(method, BodyPublishers.ofByteArray(ApiJson.mapper().writeValueAsBytes(body)));
  }

  /** Streams a file. The answer has no deadline, as it comes once the service has read it all. */
  HttpRequest.Builder upload(String route, Path file) {
    try {
      return upload(route, "application/octet-stream", BodyPublishers.ofFile(file));
    } catch (FileNotFoundException e) {
      throw new UncheckedIOException(e);
    }
  }

  HttpRequest.Builder upload(String route, String contentType, BodyPublisher body) {
    return patientRequest(route)
        .expectContinue(true) // A refusal then comes before the file is sent.
        .header("Content-Type", contentType)
        .POST(body);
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
    return read(request, body -> ApiJson.mapper().readValue(body, type));
  }

  <T> T read(HttpRequest.Builder request, Function<byte[], T> parser) {
    byte[] body = send(request);
    try {
      return parser.apply(body);
    } catch (JacksonException e) {
      throw new BoostyardException(origin(request.build()) + " does not answer like Boostyard", e);
    }
  }

  /** Every item of a paged list. */
  <T> List<T> list(String route, Class<T> item) {
    return stream(route, item).collect(Collectors.toCollection(ArrayList::new));
  }

  /** The same, with each page fetched only when the stream gets to it. */
  <T> Stream<T> stream(String route, Class<T> item) {
    JavaType type = ApiJson.mapper().getTypeFactory().constructParametricType(Page.class, item);
    Function<byte[], Page<T>> parser = ApiJson.mapper().readerFor(type)::readValue;
    Function<String, Page<T>> fetch =
        query -> retries.repeatable(() -> read(request(route + query), parser));
    String next = (route.contains("?") ? "&" : "?") + "page_token=";
    return Stream.iterate(
            Optional.of(fetch.apply("")),
            Optional::isPresent,
            page -> page.map(Page::nextPageToken).map(token -> fetch.apply(next + escape(token))))
        .flatMap(page -> page.orElseThrow().items().stream());
  }

  byte[] send(HttpRequest.Builder request) {
    return exchange(request.build()).body().readAll();
  }

  /** Returns a success as soon as its headers are there. */
  HttpResponse<Body> exchange(HttpRequest request) {
    HttpResponse<Body> answer;
    try {
      answer = clientFor(request).send(request, noting(head -> new Body(request.timeout())));
    } catch (IOException e) {
      throw unreachable(request, e);
    } catch (InterruptedException e) {
      throw cancelled();
    }
    if (answer.statusCode() / 100 != 2) {
      Body body = answer.body();
      throw refusal(answer, body == null ? null : body.readAll());
    }
    return answer;
  }

  private <T> BodyHandler<T> noting(BodyHandler<T> body) {
    return head -> {
      retries.noteAnswer();
      return body.apply(head);
    };
  }

  <T> CompletableFuture<HttpResponse<T>> open(HttpRequest request, BodyHandler<T> body) {
    return clientFor(request).sendAsync(request, noting(body));
  }

  static ApiException refusal(HttpResponse<?> answer, byte @Nullable [] body) {
    int status = answer.statusCode();
    Duration wait =
        answer
            .headers()
            .firstValue("Retry-After")
            .filter(seconds -> seconds.matches("[0-9]{1,9}"))
            .map(seconds -> Duration.ofSeconds(Long.parseLong(seconds)))
            .orElse(Duration.ZERO);
    String detail = origin(answer.request()) + " answered with HTTP status " + status;
    Problem problem = new Problem("", status, "http_" + status, detail, null, null);
    try {
      Problem given = body == null ? null : ApiJson.mapper().readValue(body, Problem.class);
      return ApiException.of(given != null && given.code() != null ? given : problem, wait);
    } catch (JacksonException e) {
      return ApiException.of(problem, wait); // A proxy's error page, most likely.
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
