package dev.boostyard.agent.pipe;

import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;

/** What {@link RecordCodec} needs to know of the type of a component. */
final class DeclaredType {
  /** What an {@code Object} may be, as in JSON. */
  private static final List<Class<?>> JSON_VALUES =
      List.of(
          String.class,
          Boolean.class,
          Integer.class,
          Long.class,
          Float.class,
          Double.class,
          BigInteger.class,
          BigDecimal.class,
          List.class,
          Map.class);

  private static final ClassValue<List<RecordComponent>> COMPONENTS =
      new ClassValue<>() {
        @Override
        protected List<RecordComponent> computeValue(Class<?> record) {
          RecordComponent[] components = record.getRecordComponents();
          for (RecordComponent component : components) {
            component.getAccessor().setAccessible(true);
          }
          return List.of(components);
        }
      };

  private DeclaredType() {}

  static Class<?> raw(Type type) {
    return (Class<?>) (type instanceof ParameterizedType generic ? generic.getRawType() : type);
  }

  /** Of a collection or a map. */
  static Type argument(Type type, int index) {
    return type instanceof ParameterizedType generic
        ? generic.getActualTypeArguments()[index]
        : Object.class;
  }

  static List<RecordComponent> components(Class<?> record) {
    return COMPONENTS.get(record);
  }

  static boolean hasCases(Class<?> type) {
    return type == Object.class || (type.isInterface() && type.isSealed());
  }

  static List<Class<?>> cases(Class<?> type) {
    return type == Object.class ? JSON_VALUES : List.of(type.getPermittedSubclasses());
  }
}
