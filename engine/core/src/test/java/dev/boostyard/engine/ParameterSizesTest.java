package dev.boostyard.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.boostyard.engine.internal.params.ParameterTable;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ParameterSizesTest {
  @Test
  void noParameterTakesOrRepeatsAHugeValue() {
    String digits = "1".repeat(1_000_000);
    for (var parameter : ParameterTable.all()) {
      for (Object value : List.of(digits, List.of(digits), "ndcg@" + digits)) {
        assertThatThrownBy(() -> Parameters.of(Map.of(parameter.name(), value)))
            .as(parameter.name())
            .isInstanceOf(InvalidInputException.class)
            .message()
            .hasSizeLessThan(400);
      }
    }
  }

  @Test
  void theOptionsOfXgboost34AreAccepted() {
    Map<String, Object> given =
        Map.of(
            "use_rmm",
            true,
            "fail_on_invalid_gpu_id",
            false,
            "use_cuda_async_pool",
            true,
            "debug_synchronize",
            false,
            "sparse_threshold",
            0.2);

    assertThat(Parameters.of(given).given()).isEqualTo(given);
  }

  @Test
  void aShortenedMessageKeepsItsRemedyAndWholeCharacters() {
    assertThat(Excerpt.ofMessage("name is '" + "🌲".repeat(5_000) + "'; choose another"))
        .matches("name is '(🌲)+\\.\\.\\.(🌲)+'; choose another")
        .hasSizeLessThan(250);
  }
}
