package dev.boostyard.engine;

import static dev.boostyard.engine.Likeness.assertClose;
import static dev.boostyard.engine.Likeness.assertSameTrees;
import static dev.boostyard.engine.RefereeCase.Trait.CATEGORIES;
import static dev.boostyard.engine.RefereeCase.Trait.MANY_VALUES;
import static dev.boostyard.engine.RefereeCase.Trait.QUERIES;
import static dev.boostyard.engine.RefereeCase.Trait.WEIGHTS;
import static dev.boostyard.engine.SameModelTest.json;
import static org.assertj.core.api.Assertions.assertThat;

import dev.boostyard.engine.data.Chunk;
import dev.boostyard.engine.data.Column;
import dev.boostyard.engine.data.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A whole-number weight counts as that many rows: in cuts, intercept, trees and metrics. */
class WeightsTest {
  static Stream<RefereeCase> jobs() {
    return AgainstXgboostTest.OBJECTIVES.stream()
        .filter(job -> job.has(QUERIES) || !job.settings().contains("map@50")) // Takes no weights.
        .map(job -> job.with(WEIGHTS, MANY_VALUES, CATEGORIES));
  }

  /** A ranking weighs whole queries, and {@code ams@0.15} cuts at a share of the rows. */
  static Stream<RefereeCase> jobsThatWeighRows() {
    return jobs().filter(job -> !job.has(QUERIES) && !job.settings().contains("ams@0.15"));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("jobs")
  void aRowOfWeightZeroChangesNothing(RefereeCase job) {
    // RefereeCase puts a row in query ⌊√row⌋.
    IntUnaryOperator weight =
        row -> (job.has(QUERIES) ? (int) Math.sqrt(row) : row) % 3 == 0 ? 0 : 1;

    TrainingResult weighed =
        job.train(weigh(job.training(), weight), weigh(job.evaluation(), weight));
    TrainingResult without =
        job.train(repeat(job.training(), weight), repeat(job.evaluation(), weight));

    assertThat(json(weighed)).isEqualTo(json(without));
    assertThat(weighed.metrics()).isEqualTo(without.metrics());
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("jobsThatWeighRows")
  void aRowOfWeightTwoIsARepeatedRow(RefereeCase job) {
    IntUnaryOperator weight = row -> row % 3;

    TrainingResult weighed =
        job.train(weigh(job.training(), weight), weigh(job.evaluation(), weight));
    TrainingResult repeated =
        job.train(repeat(job.training(), weight), repeat(job.evaluation(), weight));

    assertSameTrees(weighed.model().ensemble(), repeated.model().ensemble());
    repeated
        .metrics()
        .forEach(
            (set, metrics) ->
                metrics.forEach(
                    (name, values) ->
                        assertClose(
                            set + " " + name,
                            weighed.metrics().get(set).get(name).getLast(),
                            values.getLast())));
  }

  private static Table weigh(Table table, IntUnaryOperator weight) {
    Chunk chunk = table.chunks().getFirst();
    List<Column> columns = new ArrayList<>(chunk.columns());
    columns.set(
        table.schema().require("weight", "weight"),
        new Column.Numbers(Samples.floats(chunk.rows(), weight::applyAsInt)));
    return new Table(table.schema(), List.of(new Chunk(0, chunk.rows(), columns, chunk.sparse())));
  }

  private static Table repeat(Table table, IntUnaryOperator times) {
    int[] rows =
        IntStream.range(0, (int) table.rows())
            .flatMap(row -> IntStream.range(0, times.applyAsInt(row)).map(_ -> row))
            .toArray();
    return weigh(Shards.select(table, rows), _ -> 1);
  }
}
