package dev.boostyard.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.boostyard.testing.Checkout;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The JVM ignores a pattern that matches nothing, so a rename could slow every node unnoticed. */
class CompileCommandsTest {
  private static final Pattern COMMAND = Pattern.compile("-XX:CompileCommand=\\w+,([^,]+).*");

  /** As {@code package.Class::method}. */
  private static final List<String> METHODS =
      new ClassFileImporter()
              .withImportOption(new ImportOption.DoNotIncludeTests())
              .importPackages(
                  "dev.boostyard.engine",
                  "dev.boostyard.tabular",
                  "com.sun.crypto.provider",
                  "jdk.internal.misc")
              .stream()
              .flatMap(type -> type.getCodeUnits().stream())
              .map(method -> method.getOwner().getName() + "::" + method.getName())
              .toList();

  static Stream<String> patterns() throws IOException {
    return Files.readAllLines(Checkout.root().resolve("worker-agent/src/main/jvm/node.flags"))
        .stream()
        .map(COMMAND::matcher)
        .filter(Matcher::matches)
        .map(command -> command.group(1));
  }

  @Test
  void noPatternHasAWildcardInItsClass() throws IOException {
    assertThat(patterns()).isNotEmpty().allMatch(pattern -> pattern.matches("[\\w.$]+::.*"));
  }

  @ParameterizedTest
  @MethodSource("patterns")
  void everyPatternInNodeFlagsNamesAMethod(String pattern) {
    var regex = Pattern.compile(Pattern.quote(pattern).replace("*", "\\E[^:]*\\Q"));

    assertThat(METHODS.stream().anyMatch(regex.asMatchPredicate()))
        .as("%s matches a method", pattern)
        .isTrue();
  }
}
