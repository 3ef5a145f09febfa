package dev.boostyard.cli;

import com.sun.management.OperatingSystemMXBean;
import dev.boostyard.agent.Agent;
import dev.boostyard.agent.AgentSettings;
import dev.boostyard.agent.ServiceLocator.Endpoint;
import dev.boostyard.api.Capacity;
import dev.boostyard.api.Quantities;
import dev.boostyard.sdk.ApiException;
import dev.boostyard.sdk.BoostyardClient;
import dev.boostyard.sdk.ServiceUnreachableException;
import dev.boostyard.sdk.Settings;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.management.ManagementFactory;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code boostyard agent}. */
@Command(
    description = {
      "Offer this machine to a service, and run the nodes that it assigns.",
      "",
      "The service is at BOOSTYARD_URL, with the token BOOSTYARD_TOKEN; by default it is the local "
          + "one. The agent waits for a service that is not there yet.",
      ""
    })
final class AgentCommand implements Callable<Integer> {
  private static final int LONGEST_NAME = 63;

  @Option(names = "--name", paramLabel = "NAME", description = "The host name by default.")
  private @Nullable String name;

  @Option(
      names = "--slots",
      paramLabel = "N",
      description = "How many nodes run at once; by default, one per CPU.")
  private @Nullable Integer slots;

  @Option(names = "--cpu", paramLabel = "N", description = "Cores to offer; all by default.")
  private int cpu = Runtime.getRuntime().availableProcessors();

  @Option(
      names = "--memory",
      paramLabel = "AMOUNT",
      description = "Memory to offer, such as 8Gi; all by default.")
  private @Nullable String memory;

  @Option(names = "--overcommit-cpu", description = "Let nodes reserve more cores than there are.")
  private boolean overcommitCpu;

  @Option(
      names = "--address",
      paramLabel = "HOST",
      description = "How other agents reach this machine; by default, as the service does.")
  private @Nullable String address;

  @Mixin private CacheFlags cache = new CacheFlags();

  /** For the agent of {@code serve}, which must not outlive it however it ends. */
  @Option(names = "--until-input-ends", hidden = true)
  private boolean untilInputEnds;

  @Override
  public Integer call() throws InterruptedException {
    var capacity =
        new Capacity(
            slots == null ? cpu : CommandException.requireAtLeastOne("--slots", slots),
            CommandException.requireAtLeastOne("--cpu", cpu),
            memory == null ? machineMemory() : parseMemory(memory));
    Settings service = Settings.fromEnvironment();
    var settings =
        new AgentSettings(
            name == null ? hostName() : name,
            capacity,
            overcommitCpu,
            address,
            cache.toSettings(service.home()));
    BoostyardClient client = BoostyardClient.create(service);

    var agent = new Agent(settings, () -> locate(service, client), AgentCommand::log);
    Runtime.getRuntime().addShutdownHook(new Thread(agent::close));
    if (untilInputEnds) {
      Thread.ofPlatform().daemon().start(AgentCommand::exitWhenInputEnds);
    }
    agent.await();
    return Failures.FAILED;
  }

  private static Endpoint locate(Settings service, BoostyardClient client) throws IOException {
    var url = service.url().orElseThrow(() -> new IOException("none runs in " + service.home()));
    try {
      return new Endpoint(url.getHost(), client.info().grpcPort(), service.token().orElse(""));
    } catch (ServiceUnreachableException | ApiException e) {
      if (e instanceof ApiException refusal && refusal.status() < 500) {
        throw e;
      }
      throw new IOException(e.getMessage(), e);
    }
  }

  private static void log(String line) {
    System.err.println(Instant.now().truncatedTo(ChronoUnit.SECONDS) + " " + line);
  }

  private static void exitWhenInputEnds() {
    try {
      System.in.transferTo(OutputStream.nullOutputStream());
    } catch (IOException _) {
      // That is an end too.
    }
    System.exit(0);
  }

  private static long parseMemory(String amount) {
    try {
      return Quantities.parseBytes(amount);
    } catch (IllegalArgumentException e) {
      throw CommandException.badUsage("--memory: " + e.getMessage());
    }
  }

  private static long machineMemory() {
    return ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
  }

  static String hostName() {
    try {
      String host = InetAddress.getLocalHost().getHostName();
      return host.substring(0, Math.min(host.length(), LONGEST_NAME));
    } catch (UnknownHostException e) {
      throw CommandException.badUsage("this machine's name does not resolve: " + e.getMessage());
    }
  }
}
