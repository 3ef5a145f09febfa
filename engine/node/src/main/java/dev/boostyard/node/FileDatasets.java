package dev.boostyard.node;

import dev.boostyard.engine.BadCellException;
import dev.boostyard.engine.Collective;
import dev.boostyard.engine.InvalidInputException;
import dev.boostyard.engine.data.Schema;
import dev.boostyard.engine.data.Table;
import dev.boostyard.tabular.DataReader;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Datasets that every rank can open, and of which each parses its own share. */
public final class FileDatasets implements Datasets {
  private final Function<String, DataReader> readers;

  /** {@code readers} opens a dataset by its name. */
  public FileDatasets(Function<String, DataReader> readers) {
    this.readers = readers;
  }

  @Override
  public String displayName(String dataset) {
    return dataset;
  }

  @Override
  public Table readShare(
      String dataset, UnaryOperator<Schema> wanted, Collective gang, Consumer<String> notes) {
    return readers.apply(dataset).onNote(notes).readShare(gang, wanted);
  }

  @Override
  public InvalidInputException locate(String dataset, BadCellException error) {
    DataReader reader = readers.apply(dataset);
    return reader.locate(error, reader.scan());
  }
}
