package dev.boostyard.e2e.upgrade;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.boostyard.e2e.harness.Cluster;
import dev.boostyard.e2e.harness.Command;
import dev.boostyard.e2e.harness.Running;
import dev.boostyard.testing.Postgres;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** The current build on a copy of a home that a release has filled, with that release's answers. */
final class UpgradedHome implements AutoCloseable {
  static final JsonMapper JSON = JsonMapper.shared();

  private final Path folder;
  private final JsonNode answers;
  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private Postgres postgres;
  private Cluster cluster;

  /** Unpacks the archive, and starts nothing yet. */
  UpgradedHome(Path archive, Path folder) {
    this.folder = folder;
    Command.of(folder, "tar", "--no-same-owner", "-xzf", archive).run().succeeded();
    answers = JSON.readTree(folder.resolve("answers.json"));
  }

  void start() throws IOException, SQLException {
    // By default the fixture's jobs would be deleted 90 days after it was made.
    var settings = new HashMap<>(Map.of("BOOSTYARD_RETENTION", "0"));
    Path dump = folder.resolve("dump.sql");
    if (Files.exists(dump)) {
      postgres = Postgres.start();
      try (var connection = DriverManager.getConnection(postgres.url());
          var statement = connection.createStatement()) {
        statement.execute(Files.readString(dump));
      }
      settings.put("BOOSTYARD_DB_URL", postgres.url());
    }
    cluster = new Cluster(folder, settings);
    cluster.startAgent("current", 2);
    cluster.startService("--no-agent");
  }

  Path folder() {
    return folder;
  }

  Cluster cluster() {
    return cluster;
  }

  JsonNode answers() {
    return answers;
  }

  String token(String name) {
    return answers.required("tokens").required(name).asString();
  }

  /** Submits the spec of one of the release's jobs again, under a new name. */
  void submitAgain(String job, String name) throws IOException, InterruptedException {
    var spec = (ObjectNode) answers.required("specs").required(job).deepCopy();
    ObjectNode request =
        JSON.createObjectNode().put("method", "POST").put("path", "/jobs").put("token", "operator");
    HttpResponse<byte[]> response = send(request.set("json", spec.put("name", name)));
    assertThat(response.statusCode()).as(new String(response.body(), UTF_8)).isBetween(200, 202);
  }

  /** Repeats the recorded requests of a group, and says how the answers differ. */
  List<String> replay(String group) throws Exception {
    List<JsonNode> exchanges =
        answers
            .required("exchanges")
            .valueStream()
            .filter(exchange -> exchange.required("group").asString().equals(group))
            .toList();
    assertThat(exchanges).as("the recorded requests of " + group).isNotEmpty();
    List<String> differences = new ArrayList<>();
    for (JsonNode exchange : exchanges) {
      differences.addAll(replay(exchange));
    }
    return differences;
  }

  private List<String> replay(JsonNode exchange) throws Exception {
    JsonNode request = exchange.required("request");
    String path = request.required("path").asString();
    String place =
        "%s %s as %s: "
            .formatted(request.get("method").asString(), path, request.get("token").asString());
    HttpResponse<byte[]> response = send(request);
    String text = new String(response.body(), UTF_8);
    int status = exchange.required("status").asInt();
    if (response.statusCode() != status) {
      return List.of(
          "%sthe status was %d, and is %d: %s"
              .formatted(place, status, response.statusCode(), text));
    }
    if (exchange.has("sha256")) {
      byte[] hash = MessageDigest.getInstance("SHA-256").digest(response.body());
      return Differences.between(
          place + "SHA-256",
          exchange.get("sha256"),
          JSON.stringNode(HexFormat.of().formatHex(hash)));
    }
    if (exchange.has("text")) {
      return Differences.between(
          place + "lines", lines(exchange.get("text").asString()), lines(text));
    }
    String daskDataset = answers.required("datasets").required("dask").asString();
    JsonNode promised = Promises.in(exchange.required("json"), path, daskDataset);
    return Differences.between(place + "body", promised, JSON.readTree(text));
  }

  private static JsonNode lines(String text) {
    return JSON.valueToTree(text.split("\n", -1));
  }

  private HttpResponse<byte[]> send(JsonNode request) throws IOException, InterruptedException {
    String url = cluster.clientEnvironment().get("BOOSTYARD_URL");
    HttpRequest.Builder builder =
        HttpRequest.newBuilder(URI.create(url + "/api/v1" + request.required("path").asString()))
            .timeout(Running.PATIENCE)
            .header("Authorization", "Bearer " + token(request.required("token").asString()));
    HttpRequest.BodyPublisher body = BodyPublishers.noBody();
    if (request.has("json")) {
      builder.header("Content-Type", "application/json");
      body = BodyPublishers.ofString(request.get("json").toString());
    } else if (request.has("file")) {
      builder.header("Content-Type", request.required("content_type").asString());
      body = BodyPublishers.ofFile(folder.resolve(request.get("file").asString()));
    }
    builder.method(request.required("method").asString(), body);
    return http.send(builder.build(), BodyHandlers.ofByteArray());
  }

  @Override
  public void close() throws IOException {
    http.shutdownNow();
    if (cluster != null) {
      cluster.close();
    }
    if (postgres != null) {
      postgres.close();
    }
  }
}
