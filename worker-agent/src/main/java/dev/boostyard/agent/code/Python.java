package dev.boostyard.agent.code;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.boostyard.api.ApiJson;
import dev.boostyard.api.ErrorCode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * The agent's interpreter, as {@code probe.py} describes it.
 *
 * @param sites the folders of its packages
 * @param roots everything that it reads
 * @param modules which of pip and the runtime's modules it has
 */
record Python(
    String executable,
    String version,
    List<String> sites,
    List<String> roots,
    Set<String> modules) {
  static Python describe(String command, Path probe)
      throws IOException, InterruptedException, CodeFailure {
    Process process;
    try {
      process =
          new ProcessBuilder(command, "-E", probe.toString(), "pip", "numpy", "sklearn", "xgboost")
              .redirectErrorStream(true)
              .start();
    } catch (IOException e) {
      throw unusable(command, String.valueOf(e.getMessage()));
    }
    String output = new String(process.getInputStream().readAllBytes(), UTF_8).strip();
    String last = output.substring(output.lastIndexOf('\n') + 1);
    if (process.waitFor() != 0 || !last.startsWith("{")) {
      throw unusable(command, output);
    }
    return ApiJson.mapper().readValue(last, Python.class);
  }

  private static CodeFailure unusable(String command, String why) {
    return new CodeFailure(
        ErrorCode.PYTHON_UNUSABLE,
        "the agent cannot run %s (%s); give it Python 3.10 or later with --python or BOOSTYARD_PYTHON"
            .formatted(command, why),
        0);
  }

  /** What Kubeflow's image for this runtime has, and this interpreter lacks. */
  List<String> missingRuntimePackages(boolean hasGpus) {
    List<String> missing = new ArrayList<>();
    if (!modules.contains("numpy")) {
      missing.add("numpy");
    }
    if (!modules.contains("sklearn")) {
      missing.add("scikit-learn");
    }
    if (!modules.contains("xgboost")) {
      // On Linux the usual package brings hundreds of megabytes of CUDA libraries.
      missing.add(
          hasGpus || !System.getProperty("os.name").equals("Linux") ? "xgboost" : "xgboost-cpu");
    }
    return missing;
  }
}
