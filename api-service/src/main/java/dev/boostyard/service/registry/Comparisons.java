package dev.boostyard.service.registry;

import static java.util.Objects.requireNonNullElse;

import dev.boostyard.api.ComparedMetric;
import dev.boostyard.api.ComparedModel;
import dev.boostyard.api.Comparison;
import dev.boostyard.api.ComparisonRequest;
import dev.boostyard.api.StoredModel;
import dev.boostyard.engine.BadCellException;
import dev.boostyard.engine.ColumnRoles;
import dev.boostyard.engine.Evaluation;
import dev.boostyard.engine.InvalidInputException;
import dev.boostyard.engine.MetricDirection;
import dev.boostyard.engine.Predictor;
import dev.boostyard.engine.data.Schema;
import dev.boostyard.service.access.Caller;
import dev.boostyard.service.admission.Work;
import dev.boostyard.service.datasets.DatasetIndexes;
import dev.boostyard.service.datasets.DatasetReaders;
import dev.boostyard.service.datasets.Datasets;
import dev.boostyard.service.errors.ApiException;
import dev.boostyard.service.models.Models;
import dev.boostyard.service.models.ResolvedModel;
import dev.boostyard.service.models.ServedModel;
import dev.boostyard.store.datasets.DatasetEntity;
import dev.boostyard.tabular.DataIndex;
import dev.boostyard.tabular.DataReader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Scores several models on one dataset, one after another, by the metrics of training. */
@Service
class Comparisons {
  private static final int MOST_MODELS = 10;
  private static final int MOST_METRICS = 20;
  private static final Duration PATIENCE = Duration.ofMinutes(10);

  private final Models models;
  private final Datasets datasets;
  private final DatasetIndexes indexes;
  private final DatasetReaders readers;

  Comparisons(Models models, Datasets datasets, DatasetIndexes indexes, DatasetReaders readers) {
    this.models = models;
    this.datasets = datasets;
    this.indexes = indexes;
    this.readers = readers;
  }

  Comparison compare(Caller caller, ComparisonRequest request) {
    requireCount("models", request.models(), 1, MOST_MODELS);
    List<String> asked = requireNonNullElse(request.metrics(), List.of());
    requireCount("metrics", asked, 0, MOST_METRICS);
    List<ResolvedModel> pinned =
        request.models().stream().map(each -> models.resolve(caller, each)).toList();
    DatasetEntity dataset = datasets.find(caller, request.dataset());
    DataIndex index = indexes.of(dataset);
    List<StoredModel> stored =
        pinned.stream().map(model -> models.find(caller, model.reference()).description()).toList();
    List<String> metrics = asked.isEmpty() ? trainingMetrics(stored.getFirst()) : asked;
    List<ComparedModel> results = new ArrayList<>();
    for (int i = 0; i < pinned.size(); i++) {
      ServedModel served = models.serve(caller, pinned.get(i).reference());
      ColumnRoles roles = rolesOf(request, stored.get(i), stored);
      try {
        Evaluation evaluation = new Evaluation(served.model(), roles, metrics);
        metrics = evaluation.metrics();
        results.add(score(served, evaluation, readers.of(dataset), index));
      } catch (InvalidInputException e) {
        String message = served.resolved().reference() + ": " + e.getMessage();
        throw e.field()
            .map(field -> e.kind().errorIn(field, message))
            .orElse(e.kind().error(message));
      }
    }
    return new Comparison(
        dataset.id().toString(),
        dataset.description().filename(),
        index.rows(),
        metrics.stream()
            .map(
                name ->
                    new ComparedMetric(
                        name, MetricDirection.of(name).orElseThrow() == MetricDirection.MAXIMIZE))
            .toList(),
        results);
  }

  private static void requireCount(String field, List<String> items, int least, int most) {
    if (items.size() < least || items.size() > most) {
      throw ApiException.invalid(
              "%s has %d entries; give from %d to %d", field, items.size(), least, most)
          .about(field);
    }
  }

  /** Users' own code may have reported metrics that the engine does not have. */
  private static List<String> trainingMetrics(StoredModel model) {
    return model.metrics().values().stream()
        .flatMap(scores -> scores.keySet().stream())
        .distinct()
        .filter(name -> MetricDirection.of(name).isPresent())
        .limit(MOST_METRICS)
        .toList();
  }

  /** An imported model has no label on record, and takes that of another. */
  private static ColumnRoles rolesOf(
      ComparisonRequest request, StoredModel model, List<StoredModel> all) {
    List<String> label = requireNonNullElse(request.label(), List.of());
    if (label.isEmpty() && request.labelLowerBound() == null && request.labelUpperBound() == null) {
      label =
          Stream.concat(Stream.of(model), all.stream())
              .map(each -> requireNonNullElse(each.label(), List.<String>of()))
              .filter(columns -> !columns.isEmpty())
              .findFirst()
              .orElseThrow(
                  () ->
                      ApiException.invalid(
                              "label needs a value, since none of the models has one on record")
                          .about("label"));
    }
    return ColumnRoles.builder()
        .label(label)
        .labelBounds(request.labelLowerBound(), request.labelUpperBound())
        .weight(request.weight())
        .qid(request.qid())
        .build();
  }

  private static ComparedModel score(
      ServedModel served, Evaluation evaluation, DataReader data, DataIndex index) {
    Predictor predictor = served.predictor(null, null, null).threads(DatasetReaders.THREADS);
    Schema wanted = evaluation.schemaToRead(predictor, index.schema());
    Work work = Work.current();
    work.reserveForStep(evaluation.estimateMemory(index.rows()));
    Evaluation.Result result =
        work.read(
            PATIENCE,
            () -> {
              try {
                return evaluation.run(
                    predictor,
                    rows ->
                        data.stream(index, wanted, List.of(), (chunk, _) -> rows.accept(chunk)));
              } catch (BadCellException e) {
                throw data.locate(e, index);
              }
            });
    Map<String, @Nullable Double> scores = new LinkedHashMap<>();
    result
        .scores()
        .forEach((metric, value) -> scores.put(metric, Double.isFinite(value) ? value : null));
    return new ComparedModel(
        served.id(), served.name(), served.version(), scores, result.warnings());
  }
}
