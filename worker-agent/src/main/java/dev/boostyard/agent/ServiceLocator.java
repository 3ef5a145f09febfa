package dev.boostyard.agent;

import java.io.IOException;

/** Finds the service. The agent asks before each dial, as a restarted service may have moved. */
public interface ServiceLocator {
  /** The service's gRPC port, and the token to show there. */
  record Endpoint(String host, int port, String token) {
    /** Leaves out the token. */
    @Override
    public String toString() {
      return host + ":" + port;
    }
  }

  /** An {@link IOException} makes the agent try again; any other exception stops it. */
  Endpoint locate() throws IOException;
}
