package dev.boostyard.service;

import static java.util.Objects.requireNonNull;

import dev.boostyard.service.scheduler.Watchdog;
import dev.boostyard.testing.Postgres;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.util.FileSystemUtils;

/** The real service on a real database, with a clock that only tests move. */
final class TestService implements AutoCloseable {
  enum Database {
    H2,
    POSTGRESQL
  }

  private final Path home;
  private final @Nullable Postgres postgres;
  private final ManualClock clock;
  private final List<String> settings;
  private final boolean replica;
  private final String databaseUrl;
  private BoostyardService service;

  TestService(Database database, String... settings) {
    try {
      postgres = database == Database.POSTGRESQL ? Postgres.start() : null;
      home = Files.createTempDirectory("boostyard-home");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    this.clock = new ManualClock();
    this.settings = List.of(settings);
    this.replica = false;
    this.databaseUrl = postgres == null ? "" : postgres.url();
    start();
  }

  /** A second replica, with the first one's database, home and clock. */
  TestService(TestService first) {
    this(first, first.home, first.databaseUrl);
  }

  /**
   * Another service with the first one's clock, whose home and database are the caller's to delete.
   */
  TestService(TestService first, Path home, String databaseUrl) {
    postgres = first.postgres;
    this.home = home;
    this.databaseUrl = databaseUrl;
    clock = first.clock;
    settings = first.settings;
    replica = true;
    start();
  }

  Postgres postgres() {
    return requireNonNull(postgres);
  }

  <T> Collection<T> beans(Class<T> type) {
    return service.beans(type);
  }

  <T> T bean(Class<T> type) {
    return service.bean(type);
  }

  Path home() {
    return home;
  }

  URI url() {
    return service.url();
  }

  URI newSignInLink() throws IOException {
    return service.newSignInLink();
  }

  String token() throws IOException {
    return Files.readString(home.resolve("token")).strip();
  }

  void stop() {
    service.close();
  }

  void start() {
    List<String> arguments = new ArrayList<>(settings);
    if (settings.stream().noneMatch(setting -> setting.startsWith("--boostyard.warm-up"))) {
      arguments.add("--boostyard.warm-up=0");
    }
    arguments.addAll(
        List.of(
            "--boostyard.home=" + home,
            "--boostyard.port=0",
            "--boostyard.grpc-port=0",
            "--boostyard.db-url=" + databaseUrl,
            "--logging.level.dev.boostyard=warn"));
    service = BoostyardService.start(List.of(clock), arguments.toArray(String[]::new));
    checkDeadlines();
    // A service that has just started is lenient with agents for a while.
    pass(3);
  }

  /** Lets time pass while the service watches. Each deadline that falls due is acted on. */
  void pass(int seconds) {
    for (int i = 0; i < seconds; i++) {
      jump(1);
    }
  }

  /** Lets time pass all at once, as for a machine that slept. */
  void jump(int seconds) {
    checkDeadlines();
    clock.now = clock.now.plusSeconds(seconds);
    checkDeadlines();
  }

  void checkDeadlines() {
    service.bean(Watchdog.class).runOnce();
  }

  /** Every file of the blob store, drafts included. */
  List<Path> blobFiles() throws IOException {
    try (Stream<Path> files = Files.walk(home.resolve("blobs"))) {
      return files.filter(Files::isRegularFile).toList();
    } catch (UncheckedIOException e) {
      if (e.getCause() instanceof NoSuchFileException) {
        return blobFiles(); // The service has deleted a file during the walk.
      }
      throw e;
    }
  }

  @Override
  public void close() throws IOException {
    stop();
    if (replica) {
      return;
    }
    if (postgres != null) {
      postgres.close();
    }
    FileSystemUtils.deleteRecursively(home);
  }

  private static final class ManualClock extends Clock {
    volatile Instant now = Instant.parse("2030-01-01T00:00:00Z");

    @Override
    public Instant instant() {
      return now;
    }

    @Override
    public ZoneId getZone() {
      return ZoneOffset.UTC;
    }

    @Override
    public Clock withZone(ZoneId zone) {
      throw new UnsupportedOperationException();
    }
  }
}
