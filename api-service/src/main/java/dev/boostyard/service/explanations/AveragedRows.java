package dev.boostyard.service.explanations;

import dev.boostyard.engine.BadCellException;
import dev.boostyard.engine.InvalidInputException;
import dev.boostyard.engine.Model;
import dev.boostyard.engine.Predictor;
import dev.boostyard.engine.data.Table;
import dev.boostyard.service.admission.Work;
import dev.boostyard.service.errors.ApiException;
import dev.boostyard.service.models.JsonRows;
import dev.boostyard.tabular.DataIndex;
import dev.boostyard.tabular.DataReader;
import dev.boostyard.tabular.RowSample;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The rows that partial dependence averages over, with their memory reserved.
 *
 * @param cells about how many values a row has
 * @param locator tells an engine's error by the row as the user counts it
 */
record AveragedRows(
    Table table,
    long cells,
    List<String> warnings,
    Function<BadCellException, InvalidInputException> locator) {
  private static final long MOST_SAMPLE_BYTES = 64 << 20;

  /** For long text, and for sparse rows that are longer than their dataset's mean. */
  private static final long SPARE_BYTES = 8 << 20;

  /** In memory for one cell or margin, and for each thread's copy of it. */
  private static final long VALUE_BYTES = 64;

  private static final Duration PATIENCE = Duration.ofMinutes(10);

  static AveragedRows given(
      List<Map<String, @Nullable Object>> rows, Model model, Predictor predictor) {
    if (rows.isEmpty()) {
      throw ApiException.invalid("rows is empty; give at least one").about("rows");
    }
    long cells = Math.ceilDiv(rows.stream().mapToLong(Map::size).sum(), rows.size());
    Work.current().reserve(rows.size() * (cells + model.outputs()) * VALUE_BYTES);
    var json = new JsonRows(rows, model);
    List<String> warnings = new ArrayList<>();
    Table table = Work.current().compute(() -> json.toTable(predictor, warnings));
    return new AveragedRows(table, cells, warnings, json::locate);
  }

  /** Takes fewer rows than {@code asked} of a very wide model. */
  static AveragedRows sampled(
      DataReader data, DataIndex index, int asked, Model model, Predictor predictor) {
    long cells =
        index.schema().isSparse()
            ? Math.ceilDiv(index.sparseEntries(), index.rows())
            : model.featureCount();
    long rowBytes = (cells + model.outputs()) * VALUE_BYTES;
    long[] rows =
        RowSample.spread(index.rows(), Math.clamp(MOST_SAMPLE_BYTES / rowBytes, 1, asked));
    long room = rows.length * rowBytes + SPARE_BYTES;
    Work.current().reserve(room);
    RowSample sample =
        Work.current()
            .read(PATIENCE, () -> RowSample.read(data, index, predictor, null, rows, room));
    return new AveragedRows(
        sample.inputs(), cells, sample.notes(), e -> e.at("row " + (rows[(int) e.row()] + 1), ""));
  }

  /** Runs a long task on the table. */
  <T> T compute(Supplier<T> task) {
    try {
      return Work.current().compute(task);
    } catch (BadCellException e) {
      throw locator.apply(e);
    }
  }
}
