package dev.boostyard.api;

/**
 * Facts about the running service.
 *
 * @param grpcPort where it serves gRPC, on the same host as REST
 */
public record ServiceInfo(String version, int grpcPort) {}
