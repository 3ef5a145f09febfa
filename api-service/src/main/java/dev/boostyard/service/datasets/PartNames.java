package dev.boostyard.service.datasets;

import dev.boostyard.blobs.Manifest;
import dev.boostyard.service.admission.Work;
import dev.boostyard.service.errors.ApiException;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Pattern;

/** Checks the names of one upload's parts, as they arrive. */
final class PartNames {
  private static final Pattern PATH = Pattern.compile("(?!(.*/)?(\\.\\.?)?(/|$))\\P{Cc}{1,1024}");

  /** All names are held in memory. */
  private static final int MOST_NAME_CHARACTERS = 16 << 20;

  /** In memory beside the name: its entry in the manifest, and its hash. */
  private static final long PART_BYTES = 250;

  private final Set<String> names = new HashSet<>();
  private long nameCharacters;

  String admit(String name) {
    if (!PATH.matcher(name).matches()) {
      throw ApiException.invalid(
          "a part is named '%s'; name it by its path below its folder, such as year=2024/a.csv",
          name);
    }
    if (!names.add(name)) {
      throw ApiException.invalid("two parts are named '%s'; give each its path", name);
    }
    nameCharacters += name.length();
    if (names.size() > Manifest.MOST_FILES || nameCharacters > MOST_NAME_CHARACTERS) {
      throw ApiException.tooLarge(
          "an upload may have %d files, and %d characters in their names"
              .formatted(Manifest.MOST_FILES, MOST_NAME_CHARACTERS));
    }
    Work.current().holdBuffers(2 * nameCharacters + names.size() * PART_BYTES);
    return name;
  }
}
