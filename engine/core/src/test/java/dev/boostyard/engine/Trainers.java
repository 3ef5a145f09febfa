package dev.boostyard.engine;

import dev.boostyard.engine.internal.device.Device;

/** Lets tests in other packages choose a trainer's device. */
public final class Trainers {
  private Trainers() {}

  public static Trainer on(Device.Factory devices, TrainingSpec spec) {
    return new Trainer(spec).devices(devices);
  }
}
