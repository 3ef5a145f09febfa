package dev.boostyard.e2e.manual;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.boostyard.e2e.harness.Command;
import dev.boostyard.testing.Checkout;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** Fenced code from a page of the manual. */
public record Block(String page, String language, String code) {
  private static final Pattern FENCED = Pattern.compile("(?ms)^```(\\w+)\n(.*?)^```");

  /** A page is named by its path in the checkout. */
  static List<Block> on(String page) {
    try {
      return FENCED
          .matcher(Files.readString(Checkout.root().resolve(page)))
          .results()
          .map(block -> new Block(page, block.group(1), block.group(2)))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** All of a page's code in one language. */
  public static Block all(String page, String language) {
    String code =
        on(page).stream()
            .filter(block -> block.language.equals(language))
            .map(Block::code)
            .collect(joining());
    assertThat(code).as("the %s in %s", language, page).isNotEmpty();
    return new Block(page, language, code);
  }

  /** Fills in what a reader would make their own, such as a path or a host. */
  public Block with(String placeholder, Object own) {
    assertThat(code).contains(placeholder);
    return new Block(page, language, code.replace(placeholder, own.toString()));
  }

  public Block withoutLine(String start) {
    assertThat(code.lines()).anyMatch(line -> line.startsWith(start));
    String rest = code.lines().filter(line -> !line.startsWith(start)).collect(joining("\n"));
    return new Block(page, language, rest + "\n");
  }

  public Block followedBy(String more) {
    return new Block(page, language, code + more);
  }

  public Block after(String earlier) {
    return new Block(page, language, earlier + code);
  }

  /** A shell that stops at the first failure, with {@code boostyard} on its path. */
  public Command inShell(Path folder) {
    return Command.of(folder, "bash", "-euo", "pipefail", "-c", code)
        .env("PATH", Command.BOOSTYARD.getParent() + ":" + System.getenv("PATH"));
  }
}
