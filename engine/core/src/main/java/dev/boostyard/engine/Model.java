package dev.boostyard.engine;

import static dev.boostyard.engine.InvalidInputException.Kind.PARAMETER;

import dev.boostyard.engine.data.Field;
import dev.boostyard.engine.data.Schema;
import dev.boostyard.engine.data.Signature;
import dev.boostyard.engine.data.Table;
import dev.boostyard.engine.internal.explain.Grid;
import dev.boostyard.engine.internal.explain.TreeShap;
import dev.boostyard.engine.internal.format.ModelReader;
import dev.boostyard.engine.internal.format.ModelWriter;
import dev.boostyard.engine.internal.matrix.Dictionary;
import dev.boostyard.engine.internal.matrix.FeatureSet;
import dev.boostyard.engine.internal.model.Ensemble;
import dev.boostyard.engine.internal.model.ModelHeader;
import dev.boostyard.engine.internal.model.ModelSignatures;
import dev.boostyard.engine.internal.params.Settings;
import dev.boostyard.engine.internal.params.TreeParameters;
import dev.boostyard.engine.internal.predict.Forest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Gradient-boosted trees, trained here or by XGBoost. A model is immutable, and any number of
 * threads may predict from it at once.
 *
 * {@snippet :
 * Model model = Model.read(Path.of("model.json"));
 * Table rows = Table.builder().numbers("age", 31, 58).categories("plan", "free", "pro").build();
 * float first = model.predict(rows).value(0);
 * }
 */
public final class Model {
  private static final Pattern ALPHA = Pattern.compile("\\d*\\.?\\d+([eE]-?\\d)?");

  private static final String BEST_ITERATION = "best_iteration";

  private final Ensemble ensemble;
  private final ModelHeader header;
  private final List<Ensemble.Member> members;
  private final Forest forest;
  private final List<String> classLabels;
  private final Signature signature;
  private volatile @Nullable TreeShap shap;

  /** Flattening trees takes longer than predicting a row, so the last choice of rounds is kept. */
  private volatile @Nullable Slice slice;

  private volatile @Nullable Model byDefault;

  private record Slice(int from, int to, Model model) {}

  Model(Ensemble ensemble) {
    this.ensemble = ensemble;
    header = ensemble.header();
    members = ensemble.members();
    forest = new Forest(members);
    signature = ModelSignatures.toReadBy(header);
    int binaryClasses = header.objective().isBinary() && header.outputs() == 1 ? 2 : 0;
    int classes = header.objective().isMulticlass() ? header.outputs() : binaryClasses;
    classLabels =
        classes > 0 && !header.classLabels().isEmpty()
            ? List.copyOf(header.classLabels())
            : IntStream.range(0, classes).mapToObj(Integer::toString).toList();
  }

  /** Reads a file as {@link #read(byte[])} does. */
  public static Model read(Path file) throws IOException {
    return read(ModelReader.bytesOf(file));
  }

  /**
   * Reads a model in either format, written here or by XGBoost 1.7 or later.
   *
   * @throws InvalidInputException of kind {@code MODEL}, if the bytes are anything else
   */
  public static Model read(byte[] bytes) {
    return new Model(ModelReader.read(bytes));
  }

  /** Reads a file as {@link #read(byte[], long)} does. */
  public static Model read(Path file, long memory) throws IOException {
    return read(ModelReader.bytesOf(file), memory);
  }

  /**
   * As {@link #read(byte[])}, but refuses a file that takes more than {@code memory} bytes once
   * decoded.
   */
  public static Model read(byte[] bytes, long memory) {
    return new Model(ModelReader.read(bytes, memory));
  }

  /** The model as a file that XGBoost loads. The same model always gives the same bytes. */
  public byte[] toBytes(ModelFormat format) {
    return switch (format) {
      case JSON -> ModelWriter.toJson(ensemble);
      case UBJSON -> ModelWriter.toUbjson(ensemble);
    };
  }

  /** Writes JSON if the name ends in {@code .json}, else UBJSON: XGBoost expects it that way. */
  public void write(Path file) throws IOException {
    boolean json = file.toString().endsWith(".json");
    Files.write(file, toBytes(json ? ModelFormat.JSON : ModelFormat.UBJSON));
  }

  /** XGBoost's name for the objective, such as {@code binary:logistic}. */
  public String objective() {
    return header.objective().id();
  }

  public int featureCount() {
    return header.features().count();
  }

  /** Empty if the features have no names; they are then called {@code f0}, {@code f1}, …. */
  public List<String> featureNames() {
    return header.features().names();
  }

  /** A feature's name, and the type to give it as. */
  public Field feature(int index) {
    FeatureSet features = header.features();
    Dictionary dictionary = features.dictionaries().get(index);
    return dictionary == null || dictionary.kind() == Dictionary.Kind.BARE_CODES
        ? Field.numeric(features.name(index))
        : Field.categorical(features.name(index));
  }

  /**
   * The index of the feature with this name.
   *
   * @throws InvalidInputException if there is none
   */
  public int featureIndex(String name) {
    return Grid.position(header.features(), name);
  }

  /** The categories that a feature knows, in order of code; empty for a numeric feature. */
  public List<String> categories(int feature) {
    Dictionary dictionary = header.features().dictionaries().get(feature);
    return dictionary == null ? List.of() : dictionary.names();
  }

