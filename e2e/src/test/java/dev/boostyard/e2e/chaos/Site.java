package dev.boostyard.e2e.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import dev.boostyard.e2e.chaos.Network.Machine;
import dev.boostyard.e2e.harness.Command;
import dev.boostyard.e2e.harness.Running;
import dev.boostyard.sdk.BoostyardClient;
import dev.boostyard.testing.Postgres;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;

/**
 * PostgreSQL, two replicas behind a balancer, and for each lane three agents on machines of their
 * own.
 */
final class Site implements AutoCloseable {
  private static final List<String> AGENTS = List.of("ash", "birch", "cedar");
  private static final List<String> REPLICAS = List.of("127.0.0.2", "127.0.0.3");
  private static final int REST_PORT = 8470;
  private static final int GRPC_PORT = 8471;
  private static final URI URL = URI.create("http://" + Network.HUB + ":" + REST_PORT);

  final Network network;
  final Postgres postgres;
  final Disk disk;
  final BoostyardClient client;

  private final Path folder;
  private final String token;
  private final List<Running> replicas = new CopyOnWriteArrayList<>();
  private final Map<String, Machine> machines = new HashMap<>();
  private final Map<String, Running> agents = new ConcurrentHashMap<>();

  Site(Path folder, List<String> lanes) throws IOException {
    this.folder = folder;
    network = new Network(folder);
    disk = new Disk(folder);
    postgres = Postgres.start();
    Balancer.start(Network.HUB, REST_PORT, REPLICAS);
    Balancer.start(Network.HUB, GRPC_PORT, REPLICAS);
    REPLICAS.forEach(address -> replicas.add(launchReplica(address)));
    lanes.stream()
        .flatMap(Site::agentsOf)
        .forEach(name -> machines.put(name, network.addMachine()));
    replicas.forEach(replica -> replica.awaitErr(Running.SERVICE_READY));
    token = Files.readString(Command.home(folder).resolve("token")).strip();
    client = BoostyardClient.create(URL, token);
    machines.keySet().forEach(this::startAgent);
    agents.values().forEach(agent -> agent.awaitErr(Running.AGENT_READY));
  }

  private static Stream<String> agentsOf(String lane) {
    return AGENTS.stream().map(name -> lane + "-" + name);
  }

  private Running launchReplica(String address) {
    return Command.boostyard(folder, "serve", "--no-agent", "--bind", address)
        .with("--behind-tls-proxy", "--port", REST_PORT, "--grpc-port", GRPC_PORT)
        .env("BOOSTYARD_DB_URL", postgres.url())
        .start();
  }

  void startReplica(int index) {
    replicas.set(index, launchReplica(REPLICAS.get(index)));
  }

  List<Running> replicas() {
    return replicas;
  }

  boolean areReplicasReady() {
    requireReplicasAlive();
    return replicas.stream().allMatch(replica -> replica.err().contains(Running.SERVICE_READY));
  }

  void startAgent(String name) {
    agents.put(
        name,
        Command.of(folder, machines.get(name).entry(), Command.BOOSTYARD, "agent", "--name", name)
            .with("--slots=2", "--cpu=2", "--ports=29500-29503", "--drain-timeout=0")
            .with("--label=lane=" + name.substring(0, name.indexOf('-')))
            .env("BOOSTYARD_HOME", folder.resolve(name))
            .env("BOOSTYARD_URL", URL)
            .env("BOOSTYARD_TOKEN", token)
            .env("BOOSTYARD_KEEP_WARM_SECONDS", "5")
            .start());
  }

  Running agent(String name) {
    return agents.get(name);
  }

  Machine machine(String agent) {
    return machines.get(agent);
  }

  void liftSpeedLimits(String lane) {
    agentsOf(lane).map(machines::get).forEach(network::liftSpeedLimit);
  }

  void restoreSpeedLimits(String lane) {
    agentsOf(lane).map(machines::get).forEach(network::limitSpeed);
  }

  /** Whether a replica answers one of its health checks with this status. */
  boolean answersHealth(String path, int status) {
    return Command.of(
            folder,
            "curl",
            "--noproxy",
            "*",
            "--silent",
            "--output",
            "/dev/null",
            "--write-out",
            "%{http_code}",
            URL + "/actuator/health" + path)
        .run()
        .out()
        .equals(String.valueOf(status));
  }

  void requireAgentsAlive(String lane) {
    agentsOf(lane).map(agents::get).forEach(Site::requireAlive);
  }

  void requireReplicasAlive() {
    replicas.forEach(Site::requireAlive);
  }

  /** No fault may bring down a process that it was not aimed at. */
  private static void requireAlive(Running process) {
    assertThat(process.handle().isAlive()).as(() -> "alive, after:\n" + process.err()).isTrue();
  }

  boolean hasNodes() {
    return agents.values().stream().anyMatch(agent -> agent.handle().children().count() > 0);
  }

  /** The other processes end with the namespace. */
  @Override
  public void close() throws IOException {
    postgres.close();
  }
}
