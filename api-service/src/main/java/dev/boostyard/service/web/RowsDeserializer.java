package dev.boostyard.service.web;

import dev.boostyard.api.InteractionsRequest;
import dev.boostyard.api.PartialDependenceRequest;
import dev.boostyard.api.PredictRequest;
import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.annotation.JsonDeserialize;

/**
 * Reads the rows of a prediction as arrays that share their column names. A hash map for each would
 * take some 200 bytes for a row of eight.
 */
final class RowsDeserializer extends ValueDeserializer<Map<String, @Nullable Object>> {
  /** The requests that have rows. */
  static final Set<Class<?>> REQUESTS =
      Set.of(PredictRequest.class, InteractionsRequest.class, PartialDependenceRequest.class);

  /** Stands for a list or an object, which no model reads. */
  private static final List<Object> NESTED = List.of();

  /** Up to here, a search of the names costs less than a map of them. */
  private static final int SEARCHED_COLUMNS = 8;

  /** Gives those requests this reader. */
  interface MixIn {
    @JsonDeserialize(contentUsing = RowsDeserializer.class)
    List<Map<String, @Nullable Object>> rows();
  }

  /** Keeps the values of a grid, which come with rows, as small as cells. */
  interface ValuesMixIn {
    @JsonDeserialize(contentUsing = CellDeserializer.class)
    List<@Nullable Object> values();
  }

  static final class CellDeserializer extends ValueDeserializer<Object> {
    @Override
    public @Nullable Object deserialize(JsonParser parser, DeserializationContext context) {
      return cell(parser);
    }
  }

  @Override
  public Map<String, @Nullable Object> deserialize(
      JsonParser parser, DeserializationContext context) {
    if (!parser.isExpectedStartObjectToken()) {
      return context.reportInputMismatch(Map.class, "a row is an object");
    }
    List<String> names = new ArrayList<>();
    List<@Nullable Object> cells = new ArrayList<>();
    for (String name = parser.nextName(); name != null; name = parser.nextName()) {
      names.add(name);
      parser.nextToken();
      cells.add(cell(parser));
    }
    if (names.isEmpty()) {
      return Collections.emptyMap();
    }
    if (context.getAttribute(Columns.class) instanceof Columns last && last.names.equals(names)) {
      return new Row(last, cells.toArray());
    }
    Columns columns = Columns.of(names);
    context.setAttribute(Columns.class, columns);
    return new Row(columns, cells.toArray());
  }

  private static @Nullable Object cell(JsonParser parser) {
    return switch (parser.currentToken()) {
      case VALUE_NULL -> null;
      case VALUE_TRUE -> true;
      case VALUE_FALSE -> false;
      case VALUE_STRING -> parser.getString();
      case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> parser.getNumberValue();
      case null, default -> {
        parser.skipChildren();
        yield NESTED;
      }
    };
  }

  private record Columns(List<String> names, @Nullable Map<String, Integer> positions) {
    static Columns of(List<String> names) {
      Map<String, Integer> positions = null;
      if (names.size() > SEARCHED_COLUMNS) {
        positions = HashMap.newHashMap(names.size());
        for (String name : names) {
          positions.put(name, positions.size());
        }
      }
      return new Columns(List.copyOf(names), positions);
    }

    int positionOf(Object name) {
      return positions == null ? names.indexOf(name) : positions.getOrDefault(name, -1);
    }
  }

  private static final class Row extends AbstractMap<String, @Nullable Object> {
    private final Columns columns;
    private final @Nullable Object[] cells;

    Row(Columns columns, @Nullable Object[] cells) {
      this.columns = columns;
      this.cells = cells;
    }

    @Override
    public @Nullable Object get(Object name) {
      int position = columns.positionOf(name);
      return position < 0 ? null : cells[position];
    }

    @Override
    public boolean containsKey(Object name) {
      return columns.positionOf(name) >= 0;
    }

    /** Not the inherited view, which each row would keep. */
    @Override
    public Set<String> keySet() {
      return new AbstractSet<>() {
        @Override
        public Iterator<String> iterator() {
          return columns.names.iterator();
        }

        @Override
        public int size() {
          return cells.length;
        }
      };
    }

    @Override
    public Set<Entry<String, @Nullable Object>> entrySet() {
      Map<String, @Nullable Object> entries = new LinkedHashMap<>();
      columns.names.forEach(name -> entries.put(name, get(name)));
      return entries.entrySet();
    }
  }
}
