package dev.boostyard.engine.cuda;

/** How a column's splits are searched for. */
enum ColumnKind {
  NUMERIC(0),
  EACH_CATEGORY(1),
  CATEGORY_SETS(2);

  /** Its value in the kernels' {@code Kind}. */
  final int code;

  ColumnKind(int code) {
    this.code = code;
  }
}
