package dev.boostyard.service.jobs.checks;

import static dev.boostyard.engine.InvalidInputException.Kind.DATA;
import static java.util.Objects.requireNonNull;

import dev.boostyard.api.EvaluationSet;
import dev.boostyard.api.JobData;
import dev.boostyard.api.JobKind;
import dev.boostyard.engine.InvalidInputException;
import dev.boostyard.engine.TrainingSpec;
import dev.boostyard.engine.data.Schema;
import dev.boostyard.service.access.Caller;
import dev.boostyard.service.datasets.Datasets;
import dev.boostyard.service.errors.ApiException;
import dev.boostyard.service.models.Models;
import dev.boostyard.service.models.ServedModel;
import dev.boostyard.service.support.Names;
import dev.boostyard.tabular.DataIndex;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** The datasets and the model that a job reads. */
@Service
public class JobInputs {
  private static final int MAX_EVALUATION_SETS = 32;

  private final Datasets datasets;
  private final Models models;

  JobInputs(Datasets datasets, Models models) {
    this.datasets = datasets;
    this.models = models;
  }

  /** Checks that every dataset can be read as the job wants, and describes the training data. */
  public DataIndex check(Caller caller, JobData data, TrainingSpec training) {
    DataIndex train = datasets.index(caller, data.train());
    Schema wanted = training.schemaToRead(train.schema());
    train.check(wanted);
    // Where the rows would have to be scanned again, only the nodes learn what they mean.
    Schema toRead = train.fittedTo(wanted).map(fitted -> fitted.describe(wanted)).orElse(wanted);
    checkEvaluationNames(data);
    for (EvaluationSet set : requireNonNull(data.evals())) {
      try {
        DataIndex rows = datasets.index(caller, set.dataset());
        rows.check(training.evaluationSchema(toRead, rows.schema()));
      } catch (InvalidInputException e) {
        throw e.kind().error("evaluation set '%s': %s".formatted(set.name(), e.getMessage()), e);
      }
    }
    return train;
  }

  /** Nodes get only a model's file, which may lack the markers that were stored beside it. */
  public static void checkMarkers(ServedModel continued, DataIndex train) {
    List<String> unknown = new ArrayList<>(continued.signature().missing());
    unknown.removeAll(continued.model().signature().missing());
    unknown.removeAll(requireNonNull(train.schema().signature()).missing());
    if (!unknown.isEmpty()) {
      throw DATA.error(
          "the model to continue took %s for missing, which its file does not record; add the dataset with that in the option missing"
              .formatted(String.join(", ", unknown)));
    }
  }

  static void checkEvaluationNames(JobData data) {
    List<EvaluationSet> evals = requireNonNull(data.evals());
    if (evals.size() > MAX_EVALUATION_SETS) {
      throw ApiException.invalid("a job may have %d evaluation sets", MAX_EVALUATION_SETS);
    }
    for (EvaluationSet set : evals) {
      if (!Names.isValid(set.name())) {
        throw ApiException.invalid("an evaluation set is named '%s'; %s", set.name(), Names.RULE);
      }
    }
  }

  /**
   * Locks what the job reads, always in one order, so that none is deleted before the job is seen.
   */
  public Set<UUID> hold(Caller caller, JobKind.Training kind, @Nullable String continueFrom) {
    Set<UUID> inputs = new HashSet<>();
    JobData data = kind.data();
    Stream.concat(
            Stream.of(data.train()),
            requireNonNull(data.evals()).stream().map(EvaluationSet::dataset))
        .filter(_ -> kind instanceof JobKind.OnDatasets)
        .sorted()
        .forEachOrdered(id -> inputs.add(datasets.lock(caller, id).id()));
    if (continueFrom != null) {
      inputs.add(models.lock(caller, continueFrom).id());
    }
    return inputs;
  }
}
