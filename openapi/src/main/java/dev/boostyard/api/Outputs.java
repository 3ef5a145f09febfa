package dev.boostyard.api;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.List;

/**
 * What a model gives for one row. In JSON it is a number, or a list if there are several outputs.
 *
 * @param values one per output
 */
public record Outputs(List<Float> values) {

  @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
  static Outputs fromJson(Object json) {
    List<?> cells = json instanceof List<?> list ? list : List.of(json);
    return new Outputs(cells.stream().map(cell -> Float.valueOf(cell.toString())).toList());
  }

  @JsonValue
  Object toJson() {
    return values.size() == 1 ? values.get(0) : values;
  }
}
