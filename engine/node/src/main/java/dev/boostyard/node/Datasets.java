package dev.boostyard.node;

import dev.boostyard.engine.BadCellException;
import dev.boostyard.engine.Collective;
import dev.boostyard.engine.InvalidInputException;
import dev.boostyard.engine.data.Schema;
import dev.boostyard.engine.data.Table;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** Where a node finds the datasets that its job's spec names. */
public interface Datasets {
  /** What to call a dataset in the log. */
  String displayName(String dataset);

  /**
   * Reads this rank's rows, and no others.
   *
   * @param wanted chooses columns and their types from the file's schema
   * @param notes hears how the file was understood
   */
  Table readShare(
      String dataset, UnaryOperator<Schema> wanted, Collective collective, Consumer<String> notes);

  /**
   * Tells an error in a dataset that has been read by its cell's file, line and text, if it can.
   */
  default InvalidInputException locate(String dataset, BadCellException error) {
    return error;
  }
}
