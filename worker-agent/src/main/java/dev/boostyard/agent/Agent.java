package dev.boostyard.agent;

import dev.boostyard.agent.ServiceLocator.Endpoint;
import dev.boostyard.api.Quantities;
import dev.boostyard.engine.Trainer;
import dev.boostyard.node.NodeFailure;
import dev.boostyard.protocol.AgentProtocol;
import dev.boostyard.protocol.v1.Hello;
import io.grpc.Status;
import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.function.Consumer;

/**
 * The long-lived program on a machine that runs nodes. It dials the service until it answers, and
 * again whenever the stream breaks; nodes train on meanwhile.
 */
public final class Agent implements AutoCloseable {
  private static final Duration REDIAL_PAUSE = Duration.ofMillis(250);
  private static final Duration FAREWELL_PATIENCE = Duration.ofSeconds(1);
  private static final Set<Status.Code> REFUSALS =
      Set.of(
          Status.Code.UNAUTHENTICATED,
          Status.Code.PERMISSION_DENIED,
          Status.Code.INVALID_ARGUMENT,
          Status.Code.FAILED_PRECONDITION);

  private final AgentSettings settings;
  private final ServiceLocator locator;
  private final Consumer<String> log;
  private final Outbox outbox = new Outbox();
  private final ServiceFiles files = new ServiceFiles();
  private final Nodes nodes;
  private final Hello hello;
  private final CompletableFuture<RuntimeException> refusal = new CompletableFuture<>();
  private final Thread dialler;
  private String lastNews = "";

  /** Starts dialling at once. */
  public Agent(AgentSettings settings, ServiceLocator locator, Consumer<String> log) {
    this.settings = settings;
    this.locator = locator;
    this.log = log;
    nodes = new Nodes(settings.capacity(), outbox, files, new AgentData(settings.data()), log);
    hello =
        Hello.newBuilder()
            .setProtocolVersion(AgentProtocol.VERSION)
            .setArithmeticVersion(Trainer.ARITHMETIC_VERSION)
            .setName(settings.name())
            .setInstanceId(UUID.randomUUID().toString())
            .setSlots(settings.capacity().slots())
            .setCpu(settings.capacity().cpu())
            .setMemoryBytes(settings.capacity().memoryBytes())
            .setOvercommitCpu(settings.overcommitCpu())
            .build();
    dialler = Thread.ofPlatform().daemon().name("agent-dialler").start(this::keepDialling);
  }

  /** Waits for as long as the agent can work, then throws what stopped it. */
  public void await() throws InterruptedException {
    try {
      throw refusal.get();
    } catch (ExecutionException e) {
      throw new IllegalStateException(e.getCause());
    }
  }

  private void keepDialling() {
    try {
      while (true) {
        dial();
        Thread.sleep(REDIAL_PAUSE);
      }
    } catch (InterruptedException _) {
      // The agent is closing.
    } catch (RuntimeException e) {
      refusal.complete(e);
    } catch (Error e) {
      refusal.completeExceptionally(e);
    }
  }

  private void dial() throws InterruptedException {
    try {
      Endpoint endpoint = locator.locate();
      nodes.advertise(settings.address() != null ? settings.address() : addressFacing(endpoint));
      try (var connection = new Connection(endpoint, outbox, nodes)) {
        files.use(connection.channel());
        Status end = connection.run(hello, () -> announce(endpoint));
        String why = Objects.requireNonNullElse(end.getDescription(), end.getCode().name());
        if (REFUSALS.contains(end.getCode())) {
          throw new AgentRefusedException(why);
        }
        tell("waiting for the service at " + endpoint + ": " + why);
      }
    } catch (IOException e) {
      tell("waiting for the service: " + e.getMessage());
    }
  }

  /** Connecting a datagram socket sends nothing; it only makes the system choose the route. */
  private static String addressFacing(Endpoint service) throws IOException {
    InetAddress host = InetAddress.getByName(service.host());
    try (var probe = new DatagramSocket()) {
      probe.connect(new InetSocketAddress(host, service.port()));
      return probe.getLocalAddress().getHostAddress();
    }
  }

  private void announce(Endpoint endpoint) {
    tell(
        "agent %s joined the service at %s with %d slots, %d CPUs and %s"
            .formatted(
                hello.getName(),
                endpoint,
                hello.getSlots(),
                hello.getCpu(),
                Quantities.formatBytes(hello.getMemoryBytes())));
  }

  /** Logs news once, however often redialling brings it. */
  private void tell(String news) {
    if (!news.equals(lastNews)) {
      lastNews = news;
      log.accept(news);
    }
  }

  /** Ends all nodes, and tells the service so if it is there to hear it. */
  @Override
  public void close() {
    nodes.stopAll(
        new NodeFailure(
            NodeFailure.Category.INTERNAL,
            "agent_lost",
            "agent " + settings.name() + " was stopped"));
    try {
      outbox.awaitEmpty(FAREWELL_PATIENCE);
      dialler.interrupt();
      dialler.join();
    } catch (InterruptedException _) {
      dialler.interrupt();
      Thread.currentThread().interrupt();
    }
  }
}
