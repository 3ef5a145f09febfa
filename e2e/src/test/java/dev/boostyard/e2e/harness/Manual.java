package dev.boostyard.e2e.harness;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.boostyard.testing.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import java.util.regex.Pattern;

/** The examples in the docs, for tests to run as they stand. */
public final class Manual {
  private Manual() {}

  /** All of a page's code in one language. Shell code that is safe to run is fenced as bash. */
  public static String code(String page, String language) throws IOException {
    String code =
        Pattern.compile("(?ms)^```" + language + "\n(.*?)^```")
            .matcher(Files.readString(Checkout.root().resolve("docs").resolve(page)))
            .results()
            .map(block -> block.group(1))
            .collect(joining());
    assertThat(code).as("the %s in %s", language, page).isNotEmpty();
    return code;
  }
}
