package dev.boostyard.tabular;

import dev.boostyard.engine.data.Schema;
import dev.boostyard.tabular.internal.blocks.Block;
import dev.boostyard.tabular.internal.blocks.ParsedBlock;
import dev.boostyard.tabular.internal.blocks.ReadPlan;
import dev.boostyard.tabular.internal.cells.Cells;
import dev.boostyard.tabular.internal.cells.Format;
import dev.boostyard.tabular.internal.io.RowRange;
import dev.boostyard.tabular.internal.layout.Layout;
import dev.boostyard.tabular.internal.scan.ScanPass;
import dev.boostyard.tabular.internal.stats.Occurrence;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Where a cell stands, and how it is written. Reading keeps neither, so the cell's block is parsed
 * again when an error needs them.
 *
 * @param quoted empty if the cell is blank, or belongs to no one column
 */
record CellPlace(String place, String quoted) {
  /** Empty if the data has no such row. */
  static Optional<CellPlace> find(DataIndex index, ScanPass pass, long row, String column) {
    Layout layout = index.layout;
    List<String> asText = layout.names().contains(column) ? List.of(column) : List.of();
    ReadPlan plan =
        ReadPlan.of(layout, index.scanResult.readings(), Schema.dense(List.of()), asText, false);
    List<ParsedBlock> batches = new ArrayList<>();
    pass.run(plan, ScanPass.routeTo(index.blocks, new RowRange(row, row + 1)), batches::add);
    if (batches.size() != 1 || batches.getFirst().block().rows() != 1) {
      return Optional.empty();
    }
    ParsedBlock batch = batches.getFirst();
    Block block = batch.block();
    long line =
        layout.format() == Format.PARQUET
            ? block.from() + 1
            : linesBefore(block, index.blocks) + batch.lastRow().line();
    String text =
        asText.isEmpty()
            ? entry(batch.lastRow().text(), column)
            : batch.texts(asText).getFirst().getFirst();
    return Optional.of(
        new CellPlace(
            layout.where(new Occurrence(block.part(), line, text)),
            text.isEmpty() ? "" : Cells.quote(text)));
  }

  private static long linesBefore(Block block, List<Block> all) {
    return all.stream()
        .filter(other -> other.part() == block.part() && other.from() < block.from())
        .mapToLong(Block::lines)
        .sum();
  }

  /** The value that a line of LIBSVM gives to a feature such as f7. */
  private static String entry(String line, String feature) {
    Matcher entry =
        Pattern.compile("\\s0*" + Pattern.quote(feature.replaceFirst("^f", "")) + ":([^\\s#]+)")
            .matcher(line);
    return !feature.isEmpty() && entry.find() ? entry.group(1) : "";
  }
}
