package dev.boostyard.e2e.harness;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/**
 * Gives tests a {@link Cluster} parameter: one service with two agents of four slots, started once
 * for the whole run. A test must leave it as it found it.
 */
public final class SharedCluster implements ParameterResolver {
  public static final int SLOTS = 4;

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return parameter.getParameter().getType() == Cluster.class;
  }

  @Override
  public Cluster resolveParameter(ParameterContext parameter, ExtensionContext context) {
    return context
        .getRoot()
        .getStore(ExtensionContext.Namespace.create(SharedCluster.class))
        .computeIfAbsent(Cluster.class, _ -> start(), Cluster.class);
  }

  private static Cluster start() {
    // Under target, the logs of the service and its agents are there to read after a failure.
    Path folder;
    try {
      folder = Files.createTempDirectory(Path.of("target").toAbsolutePath(), "cluster");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    var cluster = new Cluster(folder, Map.of());
    try {
      cluster.startAgent("first", SLOTS);
      cluster.startAgent("second", SLOTS);
      cluster.startService("--no-agent");
      cluster.awaitAgents();
      return cluster;
    } catch (RuntimeException | AssertionError e) {
      cluster.close();
      throw e;
    }
  }
}
