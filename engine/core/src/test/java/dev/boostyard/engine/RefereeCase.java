package dev.boostyard.engine;

import static java.util.stream.Collectors.toSet;

import dev.boostyard.engine.data.Chunk;
import dev.boostyard.engine.data.Column;
import dev.boostyard.engine.data.SparseRows;
import dev.boostyard.engine.data.Table;
import dev.boostyard.engine.internal.matrix.FeatureChunk;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A job that XGBoost and we can both run and must agree on: its features have few distinct values,
 * so that XGBoost's cuts are exact too.
 *
 * @param settings {@code name=value} words
 */
record RefereeCase(Label label, String settings, Set<Trait> traits) {
  /** How the features' signal, roughly from -3 to 3, becomes a label. */
  enum Label {
    REAL,
    POSITIVE,
    COUNT,
    BINARY,
    SHARE,
    GRADE,
    CENSORED_TIME,
    TIME_BOUNDS
  }

  enum Trait {
    WEIGHTS,
    NOTHING_MISSING,
    CATEGORIES,
    SPARSE,
    /** Features of 400 values, in as many bins or in 200. */
    MANY_VALUES,
    TWO_LABELS,
    BASE_MARGIN,
    QUERIES,
    /** Starts from an ordinary model of other rows, with 5 rounds of depth 5. */
    EARLIER_MODEL,
    /** The loss, the metric and the schedule of {@link CustomExamples}. */
    CUSTOM_FUNCTIONS
  }

  static RefereeCase refereed(Label label, String settings, Trait... traits) {
    return new RefereeCase(label, settings, Set.of(traits));
  }

  Map<String, String> parameters() {
    Map<String, String> parameters =
        new LinkedHashMap<>(Map.of("num_boost_round", "5", "max_depth", "4"));
    for (String setting : settings.split(" ", -1)) {
      parameters.put(
          setting.substring(0, setting.indexOf('=')), setting.substring(setting.indexOf('=') + 1));
    }
    return parameters;
  }

  Table training() {
    return table(1200, new Random(1));
  }

  Table evaluation() {
    return table(500, new Random(2));
  }

  private Table earlierRows() {
    return table(900, new Random(3));
  }

  /** The same job with more traits. */
  RefereeCase with(Trait... others) {
    return new RefereeCase(
        label, settings, Stream.concat(traits.stream(), Stream.of(others)).collect(toSet()));
  }

  TrainingResult train() {
    return train(training(), evaluation());
  }

  TrainingResult train(Table training, Table evaluation) {
    TrainingSpec.Builder spec =
        TrainingSpec.builder(roles(), Parameters.of(parameters()))
            .evaluationSets(List.of("valid"))
            .keepAllRounds(true);
    if (has(Trait.EARLIER_MODEL)) {
      spec.continueFrom(earlierModel());
    }
    if (has(Trait.CUSTOM_FUNCTIONS)) {
      CustomExamples.addTo(spec);
    }
    return new Trainer(spec.build()).threads(1).train(training, Map.of("valid", evaluation));
  }

  private Model earlierModel() {
    Map<String, String> plain = new HashMap<>(parameters());
    plain
        .keySet()
        .retainAll(Set.of("objective", "num_class", "num_parallel_tree", "multi_strategy"));
    plain.put("max_depth", "5");
    return new Trainer(TrainingSpec.builder(roles(), Parameters.of(plain)).rounds(5).build())
        .threads(1)
        .train(earlierRows())
        .model();
  }

  private ColumnRoles roles() {
    ColumnRoles.Builder roles = ColumnRoles.builder();
    if (label == Label.TIME_BOUNDS) {
      roles.labelBounds("lower", "upper");
    } else {
      roles.label(has(Trait.TWO_LABELS) ? List.of("y0", "y1") : List.of("y0"));
    }
    return roles
        .weight(has(Trait.WEIGHTS) ? "weight" : null)
        .qid(has(Trait.QUERIES) ? "qid" : null)
        .baseMargin(marginColumns())
        .build();
  }

  void writeTo(Path folder) throws IOException {
    Files.createDirectories(folder);
    Files.write(
        folder.resolve("params"), parameters().entrySet().stream().map(Object::toString).toList());
    Files.write(folder.resolve("train.csv"), csv(training()));
    Files.write(folder.resolve("valid.csv"), csv(evaluation()));
    if (has(Trait.EARLIER_MODEL)) {
      earlierModel().write(folder.resolve("earlier.json"));
    }
    if (has(Trait.CUSTOM_FUNCTIONS)) {
      Files.createFile(folder.resolve("custom"));
    }
  }

  private List<String> marginColumns() {
    int outputs = Integer.parseInt(parameters().getOrDefault("num_class", "1"));
    return IntStream.range(0, has(Trait.BASE_MARGIN) ? outputs : 0)
        .mapToObj(k -> "margin" + k)
        .toList();
  }

