package dev.boostyard.engine.cuda;

import dev.boostyard.engine.internal.device.Device;
import dev.boostyard.engine.internal.device.GpuProvider;
import java.util.function.Consumer;

/** What the engine finds on the class path. Not for direct use. */
public final class CudaProvider implements GpuProvider {
  @Override
  public Device.Factory gpu(int ordinal, Consumer<String> chosen) {
    Card card = Card.number(ordinal).requireSupported();
    chosen.accept(card.toString());
    return (data, run) -> CudaDevice.open(card, data, run);
  }
}
