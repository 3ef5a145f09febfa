package dev.boostyard.cli.agents;

import dev.boostyard.agent.code.CodeSettings;
import dev.boostyard.api.Quantities;
import dev.boostyard.cli.support.CommandException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/**
 * Whether and how an agent runs users' code. The variables also reach the local agent of {@code
 * serve}.
 */
final class CodeFlags {
  @Option(
      names = "--allow-code",
      description = "Take jobs that run users' own functions and commands.")
  private boolean allowed;

  @Option(
      names = "--python",
      paramLabel = "PROGRAM",
      defaultValue = "${env:BOOSTYARD_PYTHON:-python3}",
      description = "The Python that runs them; python3 by default.")
  private String python = "";

  @Option(
      names = "--code-path",
      paramLabel = "PATH",
      split = ":",
      defaultValue = "${env:BOOSTYARD_CODE_PATH}",
      description = "A file or folder that isolated code may read, such as one of data.")
  private List<Path> shared = new ArrayList<>();

  @Option(
      names = "--code-disk",
      paramLabel = "SIZE",
      defaultValue = "${env:BOOSTYARD_CODE_DISK:-100Gi}",
      description = "The most that one node's code may keep on disk; 100Gi by default.")
  private String disk = "";

  @Nullable CodeSettings toSettings(Path home, Path cache) {
    if (!allowed) {
      return null;
    }
    List<Path> paths =
        shared == null
            ? List.of()
            : shared.stream()
                .filter(path -> !path.toString().isEmpty())
                .map(Path::toAbsolutePath)
                .toList();
    for (Path path : paths) {
      if (!Files.exists(path) || path.normalize().getNameCount() == 0) {
        throw CommandException.badUsage(
            "--code-path: %s is no file or folder below /".formatted(path));
      }
    }
    return new CodeSettings(
        python,
        home.toAbsolutePath().normalize().resolve("code"),
        paths,
        List.of(home, cache),
        diskBytes());
  }

  private long diskBytes() {
    try {
      return Quantities.parseBytes(disk);
    } catch (IllegalArgumentException e) {
      throw CommandException.badUsage("--code-disk: " + e.getMessage());
    }
  }
}
