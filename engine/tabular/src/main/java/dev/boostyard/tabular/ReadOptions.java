package dev.boostyard.tabular;

import dev.boostyard.engine.data.Signature;
import dev.boostyard.tabular.internal.cells.ReadSettings;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a user says about a file. Whatever is left out is found from the file itself; where that is
 * ambiguous, the error names the option to set.
 */
public final class ReadOptions {
  /** The options, as query parameters spell them. */
  public static final List<String> NAMES = ReadSettings.NAMES;

  final ReadSettings settings;

  private ReadOptions(ReadSettings settings) {
    this.settings = settings;
  }

  /** Leaves everything to be found from the file. */
  public static ReadOptions defaults() {
    return of(Map.of());
  }

  /** Checks options whose names are among {@link #NAMES}. */
  public static ReadOptions of(Map<String, String> options) {
    return new ReadOptions(ReadSettings.of(options));
  }

  /** The options as they were given. */
  public Map<String, String> toMap() {
    return settings.toMap();
  }

  /** The signature of a model whose file has none, but which is known to have been read so. */
  public Signature addTo(Signature model) {
    return settings.addTo(model);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ReadOptions options && settings.equals(options.settings);
  }

  @Override
  public int hashCode() {
    return settings.hashCode();
  }

  @Override
  public String toString() {
    return toMap().toString();
  }
}
