package dev.boostyard.service.load;

import dev.boostyard.api.ApiJson;
import dev.boostyard.testing.Checkout;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import tools.jackson.databind.JsonNode;

/** The service as its launcher starts it, and plain HTTP to it. */
final class ServiceProcess implements AutoCloseable {
  private final HttpClient http =
      HttpClient.newBuilder()
          .version(HttpClient.Version.HTTP_1_1)
          .executor(Executors.newVirtualThreadPerTaskExecutor())
          .build();
  private final Process process;
  private final URI url;
  private final String adminToken;

  ServiceProcess(Path home, String databaseUrl) throws IOException {
    var command =
        new ProcessBuilder(
            Checkout.root().resolve("boostyard").toString(),
            "serve",
            "--no-agent",
            "--port=0",
            "--grpc-port=0");
    command.environment().keySet().removeIf(name -> name.startsWith("BOOSTYARD_"));
    command
        .environment()
        .putAll(
            Map.of(
                "BOOSTYARD_HOME",
                home.toString(),
                "BOOSTYARD_DB_URL",
                databaseUrl,
                "BOOSTYARD_JAVA_OPTS",
                "-Xmx1g"));
    process = command.redirectError(Path.of("target", "benchmark-service.log").toFile()).start();

    try {
      Awaitility.await()
          .atMost(Duration.ofMinutes(5))
          .until(() -> Files.exists(home.resolve("url")) || !process.isAlive());
      url = URI.create(Files.readString(home.resolve("url")).strip());
      adminToken = Files.readString(home.resolve("token")).strip();
    } catch (IOException | RuntimeException e) {
      process.destroyForcibly();
      throw e;
    }
  }

  String adminToken() {
    return adminToken;
  }

  URI url() {
    return url;
  }

  Duration cpuTime() {
    return process.info().totalCpuDuration().orElseThrow();
  }

  byte[] get(String token, String path) {
    return send(request(token, path), HttpResponse.BodyHandlers.ofByteArray());
  }

  Stream<String> lines(String token, String path) {
    return send(request(token, path), HttpResponse.BodyHandlers.ofLines());
  }

  /** Posts a body in which single quotes stand for double ones. */
  JsonNode post(String token, String path, String body) {
    HttpRequest.Builder request =
        request(token, path)
            .header("Content-Type", "application/json")
            .POST(HttpRequest.BodyPublishers.ofString(body.replace('\'', '"')));
    return ApiJson.mapper().readTree(send(request, HttpResponse.BodyHandlers.ofByteArray()));
  }

  /** The value of a Prometheus series; 0 if it has not begun. */
  double metric(String series) {
    return lines(adminToken, "/../../actuator/prometheus")
        .filter(line -> line.startsWith(series + " "))
        .mapToDouble(line -> Double.parseDouble(line.substring(series.length())))
        .sum();
  }

  private HttpRequest.Builder request(String token, String path) {
    return HttpRequest.newBuilder(url.resolve("/api/v1" + path).normalize())
        .header("Authorization", "Bearer " + token);
  }

  private <T> T send(HttpRequest.Builder request, HttpResponse.BodyHandler<T> body) {
    try {
      HttpResponse<T> response = http.send(request.build(), body);
      if (response.statusCode() >= 300) {
        throw new IOException(response.toString());
      }
      return response.body();
    } catch (IOException | InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public void close() {
    http.shutdownNow();
    process.destroyForcibly().onExit().join();
  }
}
