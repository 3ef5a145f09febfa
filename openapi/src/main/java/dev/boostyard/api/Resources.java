package dev.boostyard.api;

import org.jspecify.annotations.Nullable;

/**
 * What one node reserves on its agent.
 *
 * @param cpu cores, which is also the number of training threads; 1 by default
 * @param memory such as 512Mi or 8Gi; by default an estimate is reserved, and the node may use all
 *     of its agent's
 * @param gpu GPUs; by default 1 where the parameter device is cuda, and otherwise 0
 */
public record Resources(@Nullable Integer cpu, @Nullable String memory, @Nullable Integer gpu) {

  public static Builder builder() {
    return new Builder();
  }

  public Builder toBuilder() {
    Builder builder = new Builder();
    builder.cpu = cpu;
    builder.memory = memory;
    builder.gpu = gpu;
    return builder;
  }

  /** Builds a {@link Resources}; what is left unset takes its default. */
  public static final class Builder {
    private @Nullable Integer cpu;
    private @Nullable String memory;
    private @Nullable Integer gpu;

    private Builder() {}

    public Builder cpu(@Nullable Integer cpu) {
      this.cpu = cpu;
      return this;
    }

    public Builder memory(@Nullable String memory) {
      this.memory = memory;
      return this;
    }

    public Builder gpu(@Nullable Integer gpu) {
      this.gpu = gpu;
      return this;
    }

    public Resources build() {
      return new Resources(cpu, memory, gpu);
    }
  }
}
