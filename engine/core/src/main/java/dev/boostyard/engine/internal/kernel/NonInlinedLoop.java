package dev.boostyard.engine.internal.kernel;

import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.UndeclaredThrowableException;

/**
 * Keeps the JIT from inlining a histogram loop into its callers, where it runs out of registers and
 * takes a third longer. The JIT does not see through a method handle in an instance field.
 */
final class NonInlinedLoop {
  interface Loop {
    void run(byte[] bins, int offset, int columns, long[] pairs, int rows, long[] histogram);
  }

  private final MethodHandle handle;

  NonInlinedLoop(Loop loop) {
    var type =
        methodType(
            void.class, byte[].class, int.class, int.class, long[].class, int.class, long[].class);
    try {
      handle = MethodHandles.lookup().findVirtual(Loop.class, "run", type).bindTo(loop);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Loop.run has changed", e);
    }
  }

  void call(byte[] bins, int offset, int columns, long[] pairs, int rows, long[] histogram) {
    try {
      handle.invokeExact(bins, offset, columns, pairs, rows, histogram);
    } catch (RuntimeException | Error e) {
      throw e;
    } catch (Throwable e) {
      throw new UndeclaredThrowableException(e);
    }
  }
}
