package dev.boostyard.api;

import com.google.auto.value.AutoBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which registered names to list, and in what order.
 *
 * @param search text to find, in any case, in the name, the description or the tags
 * @param tag a tag that it must have, as KEY=VALUE or KEY; repeat it for more
 * @param alias an alias that it must have
 * @param sort updated (the default), created or name
 * @param order asc or desc; by default the newest come first, and names from A to Z
 */
public record RegistryQuery(
    @Nullable String search,
    @Nullable List<String> tag,
    @Nullable String alias,
    @Nullable String sort,
    @Nullable String order) {
  public static Builder builder() {
    return new AutoBuilder_RegistryQuery_Builder();
  }

  /** Builds a {@link RegistryQuery}; what is left unset does not narrow the list. */
  @AutoBuilder
  public abstract static class Builder {
    Builder() {}

    public abstract Builder search(@Nullable String search);

    public abstract Builder tag(@Nullable List<String> tag);

    public abstract Builder alias(@Nullable String alias);

    public abstract Builder sort(@Nullable String sort);

    public abstract Builder order(@Nullable String order);

    public abstract RegistryQuery build();
  }
}
