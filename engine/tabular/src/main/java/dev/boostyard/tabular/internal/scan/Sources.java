package dev.boostyard.tabular.internal.scan;

import static dev.boostyard.engine.InvalidInputException.Kind.DATA;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.boostyard.engine.InvalidInputException;
import dev.boostyard.tabular.ByteSource;
import dev.boostyard.tabular.TableLogs;
import dev.boostyard.tabular.internal.blocks.OrderedTasks;
import dev.boostyard.tabular.internal.cells.Cells;
import dev.boostyard.tabular.internal.layout.Layout;
import dev.boostyard.tabular.internal.layout.Part;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URLDecoder;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The files of a dataset, in order.
 *
 * @param areParts whether their names are paths below a folder
 */
public record Sources(String name, List<ByteSource> files, boolean areParts) {
  private static final String NULL_FOLDER = "__HIVE_DEFAULT_PARTITION__";

  public static Sources of(ByteSource file) {
    return new Sources(file.name(), List.of(file), false);
  }

  public static Sources ofParts(String name, List<? extends ByteSource> parts) {
    List<ByteSource> files = new ArrayList<>(parts);
    files.removeIf(file -> skips(file.name()));
    files.sort(Comparator.comparing(ByteSource::name));
    return new Sources(name, files, true);
  }

  public static Sources of(Path path) {
    if (!Files.isDirectory(path)) {
      return of(ByteSource.of(path));
    }
    TableLogs.checkAbove(path.toAbsolutePath().normalize().toString(), Sources::listLocal);
    try (Stream<Path> all = Files.walk(path, FileVisitOption.FOLLOW_LINKS)) {
      return ofParts(
          path.toString(),
          all.filter(file -> !Files.isDirectory(file))
              .map(file -> path.relativize(file).toString())
              .filter(name -> !skips(name))
              .map(name -> part(path, name))
              .toList());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void listLocal(String folder, Predicate<String> skips) throws IOException {
    try (Stream<Path> files = Files.list(Path.of(folder))) {
      var _ = files.allMatch(file -> skips.test(String.valueOf(file.getFileName())));
    }
  }

  private static ByteSource part(Path folder, String name) {
    if (name.indexOf('\ufffd') >= 0) {
      throw DATA.error(name + " is not a valid name in this locale; use a UTF-8 one, or rename it");
    }
    return ByteSource.of(name, folder.resolve(name));
  }

  /** _SUCCESS, .part-0.crc, anything under _temporary, and the like. */
  public static boolean skips(String path) {
    TableLogs.check(path);
    return path.endsWith("$folder$")
        || Stream.of(path.split("/"))
            .anyMatch(
                step -> step.startsWith(".") || (step.startsWith("_") && !step.contains("=")));
  }

  /** The cells that folders such as {@code year=2024} give to a file's rows, by column. */
  public Map<String, String> folderCells(ByteSource file) {
    Map<String, String> cells = new LinkedHashMap<>();
    String[] steps = file.name().split("/", -1);
    for (int i = 0; areParts && i < steps.length - 1; i++) {
      int equals = steps[i].indexOf('=');
      if (equals > 0) {
        String value = steps[i].substring(equals + 1);
        cells.put(
            Cells.clean(unescape(steps[i].substring(0, equals))),
            value.equals(NULL_FOLDER) ? "" : unescape(value));
      }
    }
    return cells;
  }

  /** Undoes %2F; unlike in a form, a plus or a lone percent sign stands for itself. */
  private static String unescape(String text) {
    return URLDecoder.decode(
        text.replaceAll("%(?!\\p{XDigit}{2})", "%25").replace("+", "%2B"), UTF_8);
  }

  /** Checks that these are still the files that were scanned, as far as their sizes tell. */
  public void checkUnchanged(Layout scanned) {
    for (Part part : scanned.parts()) {
      if (part.source() >= files.size() || files.get(part.source()).size() != part.size()) {
        throw changed(part.name());
      }
    }
  }

  public static InvalidInputException changed(String name) {
    return DATA.error(name + " has changed since it was scanned; add the dataset again");
  }

  /** An interrupt closes a channel, and so shows as a failure to read. */
  public RuntimeException failure(IOException cause) {
    return Thread.currentThread().isInterrupted()
        ? OrderedTasks.interrupted()
        : new UncheckedIOException("reading %s failed: %s".formatted(name, cause), cause);
  }

  public InvalidInputException noRows() {
    return DATA.error(name + " has no rows of data");
  }
}
