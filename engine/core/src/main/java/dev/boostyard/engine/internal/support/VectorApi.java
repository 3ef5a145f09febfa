package dev.boostyard.engine.internal.support;

/** Finds out whether the JVM has the Vector API. */
public final class VectorApi {
  private VectorApi() {}

  /** Without the optimising compiler, the Vector API is far slower than a plain loop. */
  public static boolean isFast() {
    return optimises() && isPresent();
  }

  /** Whether the module is all that {@link #isFast} lacks. */
  public static boolean isMissed() {
    return optimises() && !isPresent();
  }

  /**
   * Asked first, since Java cannot write a start-up cache from a run that loaded a vector class.
   */
  private static boolean optimises() {
    return !System.getProperty("java.vm.info", "").matches(".*(emulated-client|interpreted).*");
  }

  /** Looks for a class, since a module that was loaded after start-up is not in the boot layer. */
  private static boolean isPresent() {
    try {
      Class.forName("jdk.incubator.vector.Vector", false, VectorApi.class.getClassLoader());
      return true;
    } catch (ClassNotFoundException _) {
      return false;
    }
  }
}
