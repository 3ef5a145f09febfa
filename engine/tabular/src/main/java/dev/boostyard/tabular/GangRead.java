package dev.boostyard.tabular;

import static dev.boostyard.engine.InvalidInputException.Kind.DATA;

import dev.boostyard.engine.Collective;
import dev.boostyard.engine.InvalidInputException;
import dev.boostyard.engine.data.Chunk;
import dev.boostyard.engine.data.Schema;
import dev.boostyard.engine.data.Table;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/**
 * One rank's part in reading a dataset that has no index.
 *
 * <p>Each rank parses its share on the strength of two guesses: that the first rows show the
 * columns' types, and that no line break at which the file is split lies within quotes. The ranks
 * then add up their tallies. All see the same sum, so all fail, finish or parse again together.
 */
final class GangRead {
  private final Survey sample;
  private final Layout layout;
  private final Pass pass;
  private final Collective collective;
  private final List<Batch> batches = new ArrayList<>();
  private boolean guessRowEnds = true;
  private long firstRow;

  GangRead(Survey sample, Pass pass, Collective collective) {
    this.sample = sample;
    this.layout = sample.layout();
    this.pass = pass;
    this.collective = collective;
  }

  Table read(UnaryOperator<Schema> choose, Consumer<String> onNote) {

    Plan guessed = plan(sample, choose.apply(sample.schema()));
    Tally whole = parseShare(guessed);
    if (whole.endsInQuote) {
      guessRowEnds = false;
      whole = parseShare(guessed);
    }
    Survey survey = Survey.ofAll(layout, whole, pass.sources());
    Schema wanted = choose.apply(survey.schema());
    layout.check(wanted, survey.readings());
    Plan informed = plan(survey, wanted);
    if (!guessed.standsInFor(informed, whole)) {
      survey = Survey.ofAll(layout, parseShare(informed), pass.sources());
      layout.check(wanted, survey.readings());
    }
    Notes.forTraining(survey, wanted).forEach(onNote);

    List<Chunk> chunks = new ArrayList<>();
    long row = firstRow;
    for (Batch batch : batches) {
      if (batch.block().rows() > 0) {
        chunks.add(batch.chunk(row, wanted));
        row += batch.block().rows();
      }
    }
    return new Table(survey.describe(wanted), chunks);
  }

  private Plan plan(Survey survey, Schema wanted) {
    layout.checkPresent(wanted);
    return Plan.of(layout, survey.readings(), wanted, List.of(), true);
  }

  /** Returns the tally of all ranks. */
  private Tally parseShare(Plan plan) {
    batches.clear();
    List<byte[]> tallies = collective.allgatherVariable(Wire.encode(parseMine(plan), Tally::write));
    var whole = new Tally();
    for (int rank = 0; rank < tallies.size(); rank++) {
      firstRow = rank == collective.rank() ? whole.rows : firstRow;
      whole.append(Wire.decode(tallies.get(rank), Tally::read), plan.categoryLimit());
    }
    return whole;
  }

  private Tally parseMine(Plan plan) {
    long[] starts = new long[layout.parts().size() + 1];
    for (int part = 0; part < layout.parts().size(); part++) {
      starts[part + 1] = starts[part] + layout.parts().get(part).body().extent();
    }
    Rows mine = Rows.share(starts[starts.length - 1], collective.rank(), collective.size());
    Pass.Route route =
        (part, reader) -> {
          Rows stretch = mine.within(starts[part], starts[part + 1] - starts[part]);
          if (stretch.size() > 0) {
            reader.readShare(stretch, guessRowEnds);
          }
        };
    try {
      return pass.run(plan, route, batches::add);
    } catch (InvalidInputException e) {
      var failed = new Tally();
      failed.failure = new Finding(0, 0, String.valueOf(e.getMessage()));
      return failed;
    }
  }

  /** Refuses a gang whose nodes hold different files under one name, or read them differently. */
  static void checkSameData(Layout layout, Collective collective) {
    int digest =
        Objects.hash(
            layout.options(), layout.names(), layout.parts().stream().map(Part::size).toList());
    List<byte[]> digests =
        collective.allgatherVariable(Wire.encode((long) digest, Wire::writeLong));
    for (int rank = 1; rank < digests.size(); rank++) {
      if (!Arrays.equals(digests.get(rank), digests.getFirst())) {
        throw DATA.error(
            "ranks 0 and %d differ in their data or read options; give every rank the whole data, and each takes its share"
                .formatted(rank));
      }
    }
  }
}
