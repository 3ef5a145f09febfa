package dev.boostyard.service.inference;

import dev.boostyard.service.errors.ApiException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A request for predictions, with its tensors decoded.
 *
 * @param outputs whether each of the wanted outputs is wanted as bytes; empty for the usual ones
 */
record InferRequest(
    @Nullable String id,
    Map<String, @Nullable Object> parameters,
    List<Tensor> inputs,
    Map<String, Boolean> outputs) {
  /** Whether outputs are wanted as bytes, unless they say otherwise. */
  static final String BINARY_OUTPUT = "binary_data_output";

  boolean isSet(String parameter) {
    return isSet(parameters, parameter, false);
  }

  static boolean isSet(Map<String, @Nullable Object> parameters, String name, boolean otherwise) {
    return switch (parameters.get(name)) {
      case null -> otherwise;
      case Boolean flag -> flag;
      case Object other ->
          throw ApiException.invalid("the parameter %s is '%s'; give true or false", name, other);
    };
  }
}
