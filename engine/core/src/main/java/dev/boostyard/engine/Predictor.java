package dev.boostyard.engine;

import static dev.boostyard.engine.InvalidInputException.Kind.DATA;
import static dev.boostyard.engine.InvalidInputException.Kind.PARAMETER;

import dev.boostyard.engine.data.Field;
import dev.boostyard.engine.data.Schema;
import dev.boostyard.engine.data.Table;
import dev.boostyard.engine.internal.matrix.FeatureEncoder;
import dev.boostyard.engine.internal.model.Ensemble.Member;
import dev.boostyard.engine.internal.model.ModelHeader;
import dev.boostyard.engine.internal.model.ObjectiveKind;
import dev.boostyard.engine.internal.predict.Batch;
import dev.boostyard.engine.internal.predict.TreeShap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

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

  /** About how many times as much it takes to explain a row as to predict it. */
  private static final int EXPLANATION_COST = 100;

  private final Model model;
  private final ModelHeader header;
  private final int threads;
  private final boolean refusesUnseen;
  private final List<String> baseMarginColumns;

  Predictor(Model model) {
    this(model, ALL_THREADS, false, model.baseMarginColumns());
  }

  private Predictor(
      Model model, int threads, boolean refusesUnseen, List<String> baseMarginColumns) {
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
    return new Predictor(model, count, refusesUnseen, baseMarginColumns);
  }

  /** Makes an unseen category an error, instead of a missing value and a warning. */
  public Predictor refuseUnseenCategories(boolean refuse) {
    return new Predictor(model, threads, refuse, baseMarginColumns);
  }

  /** Starts each row from these columns, one for all outputs or one each, not the intercept. */
  public Predictor baseMargin(String... columns) {
    return new Predictor(model, threads, refusesUnseen, List.of(columns));
  }

  /** Starts from the intercept, even if the model was trained with base margins. */
  public Predictor withoutBaseMargin() {
    return baseMargin();
  }

  /** Checks that a file has what prediction needs, and says which columns to read as which type. */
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
    return new Schema(fields.stream().distinct().toList(), fileSchema.sparseWidth());
  }

  /** What XGBoost's {@code Booster.predict} gives, and a classifier's labels. */
  public Prediction predict(Table table) {
    Batch batch = batch(table);
    float[][] values = batch.baseMargins(baseMarginColumns, header.baseMargins());
    int[] classes = new int[model.classLabels().isEmpty() ? 0 : batch.rows()];
    batch.forRanges(
        threads,
        model.trees(),
        (block, from, to, offset) -> {
          model.forest().addTo(block, from, to, values, offset);
          for (int row = offset + from; row < Math.min(offset + to, classes.length); row++) {
            classes[row] = likeliestClass(values, row);
          }
          header.link().toPredictions(values, offset + from, offset + to);
        });
    List<String> labels = Arrays.stream(classes).mapToObj(model.classLabels()::get).toList();
    if (header.objective() != ObjectiveKind.SOFTMAX) {
      return new Prediction(batch, values, labels);
    }
    for (int row = 0; row < classes.length; row++) {
      values[0][row] = classes[row];
    }
    return new Prediction(batch, new float[][] {values[0]}, labels);
  }

  /** The sums of the trees, before the objective turns them into predictions. */
  public Prediction margins(Table table) {
    Batch batch = batch(table);
    float[][] margins = batch.baseMargins(baseMarginColumns, header.baseMargins());
    batch.forRanges(
        threads,
        model.trees(),
        (block, from, to, offset) -> model.forest().addTo(block, from, to, margins, offset));
    return new Prediction(batch, margins, List.of());
  }

  public Leaves leaves(Table table) {
    Batch batch = batch(table);
    requireRoom(batch, model.trees(), "leaf indices");
    List<Member> members = model.members();
    int[][] leaves = new int[batch.rows()][members.size()];
    batch.forRanges(
        threads,
        members.size(),
        (block, from, to, offset) -> {
          for (int tree = 0; tree < members.size(); tree++) {
            for (int row = from; row < to; row++) {
              leaves[offset + row][tree] = members.get(tree).tree().leaf(block, row);
            }
          }
        });
    return new Leaves(batch, leaves);
  }

  public Contributions contributions(Table table) {
    Batch batch = batch(table);
    requireRoom(batch, (long) model.outputs() * model.featureCount(), "contributions");
    TreeShap shap = model.shap();
    float[][] biases = batch.baseMargins(baseMarginColumns, header.baseMargins());
    for (int output = 0; output < biases.length; output++) {
      for (int row = 0; row < batch.rows(); row++) {
        biases[output][row] += (float) shap.expectedValue(output);
      }
    }
    float[][][] values = new float[batch.rows()][][];
    batch.forRanges(
        threads,
        (long) model.trees() * EXPLANATION_COST,
        (block, from, to, offset) -> shap.explain(block, from, to, values, offset));
    return new Contributions(batch, values, biases);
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
    var batch = new Batch(table, header.features(), encoder(table.schema()));
    if (refusesUnseen) {
      batch.refuseUnseenCategories();
    }
    requireRoom(batch, model.outputs(), "predictions");
    return batch;
  }

  private int likeliestClass(float[][] margins, int row) {
    if (header.objective().isBinary()) {
      return margins[0][row] > 0 ? 1 : 0;
    }
    int best = 0;
    for (int output = 1; output < margins.length; output++) {
      best = margins[output][row] > margins[best][row] ? output : best;
    }
    return best;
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
