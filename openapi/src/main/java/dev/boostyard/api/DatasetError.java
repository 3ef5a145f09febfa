package dev.boostyard.api;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Why registered data could not be read.
 *
 * @param code stable, such as invalid_data
 * @param field the read option that the message names as the fix
 * @param choices values of that option of which one would settle the error
 */
public record DatasetError(
    String code, String message, @Nullable String field, @Nullable List<String> choices) {
  public DatasetError(String code, String message) {
    this(code, message, null, null);
  }
}
