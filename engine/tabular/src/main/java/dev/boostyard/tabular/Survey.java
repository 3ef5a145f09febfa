package dev.boostyard.tabular;

import static dev.boostyard.engine.InvalidInputException.Kind.DATA;

import dev.boostyard.engine.data.Schema;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** A dataset's layout, and what its rows have shown: all of them, or the first few. */
record Survey(Layout layout, Tally tally, List<Reading> readings) {
  /** Throws the tally's failure, if it has one. */
  static Survey of(Layout layout, Tally tally) {
    if (tally.failure != null) {
      throw layout.error(tally.failure);
    }
    return new Survey(layout, tally, TypeInference.readings(layout, tally));
  }

  /** Goes by the first rows. */
  static Survey ofSample(Layout layout, Pass pass) {
    List<Reading> assumed =
        Collections.nCopies(layout.columns().size(), Reading.assumed(layout.options()));
    int largest =
        IntStream.range(0, layout.parts().size())
            .boxed()
            .max(Comparator.comparingLong(part -> layout.parts().get(part).body().extent()))
            .orElseThrow();
    Pass.Route sample =
        (part, reader) -> {
          if (part == largest) {
            reader.readSample();
          }
        };
    return of(layout, pass.run(Plan.survey(layout, assumed), sample, _ -> {}));
  }

  /** Goes by all the rows, and refuses a dataset that has none or ends in doubt. */
  static Survey ofAll(Layout layout, Tally tally, Sources sources) {
    Survey survey = of(layout, tally);
    if (tally.rows == 0) {
      throw sources.noRows();
    }
    Finding totals = tally.closingTotals;
    boolean isRare = tally.totalsRows <= layout.parts().size() && tally.rows > tally.totalsRows;
    if (totals != null && isRare && layout.options().dropTotals == null) {
      throw DATA.error(
          "%s: the last row starts with %s, like a row of totals; set totals to drop or keep"
              .formatted(layout.where(totals), Cells.quote(totals.text())));
    }
    return survey;
  }

  /** Whether the earlier survey's readings gave the types and numbers of this one's. */
  boolean agreesWith(Survey earlier) {
    return IntStream.range(0, readings.size())
        .allMatch(
            column -> {
              Reading guess = earlier.readings.get(column);
              return guess.type() == readings.get(column).type()
                  && guess.agreesWith(readings.get(column), tally.columns.get(column));
            });
  }

  Schema schema() {
    return layout.schema(readings, tally.sparseWidth);
  }

  List<String> notes() {
    return Notes.of(layout, tally, readings);
  }
}
