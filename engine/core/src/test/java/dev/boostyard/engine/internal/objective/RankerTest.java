package dev.boostyard.engine.internal.objective;

import static org.assertj.core.api.Assertions.assertThat;

import dev.boostyard.engine.Samples;
import java.util.Comparator;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RankerTest {
  @Test
  void earlierRoundsLeaveNoTraceInTheOrderOfTies() {
    var random = new Random(0);
    int[] queries = {0, 1, 49, 98, 226, 355, 1_000};
    var ranker = new Ranker(Samples.floats(1_000, row -> row), queries);

    for (int round = 0; round < 5; round++) {
      float[] scores = Samples.floats(1_000, _ -> random.nextInt(-4, 5));
      for (int query = 0; query + 1 < queries.length; query++) {
        int[] expected =
            IntStream.range(queries[query], queries[query + 1])
                .boxed()
                .sorted(Comparator.comparingInt(row -> (int) -scores[row]))
                .mapToInt(row -> row)
                .toArray();

        Query ranked = ranker.rank(query, scores);

        assertThat(ranked.rows()).isEqualTo(expected);
        assertThat(ranked.labels()).isEqualTo(Samples.floats(expected.length, i -> expected[i]));
        assertThat(ranked.scores())
            .isEqualTo(Samples.floats(expected.length, i -> scores[expected[i]]));
      }
    }
  }
}
