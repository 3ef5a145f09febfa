package dev.boostyard.agent.code;

import java.nio.file.Path;

/** A file or folder of this machine, and where it appears in a sandbox. */
record Mount(Path source, Path target, boolean isWritable) {
  static Mount readOnly(Path source, String target) {
    return new Mount(source, Path.of(target), false);
  }

  static Mount writable(Path source, String target) {
    return new Mount(source, Path.of(target), true);
  }

  Mount asWritable() {
    return new Mount(source, target, true);
  }
}
