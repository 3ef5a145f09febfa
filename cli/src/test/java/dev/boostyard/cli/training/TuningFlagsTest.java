package dev.boostyard.cli.training;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.boostyard.api.SearchValues;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

class TuningFlagsTest {
  private static TuningFlags parse(String... words) {
    return CommandLine.populateCommand(new TuningFlags(), words);
  }

  @Test
  void aSpaceHasRangesLogRangesAndChoices() {
    TuningFlags flags =
        parse(
            "--space=max_depth=3..9",
            "--space=eta=1e-2...3:log",
            "--space=grow_policy=depthwise, lossguide",
            "--space=gamma=0");

    assertThat(flags.search().space())
        .isEqualTo(
            Map.of(
                "max_depth", SearchValues.range(3, 9),
                "eta", SearchValues.logRange(0.01, 0.3),
                "grow_policy", SearchValues.oneOf(List.of("depthwise", "lossguide")),
                "gamma", SearchValues.oneOf(List.of("0"))));
  }

  @ParameterizedTest
  @ValueSource(strings = {"eta", "=1..2", "eta=", "eta=1..", "eta=a..b", "eta=1..2:ln", "eta=1:2"})
  void anythingElseIsRefusedWithExamples(String space) {
    assertThatThrownBy(() -> parse("--space=" + space).search())
        .hasMessageContainingAll(space, "max_depth=3..9");
  }

  @Test
  void foldsAloneAreNoSearch() {
    assertThat(parse("--folds=3").search()).isNull();
    assertThatThrownBy(() -> parse("--trials-out=a.csv").search())
        .hasMessageContaining("needs a search");
  }
}
