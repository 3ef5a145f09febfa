package dev.boostyard.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.boostyard.testing.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LibraryExampleTest {
  @ParameterizedTest
  @ValueSource(strings = {"# Using the engine", "## Your own objective"})
  void anExampleInTheDocsPrintsWhatTheyShow(String heading, @TempDir Path folder)
      throws IOException, InterruptedException {
    String whole = Files.readString(Checkout.root().resolve("docs/guides/library.md"));
    String page = whole.substring(whole.indexOf(heading));
    Files.writeString(folder.resolve("Example.java"), block(page, "java"));

    Process example =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "--class-path",
                System.getProperty("java.class.path"),
                "Example.java")
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .start();

    assertThat(new String(example.getInputStream().readAllBytes(), UTF_8))
        .isEqualTo(block(page, "text"));
    assertThat(example.waitFor()).isZero();
  }

  private static String block(String page, String language) {
    int start = page.indexOf('\n', page.indexOf("```" + language)) + 1;
    return page.substring(start, page.indexOf("```", start));
  }
}
