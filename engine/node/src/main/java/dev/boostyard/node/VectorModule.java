package dev.boostyard.node;

/**
 * Loads the Vector API into the running JVM. With {@code --add-modules} instead, every start prints
 * a warning that cannot be turned off, and loses the JDK's archived module graph.
 */
public final class VectorModule {
  /** What a JVM needs for {@link #load} to work. */
  public static final String JVM_FLAG = "--add-exports=java.base/jdk.internal.module=ALL-UNNAMED";

  /** A system property, true where the classes are on the boot class path, with no module. */
  public static final String ON_BOOT_PATH = "boostyard.vectorApiOnBootPath";

  private static final String NAME = "jdk.incubator.vector";

  private VectorModule() {}

  /** Call this before the engine is first used. */
  public static void load() {
    if (Boolean.getBoolean(ON_BOOT_PATH) || ModuleLayer.boot().findModule(NAME).isPresent()) {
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
