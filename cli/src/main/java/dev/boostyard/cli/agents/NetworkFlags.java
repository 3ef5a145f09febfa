package dev.boostyard.cli.agents;

import dev.boostyard.agent.NodeNetwork;
import dev.boostyard.cli.support.CommandException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where an agent's nodes listen. */
final class NetworkFlags {
  private static final Pattern RANGE = Pattern.compile("([1-9]\\d{0,4})-(\\d{1,5})");
  private static final int LAST_PORT = 65_535;
  private static final int PORTS_PER_NODE = 2;

  @Option(
      names = "--address",
      paramLabel = "HOST",
      description = "How other agents reach this machine; by default, as the service does.")
  private @Nullable String address;

  @Option(
      names = "--bind",
      paramLabel = "ADDR",
      description = "The address that nodes listen on, if it is not --address.")
  private @Nullable String bind;

  @Option(
      names = "--ports",
      paramLabel = "FIRST-LAST",
      description = "The ports that nodes listen on, two for each slot; any by default.")
  private @Nullable String ports;

  NodeNetwork toNetwork(int slots) {
    requireLocal(bind == null ? "--address" : "--bind", bind == null ? address : bind);
    if (ports == null) {
      return new NodeNetwork(address, bind, 0, 0);
    }
    Matcher range = RANGE.matcher(ports);
    if (!range.matches() || Integer.parseInt(range.group(2)) > LAST_PORT) {
      throw CommandException.badUsage("--ports is " + ports + "; write it like 29500-29599");
    }
    int first = Integer.parseInt(range.group(1));
    int last = Integer.parseInt(range.group(2));
    long needed = (long) PORTS_PER_NODE * slots;
    if (last - first + 1 < needed) {
      throw CommandException.badUsage(
          "--ports is %s, but %d slots need %d ports".formatted(ports, slots, needed));
    }
    return new NodeNetwork(address, bind, first, last);
  }

  /** Otherwise every gang with a node here would fail. */
  private static void requireLocal(String flag, @Nullable String host) {
    if (host == null) {
      return;
    }
    try {
      new ServerSocket(0, 1, InetAddress.getByName(host)).close();
    } catch (IOException e) {
      throw CommandException.badUsage(
          "nodes cannot listen on %s %s (%s); give --bind an address of this machine"
              .formatted(flag, host, e.getMessage()));
    }
  }
}
