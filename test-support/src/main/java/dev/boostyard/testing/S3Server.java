package dev.boostyard.testing;

import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A real S3 server on loopback: SeaweedFS, with one bucket. The product gets keys that the server
 * checks; the test itself changes objects with unsigned requests.
 */
public final class S3Server implements AutoCloseable {
  public static final String BUCKET = "s3://lake";

  private static final String IDENTITIES =
      """
      {"identities": [
        {"name": "boostyard", "actions": ["Admin", "Read", "List", "Write"],
         "credentials": [{"accessKey": "test-key", "secretKey": "test-secret"}]},
        {"name": "anonymous", "actions": ["Admin", "Read", "List", "Write"]}]}
      """;
  private static final List<String> SERVERS = List.of("s3", "master", "volume", "filer");

  private final HttpClient http = HttpClient.newHttpClient();
  private final Path folder = Files.createTempDirectory("boostyard-s3");
  private final Process process;
  private final List<Integer> ports;
  private final int port;

  private S3Server(Path weed) throws IOException {
    Set<Integer> distinct = new LinkedHashSet<>();
    while (distinct.size() < 2 * SERVERS.size()) {
      distinct.add(Ports.free());
    }
    ports = List.copyOf(distinct);
    port = ports.getFirst();
    List<String> command = new ArrayList<>(List.of(weed.toString(), "server", "-s3"));
    for (int i = 0; i < SERVERS.size(); i++) {
      command.add("-%s.port=%d".formatted(SERVERS.get(i), ports.get(2 * i)));
      command.add("-%s.port.grpc=%d".formatted(SERVERS.get(i), ports.get(2 * i + 1)));
    }
    command.addAll(
        List.of(
            "-ip=127.0.0.1",
            "-dir=" + folder,
            "-s3.config=" + Files.writeString(folder.resolve("s3.json"), IDENTITIES),
            "-s3.port.iceberg=0",
            "-s3.localSocket=" + folder.resolve("s3.sock"),
            "-filer.localSocket=" + folder.resolve("filer.sock"),
            "-master.telemetry=false",
            "-master.electionTimeout=200ms",
            "-master.heartbeatInterval=50ms",
            "-master.volumeSizeLimitMB=64",
            "-volume.max=32",
            "-volume.minFreeSpace=1MiB"));
    process =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve("log").toFile())
            .start();
    Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
  }

  /** Starts a server, or skips the test where SeaweedFS's {@code weed} is not on the path. */
  public static S3Server start() throws IOException, InterruptedException {
    Optional<Path> weed =
        Stream.of(String.valueOf(System.getenv("PATH")).split(File.pathSeparator))
            .map(folder -> Path.of(folder, "weed"))
            .filter(Files::isExecutable)
            .findFirst();
    Checkout.requireProgram(weed.isPresent(), "SeaweedFS is not installed");
    var server = new S3Server(weed.orElseThrow());
    server.awaitBucket();
    return server;
  }

  private void awaitBucket() throws IOException, InterruptedException {
    Instant deadline = Instant.now().plus(Duration.ofMinutes(2));
    while (true) {
      try {
        send("PUT", "", new byte[0]);
        return;
      } catch (IOException e) {
        if (!process.isAlive() || Instant.now().isAfter(deadline)) {
          throw new IOException(Files.readString(folder.resolve("log")), e);
        }
        Thread.sleep(50);
      }
    }
  }

  /** The variables that point Boostyard at this server and at nothing else. */
  public Map<String, String> environment() {
    return Map.of(
        "BOOSTYARD_S3_ENDPOINT", "http://127.0.0.1:" + port,
        "BOOSTYARD_S3_REGION", "us-east-1",
        "BOOSTYARD_S3_ACCESS_KEY", "test-key",
        "BOOSTYARD_S3_SECRET_KEY", "test-secret");
  }

  public void put(String key, byte[] content) throws IOException, InterruptedException {
    send("PUT", "/" + key, content);
  }

  public void delete(String key) throws IOException, InterruptedException {
    send("DELETE", "/" + key, new byte[0]);
  }

  /** The keys of the objects that start with a prefix. */
  public List<String> keys(String prefix) throws IOException, InterruptedException {
    return Pattern.compile("<Key>([^<]*[^/<])</Key>")
        .matcher(send("GET", "", new byte[0]))
        .results()
        .map(key -> key.group(1))
        .filter(key -> key.startsWith(prefix))
        .toList();
  }

  private String send(String method, String path, byte[] body)
      throws IOException, InterruptedException {
    URI uri;
    try {
      uri = new URI("http", null, "127.0.0.1", port, "/lake" + path, null, null);
    } catch (URISyntaxException e) {
      throw new IllegalArgumentException(e);
    }
    HttpResponse<String> answer =
        http.send(
            HttpRequest.newBuilder(uri)
                .version(HttpClient.Version.HTTP_1_1)
                .method(method, BodyPublishers.ofByteArray(body))
                .build(),
            BodyHandlers.ofString());
    if (answer.statusCode() / 100 != 2) {
      throw new IOException(method + " " + uri + ": " + answer.body());
    }
    return answer.body();
  }

  @Override
  public void close() throws IOException {
    process.destroyForcibly().onExit().join();
    for (int i = 0; i < SERVERS.size(); i++) {
      // No flag moves these.
      Files.deleteIfExists(
          Path.of(
              "/tmp/seaweedfs-%s-grpc-%d.sock".formatted(SERVERS.get(i), ports.get(2 * i + 1))));
    }
    try (Stream<Path> all = Files.walk(folder)) {
      for (Path file : all.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    }
  }
}
