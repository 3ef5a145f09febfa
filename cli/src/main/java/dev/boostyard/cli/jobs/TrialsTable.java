package dev.boostyard.cli.jobs;

import static java.util.stream.Collectors.joining;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import dev.boostyard.api.Trial;
import dev.boostyard.cli.support.Listing;
import dev.boostyard.cli.support.WholeFiles;
import dev.boostyard.node.TrialLine;
import dev.boostyard.protocol.Trials;
import dev.boostyard.tabular.SpreadsheetText;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A search's trials, with a column for each parameter that it chose. */
public final class TrialsTable {
  private TrialsTable() {}

  static void print(List<Trial> trials, PrintStream out) {
    var table = new Listing<Trial>();
    columnsOf(trials)
        .forEach((name, cell) -> table.column(Listing.text(name.toUpperCase(Locale.ROOT)), cell));
    table.print(trials, out);
  }

  /** Replaces the file with CSV, in which numbers have all their digits. */
  public static void save(List<Trial> trials, Path file) throws IOException {
    Map<String, Function<Trial, @Nullable Object>> columns = columnsOf(trials);
    WholeFiles.write(
        file,
        draft -> {
          try (CsvWriter csv = CsvWriter.builder().lineDelimiter(LineDelimiter.LF).build(draft)) {
            csv.writeRecord(columns.keySet());
            for (Trial trial : trials) {
              csv.writeRecord(
                  columns.values().stream().map(cell -> textOf(cell.apply(trial))).toList());
            }
          }
        });
  }

  private static String textOf(@Nullable Object cell) {
    boolean isUndefined =
        cell == null || (cell instanceof Double number && !Double.isFinite(number));
    return isUndefined ? "" : SpreadsheetText.of(String.valueOf(cell));
  }

  private static Map<String, Function<Trial, @Nullable Object>> columnsOf(List<Trial> trials) {
    Map<String, Function<Trial, @Nullable Object>> columns = new LinkedHashMap<>();
    columns.put("trial", Trial::number);
    columns.put("status", trial -> trial.status().name().toLowerCase(Locale.ROOT));
    columns.put("metric", Trial::metric);
    columns.put("score", Trial::score);
    columns.put("spread", Trial::spread);
    columns.put("rounds", Trial::rounds);
    trials.stream()
        .flatMap(trial -> trial.params().keySet().stream())
        .sorted()
        .forEachOrdered(name -> columns.put(name, trial -> trial.params().get(name)));
    columns.put("seconds", trial -> Math.round(trial.seconds() * 1000) / 1000.0);
    columns.put("error", Trial::error);
    return columns;
  }

  /** Names the best trial and its flags, in lines; none if no trial has a score. */
  public static List<String> describeBest(List<Trial> trials) {
    return Trials.best(trials)
        .map(
            best ->
                List.of(
                    "trial %d is the best of %d, so its score is optimistic: %s"
                        .formatted(
                            best.number(), trials.size(), TrialLine.scoreOf(Trials.toEngine(best))),
                    "its flags: --rounds " + best.rounds() + flagsOf(best.params())))
        .orElse(List.of());
  }

  /** A search chooses only numbers and single words, which need no quotes. */
  private static String flagsOf(Map<String, Object> parameters) {
    return new TreeMap<>(parameters)
        .entrySet().stream().map(each -> " -p " + each).collect(joining());
  }
}
