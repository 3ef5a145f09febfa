package dev.boostyard.cli.agents;

import dev.boostyard.api.ServiceInfo;
import java.io.IOException;
import java.net.URI;

/** Where an agent dials gRPC. It uses TLS there exactly if it does for REST. */
final class GrpcAddress {
  private static final int HTTPS_PORT = 443;

  private GrpcAddress() {}

  /** The result always has a port. */
  static URI of(URI rest, ServiceInfo info) throws IOException {
    boolean usesTls = rest.getScheme().equals("https");
    if (usesTls && info.proxyGrpcUrl() != null) {
      URI proxy = URI.create(info.proxyGrpcUrl());
      return withPort(proxy, proxy.getPort() < 0 ? HTTPS_PORT : proxy.getPort());
    }
    if (usesTls && info.grpcIsPlain()) {
      throw new IOException(
          ("a proxy ends TLS at %s, and the service's own gRPC port has none; set"
                  + " BOOSTYARD_PROXY_GRPC_URL on the service, or ingress.grpcHost in its chart")
              .formatted(rest.getHost()));
    }
    return withPort(rest, info.grpcPort());
  }

  private static URI withPort(URI url, int port) {
    return URI.create(url.getScheme() + "://" + url.getHost() + ":" + port);
  }
}
