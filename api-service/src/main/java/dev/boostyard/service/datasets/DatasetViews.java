package dev.boostyard.service.datasets;

import dev.boostyard.api.CategoryCount;
import dev.boostyard.api.ColumnDescription;
import dev.boostyard.api.DatasetDescription;
import dev.boostyard.api.DatasetFile;
import dev.boostyard.api.DatasetNote;
import dev.boostyard.api.DatasetPreview;
import dev.boostyard.api.Page;
import dev.boostyard.blobs.Manifest;
import dev.boostyard.service.admission.Work;
import dev.boostyard.service.errors.ApiException;
import dev.boostyard.service.web.PageRequest;
import dev.boostyard.store.datasets.DatasetEntity;
import dev.boostyard.tabular.ColumnProfile;
import dev.boostyard.tabular.DataIndex;
import dev.boostyard.tabular.DataReader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.springframework.stereotype.Component;

/** Shows what is in a dataset. */
@Component
class DatasetViews {
  private static final int MOST_PREVIEW_ROWS = 1_000;
  private static final int MOST_PREVIEW_CELLS = 100_000;

  /** A cell is cut to 200 characters. */
  private static final int PREVIEW_CELL_BYTES = 450;

  private static final Duration PATIENCE = Duration.ofSeconds(30);

  private final DatasetReaders readers;
  private final DatasetIndexes indexes;

  DatasetViews(DatasetReaders readers, DatasetIndexes indexes) {
    this.indexes = indexes;
    this.readers = readers;
  }

  DatasetDescription describe(DatasetEntity dataset) {
    DataIndex index = indexes.of(dataset);
    return new DatasetDescription(
        index.format(),
        index.rows(),
        index.columns().stream().map(DatasetViews::describe).toList(),
        index.schema().sparseWidth(),
        index.sparseEntries(),
        index.notes(),
        index.advice().stream()
            .map(note -> new DatasetNote(note.text(), note.column(), note.option(), note.choices()))
            .toList());
  }

  private static ColumnDescription describe(ColumnProfile column) {
    return new ColumnDescription(
        column.name(),
        Descriptions.typeOf(column),
        column.kind().id(),
        column.isIndex(),
        column.looksLikeId(),
        column.isZeroOrOne(),
        column.missingCount(),
        column.min().isPresent() ? column.min().getAsDouble() : null,
        column.max().isPresent() ? column.max().getAsDouble() : null,
        column.distinctCount().isPresent() ? column.distinctCount().getAsLong() : null,
        column.topCategories().entrySet().stream()
            .map(category -> new CategoryCount(category.getKey(), category.getValue()))
            .toList());
  }

  DatasetPreview preview(DatasetEntity dataset, int rows) {
    if (rows < 1 || rows > MOST_PREVIEW_ROWS) {
      throw ApiException.invalid("rows is %d; choose from 1 to %d", rows, MOST_PREVIEW_ROWS);
    }
    DataIndex index = indexes.of(dataset);
    List<String> columns = new ArrayList<>(index.schema().names());
    if (index.schema().isSparse()) {
      columns.add("features");
    }
    int shown = Math.clamp(MOST_PREVIEW_CELLS / columns.size(), 1, rows);
    Work.current().reserve((long) shown * columns.size() * PREVIEW_CELL_BYTES);
    DataReader reader = readers.of(dataset);
    return new DatasetPreview(
        columns, Work.current().read(PATIENCE, () -> reader.preview(index, shown)));
  }

  Page<DatasetFile> files(DatasetEntity dataset, PageRequest page) {
    DatasetReaders.reserveForManifest(dataset);
    List<DatasetFile> files =
        readers.manifestOf(dataset).files().stream()
            .sorted(Comparator.comparing(Manifest.Entry::name))
            .map(
                file ->
                    new DatasetFile(
                        file.name(), file.size(), file.version().isEmpty() ? null : file.version()))
            .toList();
    int last = Math.clamp(page.ordinalOr(-1), -1, files.size());
    return page.page(
        IntStream.range(last + 1, files.size()).limit(page.limit().max()).boxed().toList(),
        position -> position,
        files::get);
  }
}
