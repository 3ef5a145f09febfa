package dev.boostyard.api;

import com.google.auto.value.AutoBuilder;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Which stored models to list, and in what order.
 *
 * @param search text to find, in any case, in the id, job, dataset name, label, objective or a
 *     registered name
 * @param registered only those that are versions of a name, or only the others
 * @param imported only those that were imported, or only those that a job trained
 * @param objective only those with this objective
 * @param since only those stored at this time or later
 * @param sort created (the default), job, rounds or size
 * @param order asc or desc; by default the newest or largest come first, and jobs from A to Z
 */
public record ModelQuery(
    @Nullable String search,
    @Nullable Boolean registered,
    @Nullable Boolean imported,
    @Nullable String objective,
    @Nullable Instant since,
    @Nullable String sort,
    @Nullable String order) {
  public static Builder builder() {
    return new AutoBuilder_ModelQuery_Builder();
  }

  /** Builds a {@link ModelQuery}; what is left unset does not narrow the list. */
  @AutoBuilder
  public abstract static class Builder {
    Builder() {}

    public abstract Builder search(@Nullable String search);

    public abstract Builder registered(@Nullable Boolean registered);

    public abstract Builder imported(@Nullable Boolean imported);

    public abstract Builder objective(@Nullable String objective);

    public abstract Builder since(@Nullable Instant since);

    public abstract Builder sort(@Nullable String sort);

    public abstract Builder order(@Nullable String order);

    public abstract ModelQuery build();
  }
}
