package dev.boostyard.engine;

import static dev.boostyard.engine.InvalidInputException.Kind.DATA;
import static dev.boostyard.engine.InvalidInputException.Kind.PARAMETER;
import static java.util.Objects.requireNonNullElse;

import dev.boostyard.engine.data.Field;
import dev.boostyard.engine.data.Schema;
import dev.boostyard.engine.data.Signature;
import dev.boostyard.engine.data.Table;
import dev.boostyard.engine.internal.explain.AxisValues;
import dev.boostyard.engine.internal.explain.Grid;
import dev.boostyard.engine.internal.explain.GridAverages;
import dev.boostyard.engine.internal.explain.TreeShap;
import dev.boostyard.engine.internal.matrix.FeatureEncoder;
import dev.boostyard.engine.internal.matrix.MissingMarkers;
import dev.boostyard.engine.internal.model.Ensemble.Member;
import dev.boostyard.engine.internal.model.Link;
import dev.boostyard.engine.internal.model.ModelHeader;
import dev.boostyard.engine.internal.predict.Batch;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A model with options for prediction. It is immutable: each option returns a new predictor.
 *
 * <p>Columns match the model's features by name, in any order, and others are ignored. An absent
 * column or an infinite value is an {@link InvalidInputException}. A row's result depends on
 * neither the other rows nor the threads. Interrupting the calling thread ends a long call with a
 * {@link java.util.concurrent.CancellationException}.
 */
public final class Predictor {
  /** Stands for as many threads as there are processors. */
  private static final int ALL_THREADS = 0;

  /** One matrix of interactions then takes 100 MB. */
  private static final int MOST_INTERACTING_FEATURES = 5_000;

  private final Model model;

  /** The model of the rounds that predict. */
  private final Model chosen;

  private final Signature signature;
  private final ModelHeader header;
  private final int threads;
  private final boolean refusesUnseen;
  private final List<String> baseMarginColumns;

  Predictor(Model model) {
    this(
        model, model.byDefault(), model.signature(), ALL_THREADS, false, model.baseMarginColumns());
  }

  private Predictor(
      Model model,
      Model chosen,
      Signature signature,
      int threads,
      boolean refusesUnseen,
      List<String> baseMarginColumns) {
    this.chosen = chosen;
    this.signature = signature;
    this.model = model;
    this.header = model.ensemble().header();
    this.threads = threads;
    this.refusesUnseen = refusesUnseen;
    this.baseMarginColumns = baseMarginColumns;
  }

  /** The most threads for one call; all processors by default. A small table starts none. */
  public Predictor threads(int count) {
    if (count < 1) {
      throw PARAMETER.error("threads is %d; choose 1 or more".formatted(count));
    }
    return new Predictor(model, chosen, signature, count, refusesUnseen, baseMarginColumns);
  }

  /** Predicts from these rounds, in place of the model's {@link Model#defaultRounds}. */
  public Predictor rounds(Rounds rounds) {
    return new Predictor(
        model,
        model.slice(rounds.from(), rounds.to(model)),
        signature,
        threads,
        refusesUnseen,
        baseMarginColumns);
  }

  /** Checks rows and counts their unseen categories as this one does, but walks no tree. */
  public Predictor withoutTrees() {
    return new Predictor(
        model, model.firstRounds(0), signature, threads, refusesUnseen, baseMarginColumns);
  }

  /** Whether a row can be refused although all its values are finite or missing. */
  public boolean mayRefuseFiniteRows() {
    return refusesUnseen || !baseMarginColumns.isEmpty();
  }

  /** Reads rows by this signature, for a model whose file does not tell all that is known. */
  public Predictor signature(Signature known) {
    return new Predictor(model, chosen, known, threads, refusesUnseen, baseMarginColumns);
  }

  /** What rows are read by: that of the features, and of the base margins that are in use. */
  public Signature signature() {
    if (baseMarginColumns.equals(model.baseMarginColumns())) {
      return signature;
    }
    return signature.select(ModelHeader.inputNames(header.features(), baseMarginColumns));
  }

  /** How many trees the chosen rounds have. */
  public int trees() {
    return chosen.trees();
  }

