package dev.boostyard.tabular;

import static java.util.Objects.requireNonNull;

import dev.boostyard.engine.data.Chunk;
import dev.boostyard.engine.data.Column;
import dev.boostyard.engine.data.Schema;
import dev.boostyard.engine.data.SparseRows;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a block, parsed. Their numbers are not known until those before them are counted.
 *
 * @param lastRow its line in a block of text and, in LIBSVM, its text
 */
record Batch(
    Block block,
    Tally tally,
    Map<String, Column> columns,
    Map<String, List<String>> texts,
    @Nullable SparseRows sparse,
    Finding lastRow) {

  /** Stands for the rows of a part that could not be parsed. */
  static Batch failed(int part, MalformedLine failure) {
    var tally = new Tally();
    tally.failure = new Finding(part, failure.line, failure.cause);
    tally.endsInQuote = failure.endsInQuote;
    return new Batch(new Block(part, 0, 0, 0), tally, Map.of(), Map.of(), null, tally.failure);
  }

  Chunk chunk(long firstRow, Schema wanted) {
    SparseRows features = wanted.isSparse() ? sparse : null;
    if (features != null && tally.sparseWidth > wanted.sparseWidth()) {
      features = SparseBuilder.below(wanted.sparseWidth(), features);
    }
    return new Chunk(
        firstRow,
        (int) block.rows(),
        wanted.fields().stream().map(field -> requireNonNull(columns.get(field.name()))).toList(),
        features);
  }

  /** A column that cannot be read is blank. */
  List<List<String>> texts(List<String> names) {
    List<String> blank = Collections.nCopies((int) block.rows(), "");
    return names.stream().map(name -> texts.getOrDefault(name, blank)).toList();
  }
}
