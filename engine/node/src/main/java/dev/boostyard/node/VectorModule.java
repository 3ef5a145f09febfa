package dev.boostyard.node;

import dev.boostyard.engine.Simd;

/**
 * Loads the Vector API into the running JVM. With {@code --add-modules} instead, every start prints
 * a warning that cannot be turned off, and loses the JDK's archived module graph.
 */
public final class VectorModule {
  /** What a JVM needs for {@link #load} to work. */
  public static final String JVM_FLAG = "--add-exports=java.base/jdk.internal.module=ALL-UNNAMED";

  private static final String NAME = "jdk.incubator.vector";

  private VectorModule() {}

  /** Call this before the engine is first used. */
  public static void load() {
    // Without its module, it is on the boot class path, as a start-up cache needs.
    if (ModuleLayer.boot().findModule(NAME).isPresent() || Simd.isLoaded()) {
      return;
    }
    try {
      Class.forName("jdk.internal.module.Modules")
          .getMethod("loadModule", String.class)
          .invoke(null, NAME);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("start Java with --add-modules=" + NAME, e);
    }
  }
}
