package dev.boostyard.agent.node;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ScoringStepTest {
  @Test
  void ranksShareEveryOpenPartOnce() {
    var random = new Random(1);
    for (int round = 0; round < 200; round++) {
      int parts = random.nextInt(1, 30);
      int size = random.nextInt(1, 8);
      List<Integer> scored =
          IntStream.range(0, parts).filter(_ -> random.nextInt(3) == 0).boxed().toList();

      List<Integer> all = new ArrayList<>(scored);
      for (int rank = 0; rank < size; rank++) {
        ScoringStep.shareOf(rank, size, parts, scored)
            .forEach(run -> IntStream.range(run.from(), run.to()).forEach(all::add));
      }

      assertThat(all)
          .containsExactlyInAnyOrderElementsOf(IntStream.range(0, parts).boxed().toList());
    }
  }

  @Test
  void neighboursAreReadInOnePass() {
    assertThat(ScoringStep.shareOf(0, 1, 6, List.of(2)))
        .containsExactly(new ScoringStep.Run(0, 2), new ScoringStep.Run(3, 6));
  }
}
