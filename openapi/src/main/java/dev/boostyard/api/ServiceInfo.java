package dev.boostyard.api;

import org.jspecify.annotations.Nullable;

/**
 * Facts about the running service.
 *
 * @param grpcPort where it serves gRPC, on the same host as REST
 * @param grpcIsPlain whether that port speaks without TLS
 * @param proxyGrpcUrl where a proxy serves gRPC with TLS, for those who reach REST through it
 */
public record ServiceInfo(
    String version, int grpcPort, boolean grpcIsPlain, @Nullable String proxyGrpcUrl) {}
