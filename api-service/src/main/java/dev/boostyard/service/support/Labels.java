package dev.boostyard.service.support;

import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The rules for the labels that agents have and jobs ask for. */
public final class Labels {
  public static final String RULE =
      "use up to 64 labels, whose keys and values are 1 to 63 letters, digits, '.', '_', '-' and"
          + " '/'";

  private static final int MOST = 64;
  private static final Pattern WORD = Pattern.compile("[\\w./-]{1,63}");

  private Labels() {}

  public static boolean areValid(Map<String, String> labels) {
    return labels.size() <= MOST
        && Stream.concat(labels.keySet().stream(), labels.values().stream())
            .allMatch(WORD.asMatchPredicate());
  }
}
