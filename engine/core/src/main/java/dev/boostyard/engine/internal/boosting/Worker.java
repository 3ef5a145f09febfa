package dev.boostyard.engine.internal.boosting;

import dev.boostyard.engine.internal.binning.BinnedDataset;
import dev.boostyard.engine.internal.device.Device;
import dev.boostyard.engine.internal.device.RunState;
import org.jspecify.annotations.Nullable;

/** A device that boosters take turns on. It is opened for the first of them. */
public final class Worker implements AutoCloseable {
  private final BinnedDataset data;
  private final Device.Factory devices;
  private @Nullable Device device;
  private @Nullable RunState current;

  Worker(BinnedDataset data, Device.Factory devices) {
    this.data = data;
    this.devices = devices;
  }

  Device deviceFor(RunState run) {
    if (device == null) {
      device = devices.open(data, run);
    } else if (!run.equals(current)) {
      device.switchTo(run);
    }
    current = run;
    return device;
  }

  @Override
  public void close() {
    if (device != null) {
      device.close();
    }
  }
}
