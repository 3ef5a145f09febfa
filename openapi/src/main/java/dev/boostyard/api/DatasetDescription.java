package dev.boostyard.api;

import java.util.List;

/**
 * What a scan of all of a dataset's rows found.
 *
 * @param format csv, libsvm or parquet
 * @param sparseEntries how many entries the rows of a sparse dataset have; otherwise 0
 * @param notes what is worth knowing about how it was read
 * @param advice the same notes, with their columns and fixes
 */
public record DatasetDescription(
    String format,
    long rows,
    List<ColumnDescription> columns,
    int sparseFeatures,
    long sparseEntries,
    List<String> notes,
    List<DatasetNote> advice) {}
