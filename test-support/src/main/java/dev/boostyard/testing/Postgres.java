package dev.boostyard.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.postgresql.PostgreSQLContainer;

/** A real, empty PostgreSQL server on loopback: from Debian's binaries, or else in a container. */
public final class Postgres implements AutoCloseable {
  private final String url;
  private final Closeable server;
  private final @Nullable Switch power;

  private interface Switch {
    void turn(boolean on) throws IOException;
  }

  private Postgres(String url, Closeable server, @Nullable Switch power) {
    this.power = power;
    this.url = url;
    this.server = server;
  }

  /** Starts a server, or skips the test where there are neither binaries nor Docker. */
  public static Postgres start() throws IOException {
    return start(false);
  }

  /** The same, but each commit waits for the disk, as in production. */
  public static Postgres startDurable() throws IOException {
    return start(true);
  }

  private static Postgres start(boolean fsync) throws IOException {
    Optional<Path> binaries = installedBinaries();
    return binaries.isPresent() ? fromBinaries(binaries.get(), fsync) : inContainer(fsync);
  }

  /** A JDBC URL with the credentials in it, as BOOSTYARD_DB_URL takes it. */
  public String url() {
    return url;
  }

  /** Ends the server as a crash would. Skips the test in a container, whose port would change. */
  public void crash() throws IOException {
    Checkout.requireProgram(power != null, "restarting PostgreSQL needs its installed binaries");
    requireNonNull(power).turn(false);
  }

  /** Starts a crashed server again, on the same port, and waits until it has recovered. */
  public void recover() throws IOException {
    requireNonNull(power).turn(true);
  }

  public void restart() throws IOException {
    crash();
    recover();
  }

  @Override
  public void close() throws IOException {
    server.close();
  }

  private static Optional<Path> installedBinaries() throws IOException {
    Path versions = Path.of("/usr/lib/postgresql");
    if (!Files.isDirectory(versions)) {
      return Optional.empty();
    }
    try (Stream<Path> folders = Files.list(versions)) {
      return folders
          .map(folder -> folder.resolve("bin"))
          .filter(bin -> Files.isExecutable(bin.resolve("initdb")))
          .max(Comparator.naturalOrder());
    }
  }

  private static Postgres fromBinaries(Path bin, boolean fsync) throws IOException {
    Path data = Path.of(run("mktemp", "-d", "/tmp/boostyard-postgres-XXXXXX"));
    String control = bin.resolve("pg_ctl").toString();
    int port;
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    run(
        bin.resolve("initdb").toString(),
        "--pgdata=" + data,
        "--username=boostyard",
        "--auth=trust",
        "--encoding=UTF8",
        "--no-locale",
        "--no-sync");
    String log = "--log=" + data.resolve("server.log");
    String options = "--options=-c fsync=%s -h 127.0.0.1 -p %d -k %s".formatted(fsync, port, data);
    Switch power =
        on -> {
          if (on) {
            run(control, "start", "--wait", "--pgdata=" + data, log, options);
          } else {
            run(control, "stop", "--wait", "--mode=immediate", "--pgdata=" + data);
          }
        };
    power.turn(true);
    return new Postgres(
        "jdbc:postgresql://127.0.0.1:%d/postgres?user=boostyard".formatted(port),
        () -> {
          power.turn(false);
          run("rm", "-r", data.toString());
        },
        power);
  }

  private static Postgres inContainer(boolean fsync) {
    Checkout.requireProgram(
        DockerClientFactory.instance().isDockerAvailable(),
        "PostgreSQL is not installed, and there is no Docker to run it in");
    PostgreSQLContainer container = new PostgreSQLContainer("postgres:17-alpine");
    container
        .withCommand("postgres", "-c", "fsync=" + fsync)
        .withUrlParam("user", container.getUsername())
        .withUrlParam("password", container.getPassword())
        .start();
    return new Postgres(container.getJdbcUrl(), container::stop, null);
  }

  /** Runs a command as a user that PostgreSQL accepts, which root is not. */
  private static String run(String... command) throws IOException {
    List<String> line = new ArrayList<>();
    if (System.getProperty("user.name").equals("root")) {
      line.addAll(List.of("runuser", "-u", "postgres", "--"));
    }
    line.addAll(List.of(command));
    Process process =
        new ProcessBuilder(line).directory(Path.of("/").toFile()).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8).strip();
    if (process.onExit().join().exitValue() != 0) {
      throw new IOException(line + " failed: " + output);
    }
    return output;
  }
}