  /** What the inputs mean, as far as the file tells. */
  public Signature signature() {
    return signature;
  }

  /** False for a file from XGBoost, which tells only what is a category. */
  public boolean recordsSignature() {
    return header.signature() != null;
  }

  /** The parameters that shaped the trees and were not defaults, if the file records them. */
  public Optional<Parameters> treeParameters() {
    return Optional.ofNullable(header.treeParameters())
        .map(_ -> new Parameters(TreeParameters.inherit(Settings.parse(Map.of()), header)));
  }

  /** How many margins a row has: classes of a multiclass model, label columns or alphas. */
  public int outputs() {
    return header.outputs();
  }

  /** The quantile or expectile that each output estimates; empty for any other objective. */
  public List<Float> alphas() {
    Map<String, String> settings = header.objectiveSettings();
    String listed =
        settings.getOrDefault("quantile_alpha", settings.getOrDefault("expectile_alpha", ""));
    List<Float> alphas =
        ALPHA.matcher(listed).results().map(each -> Float.valueOf(each.group())).toList();
    return alphas.size() == outputs() ? alphas : List.of();
  }

  /** A classifier's labels by class number; empty for any other model. */
  public List<String> classLabels() {
    return classLabels;
  }

  /** The columns that replaced the intercept in training, and must in prediction. */
  public List<String> baseMarginColumns() {
    return List.copyOf(header.baseMarginColumns());
  }

  public int rounds() {
    return ensemble.rounds().size();
  }

  public int trees() {
    return members.size();
  }

  /** The tree with this index, from 0 in the order of the model file. */
  public DecisionTree tree(int index) {
    if (index < 0 || index >= trees()) {
      throw PARAMETER.error(
          "there is no tree %d; the model has %d, numbered from 0".formatted(index, trees()));
    }
    int round = 0;
    for (int rest = index; rest >= ensemble.rounds().get(round).size(); round++) {
      rest -= ensemble.rounds().get(round).size();
    }
    return new DecisionTree(members.get(index), round);
  }

  /** The best round, from 0, if early stopping chose one. */
  public OptionalInt bestIteration() {
    String round = header.attributes().getOrDefault(BEST_ITERATION, "");
    return round.matches("[0-9]{1,9}")
        ? OptionalInt.of(Integer.parseInt(round))
        : OptionalInt.empty();
  }

  /**
   * How many rounds predict unless others are chosen. That is as in the tool that saved the model:
   * all of them, except that XGBoost's scikit-learn wrappers stop at the best.
   */
  public int defaultRounds() {
    boolean isWrapped = header.attributes().containsKey(ModelSignatures.SCIKIT_LEARN);
    return (isWrapped && bestIteration().isPresent() ? Rounds.BEST : Rounds.ALL).to(this);
  }

  /** XGBoost's free attributes, such as {@code best_score}. */
  public Map<String, String> attributes() {
    return Map.copyOf(header.attributes());
  }

  /** The model as it was after {@code count} rounds. */
  public Model firstRounds(int count) {
    if (count < 0 || count > rounds()) {
      throw PARAMETER.error(
          "%d rounds are asked for; choose from 0 to the model's %d".formatted(count, rounds()));
    }
    Map<String, String> attributes = new HashMap<>(header.attributes());
    if (bestIteration().orElse(-1) >= count) {
      attributes.keySet().removeAll(List.of(BEST_ITERATION, "best_score"));
    }
    return new Model(
        new Ensemble(header.withAttributes(attributes), ensemble.rounds().subList(0, count)));
  }

  /** The features that some split uses, by name, the most important first. */
  public Map<String, Double> importance(Importance type) {
    return type.measure(ensemble);
  }

  /** Margins, leaves and explanations, and the options of prediction. */
  public Predictor predictor() {
    return new Predictor(this);
  }

  /** Short for {@link Predictor#predict} with the default options. */
  public Prediction predict(Table table) {
    return predictor().predict(table);
  }

  /** Short for {@link Predictor#schemaToRead} with the default options. */
  public Schema schemaToRead(Schema fileSchema) {
    return predictor().schemaToRead(fileSchema);
  }

  @Override
  public String toString() {
    return "Model[%s, %d features, %d rounds]".formatted(objective(), featureCount(), rounds());
  }

  /** The model of the {@link #defaultRounds}. */
  Model byDefault() {
    Model known = byDefault;
    if (known == null) {
      known = slice(0, defaultRounds());
      byDefault = known;
    }
    return known;
  }

  /** The model of just these rounds. */
  Model slice(int from, int to) {
    if (from == 0 && to == rounds()) {
      return this;
    }
    Slice last = slice;
    if (last == null || last.from != from || last.to != to) {
      last =
          new Slice(from, to, new Model(new Ensemble(header, ensemble.rounds().subList(from, to))));
      slice = last;
    }
    return last.model;
  }

  Ensemble ensemble() {
    return ensemble;
  }

  List<Ensemble.Member> members() {
    return members;
  }

  Forest forest() {
    return forest;
  }

  TreeShap shap() {
    TreeShap prepared = shap;
    if (prepared == null) {
      prepared = new TreeShap(ensemble);
      shap = prepared;
    }
    return prepared;
  }
}
