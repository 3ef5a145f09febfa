package dev.boostyard.engine.internal.device;

import static dev.boostyard.engine.DeviceException.Kind.UNAVAILABLE;

import java.util.ServiceLoader;
import java.util.function.Consumer;

/** The service that a module with GPU code offers, so that the engine need not depend on it. */
public interface GpuProvider {
  static GpuProvider load() {
    return ServiceLoader.load(GpuProvider.class, GpuProvider.class.getClassLoader())
        .findFirst()
        .orElseThrow(
            () ->
                UNAVAILABLE.error(
                    "training on a GPU needs dev.boostyard:boostyard-cuda on the class path;"
                        + " add it, or set device to cpu"));
  }

  /**
   * Checks that a GPU can train, and describes it to {@code chosen}.
   *
   * @throws dev.boostyard.engine.DeviceException if it cannot
   */
  Device.Factory gpu(int ordinal, Consumer<String> chosen);
}
