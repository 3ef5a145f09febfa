package dev.boostyard.node;

import dev.boostyard.engine.Collective;
import dev.boostyard.engine.ColumnRoles;
import dev.boostyard.engine.Model;
import dev.boostyard.engine.Parameters;
import dev.boostyard.engine.Trainer;
import dev.boostyard.engine.TrainingSpec;
import dev.boostyard.engine.data.Table;
import dev.boostyard.tabular.DataReader;
import dev.boostyard.tabular.ReadOptions;
import dev.boostyard.testing.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * What {@code min_rows} 10 adds to the test loss on the shared datasets. Each model has the default
 * parameters, and stops early on some of its own rows.
 *
 * <p>Five-fold cross-validation is repeated with new folds. The standard error is over the repeats,
 * since the folds of one share their rows. It says how well the cost on this dataset is known, and
 * not how it would differ on other rows. Run it with {@code bench/run min-rows}.
 */
class MinRowsBenchmark {
  private static final int FOLDS = 5;

  /**
   * @param linesEach how many consecutive lines stay together
   * @param repeats how many cross-validations to run; the fewer the rows, the more it takes
   */
  private record Dataset(
      String file,
      boolean hasHeader,
      int linesEach,
      int repeats,
      String objective,
      String metric,
      ColumnRoles.Builder roles) {}

  private static final List<Dataset> DATASETS =
      List.of(
          new Dataset("adult.data", false, 1, 6, "binary:logistic", "logloss", label("f14")),
          new Dataset("diamonds.csv", true, 1, 10, "reg:squarederror", "rmse", label("price")),
          new Dataset(
              "SingaporeAuto.csv",
              true,
              1,
              10,
              "count:poisson",
              "poisson-nloglik",
              label("Clm_Count").baseMargin("LNWEIGHT").ignore(List.of("Exp_weights"))),
          new Dataset(
              "modechoice.csv",
              true,
              4,
              100,
              "rank:ndcg",
              "ndcg",
              label("choice").qid("individual").categorical(List.of("mode"))),
          new Dataset(
              "penguins_raw.csv",
              true,
              1,
              1000,
              "multi:softprob",
              "mlogloss",
              label("Species").ignore(List.of("Individual ID", "Sample Number", "Comments"))),
          new Dataset(
              "veterans_lung_cancer.csv",
              true,
              1,
              100,
              "survival:aft",
              "aft-nloglik",
              ColumnRoles.builder()
                  .labelBounds("Survival_label_lower_bound", "Survival_label_upper_bound")),
          new Dataset(
              "agaricus.txt.train", false, 1, 40, "binary:logistic", "logloss", label("label")));

  @TempDir Path folder;

  private static ColumnRoles.Builder label(String column) {
    return ColumnRoles.builder().label(column);
  }

  @Test
  void printsCostInLoss() throws IOException {
    IO.println("| Dataset | Loss | Without | With `min_rows` 10 | Cost | Standard error |");
    IO.println("|---|---|---|---|---|---|");
    for (Dataset data : DATASETS) {
      if (data.file.matches(System.getProperty("files", ".*"))) {
        IO.println(compare(data));
      }
    }
  }

  private String compare(Dataset data) throws IOException {
    List<String> lines = new ArrayList<>(Files.readAllLines(Checkout.sharedData(data.file)));
    lines.removeIf(String::isBlank);
    List<String> header = data.hasHeader ? List.of(lines.removeFirst()) : List.of();
    double[] without = new double[data.repeats];
    double[] costs = new double[data.repeats];
    for (int split = 0; split < data.repeats * FOLDS; split++) {
      int repeat = split / FOLDS;
      List<Integer> folds = dealFolds(lines.size() / data.linesEach, repeat);
      List<String> trainingLines = new ArrayList<>(header);
      List<String> testLines = new ArrayList<>(header);
      for (int line = 0; line < lines.size(); line++) {
        boolean isHeldOut = folds.get(line / data.linesEach) == split % FOLDS;
        (isHeldOut ? testLines : trainingLines).add(lines.get(line));
      }
      Table training = read(data, trainingLines);
      Table test = read(data, testLines);
      double plain = lossOf(data, train(data, training, 0, split), test);
      without[repeat] += plain / FOLDS;
      costs[repeat] += (lossOf(data, train(data, training, 10, split), test) - plain) / FOLDS;
    }
    double loss = mean(without);
    double cost = mean(costs);
    double variance = mean(Arrays.stream(costs).map(each -> Math.pow(each - cost, 2)).toArray());
    return "| %s | %s | %.4g | %.4g | %+.2f%% | %.2f%% |"
        .formatted(
            data.file,
            isRanking(data) ? "1 − ndcg" : data.metric,
            loss,
            loss + cost,
            100 * cost / loss,
            100 * Math.sqrt(variance / (data.repeats - 1)) / loss);
  }

  private static List<Integer> dealFolds(int count, int seed) {
    List<Integer> folds =
        new ArrayList<>(IntStream.range(0, count).mapToObj(i -> i % FOLDS).toList());
    Collections.shuffle(folds, new Random(seed));
    return folds;
  }

  private Table read(Dataset data, List<String> lines) throws IOException {
    DataReader reader = DataReader.of(Files.write(folder.resolve(data.file), lines));
    if (data.file.equals("adult.data")) {
      reader = reader.options(ReadOptions.of(Map.of("missing", "?")));
    }
    return reader.readShare(Collective.alone(), spec(data, 0, "eta", 1).build()::schemaToRead);
  }

  private static TrainingSpec.Builder spec(Dataset data, int minRows, String name, int value) {
    Map<String, ?> parameters =
        Map.of(
            "objective",
            data.objective,
            "eval_metric",
            data.metric,
            "min_rows",
            minRows,
            name,
            value);
    return TrainingSpec.builder(data.roles.build(), Parameters.of(parameters));
  }

  private static Model train(Dataset data, Table rows, int minRows, int seed) {
    double fraction = rows.rows() < 1000 ? 0.25 : 0.2; // Or under ten rows might be held out.
    TrainingSpec.Builder spec = spec(data, minRows, "seed", seed).validationFraction(fraction);
    return new Trainer(spec.rounds(300).earlyStoppingRounds(10).build())
        .threads(1)
        .train(rows)
        .model();
  }

  /** From a round that changes nothing. It has no min_rows, which would round the labels. */
  private static double lossOf(Dataset data, Model model, Table test) {
    TrainingSpec spec = spec(data, 0, "eta", 0).continueFrom(model).rounds(1).build();
    double score =
        new Trainer(spec).threads(1).train(test).metrics().get("train").get(data.metric).getLast();
    return isRanking(data) ? 1 - score : score;
  }

  private static boolean isRanking(Dataset data) {
    return data.metric.equals("ndcg");
  }

  private static double mean(double[] values) {
    return Arrays.stream(values).average().orElseThrow();
  }
}
