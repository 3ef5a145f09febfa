package dev.boostyard.service.support;

/** Counts things in messages. */
public final class Plural {
  private Plural() {}

  /** Such as "1 node" or "3 nodes". */
  public static String of(long count, String noun) {
    return count + " " + noun + (count == 1 ? "" : "s");
  }
}
