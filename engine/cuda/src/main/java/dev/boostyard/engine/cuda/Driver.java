package dev.boostyard.engine.cuda;

import static dev.boostyard.engine.DeviceException.Kind.FAILED;
import static dev.boostyard.engine.DeviceException.Kind.OUT_OF_MEMORY;
import static dev.boostyard.engine.DeviceException.Kind.UNAVAILABLE;

import dev.boostyard.engine.DeviceException;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.SymbolLookup;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.stream.Stream;
import jcuda.driver.CUresult;
import jcuda.driver.JCudaDriver;

/** Starts the NVIDIA driver, and turns its results into exceptions. */
final class Driver {
  /** CUDA 12.0, which reads the PTX version that scripts/gpu-ptx states. */
  private static final int OLDEST_VERSION = 12_000;

  private static boolean bound;

  private Driver() {}

  /** May be called any number of times. */
  static synchronized void start() {
    if (!bound) {
      requireLibrary();
      bind();
      bound = true;
    }
    int[] version = new int[1];
    check(JCudaDriver.cuDriverGetVersion(version), "asking for the driver's version");
    if (version[0] < OLDEST_VERSION) {
      throw UNAVAILABLE.error(
          "the NVIDIA driver is for CUDA %s.%s; install release 525 (CUDA 12.0) or a later one"
              .formatted(version[0] / 1000, version[0] % 1000 / 10));
    }
    int result = JCudaDriver.cuInit(0);
    if (result != CUresult.CUDA_SUCCESS) {
      throw UNAVAILABLE.error("the NVIDIA driver offers no GPU: " + describe(result));
    }
  }

  static void check(int result, String doing) {
    if (result != CUresult.CUDA_SUCCESS) {
      throw failure(result, doing);
    }
  }

  static DeviceException failure(int result, String doing) {
    return result == CUresult.CUDA_ERROR_OUT_OF_MEMORY
        ? OUT_OF_MEMORY.error("the GPU's driver ran out of memory while " + doing)
        : FAILED.error("the GPU failed while %s: %s".formatted(doing, describe(result)));
  }

  static String spellBytes(long bytes) {
    return bytes < 1L << 30
        ? Math.ceilDiv(bytes, 1 << 20) + " MiB"
        : String.format(Locale.ROOT, "%.1f GiB", bytes / 0x1p30);
  }

  private static String describe(int result) {
    String[] text = new String[1];
    return JCudaDriver.cuGetErrorString(result, text) == CUresult.CUDA_SUCCESS
        ? "%s (%s)".formatted(text[0], CUresult.stringFor(result))
        : "error " + result;
  }

  private static void requireLibrary() {
    String platform = System.getProperty("os.name") + " on " + System.getProperty("os.arch");
    if (!platform.equals("Linux on amd64")) {
      throw UNAVAILABLE.error("GPU training needs Linux on amd64, and this is " + platform);
    }
    try {
      var _ = SymbolLookup.libraryLookup("libcuda.so.1", Arena.global());
    } catch (IllegalArgumentException e) {
      throw UNAVAILABLE.error("there is no NVIDIA driver here (libcuda.so.1 cannot be loaded)", e);
    }
  }

  /**
   * JCuda unpacks its library under a fixed name in the temporary folder, and loads whatever it
   * finds there: another user's file, or one that another node has half written. So it gets a
   * folder of its own for that moment.
   */
  private static void bind() {
    String usual = System.getProperty("java.io.tmpdir");
    try {
      Path own = Files.createTempDirectory("boostyard-jcuda-");
      try {
        System.setProperty("java.io.tmpdir", own.toString());
        JCudaDriver.setExceptionsEnabled(false);
      } finally {
        System.setProperty("java.io.tmpdir", usual);
        try (Stream<Path> files = Files.walk(own)) {
          for (Path file : files.toList().reversed()) {
            Files.delete(file);
          }
        }
      }
    } catch (IOException | LinkageError e) {
      throw UNAVAILABLE.error(
          "JCuda's library cannot be loaded; it needs libstdc++, and a temporary folder (now %s) that allows writing and executing"
              .formatted(usual),
          e);
    }
  }
}
