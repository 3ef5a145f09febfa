package dev.boostyard.service.home;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;

/** For the proxies that wrap a driver's objects. */
final class JdbcProxies {
  private JdbcProxies() {}

  /** Throws what the target threw. */
  static @Nullable Object forward(Object target, Method method, @Nullable Object[] args)
      throws Throwable {
    try {
      return method.invoke(target, args);
    } catch (InvocationTargetException e) {
      throw e.getTargetException();
    }
  }
}
