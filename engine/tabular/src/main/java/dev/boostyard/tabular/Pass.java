package dev.boostyard.tabular;

import java.io.IOException;
import java.util.function.Consumer;

/** Runs over some rows of a dataset, in order, and tallies them. */
record Pass(Sources sources, long maxBytes, int threads) {
  /** Reads what it wants of one part. */
  interface Route {
    void follow(int part, PartReader reader) throws IOException;
  }

  /** Unwinds a pass after its first failure. */
  private static final class Stop extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  /** A malformed line ends the pass, and is left in the tally for the caller to report. */
  Tally run(Plan plan, Route route, Consumer<Batch> consumer) {
    var tally = new Tally();
    if (plan.surveys()) {
      plan.layout().columns().forEach(_ -> tally.columns.add(new Evidence()));
    }
    Consumer<Batch> tallying =
        batch -> {
          tally.append(batch.tally(), plan.categoryLimit());
          if (tally.failure != null) {
            throw new Stop();
          }
          consumer.accept(batch);
        };
    try (var tasks = new OrderedTasks(threads, plan.layout().columns().size(), tallying)) {
      for (int part = 0; part < plan.layout().parts().size(); part++) {
        route.follow(part, reader(plan, part, tasks));
      }
      tasks.finish();
    } catch (Stop _) {
      // The tally has the cause.
    } catch (IOException e) {
      throw sources.failure(e);
    }
    return tally;
  }

  private PartReader reader(Plan plan, int part, OrderedTasks tasks) {
    ByteSource source = sources.files().get(plan.layout().parts().get(part).source());
    return plan.layout().format() == Format.PARQUET
        ? new ParquetPart(plan, part, source, tasks)
        : new TextPart(plan, part, source, maxBytes, tasks);
  }
}
