package dev.boostyard.agent;

import dev.boostyard.agent.ServiceLocator.Endpoint;
import dev.boostyard.collective.ListenAddress;
import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;

/**
 * Where an agent's nodes listen for their peers.
 *
 * @param address how other agents' nodes reach this machine; by default, as the service does
 * @param bind the local address to listen on, if that is not {@code address}
 * @param firstPort with {@code lastPort}, the ports to use; 0 and 0 let the system choose
 */
public record NodeNetwork(
    @Nullable String address, @Nullable String bind, int firstPort, int lastPort) {
  public static final NodeNetwork DEFAULT = new NodeNetwork(null, null, 0, 0);

  ListenAddress beside(Endpoint service) throws IOException {
    boolean isBoundToOne = bind != null && !InetAddress.getByName(bind).isAnyLocalAddress();
    String given = address == null && isBoundToOne ? bind : address;
    String host = given == null ? addressFacing(service) : given;
    return new ListenAddress(host, bind == null ? host : bind, firstPort, lastPort);
  }

  /** Connecting a datagram socket sends nothing; it only makes the system choose the route. */
  private static String addressFacing(Endpoint service) throws IOException {
    InetAddress host = InetAddress.getByName(service.host());
    try (var probe = new DatagramSocket()) {
      probe.connect(new InetSocketAddress(host, service.port()));
      return probe.getLocalAddress().getHostAddress();
    }
  }
}
