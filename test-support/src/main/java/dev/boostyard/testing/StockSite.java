package dev.boostyard.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A process of the XGBoost that {@code scripts/federated-referee} installs. */
public final class StockSite implements AutoCloseable {
  private final Process process;

  /** The arguments are those of {@code stock_site.py}. */
  public StockSite(Object... arguments) throws IOException {
    List<String> command = new ArrayList<>();
    command.add(python().toString());
    command.add(
        Checkout.root().resolve("engine/federated/src/test/python/stock_site.py").toString());
    for (Object argument : arguments) {
      command.add(argument.toString());
    }
    var builder = new ProcessBuilder(command).redirectErrorStream(true);
    builder.environment().putAll(environment());
    process = builder.start();
  }

  public static Path python() {
    return Checkout.root().resolve(".venv/bin/python");
  }

  /** What makes {@link #python} import that XGBoost. */
  public static Map<String, String> environment() {
    Path xgboost = Checkout.root().resolve(".venv/federated");
    Checkout.requireProgram(
        Files.exists(xgboost),
        "XGBoost's federated plugin is missing: run scripts/federated-referee");
    return Map.of(
        "PYTHONPATH",
        xgboost.toString(),
        "OPENBLAS_NUM_THREADS",
        "1",
        "no_grpc_proxy",
        "127.0.0.1");
  }

  /** Waits for a site to finish its training. */
  public double[] predictions() throws IOException, InterruptedException {
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.waitFor() != 0) {
      throw new AssertionError("stock XGBoost failed:\n" + output);
    }
    return output
        .lines()
        .filter(line -> line.startsWith("p="))
        .mapToDouble(line -> Double.parseDouble(line.substring(2)))
        .toArray();
  }

  @Override
  public void close() {
    process.destroyForcibly();
  }
}
