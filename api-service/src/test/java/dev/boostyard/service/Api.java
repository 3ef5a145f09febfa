package dev.boostyard.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.boostyard.api.ApiJson;
import dev.boostyard.api.Job;
import dev.boostyard.api.Problem;
import dev.boostyard.api.Token;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Plain HTTP to the service, so that tests see exactly what any client would. */
final class Api {
  static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  record Answer(HttpResponse<byte[]> response) {
    int status() {
      return response.statusCode();
    }

    String text() {
      return new String(response.body(), UTF_8);
    }

    JsonNode json() {
      return ApiJson.mapper().readTree(response.body());
    }

    Answer expect(int status) {
      assertThat(status()).as(this::text).isEqualTo(status);
      return this;
    }

    <T> T as(Class<T> type) {
      assertThat(status()).as(this::text).isBetween(200, 201);
      return ApiJson.mapper().readValue(response.body(), type);
    }

    /** Checks that this is a problem, and returns its detail. */
    String problem(int status, String code) {
      expect(status);
      if (response.uri().getPath().startsWith("/v2")) {
        assertThat(json().get("code").asString()).as(this::text).isEqualTo(code);
        return json().get("error").asString();
      }
      assertThat(response.headers().firstValue("Content-Type").orElseThrow())
          .startsWith("application/problem+json");
      Problem problem = ApiJson.mapper().readValue(response.body(), Problem.class);
      assertThat(problem.code()).as(problem.detail()).isEqualTo(code);
      assertThat(problem.status()).isEqualTo(status);
      return problem.detail();
    }
  }

  interface Secret {
    String get() throws IOException;
  }

  private final Supplier<URI> url;
  private final Secret token;

  /** With the home's token. */
  Api(TestService service) {
    this(service, null);
  }

  Api(TestService service, @Nullable String token) {
    this(service::url, token == null ? service::token : () -> token);
  }

  Api(Supplier<URI> url, Secret token) {
    this.url = url;
    this.token = token;
  }

  /** Creates a token from the fields given beside its name. */
  Token newToken(String fields) throws Exception {
    return post("/tokens", "{'name': 'test', " + fields + "}").as(Token.class);
  }

  Api with(Token other) {
    return new Api(url, other::secret);
  }

  HttpRequest.Builder request(String path) throws IOException {
    return HttpRequest.newBuilder(url.get().resolve("/api/v1" + path))
        .header("Authorization", "Bearer " + token.get());
  }

  static Answer send(HttpRequest.Builder request) throws Exception {
    return new Answer(HTTP.send(request.build(), HttpResponse.BodyHandlers.ofByteArray()));
  }

  Answer get(String path) throws Exception {
    return send(request(path));
  }

  Answer delete(String path) throws Exception {
    return send(request(path).DELETE());
  }

  /** Posts JSON, written with single quotes. */
  Answer post(String path, String json) throws Exception {
    return send("POST", path, json);
  }

  Answer send(String method, String path, String json) throws Exception {
    return send(
        request(path)
            .header("Content-Type", "application/json")
            .method(method, HttpRequest.BodyPublishers.ofString(json.replace('\'', '"'))));
  }

  /** Posts a file as curl does by default: labelled as a form. */
  Answer upload(String path, byte[] file) throws Exception {
    return send(
        request(path)
            .header("Content-Type", "application/x-www-form-urlencoded")
            .POST(HttpRequest.BodyPublishers.ofByteArray(file)));
  }

  Job job(String name) throws Exception {
    return get("/jobs/" + name).as(Job.class);
  }

  /** One field of each item of a list. */
  List<String> listed(String path, String field) throws Exception {
    return get(path)
        .expect(200)
        .json()
        .get("items")
        .valueStream()
        .map(item -> item.get(field).asString())
        .toList();
  }
}
