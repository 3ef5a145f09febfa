package dev.boostyard.engine;

import static dev.boostyard.engine.Collective.Reduction.MAX;
import static java.util.Objects.requireNonNull;

import dev.boostyard.engine.internal.boosting.Boosters;
import dev.boostyard.engine.internal.boosting.History;
import dev.boostyard.engine.internal.boosting.PreparedData;
import dev.boostyard.engine.internal.dataset.Fold;
import dev.boostyard.engine.internal.support.ExecutionContext;
import java.nio.LongBuffer;
import java.util.List;

/** Scores each fold's held-out rows with its trees, and gives every node all of the scores. */
final class OutOfFoldScoring {
  /** About how many values a node sends in one exchange. */
  private static final int VALUES_PER_EXCHANGE = 1 << 20;

  private final ExecutionContext context;
  private final byte[] foldOfRow;
  private final float[][] margins;

  private OutOfFoldScoring(long rows, int outputs, ExecutionContext context) {
    this.context = context;
    foldOfRow = new byte[Math.toIntExact(rows)];
    margins = new float[outputs][foldOfRow.length];
  }

  static OutOfFold score(Model model, Boosters boosters, List<Fold> folds, History history) {
    PreparedData data = boosters.data();
    var all = new OutOfFoldScoring(data.inputRows(), model.outputs(), boosters.context());
    for (Fold fold : folds) {
      all.gather(fold, boosters.heldOutMargins(fold, history.bestRoundsOf(fold.number())));
    }
    return new OutOfFold(
        requireNonNull(data.folds()).names(),
        all.foldOfRow,
        Prediction.ofMargins(model, all.margins));
  }

  /** A row travels as its number, and then the bits of each of its margins. */
  private void gather(Fold fold, float[][] own) {
    long[] ids = fold.heldOut().targets().ids();
    int width = 1 + margins.length;
    int step = Math.max(1, VALUES_PER_EXCHANGE / width);
    long mostRows = context.gang().allreduce(ids.length, MAX);
    for (long from = 0; from < mostRows; from += step) {
      var message = LongBuffer.allocate(Math.clamp(ids.length - from, 0, step) * width);
      for (int row = (int) from; message.hasRemaining(); row++) {
        message.put(ids[row]);
        for (float[] output : own) {
          message.put(Float.floatToRawIntBits(output[row]));
        }
      }
      context.gather(message.array()).forEach(received -> take(fold, LongBuffer.wrap(received)));
    }
  }

  private void take(Fold fold, LongBuffer received) {
    while (received.hasRemaining()) {
      int row = (int) received.get();
      foldOfRow[row] = (byte) fold.number();
      for (float[] output : margins) {
        output[row] = Float.intBitsToFloat((int) received.get());
      }
    }
  }
}
