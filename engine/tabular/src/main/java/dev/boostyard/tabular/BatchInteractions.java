package dev.boostyard.tabular;

import static dev.boostyard.engine.InvalidInputException.Kind.COLUMN;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import dev.boostyard.engine.Interactions;
import dev.boostyard.engine.Model;
import dev.boostyard.engine.Predictor;
import dev.boostyard.engine.data.Chunk;
import dev.boostyard.engine.data.Schema;
import dev.boostyard.engine.data.Table;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Writes a dataset's SHAP interaction values as CSV, in memory that does not grow with its rows.
 * Take the index from {@link BatchPrediction#scan}, whose rehearsal gives the warnings.
 */
public final class BatchInteractions {
  /** How many results are held at a time, unless one row has more. */
  private static final int VALUES_AT_A_TIME = 1 << 22;

  private interface MatrixConsumer {
    /** {@code row} counts from 0 in the dataset. */
    void accept(long row, List<String> kept, int output, float bias, float[][] values);
  }

  private record Pair(int output, int first, int second, double mean) {}

  private final Model model;
  private final Predictor predictor;
  private final DataReader data;
  private final DataIndex index;
  private final Schema wanted;
  private final List<String> names;

  /** {@code predictor} is the model's. */
  public BatchInteractions(Model model, Predictor predictor, DataReader data, DataIndex index) {
    this.model = model;
    this.predictor = predictor;
    this.data = data;
    this.index = index;
    wanted = predictor.schemaToRead(index.schema());
    var _ = predictor.interactions(new Table(wanted, List.of())); // Some models have none.
    names =
        IntStream.range(0, model.featureCount())
            .mapToObj(feature -> SpreadsheetText.of(model.feature(feature).name()))
            .toList();
  }

  /**
   * Writes a line for each cell of each row's matrix that is not 0, and one without features for
   * the bias. Rows count from 1.
   *
   * @param keep the columns that are copied to each line
   */
  public void write(List<String> keep, Writer out) throws IOException {
    CsvWriter csv = csv(out);
    List<String> header = new ArrayList<>(List.of("row"));
    keep.forEach(name -> header.add(SpreadsheetText.of(name)));
    List<String> columns = line(header, "output", "feature", "other_feature", "value");
    if (new HashSet<>(columns).size() < columns.size()) {
      throw COLUMN.error("keep would give the output two columns of one name: " + columns);
    }
    csv.writeRecord(columns);
    forEachMatrix(
        keep,
        (row, kept, output, bias, values) -> {
          List<String> start = new ArrayList<>(List.of(Long.toString(row + 1)));
          kept.forEach(cell -> start.add(SpreadsheetText.of(cell)));
          String number = Integer.toString(output);
          csv.writeRecord(line(start, number, "", "", Float.toString(bias)));
          for (int first = 0; first < values.length; first++) {
            for (int second = 0; second < values.length; second++) {
              if (values[first][second] != 0) {
                String value = Float.toString(values[first][second]);
                csv.writeRecord(line(start, number, names.get(first), names.get(second), value));
              }
            }
          }
        });
    csv.flush();
  }

  /** Writes each pair that interacts once, with its mean absolute value, the largest first. */
  public void writeSummary(Writer out) throws IOException {
    double[][][] sums = new double[model.outputs()][][];
    forEachMatrix(
        List.of(),
        (row, _, output, _, values) -> {
          if (row == 0) {
            // Only now is it known that a row's matrices fit in memory.
            sums[output] = new double[values.length][];
            Arrays.setAll(sums[output], double[]::new);
          }
          for (int second = 0; second < values.length; second++) {
            for (int first = 0; first < second; first++) {
              sums[output][second][first] += Math.abs(values[second][first]);
            }
          }
        });
    CsvWriter csv = csv(out);
    csv.writeRecord(line(List.of(), "output", "feature", "other_feature", "mean_absolute_value"));
    for (Pair pair : index.rows() == 0 ? List.<Pair>of() : strongestFirst(sums)) {
      csv.writeRecord(
          line(
              List.of(),
              Integer.toString(pair.output),
              names.get(pair.first),
              names.get(pair.second),
              Float.toString((float) pair.mean)));
    }
    csv.flush();
  }

  private List<Pair> strongestFirst(double[][][] sums) {
    List<Pair> pairs = new ArrayList<>();
    for (int output = 0; output < sums.length; output++) {
      for (int second = 0; second < names.size(); second++) {
        for (int first = 0; first < second; first++) {
          if (sums[output][second][first] != 0) {
            pairs.add(new Pair(output, first, second, sums[output][second][first] / index.rows()));
          }
        }
      }
    }
    pairs.sort(Comparator.comparingDouble(Pair::mean).reversed());
    return pairs;
  }

  static CsvWriter csv(Writer out) {
    return CsvWriter.builder().lineDelimiter(LineDelimiter.LF).build(out);
  }

  /** A model of one output needs no column for it. */
  private List<String> line(
      List<String> start, String output, String feature, String other, String value) {
    List<String> line = new ArrayList<>(start);
    if (model.outputs() > 1) {
      line.add(output);
    }
    line.addAll(List.of(feature, other, value));
    return line;
  }

  private void forEachMatrix(List<String> keep, MatrixConsumer consumer) {
    long valuesPerRow = (long) model.outputs() * names.size() * names.size();
    int step = (int) Math.max(1, VALUES_AT_A_TIME / valuesPerRow);
    data.stream(
        index,
        wanted,
        keep,
        (rows, texts) -> {
          Chunk chunk = rows.chunks().getFirst();
          for (int from = 0; from < chunk.rows(); from += step) {
            Chunk slice = Slices.of(chunk, from, Math.min(from + step, chunk.rows()));
            Interactions found = predictor.interactions(new Table(wanted, List.of(slice)));
            for (int row = 0; row < slice.rows(); row++) {
              int inChunk = from + row;
              List<String> kept = texts.stream().map(cells -> cells.get(inChunk)).toList();
              for (int k = 0; k < model.outputs(); k++) {
                consumer.accept(
                    slice.firstRow() + row, kept, k, found.bias(row, k), found.values(row, k));
              }
            }
          }
        });
  }
}