  /** Makes an unseen category an error, instead of a missing value and a warning. */
  public Predictor refuseUnseenCategories(boolean refuse) {
    return new Predictor(model, chosen, signature, threads, refuse, baseMarginColumns);
  }

  /** Starts each row from these columns, one for all outputs or one each, not the intercept. */
  public Predictor baseMargin(String... columns) {
    return new Predictor(model, chosen, signature, threads, refusesUnseen, List.of(columns));
  }

  /** Starts from the intercept, even if the model was trained with base margins. */
  public Predictor withoutBaseMargin() {
    return baseMargin();
  }

  /** Checks that a file has what prediction needs, and says which columns to read, and how. */
  public Schema schemaToRead(Schema fileSchema) {
    int[] positions = encoder(fileSchema).columns().positions();
    List<Field> fields = new ArrayList<>();
    for (int feature = 0; feature < positions.length; feature++) {
      String name = fileSchema.fields().get(positions[feature]).name();
      fields.add(new Field(name, model.feature(feature).type()));
    }
    for (String name : baseMarginColumns) {
      Batch.baseMarginPosition(fileSchema, name);
      fields.add(Field.numeric(name));
    }
    return new Schema(fields.stream().distinct().toList(), fileSchema.sparseWidth())
        .withSignature(signature());
  }

  /** What XGBoost's {@code Booster.predict} gives, and a classifier's labels. */
  public Prediction predict(Table table) {
    Batch batch = batch(table);
    float[][] values = batch.baseMargins(baseMarginColumns, header.baseMargins());
    var outcomes = new Outcomes(model, values);
    batch.forRanges(
        threads,
        chosen.trees(),
        (chunk, from, to, offset) -> {
          chosen.forest().addTo(chunk, from, to, values, offset);
          outcomes.convert(offset + from, offset + to);
        });
    return new Prediction(batch, outcomes.predictions(), outcomes.labels());
  }

  /** The sums of the trees, before the objective turns them into predictions. */
  public Prediction margins(Table table) {
    Batch batch = batch(table);
    float[][] margins = batch.baseMargins(baseMarginColumns, header.baseMargins());
    batch.forRanges(
        threads,
        chosen.trees(),
        (chunk, from, to, offset) -> chosen.forest().addTo(chunk, from, to, margins, offset));
    return new Prediction(batch, margins, List.of());
  }

  public Leaves leaves(Table table) {
    Batch batch = batch(table);
    requireRoom(batch, chosen.trees(), "leaf indices");
    List<Member> members = chosen.members();
    int[][] leaves = new int[batch.rows()][members.size()];
    batch.forRanges(
        threads,
        members.size(),
        (chunk, from, to, offset) -> {
          for (int tree = 0; tree < members.size(); tree++) {
            for (int row = from; row < to; row++) {
              leaves[offset + row][tree] = members.get(tree).tree().leaf(chunk, row);
            }
          }
        });
    return new Leaves(batch, leaves);
  }

  public Contributions contributions(Table table) {
    Batch batch = batch(table);
    requireRoom(batch, (long) model.outputs() * model.featureCount(), "contributions");
    TreeShap shap = chosen.shap();
    float[][] biases = biases(batch, shap);
    float[][][] values = new float[batch.rows()][][];
    batch.forRanges(
        threads,
        shap.contributionCost(),
        shap.tileRows(),
        (chunk, from, to, offset) -> shap.contributions(chunk, from, to, values, offset));
    return new Contributions(batch, values, biases);
  }

  /** For each row and output, a matrix with a line and a column for each feature. */
  public Interactions interactions(Table table) {
    int features = model.featureCount();
    if (features > MOST_INTERACTING_FEATURES) {
      throw PARAMETER.error(
          "the model has %d features, and interactions allow %d; ask for contributions instead"
              .formatted(features, MOST_INTERACTING_FEATURES));
    }
    Batch batch = batch(table);
    requireRoom(batch, (long) model.outputs() * features * features, "interactions");
    TreeShap shap = chosen.shap();
    float[][] biases = biases(batch, shap);
    float[][][] values = new float[batch.rows()][][];
    batch.forRanges(
        threads,
        shap.interactionCost(),
        1,
        (chunk, from, to, offset) -> shap.interactions(chunk, from, to, values, offset));
    return new Interactions(batch, features, values, biases);
  }

