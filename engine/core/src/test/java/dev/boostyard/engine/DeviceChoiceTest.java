package dev.boostyard.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.fail;

import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DeviceChoiceTest {
  @ParameterizedTest
  @CsvSource({
    "cpu, cpu, -1",
    "cuda, cuda, 0",
    "gpu, cuda, 0",
    "cuda:3, cuda:3, 3",
    "gpu:1, cuda:1, 1"
  })
  void takesXgboostsNames(String given, String shown, int gpu) {
    Parameters parameters = Parameters.of(Map.of("device", given));

    assertThat(parameters.withDefaults()).containsEntry("device", shown);
    assertThat(parameters.gpu().orElse(-1)).isEqualTo(gpu);
  }

  @ParameterizedTest
  @ValueSource(strings = {"sycl", "cuda:", "cuda:-1", "cuda:99999999999", "cpu:0", ""})
  void refusesOtherNames(String given) {
    assertThatThrownBy(() -> Parameters.of(Map.of("device", given)))
        .isInstanceOf(InvalidInputException.class)
        .hasMessageStartingWith("device is '" + given + "'; choose cpu, cuda");
  }

  @Test
  void withoutTheGpuModuleFailsBeforeReading() {
    var spec =
        TrainingSpec.builder(ColumnRoles.withLabel("y"), Parameters.of(Map.of("device", "cuda")));

    assertThatThrownBy(() -> new Trainer(spec.build()).train(() -> fail("read"), _ -> fail("read")))
        .isInstanceOfSatisfying(
            DeviceException.class, e -> assertThat(e.code()).isEqualTo("device_unavailable"))
        .hasMessageContaining("boostyard-cuda");
  }
}
