package dev.boostyard.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.boostyard.collective.TrackerAddress;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class GangSettingsTest {
  private static final GangSettings GANG =
      new GangSettings(2, 3, new TrackerAddress("node-0.invalid", 29500), "open sesame");

  @Test
  void settingsTravelInTheEnvironmentAndKeepTheirSecretOutOfLogs() {
    assertThat(GangSettings.of(GANG.toEnvironment())).isEqualTo(GANG);
    assertThat(GANG.toString()).doesNotContain("sesame");
  }

  @Test
  void aGangOfOneNeedsNoTracker() {
    assertThat(GangSettings.of(Map.of())).isEqualTo(GangSettings.ALONE);
    assertThat(GangSettings.of(Map.of("DMLC_NUM_WORKER", "1"))).isEqualTo(GangSettings.ALONE);
  }

  @ParameterizedTest
  @CsvSource({
    "DMLC_TASK_ID, 3, from 0 to 2",
    "DMLC_TASK_ID, '', is not set",
    "DMLC_NUM_WORKER, many, whole number",
    "DMLC_TRACKER_PORT, 0, from 1 to 65535",
    "DMLC_TRACKER_URI, '', is not set",
    "BOOSTYARD_GANG_SECRET, '', the same random text"
  })
  void aBadVariableIsNamed(String name, String value, String remedy) {
    Map<String, String> environment = new HashMap<>(GANG.toEnvironment());
    environment.put(name, value);

    assertThatThrownBy(() -> GangSettings.of(environment))
        .hasMessageStartingWith(name)
        .hasMessageContaining(remedy);
  }
}
