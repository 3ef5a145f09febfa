package dev.boostyard.engine;

import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;

/** Suggests what a misspelt name was meant to be. */
public final class Spelling {
  /** Names are compared by their start, so that a huge one costs no more than a long one. */
  private static final int COMPARED_LENGTH = 64;

  /** With this many edits per character, a suggestion would only mislead. */
  private static final double UNRELATED = 0.7;

  private Spelling() {}

  /** The end of an error message: "; did you mean 'x'?", or nothing if no valid name is near. */
  public static String hint(String name, Collection<String> valid) {
    String typed = normalize(name);
    return valid.stream()
        .min(Comparator.comparingDouble(candidate -> dissimilarity(typed, normalize(candidate))))
        .filter(nearest -> dissimilarity(typed, normalize(nearest)) < UNRELATED)
        .map("; did you mean '%s'?"::formatted)
        .orElse("");
  }

  private static String normalize(String name) {
    return name.substring(0, Math.min(name.length(), COMPARED_LENGTH)).toLowerCase(Locale.ROOT);
  }

  /** Edits per character, so that short names are not near to everything. */
  private static double dissimilarity(String a, String b) {
    return editDistance(a, b) / (double) Math.max(1, Math.max(a.length(), b.length()));
  }

  /** Insertions, deletions, replacements and swaps of neighbours. */
  private static int editDistance(String a, String b) {
    int[][] edits = new int[a.length() + 1][b.length() + 1];
    for (int i = 0; i <= a.length(); i++) {
      for (int j = 0; j <= b.length(); j++) {
        if (i == 0 || j == 0) {
          edits[i][j] = i + j;
          continue;
        }
        int replace = edits[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
        edits[i][j] = Math.min(replace, Math.min(edits[i - 1][j], edits[i][j - 1]) + 1);
        if (i > 1
            && j > 1
            && a.charAt(i - 1) == b.charAt(j - 2)
            && a.charAt(i - 2) == b.charAt(j - 1)) {
          edits[i][j] = Math.min(edits[i][j], edits[i - 2][j - 2] + 1);
        }
      }
    }
    return edits[a.length()][b.length()];
  }
}
