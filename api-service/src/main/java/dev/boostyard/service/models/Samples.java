package dev.boostyard.service.models;

import static dev.boostyard.service.models.Predictions.isSet;
import static java.util.Objects.requireNonNullElse;

import dev.boostyard.api.SampleOptions;
import dev.boostyard.api.SampledFeature;
import dev.boostyard.api.ScoredSample;
import dev.boostyard.engine.BadCellException;
import dev.boostyard.engine.Contributions;
import dev.boostyard.engine.Model;
import dev.boostyard.engine.Prediction;
import dev.boostyard.engine.Predictor;
import dev.boostyard.engine.data.CategorySpellings;
import dev.boostyard.engine.data.Field;
import dev.boostyard.service.admission.Work;
import dev.boostyard.service.datasets.DatasetIndexes;
import dev.boostyard.service.datasets.DatasetReaders;
import dev.boostyard.service.errors.ApiException;
import dev.boostyard.store.datasets.DatasetEntity;
import dev.boostyard.tabular.DataIndex;
import dev.boostyard.tabular.DataReader;
import dev.boostyard.tabular.RowSample;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Scores some rows of a dataset, and gives their values as the model read them. */
@Component
class Samples {
  private static final int USUAL_ROWS = 1_000;
  private static final int MOST_ROWS = 20_000;
  private static final long MOST_BYTES = 32 << 20;

  /** For long text, and for sparse rows that are longer than their dataset's mean. */
  private static final long SPARE_BYTES = 8 << 20;

  /** In memory for one cell or prediction, and for its copy in the answer. */
  private static final long VALUE_BYTES = 48;

  private static final Duration PATIENCE = Duration.ofMinutes(10);

  private final DatasetReaders readers;
  private final DatasetIndexes indexes;

  Samples(DatasetReaders readers, DatasetIndexes indexes) {
    this.readers = readers;
    this.indexes = indexes;
  }

  ScoredSample score(ServedModel served, DatasetEntity dataset, SampleOptions options) {
    Model model = served.model();
    int asked = within("rows", requireNonNullElse(options.rows(), USUAL_ROWS), 1, MOST_ROWS);
    int output = within("output", requireNonNullElse(options.output(), 0), 0, model.outputs() - 1);
    DataIndex index = indexes.of(dataset);
    DataReader data = readers.of(dataset);
    long rowBytes = rowBytes(model, index, isSet(options.explain()));
    int count = Math.clamp(MOST_BYTES / rowBytes, 1, (int) Math.min(asked, index.rows()));
    long room = count * rowBytes + SPARE_BYTES;
    Work.current().reserveAtLeast(count * rowBytes + room);
    long[] rows =
        isSet(options.first())
            ? LongStream.range(0, count).toArray()
            : RowSample.spread(index.rows(), count);
    Predictor predictor = served.predictor(null, null, null).threads(DatasetReaders.THREADS);
    return Work.current()
        .read(
            PATIENCE,
            () -> {
              RowSample sample =
                  RowSample.read(
                      data,
                      index,
                      predictor,
                      labelField(model, index, options.label()),
                      rows,
                      room);
              Prediction prediction = predict(predictor, sample, rows);
              // multi:softmax has a margin for each class, but one prediction.
              int predicted = Math.min(output, prediction.outputs() - 1);
              return new ScoredSample(
                  served.id(),
                  served.name(),
                  served.version(),
                  index.rows(),
                  IntStream.range(0, prediction.rows())
                      .mapToObj(row -> prediction.value(row, predicted))
                      .toList(),
                  model.classLabels().isEmpty() ? List.of() : predictedClasses(model, prediction),
                  labels(model, sample),
                  isSet(options.explain()) ? features(model, predictor, sample, output) : List.of(),
                  Stream.concat(prediction.warnings().stream(), sample.notes().stream()).toList());
            });
  }

  private static int within(String field, int value, int least, int most) {
    if (value < least || value > most) {
      throw ApiException.invalid("%s is %d; choose from %d to %d", field, value, least, most)
          .about(field);
    }
    return value;
  }

  private static long rowBytes(Model model, DataIndex index, boolean explains) {
    long cells =
        index.schema().isSparse()
            ? Math.ceilDiv(index.sparseEntries(), index.rows())
            : model.featureCount();
    long bytes = (cells + model.outputs() + 2) * VALUE_BYTES;
    if (explains) {
      // Every output's contributions, and a copy of the chosen one's.
      bytes += (model.outputs() + 1L) * (model.featureCount() + 1L) * Float.BYTES;
      bytes += 2 * ModelViews.shownFeatures(model).count() * VALUE_BYTES;
    }
    return bytes;
  }

  private static @Nullable Field labelField(Model model, DataIndex index, @Nullable String name) {
    if (name == null) {
      return null;
    }
    return model.classLabels().isEmpty() || index.schema().isSparse()
        ? Field.numeric(name)
        : Field.categorical(name);
  }

  private static Prediction predict(Predictor predictor, RowSample sample, long[] rows) {
    try {
      return predictor.predict(sample.inputs());
    } catch (BadCellException e) {
      throw e.at("row " + (rows[(int) e.row()] + 1), "");
    }
  }

  private static List<Integer> predictedClasses(Model model, Prediction prediction) {
    Map<String, Integer> numbers = positions(model.classLabels(), UnaryOperator.identity());
    return prediction.labels().stream().map(label -> numbers.getOrDefault(label, 0)).toList();
  }

  private static List<@Nullable Float> labels(Model model, RowSample sample) {
    Map<String, Integer> classes = positions(model.classLabels(), Samples::plainClass);
    List<@Nullable Float> labels = new ArrayList<>();
    for (Object cell : sample.labels()) {
      if (classes.isEmpty()) {
        labels.add(cell instanceof Float value && Float.isFinite(value) ? value : null);
      } else {
        Integer number = cell == null ? null : classes.get(plainClass(cell.toString()));
        labels.add(number == null ? null : Float.valueOf(number));
      }
    }
    return labels;
  }

  /** The same for True, 1 and 1.0. */
  private static String plainClass(String label) {
    String plain = CategorySpellings.plain(label);
    return switch (plain) {
      case "false" -> "0";
      case "true" -> "1";
      default -> plain;
    };
  }

  private static List<SampledFeature> features(
      Model model, Predictor predictor, RowSample sample, int output) {
    Contributions shap = predictor.contributions(sample.inputs());
    List<float[]> byRow =
        IntStream.range(0, shap.rows()).mapToObj(row -> shap.values(row, output)).toList();
    boolean isSparse = sample.inputs().schema().isSparse();
    Map<String, Integer> columns =
        positions(sample.inputs().schema().names(), UnaryOperator.identity());
    List<SampledFeature> features = new ArrayList<>();
    for (int feature : ModelViews.shownFeatures(model).toArray()) {
      String name = model.feature(feature).name();
      // Features without names may have been matched by their places.
      int position = isSparse ? feature : columns.getOrDefault(name, feature);
      features.add(
          new SampledFeature(
              name,
              sample.values(position, isSparse),
              byRow.stream().map(row -> row[feature]).toList()));
    }
    for (String name : model.baseMarginColumns()) {
      int position = sample.inputs().schema().require(name, "base_margin");
      features.add(new SampledFeature(name, sample.values(position, false), List.of()));
    }
    return features;
  }

  private static Map<String, Integer> positions(List<String> names, UnaryOperator<String> key) {
    Map<String, Integer> positions = new HashMap<>();
    for (int i = 0; i < names.size(); i++) {
      positions.putIfAbsent(key.apply(names.get(i)), i);
    }
    return positions;
  }
}