  /**
   * About the most memory, in bytes, that each thread works in to find the {@link #contributions}
   * of so many rows. {@link #interactions} take that of one row, and twice the size of a matrix.
   */
  public long explanationBytes(int rows) {
    return chosen.shap().workingBytes(rows);
  }

  private float[][] biases(Batch batch, TreeShap shap) {
    float[][] biases = batch.baseMargins(baseMarginColumns, header.baseMargins());
    for (int output = 0; output < biases.length; output++) {
      for (int row = 0; row < batch.rows(); row++) {
        biases[output][row] += (float) shap.expectedValue(output);
      }
    }
    return biases;
  }

  /**
   * Chooses a feature's values from a table, as scikit-learn does. A categorical feature, or one
   * with fewer than {@code points} distinct values, takes all of those, with missing last. Any
   * other takes so many, evenly spaced from its 5th percentile to its 95th.
   */
  public Axis axis(Table table, String feature, int points) {
    return AxisValues.choose(batch(table), header.features(), feature, points);
  }

  /** Over one feature or two, with the {@linkplain Axis#defaultPoints default} {@link #axis}. */
  public PartialDependence partialDependence(Table table, String... features) {
    int points = Axis.defaultPoints(features.length);
    return partialDependence(
        table, Stream.of(features).map(feature -> axis(table, feature, points)).toList());
  }

  /** The mean prediction over a grid of one axis or two. Every row is predicted at every point. */
  public PartialDependence partialDependence(Table table, List<Axis> grid) {
    return partialDependence(table, grid, header.link());
  }

  public PartialDependence partialDependenceOfMargins(Table table, List<Axis> grid) {
    return partialDependence(table, grid, Link.IDENTITY);
  }

  private PartialDependence partialDependence(Table table, List<Axis> axes, Link link) {
    var grid = new Grid(axes, header.features(), signature, model.outputs());
    Batch batch = batch(table);
    float[][] baseMargins = batch.baseMargins(baseMarginColumns, header.baseMargins());
    var averages = new GridAverages(batch, baseMargins, chosen.forest(), link);
    int most = threads == ALL_THREADS ? Runtime.getRuntime().availableProcessors() : threads;
    return new PartialDependence(batch, axes, averages.over(grid, most));
  }

  private FeatureEncoder encoder(Schema schema) {
    if (baseMarginColumns.size() > 1 && baseMarginColumns.size() != model.outputs()) {
      throw PARAMETER.error(
          "there are %d base margin columns for %d outputs; give one, or one for each"
              .formatted(baseMarginColumns.size(), model.outputs()));
    }
    return new FeatureEncoder(header.features(), schema, baseMarginColumns);
  }

  private Batch batch(Table table) {
    Signature found = requireNonNullElse(table.schema().signature(), Signature.EMPTY);
    signature.checkKinds("the model", found, "the data");
    Table marked = MissingMarkers.apply(signature, table);
    var batch =
        new Batch(marked, header.features(), encoder(table.schema()), otherNotations(found));
    if (refusesUnseen) {
      batch.refuseUnseenCategories();
    }
    requireRoom(batch, model.outputs(), "predictions");
    return batch;
  }

  /** A table that was read without {@link #schemaToRead} may have taken 1.200 the other way. */
  private List<String> otherNotations(Signature found) {
    List<String> warnings = new ArrayList<>();
    signature
        .inputs()
        .forEach(
            (column, trained) -> {
              if (trained.contradicts(found.input(column))) {
                warnings.add(
                    "column '%s' was read with another decimal mark or date order than the model's training data"
                        .formatted(column));
              }
            });
    return warnings;
  }

  /** A short table and a wide model can ask for more than any heap holds. */
  private static void requireRoom(Batch batch, long valuesPerRow, String what) {
    double bytes = (double) batch.rows() * valuesPerRow * Float.BYTES;
    if (bytes > Runtime.getRuntime().maxMemory() / 4.0) {
      throw DATA.error(
          "the %s of %d rows, %d a row, need over a quarter of the heap; give fewer rows at a time"
              .formatted(what, batch.rows(), valuesPerRow));
    }
  }
}
