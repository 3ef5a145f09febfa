package dev.boostyard.e2e.chaos;

import dev.boostyard.e2e.harness.Command;
import dev.boostyard.e2e.harness.Running;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * A bridge in this process's own network namespace, and machines on it that each have another. A
 * cut drops packets silently, so that no connection is told.
 */
final class Network {
  static final String HUB = "10.77.0.1";

  /** On slow links a job lasts by waiting for its histograms, and leaves the processors free. */
  private static final String SPEED_LIMIT = "tbf rate 3mbit burst 32k limit 2m";

  private static final int CURL_REFUSED = 7;
  private static final int CURL_TIMED_OUT = 28;

  /** The holder is a process that keeps the namespace in being. */
  record Machine(String address, String bridgePort, long holder) {
    /** The words that run a command on this machine. */
    List<Object> entry() {
      return List.of("nsenter", "--target", holder, "--net");
    }
  }

  private final Path folder;
  private int machines;

  Network(Path folder) {
    this.folder = folder;
    run("ip link set lo up");
    // Or the bridge would take a port's address, and cutting that port would cut every machine.
    run("ip link add hub address 02:00:00:00:00:01 type bridge");
    run("ip address add " + HUB + "/24 dev hub");
    run("ip link set hub up");
  }

  Machine addMachine() {
    machines++;
    long holder =
        Command.of(folder, "unshare", "--net", "sleep", "infinity").start().handle().pid();
    Path own = Path.of("/proc/self/ns/net");
    Path its = Path.of("/proc/" + holder + "/ns/net");
    Running.waitUntil("a new namespace", () -> !Files.isSameFile(own, its));
    var machine = new Machine("10.77.0." + (10 + machines), "port" + machines, holder);
    run("ip link add %s type veth peer name eth0 netns %d".formatted(machine.bridgePort, holder));
    run("ip link set " + machine.bridgePort + " master hub up");
    limitSpeed(machine);
    for (String step :
        List.of(
            "link set lo up",
            "address add " + machine.address + "/24 dev eth0",
            "link set eth0 up")) {
      Command.of(folder, machine.entry(), "ip", List.of(step.split(" "))).run().succeeded();
    }
    awaitProbe(machine, HUB, CURL_REFUSED);
    return machine;
  }

  void limitSpeed(Machine machine) {
    run("tc qdisc add dev " + machine.bridgePort + " root " + SPEED_LIMIT);
  }

  void liftSpeedLimit(Machine machine) {
    run("tc qdisc delete dev " + machine.bridgePort + " root");
  }

  /** Returns what mends the cut, as the next two methods do. */
  Runnable cutFromAll(Machine machine) {
    String port = "ip link set " + machine.bridgePort;
    return cut(machine, HUB, List.of(port + " nomaster"), List.of(port + " master hub"));
  }

  Runnable cutFromHub(Machine machine) {
    String route = " blackhole " + machine.address;
    return cut(machine, HUB, List.of("ip route add" + route), List.of("ip route delete" + route));
  }

  Runnable cutBetween(Machine one, Machine other) {
    return cut(one, other.address, isolation(one, other, "on"), isolation(one, other, "off"));
  }

  private static List<String> isolation(Machine one, Machine other, String state) {
    return List.of(one, other).stream()
        .map(machine -> "bridge link set dev " + machine.bridgePort + " isolated " + state)
        .toList();
  }

  private Runnable cut(Machine from, String to, List<String> cutting, List<String> mending) {
    cutting.forEach(this::run);
    awaitProbe(from, to, CURL_TIMED_OUT);
    return () -> {
      mending.forEach(this::run);
      awaitProbe(from, to, CURL_REFUSED);
    };
  }

  /** Nothing listens on the port: a whole link brings a refusal, and a cut one no answer. */
  private void awaitProbe(Machine from, String to, int exitCode) {
    Command probe =
        Command.of(
            folder, from.entry(), "curl", "--noproxy", "*", "--connect-timeout", 0.3, to + ":9");
    Running.waitUntil("curl's exit code " + exitCode, () -> probe.run().exitCode() == exitCode);
  }

  private void run(String command) {
    Command.of(folder, List.of(command.split(" "))).run().succeeded();
  }
}
