package dev.boostyard.testing;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;

/**
 * The ends of the manual's pages that are written from the code. {@code -Dupdate} rewrites them.
 */
public final class GeneratedDocs {
  private static final Pattern MARK =
      Pattern.compile("<!-- The rest is written by \\w+ -Dupdate\\. -->\n");

  private GeneratedDocs() {}

  public static void check(String page, String generated) throws IOException {
    Path file = Checkout.root().resolve(page);
    String text = Files.readString(file);
    String expected =
        text.substring(0, MARK.matcher(text).results().findFirst().orElseThrow().end()) + generated;
    if (System.getProperty("update") != null) {
      Files.writeString(file, expected);
    }
    assertEquals(expected, Files.readString(file), "if the change is meant, run with -Dupdate");
  }
}
