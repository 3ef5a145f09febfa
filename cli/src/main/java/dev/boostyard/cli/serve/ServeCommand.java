package dev.boostyard.cli.serve;

import dev.boostyard.cli.support.CommandException;
import dev.boostyard.cli.support.Failures;
import dev.boostyard.node.VectorModule;
import dev.boostyard.sdk.Settings;
import dev.boostyard.service.BoostyardService;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code boostyard serve}. */
@Command(
    description = {
      "Run the service with its web UI, and one local agent.",
      "",
      "Everything is kept in BOOSTYARD_HOME (~/.boostyard), or the jobs in the PostgreSQL database "
          + "at BOOSTYARD_DB_URL. The first start writes an admin token to 'token' in the home.",
      ""
    })
public final class ServeCommand implements Callable<Integer> {
  /** Enough for a laptop to run two 8-node jobs at once. */
  public static final int DEFAULT_SLOTS = Math.max(16, Runtime.getRuntime().availableProcessors());

  @Option(
      names = "--port",
      paramLabel = "PORT",
      defaultValue = "${env:BOOSTYARD_PORT:-8470}",
      description = "The REST port; 8470 by default, and any free one for 0.")
  private int port;

  @Option(
      names = "--grpc-port",
      paramLabel = "PORT",
      defaultValue = "${env:BOOSTYARD_GRPC_PORT:-8471}",
      description = "The gRPC port, which agents dial; 8471 by default.")
  private int grpcPort;

  @Option(
      names = "--bind",
      paramLabel = "ADDR",
      defaultValue = "${env:BOOSTYARD_BIND:-127.0.0.1}",
      description = "The address to listen on; loopback by default. Any other needs TLS.")
  private String bind = "";

  @Option(
      names = "--tls-certificate",
      paramLabel = "FILE",
      defaultValue = "${env:BOOSTYARD_TLS_CERTIFICATE:-}",
      description = "A PEM certificate chain, which turns on TLS for both ports.")
  private String tlsCertificate = "";

  @Option(
      names = "--tls-key",
      paramLabel = "FILE",
      defaultValue = "${env:BOOSTYARD_TLS_KEY:-}",
      description = "The certificate's private key, in PEM.")
  private String tlsKey = "";

  @Option(
      names = "--host-name",
      paramLabel = "HOST",
      defaultValue = "${env:BOOSTYARD_HOST_NAME:-}",
      description = "The name in the certificate, by which local clients then call the service.")
  private String hostName = "";

  @Option(
      names = "--behind-tls-proxy",
      description = "Listen beyond loopback without TLS, because a proxy in front ends TLS.")
  private boolean behindTlsProxy;

  @Option(names = "--no-agent", description = "Run no local agent.")
  private boolean noAgent;

  @Option(
      names = "--slots",
      paramLabel = "N",
      description = "How many nodes the local agent runs at once; at least 16 by default.")
  private int slots = DEFAULT_SLOTS;

  /** For {@code train}: end when no such command is using the home any more. */
  @Option(names = "--temporary", hidden = true)
  private boolean temporary;

  @Override
  public Integer call() throws IOException, InterruptedException {
    VectorModule.load();
    CommandException.requireAtLeastOne("--slots", slots);
    Path home = Settings.fromEnvironment().home();
    if (temporary) {
      System.setProperty("boostyard.warm-up", "0"); // It has jobs to run, and no callers.
      Thread.ofPlatform().daemon().start(() -> exitWhenUnused(home));
      if (tlsCertificate.isEmpty()) {
        bind = "127.0.0.1"; // It serves local commands, whatever BOOSTYARD_BIND says.
      }
    }
    var agent = new LocalAgent(slots, InetAddress.getByName(bind), tlsCertificate);
    // The agent starts up beside the service, unless it might find another one in the home.
    if (!noAgent && !Files.exists(home.resolve("url"))) {
      agent.start();
    }
    // Not the flag's default value, which picocli would invert when the flag is given too.
    behindTlsProxy |= Boolean.parseBoolean(System.getenv("BOOSTYARD_BEHIND_TLS_PROXY"));
    BoostyardService service;
    try {
      service =
          BoostyardService.start(
              "--boostyard.home=" + home,
              "--boostyard.port=" + port,
              "--boostyard.grpc-port=" + grpcPort,
              "--boostyard.bind=" + bind,
              "--boostyard.tls-certificate=" + tlsCertificate,
              "--boostyard.tls-key=" + tlsKey,
              "--boostyard.behind-tls-proxy=" + behindTlsProxy,
              "--boostyard.host-name=" + hostName);
    } catch (RuntimeException _) {
      return Failures.FAILED; // The service has logged the cause.
    }
    if (!noAgent) {
      // Or the service would not hear that the agent has evicted its nodes, and count them as lost.
      service.beforeStopping(agent::stop);
      agent.start();
    }
    System.err.printf(
        "Boostyard is at %s, and its token in %s. Ctrl-C stops it.%n",
        service.url(), home.resolve("token"));
    // A deployment's log has more readers than its admin token.
    if (!temporary && System.getenv("BOOSTYARD_ADMIN_TOKEN") == null) {
      System.err.printf(
          "Sign in to the web UI (once, within 15 minutes): %s%n", service.newSignInLink());
    }
    new CountDownLatch(1).await();
    return 0;
  }

  private static void exitWhenUnused(Path home) {
    try (var locks = new HomeLocks(home)) {
      locks.awaitNoUsers();
      System.exit(0);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
