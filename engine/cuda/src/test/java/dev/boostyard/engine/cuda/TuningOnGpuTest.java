package dev.boostyard.engine.cuda;

import dev.boostyard.engine.Folds;
import dev.boostyard.engine.TuningCase;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;

/** Folds and trials take turns on one card. */
@ExtendWith(StandIn.class)
class TuningOnGpuTest {

  @Test
  void foldsGetThePlainResult() {
    new TuningCase(0, spec -> spec.rounds(2).folds(Folds.of(2)).outOfFold(true))
        .check(2, true, "cuda");
  }

  @Test
  void trialsWithOtherRulesGetThePlainResult() {
    new TuningCase(7, spec -> spec.rounds(2).search(TuningCase.search().withTrials(4)))
        .check(1, false, "cuda");
  }
}
