package dev.boostyard.protocol;

import static java.util.Objects.requireNonNull;

import dev.boostyard.api.JobScoring;
import dev.boostyard.engine.Predictor;
import dev.boostyard.engine.Rounds;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.IntStream;

/** How a job that scores cuts its rows into parts. No gang's size has a say in it. */
public record ScoringPlan(long rows, long rowsPerPart, String format) {
  /** For a spec that the service has accepted. */
  public static ScoringPlan of(JobScoring scoring, long rows) {
    return new ScoringPlan(
        rows, requireNonNull(scoring.rowsPerPart()), requireNonNull(scoring.format()));
  }

  /** Sets on a predictor what a job asks for, so that a node scores what the service checked. */
  public static Predictor configure(Predictor plain, JobScoring scoring) {
    Predictor predictor =
        plain.refuseUnseenCategories(Objects.equals(scoring.refuseUnseen(), true));
    if (scoring.rounds() != null) {
      predictor = predictor.rounds(Rounds.parse(scoring.rounds()));
    }
    return Objects.equals(scoring.waiveBaseMargin(), true)
        ? predictor.withoutBaseMargin()
        : predictor;
  }

  public int parts() {
    return Math.toIntExact(Math.ceilDiv(rows, rowsPerPart));
  }

  public long rowsOf(int part) {
    return Math.min(rowsPerPart, rows - part * rowsPerPart);
  }

  /** Names sort in the order of the rows. */
  public String nameOf(int part) {
    return String.format(Locale.ROOT, "part-%05d.%s", part, format);
  }

  public List<String> names() {
    return IntStream.range(0, parts()).mapToObj(this::nameOf).toList();
  }
}
