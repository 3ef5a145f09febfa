package dev.boostyard.service.explanations;

import static java.util.Objects.requireNonNullElse;

import com.google.common.primitives.Doubles;
import dev.boostyard.api.GridAxis;
import dev.boostyard.api.PartialDependenceRequest;
import dev.boostyard.api.PartialDependenceResponse;
import dev.boostyard.engine.Axis;
import dev.boostyard.engine.Model;
import dev.boostyard.engine.PartialDependence;
import dev.boostyard.engine.Predictor;
import dev.boostyard.service.access.Caller;
import dev.boostyard.service.admission.Work;
import dev.boostyard.service.datasets.DatasetIndexes;
import dev.boostyard.service.datasets.DatasetReaders;
import dev.boostyard.service.datasets.Datasets;
import dev.boostyard.service.errors.ApiException;
import dev.boostyard.service.models.ServedModel;
import dev.boostyard.store.datasets.DatasetEntity;
import dev.boostyard.tabular.Grids;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Answers a request for partial dependence. */
@Component
class PartialDependences {
  private static final int USUAL_SAMPLE = 1_000;
  private static final int MOST_SAMPLE = 20_000;

  /** Points times rows, times a row's trees, cells and outputs: up to about a minute's work. */
  private static final long MOST_STEPS = 10_000_000_000L;

  /** In memory for one average, and for its copy in the answer. */
  private static final long AVERAGE_BYTES = 48;

  private final Datasets datasets;
  private final DatasetReaders readers;
  private final DatasetIndexes indexes;

  PartialDependences(Datasets datasets, DatasetReaders readers, DatasetIndexes indexes) {
    this.datasets = datasets;
    this.readers = readers;
    this.indexes = indexes;
  }

  PartialDependenceResponse answer(
      Caller caller, ServedModel served, PartialDependenceRequest request) {
    Model model = served.model();
    checkGrid(request.grid(), model);
    Predictor predictor =
        served
            .predictor(request.waiveBaseMargin(), request.refuseUnseen(), request.rounds())
            .threads(DatasetReaders.THREADS);
    AveragedRows rows = rows(caller, model, predictor, request);
    List<String> warnings = new ArrayList<>(rows.warnings());
    List<Axis> grid = rows.compute(() -> grid(model, predictor, rows, request, warnings));
    admit(grid, model, predictor, rows);
    PartialDependence found =
        rows.compute(
            () ->
                Boolean.TRUE.equals(request.margins())
                    ? predictor.partialDependenceOfMargins(rows.table(), grid)
                    : predictor.partialDependence(rows.table(), grid));
    warnings.addAll(found.warnings());
    return new PartialDependenceResponse(
        served.id(),
        served.name(),
        served.version(),
        grid.stream().map(axis -> new GridAxis(axis.feature(), axis.toList())).toList(),
        found.rows(),
        IntStream.range(0, found.outputs()).mapToObj(found::averages).map(Doubles::asList).toList(),
        warnings);
  }

  /** What can be refused before any row is read. */
  private static void checkGrid(List<GridAxis> grid, Model model) {
    if (grid.isEmpty() || grid.size() > 2) {
      throw ApiException.invalid("grid has %d features; give one or two", grid.size())
          .about("grid");
    }
    for (GridAxis axis : grid) {
      int _ = model.featureIndex(axis.feature());
      List<@Nullable Object> values = axis.values();
      if (values != null && values.stream().anyMatch(v -> v instanceof List || v instanceof Map)) {
        throw ApiException.invalid("a value in grid must be a number, a string, a boolean or null")
            .about("grid");
      }
    }
  }

  private AveragedRows rows(
      Caller caller, Model model, Predictor predictor, PartialDependenceRequest request) {
    if (request.rows() != null && request.dataset() == null && request.sample() == null) {
      return AveragedRows.given(request.rows(), model, predictor);
    }
    if (request.rows() != null || request.dataset() == null) {
      throw ApiException.invalid("give either dataset, with any sample, or rows").about("dataset");
    }
    int sample = requireNonNullElse(request.sample(), USUAL_SAMPLE);
    if (sample < 1 || sample > MOST_SAMPLE) {
      throw ApiException.invalid("sample is %d; choose from 1 to %d", sample, MOST_SAMPLE)
          .about("sample");
    }
    DatasetEntity dataset = datasets.find(caller, request.dataset());
    return AveragedRows.sampled(readers.of(dataset), indexes.of(dataset), sample, model, predictor);
  }

  private static List<Axis> grid(
      Model model,
      Predictor predictor,
      AveragedRows rows,
      PartialDependenceRequest request,
      List<String> warnings) {
    int points = requireNonNullElse(request.points(), Axis.defaultPoints(request.grid().size()));
    List<Axis> grid = new ArrayList<>();
    for (GridAxis axis : request.grid()) {
      List<@Nullable Object> values = axis.values();
      grid.add(
          values == null
              ? predictor.axis(rows.table(), axis.feature(), points)
              : Grids.readAxis(
                  model, predictor.signature(), axis.feature(), values, warnings::add));
    }
    return grid;
  }

  private static void admit(List<Axis> grid, Model model, Predictor predictor, AveragedRows rows) {
    long points = grid.stream().mapToLong(Axis::size).reduce(1, Math::multiplyExact);
    long stepsPerPoint = rows.table().rows() * (predictor.trees() + rows.cells() + model.outputs());
    if (points > MOST_STEPS / stepsPerPoint) {
      throw ApiException.tooLarge(
          "the grid has %d points, and for this model and %d rows may have %d; ask for fewer points or rows, or download the model and run 'boostyard explain'"
              .formatted(points, rows.table().rows(), MOST_STEPS / stepsPerPoint));
    }
    Work.current().reserve(points * model.outputs() * AVERAGE_BYTES);
  }
}
