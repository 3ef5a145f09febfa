package dev.boostyard.agent;

import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Finds the service. The agent asks again when a dial fails, as the service may have moved. */
public interface ServiceLocator {
  /**
   * The service's gRPC port, and the token to show there.
   *
   * @param caCertificate the PEM file to trust under TLS, in place of the JDK's authorities
   */
  record Endpoint(
      String host, int port, String token, boolean usesTls, @Nullable Path caCertificate) {
    /** Leaves out the token. */
    @Override
    public String toString() {
      return host + ":" + port;
    }
  }

  /** An {@link IOException} makes the agent try again; any other exception stops it. */
  Endpoint locate() throws IOException;
}
