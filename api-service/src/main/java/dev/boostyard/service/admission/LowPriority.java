package dev.boostyard.service.admission;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;
import org.jspecify.annotations.Nullable;

/**
 * Lets ordinary requests have the processors before heavy work does. Java's own priorities do
 * nothing on Linux, where each thread has a nice value that the threads it starts inherit.
 */
final class LowPriority {
  /** About a tenth of the processor time of an ordinary thread, when both want it. */
  private static final int NICE = 10;

  private static final @Nullable MethodHandle ADD_TO_NICE = find();

  private LowPriority() {}

  /** For a platform thread that ends with its task, since there is no way back. */
  static void forThisThread() {
    if (ADD_TO_NICE != null) {
      try {
        int _ = (int) ADD_TO_NICE.invokeExact(NICE);
      } catch (Throwable e) {
        throw new IllegalStateException(e);
      }
    }
  }

  /** Elsewhere the value is the whole process's. */
  @SuppressWarnings("restricted")
  private static @Nullable MethodHandle find() {
    if (!System.getProperty("os.name").equals("Linux")) {
      return null;
    }
    Linker linker = Linker.nativeLinker();
    return linker.downcallHandle(
        linker.defaultLookup().findOrThrow("nice"), FunctionDescriptor.of(JAVA_INT, JAVA_INT));
  }
}
