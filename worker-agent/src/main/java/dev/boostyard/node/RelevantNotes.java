package dev.boostyard.node;

import dev.boostyard.engine.data.Schema;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/** Passes on a reader's notes, once each, except those about columns that nobody uses. */
public final class RelevantNotes implements Consumer<String> {
  private final Consumer<String> listener;
  private final Set<String> told = new HashSet<>();
  private final Set<String> unusedColumns = new HashSet<>();

  public RelevantNotes(Consumer<String> listener) {
    this.listener = listener;
  }

  /** Makes the same choice of columns as {@code choose}, and learns which are left out. */
  public UnaryOperator<Schema> watching(UnaryOperator<Schema> choose) {
    return file -> {
      Schema chosen = choose.apply(file);
      unusedColumns.addAll(file.names());
      chosen.names().forEach(unusedColumns::remove);
      return chosen;
    };
  }

  @Override
  public void accept(String note) {
    if (unusedColumns.stream().noneMatch(name -> note.contains("column '" + name + "'"))
        && told.add(note)) {
      listener.accept(note);
    }
  }
}
