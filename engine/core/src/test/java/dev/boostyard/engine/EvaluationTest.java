package dev.boostyard.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.boostyard.engine.data.Chunk;
import dev.boostyard.engine.data.Table;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EvaluationTest {
  private static final int ROWS = 120;

  /** Some rows of a table with a label for each kind of objective. */
  private static Table rows(int from, int to) {
    Table table =
        Table.builder()
            .numbers("x", numbers(from, to, row -> row * 37 % 101))
            .categories("kind", texts(from, to, row -> "k" + row % 5))
            .numbers("amount", numbers(from, to, row -> 1 + row * 37 % 101 / 9 + row % 3))
            .numbers("later", numbers(from, to, row -> 20 + row % 4))
            .numbers("weight", numbers(from, to, row -> row % 4))
            .numbers("offset", numbers(from, to, row -> row % 2))
            .categories(
                "answer", texts(from, to, row -> row * 37 % 101 + row % 7 * 9 > 70 ? "yes" : "no"))
            .categories("colour", texts(from, to, row -> "c" + (row * 37 % 101 / 40 + row % 2) % 3))
            .categories("query", texts(from, to, row -> "q" + row % 11))
            .build();
    return new Table(
        table.schema(), List.of(new Chunk(from, to - from, table.chunks().getFirst().columns())));
  }

  private static float[] numbers(int from, int to, IntUnaryOperator cell) {
    float[] values = new float[to - from];
    IntStream.range(from, to).forEach(row -> values[row - from] = cell.applyAsInt(row));
    return values;
  }

  private static String[] texts(int from, int to, IntFunction<String> cell) {
    return IntStream.range(from, to).mapToObj(cell).toArray(String[]::new);
  }

  @ParameterizedTest
  @CsvSource({
    "binary:logistic, answer, auc aucpr logloss error@0.6, weight",
    "binary:logistic, answer, logloss, base_margin",
    "multi:softmax, colour, mlogloss merror auc, ''",
    "reg:squarederror, amount later, rmse mape, weight",
    "reg:tweedie, amount, '', ''",
    "reg:quantileerror, amount, quantile, ''",
    "rank:ndcg, amount, ndcg@3 ndcg, qid",
    "survival:cox, amount, cox-nloglik, ''",
    "survival:aft, '', aft-nloglik interval-regression-accuracy, bounds"
  })
  void rowsInPiecesGetTheScoresThatTrainingReported(
      String objective, String label, String metrics, String role) {
    ColumnRoles roles =
        ColumnRoles.builder()
            .features(List.of("x", "kind"))
            .label(words(label))
            .weight(role.equals("weight") ? "weight" : null)
            .qid(role.equals("qid") ? "query" : null)
            .baseMargin(role.equals("base_margin") ? List.of("offset") : List.of())
            .labelBounds(
                role.equals("bounds") ? "amount" : null, role.equals("bounds") ? "later" : null)
            .build();
    Map<String, Object> parameters = new HashMap<>(Map.of("objective", objective));
    if (!metrics.isEmpty()) {
      parameters.put("eval_metric", words(metrics));
    }
    if (objective.equals("reg:quantileerror")) {
      parameters.put("quantile_alpha", List.of(0.2, 0.9));
    }
    TrainingSpec spec = TrainingSpec.builder(roles, Parameters.of(parameters)).rounds(3).build();
    TrainingResult trained = new Trainer(spec).threads(1).train(rows(0, ROWS));
    Model model = Model.read(trained.model().toBytes(ModelFormat.JSON));

    Evaluation.Result result =
        new Evaluation(model, roles, words(metrics))
            .run(model.predictor(), sink -> List.of(rows(0, 50), rows(50, ROWS)).forEach(sink));

    Map<String, Double> reported = new HashMap<>();
    trained
        .metrics()
        .get(TrainingSpec.TRAINING_SET)
        .forEach((metric, curve) -> reported.put(metric, curve.getLast()));
    assertThat(result.scores()).isNotEmpty().isEqualTo(reported).doesNotContainValue(Double.NaN);
  }

  private static List<String> words(String text) {
    return text.isEmpty() ? List.of() : List.of(text.split(" "));
  }
}
