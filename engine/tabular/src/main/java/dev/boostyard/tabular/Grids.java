package dev.boostyard.tabular;

import de.siegmar.fastcsv.writer.CsvWriter;
import dev.boostyard.engine.Axis;
import dev.boostyard.engine.Excerpt;
import dev.boostyard.engine.InvalidInputException;
import dev.boostyard.engine.Model;
import dev.boostyard.engine.PartialDependence;
import dev.boostyard.engine.data.Field;
import dev.boostyard.engine.data.Schema;
import dev.boostyard.engine.data.Signature;
import dev.boostyard.engine.data.Table;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The grids of partial dependence: their values from text, and their averages as CSV. */
public final class Grids {
  private Grids() {}

  /** Reads nulls, numbers, booleans and strings as {@link RowReader} would a feature's cells. */
  public static Axis readAxis(
      Model model,
      Signature signature,
      String feature,
      List<? extends @Nullable Object> values,
      Consumer<String> onWarning) {
    Field field = model.feature(model.featureIndex(feature));
    try {
      Table table =
          new RowReader(signature, onWarning)
              .read(
                  Schema.dense(List.of(field)).withSignature(signature),
                  values.size(),
                  (row, _) -> values.get(row));
      return new Axis(feature, table.chunks().getFirst().columns().getFirst());
    } catch (InvalidInputException e) {
      String cause = String.valueOf(e.getMessage()).replaceFirst("^rows\\[", "values[");
      throw InvalidInputException.Kind.PARAMETER.errorIn(
          "grid", "in the grid's values of '%s', %s".formatted(Excerpt.of(feature), cause));
    }
  }

  /**
   * Writes a line for each point, with its features' values and each output's average.
   *
   * @param average the name of the last column, or the start of their names if there are several
   */
  public static void write(PartialDependence found, String average, Writer out) throws IOException {
    List<String> header = new ArrayList<>();
    found.grid().forEach(axis -> header.add(SpreadsheetText.of(axis.feature())));
    for (int output = 0; output < found.outputs(); output++) {
      header.add(found.outputs() == 1 ? average : average + "_" + output);
    }
    CsvWriter csv = BatchInteractions.csv(out);
    csv.writeRecord(header);
    List<double[]> averages =
        IntStream.range(0, found.outputs()).mapToObj(found::averages).toList();
    List<List<String>> points = points(found.grid());
    for (int point = 0; point < points.size(); point++) {
      List<String> line = new ArrayList<>(points.get(point));
      for (double[] ofOutput : averages) {
        line.add(Float.toString((float) ofOutput[point]));
      }
      csv.writeRecord(line);
    }
    csv.flush();
  }

  private static List<List<String>> points(List<Axis> grid) {
    List<String> firsts = cells(grid.getFirst());
    if (grid.size() == 1) {
      return firsts.stream().map(List::of).toList();
    }
    List<String> seconds = cells(grid.getLast());
    return firsts.stream().flatMap(a -> seconds.stream().map(b -> List.of(a, b))).toList();
  }

  private static List<String> cells(Axis axis) {
    return axis.toList().stream()
        .map(value -> value == null ? "" : SpreadsheetText.of(value.toString()))
        .toList();
  }
}
