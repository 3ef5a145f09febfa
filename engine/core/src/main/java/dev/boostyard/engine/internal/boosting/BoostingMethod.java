package dev.boostyard.engine.internal.boosting;

import dev.boostyard.engine.internal.device.Device;
import dev.boostyard.engine.internal.model.Ensemble.Member;
import dev.boostyard.engine.internal.model.SavedRounds.Round;
import java.util.List;

/**
 * How a {@link Booster} gets each round's trees. After either call, the margins on the device and
 * those of the evaluation sets are up to date.
 */
sealed interface BoostingMethod permits Gbtree, Dart, Update {
  /**
   * Makes a round's trees. They have the weight 1, whatever {@link Dropout} makes of it.
   *
   * @param round from 0, counting the rounds of a continued model
   */
  List<Member> next(int round, float eta, Device device);

  /** Takes the first rounds from checkpoints, each with the {@code eta} that it was made with. */
  void replay(List<Round> saved, List<Float> etas, Device device);
}
