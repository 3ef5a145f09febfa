package dev.boostyard.service.jobs.checks;

import static dev.boostyard.engine.InvalidInputException.Kind.DATA;

import dev.boostyard.api.ApiJson;
import dev.boostyard.api.JobSearch;
import dev.boostyard.api.Quantities;
import dev.boostyard.engine.ColumnRoles;
import dev.boostyard.engine.Folds;
import dev.boostyard.engine.InvalidInputException;
import dev.boostyard.engine.TrainingSpec;
import dev.boostyard.engine.data.ColumnType;
import dev.boostyard.service.errors.ApiException;
import dev.boostyard.tabular.ColumnProfile;
import dev.boostyard.tabular.DataIndex;
import dev.boostyard.tabular.RowReader;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Refuses the folds that a dataset's scan already shows to be impossible. It counts only the values
 * of text columns, so the nodes find the other causes.
 */
public final class TuningChecks {
  /** Trials repeat their choices. */
  private static final int MOST_SEARCH_BYTES = 64 << 10;

  private TuningChecks() {}

  static void checkSize(@Nullable JobSearch search) {
    if (search != null && ApiJson.mapper().writeValueAsBytes(search).length > MOST_SEARCH_BYTES) {
      throw ApiException.invalid(
              "search may have %s; give ranges in place of long lists of choices",
              Quantities.formatBytes(MOST_SEARCH_BYTES))
          .about("space");
    }
  }

  public static void checkFolds(TrainingSpec spec, DataIndex train) {
    Integer folds = spec.folds().map(Folds::count).orElse(null);
    if (folds == null) {
      return;
    }
    if (train.rows() < folds) {
      throw tooFew(folds, "rows", train.rows());
    }
    ColumnRoles roles = spec.roles();
    if (roles.foldTime().isPresent() || roles.foldColumn().isPresent()) {
      return;
    }
    Optional<String> group = roles.validationGroup().or(roles::qid);
    if (group.isPresent()) {
      long groups =
          profileOf(group.get(), train)
              .map(column -> column.distinctCount().orElse(folds))
              .orElse((long) folds);
      if (groups < folds) {
        throw tooFew(folds, "groups in '%s'".formatted(group.get()), groups);
      }
    } else if (roles.label().size() == 1 && spec.folds().map(Folds::stratified).orElse(true)) {
      profileOf(roles.label().getFirst(), train).ifPresent(label -> checkClasses(label, folds));
    }
  }

  private static void checkClasses(ColumnProfile label, int folds) {
    if (label.type() != ColumnType.CATEGORICAL) {
      return;
    }
    label
        .topCategories()
        .forEach(
            (name, rows) -> {
              if (rows < folds) {
                throw DATA.errorIn(
                    "folds",
                    "class %s has only %d of the rows, too few for %d stratified folds; use fewer folds, or set stratified to false"
                        .formatted(RowReader.quote(name), rows, folds));
              }
            });
  }

  private static Optional<ColumnProfile> profileOf(String column, DataIndex index) {
    return index.columns().stream().filter(profile -> profile.name().equals(column)).findAny();
  }

  private static InvalidInputException tooFew(int folds, String what, long count) {
    return DATA.errorIn(
        "folds",
        "%d folds need at least %d %s, but there are only %d; use fewer folds"
            .formatted(folds, folds, what, count));
  }
}
