package dev.boostyard.agent.code;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What pip is to install.
 *
 * @param mayReadPaths whether the files of this machine that these name are shown to pip
 */
record Packages(List<String> requirements, List<String> indexes, boolean mayReadPaths) {
  private static final Pattern FILE_URL = Pattern.compile("file://(/[^\\s#;]*)");
  private static final Pattern EXTRAS = Pattern.compile("\\[[^/]*]$");

  static Packages of(List<String> requirements) {
    return new Packages(requirements, List.of(), false);
  }

  List<String> pipArguments() {
    List<String> arguments = new ArrayList<>();
    if (!requirements.isEmpty()) {
      indexes.forEach(
          url ->
              arguments.add((arguments.isEmpty() ? "--index-url=" : "--extra-index-url=") + url));
      arguments.add("--");
      arguments.addAll(requirements);
    }
    return arguments;
  }

  /** Those that exist. */
  List<Path> paths() {
    return Stream.concat(requirements.stream(), indexes.stream())
        .flatMap(Packages::pathIn)
        .filter(Files::exists)
        .toList();
  }

  /** Changes when a wheel is built again under the same name. */
  String stampOfPaths() throws IOException {
    var stamp = new StringBuilder();
    for (Path path : paths()) {
      stamp.append(Files.size(path)).append(Files.getLastModifiedTime(path));
    }
    return stamp.toString();
  }

  private static Stream<Path> pathIn(String text) {
    Matcher url = FILE_URL.matcher(text);
    try {
      if (url.find()) {
        return Stream.of(Path.of(URI.create("file://" + url.group(1))));
      }
      return text.startsWith("/")
          ? Stream.of(Path.of(EXTRAS.matcher(text).replaceFirst("")))
          : Stream.empty();
    } catch (IllegalArgumentException _) {
      return Stream.empty(); // pip will say what is wrong with it.
    }
  }
}
