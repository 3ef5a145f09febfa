package dev.boostyard.engine.internal.dataset;

import static dev.boostyard.engine.InvalidInputException.Kind.DATA;

import dev.boostyard.engine.ColumnRoles;
import dev.boostyard.engine.internal.model.ObjectiveKind;
import dev.boostyard.engine.internal.support.ExecutionContext;
import java.util.List;
import java.util.function.IntPredicate;

/**
 * The fold that holds out each of this node's rows.
 *
 * @param names of the folds, from fold 1
 * @param folds by row, from 1; 0 for a row that none holds out
 * @param forward whether a fold learns only from the rows of earlier ones, rather than all others
 */
public record FoldAssignment(List<String> names, byte[] folds, boolean forward) {
  public static final int DEFAULT_COUNT = 5;

  public static boolean hasClasses(ObjectiveKind objective, ColumnRoles roles) {
    return (objective.isBinary() || objective.isMulticlass()) && roles.label().size() == 1;
  }

  public int count() {
    return names.size();
  }

  /** All nodes must call this together. */
  public Fold select(int number, Targets targets, ExecutionContext context) {
    IntPredicate learns = row -> forward ? folds[row] < number : folds[row] != number;
    var fold =
        new Fold(
            number,
            Fold.Selection.of(targets, learns, context),
            Fold.Selection.of(targets, row -> folds[row] == number, context));
    if (fold.training().targets().totalRows() == 0 || fold.heldOut().targets().totalRows() == 0) {
      throw DATA.errorIn(
          "folds", "%s rows are too few for %s folds".formatted(targets.totalRows(), count()));
    }
    return fold;
  }
}
