package dev.boostyard.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;

/** The stand-in for the NVIDIA driver, which runs our kernels on the CPU. */
public final class GpuStandIn {
  private GpuStandIn() {}

  /** Builds it if need be, and returns the folder for {@code LD_LIBRARY_PATH}. */
  public static Path folder() {
    assumeSupportedPlatform();
    Checkout.requireProgram(onPath("g++").isPresent(), "g++ is missing");
    try {
      Process build =
          new ProcessBuilder(Checkout.root().resolve("scripts/gpu-stand-in").toString())
              .redirectErrorStream(true)
              .start();
      String output = new String(build.getInputStream().readAllBytes(), UTF_8);
      if (build.onExit().join().exitValue() != 0) {
        throw new AssertionError("the stand-in does not build:\n" + output);
      }
      return Path.of(output.lines().toList().getLast());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static void assumeSupportedPlatform() {
    assumeTrue(
        System.getProperty("os.name").equals("Linux")
            && System.getProperty("os.arch").equals("amd64"),
        "GPU training needs Linux on amd64");
  }

  public static Optional<Path> onPath(String program) {
    return Stream.of(System.getenv("PATH").split(File.pathSeparator))
        .map(folder -> Path.of(folder, program))
        .filter(Files::isExecutable)
        .findFirst();
  }
}
