package dev.boostyard.engine.internal.support;

/** Finds out whether the JVM has the Vector API. */
public final class VectorApi {
  private VectorApi() {}

  /** Looks for a class, since a module that was loaded after start-up is not in the boot layer. */
  public static boolean isPresent() {
    try {
      Class.forName("jdk.incubator.vector.Vector", false, VectorApi.class.getClassLoader());
      return true;
    } catch (ClassNotFoundException _) {
      return false;
    }
  }
}