  private Table table(int rows, Random random) {
    Table.Builder table = Table.builder();
    double[] signal = random.doubles(rows).map(u -> 2 * u - 1).toArray();
    int values = has(Trait.MANY_VALUES) ? 400 : 12;
    float[][] features = new float[4][];
    for (int i = 0; i < features.length; i++) {
      int feature = i;
      double missing = has(Trait.NOTHING_MISSING) ? 0 : has(Trait.SPARSE) ? 0.6 : 0.15;
      float[] column =
          Samples.floats(
              rows,
              _ ->
                  random.nextDouble() < missing
                      ? Double.NaN
                      : (random.nextInt(values) - values / 2) * 6.0 / values);
      IntStream.range(0, rows)
          .forEach(
              row ->
                  signal[row] +=
                      Float.isNaN(column[row]) ? 0.3 : StrictMath.sin(column[row] + feature) / 2);
      features[feature] = column;
      if (!has(Trait.SPARSE)) {
        table.numbers("x" + feature, column);
      }
    }
    if (has(Trait.SPARSE)) {
      table.sparse(features.length, sparse(features));
    }
    for (int levels : has(Trait.CATEGORIES) ? List.of(3, 14) : List.<Integer>of()) {
      int[] codes = random.ints(rows, has(Trait.NOTHING_MISSING) ? 0 : -1, levels).toArray();
      IntStream.range(0, rows).forEach(row -> signal[row] += StrictMath.sin(5.0 * codes[row]) / 2);
      table.column(
          "c" + levels,
          new Column.Categories(
              codes, IntStream.range(0, levels).mapToObj(code -> "level" + code).toList()));
    }
    addTargets(table, signal, random);
    return table.build();
  }

  private void addTargets(Table.Builder table, double[] signal, Random random) {
    int rows = signal.length;
    DoubleUnaryOperator toLabel =
        switch (label) {
          case REAL -> s -> s;
          case POSITIVE, TIME_BOUNDS -> StrictMath::exp;
          case COUNT -> s -> Math.floor(StrictMath.exp(s));
          case BINARY -> s -> s > 0.4 ? 1 : 0;
          case SHARE -> s -> 1 / (1 + StrictMath.exp(-s));
          case GRADE -> s -> s < 0 ? 0 : s < 0.8 ? 1 : 2;
          case CENSORED_TIME ->
              s -> Math.ceil(20 * StrictMath.exp(s)) * (random.nextInt(4) == 0 ? -1 : 1);
        };
    float[] labels = Samples.floats(rows, row -> toLabel.applyAsDouble(signal[row]));
    if (label
        == Label.TIME_BOUNDS) { // In turn: exact, in an interval, censored right, censored left.
      table.numbers("lower", Samples.floats(rows, row -> row % 4 == 3 ? 0 : labels[row]));
      table.numbers(
          "upper",
          Samples.floats(
              rows,
              row -> labels[row] * new double[] {1, 2, Double.POSITIVE_INFINITY, 1}[row % 4]));
    } else {
      table.numbers("y0", labels);
    }
    if (has(Trait.TWO_LABELS)) {
      table.numbers(
          "y1",
          Samples.floats(rows, row -> toLabel.applyAsDouble(random.nextDouble() - signal[row])));
    }
    // Queries grow from one row to over 32, where the default cut-off starts to matter.
    float[] queries = Samples.floats(rows, row -> Math.floor(Math.sqrt(row + 0.5)));
    if (has(Trait.QUERIES)) {
      table.numbers("qid", queries);
    }
    if (has(Trait.WEIGHTS)) {
      table.numbers(
          "weight",
          Samples.floats(
              rows,
              row ->
                  has(Trait.QUERIES) ? 1 + queries[row] % 4 * 0.7 : 0.2 + 2 * random.nextDouble()));
    }
    marginColumns()
        .forEach(name -> table.numbers(name, Samples.floats(rows, _ -> random.nextDouble() - 0.5)));
  }

  private static SparseRows sparse(float[][] columns) {
    int width = columns.length;
    int rows = columns[0].length;
    int[] cells =
        IntStream.range(0, rows * width)
            .filter(cell -> !Float.isNaN(columns[cell % width][cell / width]))
            .toArray();
    int[] offsets = new int[rows + 1];
    IntStream.of(cells).forEach(cell -> offsets[cell / width + 1]++);
    IntStream.range(0, rows).forEach(row -> offsets[row + 1] += offsets[row]);
    return new SparseRows(
        offsets,
        IntStream.of(cells).map(cell -> cell % width).toArray(),
        Samples.floats(cells.length, i -> columns[cells[i] % width][cells[i] / width]));
  }

  private static List<String> csv(Table table) {
    Chunk chunk = table.chunks().getFirst();
    List<String> header = new ArrayList<>(table.schema().names());
    IntStream.range(0, table.schema().sparseWidth()).forEach(feature -> header.add("f" + feature));
    List<String> lines = new ArrayList<>(List.of(String.join(",", header)));
    for (int row = 0; row < chunk.rows(); row++) {
      List<String> cells = new ArrayList<>();
      for (Column column : chunk.columns()) {
        cells.add(
            switch (column) {
              case Column.Numbers(float[] values) -> Double.toString(values[row]);
              case Column.Categories(int[] codes, List<String> names) ->
                  codes[row] < 0 ? "" : names.get(codes[row]);
            });
      }
      for (int feature = 0; feature < table.schema().sparseWidth(); feature++) {
        cells.add(Double.toString(new FeatureChunk.Sparse(chunk.sparse()).value(row, feature)));
      }
      lines.add(String.join(",", cells));
    }
    return lines;
  }

  boolean has(Trait trait) {
    return traits.contains(trait);
  }

  @Override
  public String toString() {
    return settings + " " + traits.stream().sorted().toList();
  }
}
