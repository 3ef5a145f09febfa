package dev.boostyard.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.boostyard.engine.data.Table;
import dev.boostyard.engine.internal.binning.BinnedDataset;
import dev.boostyard.engine.internal.boosting.PreparedData;
import dev.boostyard.engine.internal.device.BinnedTree;
import dev.boostyard.engine.internal.device.Device;
import dev.boostyard.engine.internal.device.RunState;
import dev.boostyard.engine.internal.device.SplitRules;
import dev.boostyard.engine.internal.matrix.FeatureChunk;
import dev.boostyard.engine.internal.matrix.FeatureEncoder;
import dev.boostyard.engine.internal.model.Ensemble;
import dev.boostyard.engine.internal.model.Ensemble.Member;
import dev.boostyard.engine.internal.objective.Objective;
import dev.boostyard.engine.internal.support.ExecutionContext;
import dev.boostyard.engine.internal.support.ThreadPool;

/** Holds a device's way through bins to each tree's own way through raw values. */
public final class AppliedTrees {
  private AppliedTrees() {}

  /** Grows trees on two thirds of the rows, and has the device apply them to all. */
  public static void check(Scenario scenario, Device.Factory devices) {
    try (var session = new Trainer(scenario.spec().build()).openSession()) {
      PreparedData data = session.load(() -> scenario.training, _ -> scenario.evaluation);
      Ensemble model = session.train(data, row -> row % 3 > 0).model().ensemble();
      BinnedDataset dataset = data.training();
      int outputs = model.header().outputs();
      try (var threads = new ThreadPool(2);
          Device device = devices.open(dataset, fromZero(data, outputs, threads))) {
        for (Member member : model.members()) {
          device.addTree(member.output(), BinnedTree.of(member, dataset.layout()).orElseThrow());
        }

        assertThat(device.margins())
            .as("%s", scenario)
            .isDeepEqualTo(walk(model, scenario.training, dataset.targets().ids()));
      }
    }
  }

  private static RunState fromZero(PreparedData data, int outputs, ThreadPool threads) {
    BinnedDataset dataset = data.training();
    var context = new ExecutionContext(Collective.alone(), threads);
    return new RunState(
        data.settings(),
        new float[outputs][dataset.rows()],
        Objective.of(data.settings(), dataset.targets(), context),
        SplitRules.of(data.settings(), new byte[dataset.features().count()]),
        4,
        threads,
        false);
  }

  private static float[][] walk(Ensemble model, Table table, long[] rows) {
    FeatureChunk values =
        new FeatureEncoder(model.header().features(), table.schema())
            .encode(table.chunks().getFirst());
    float[][] margins = new float[model.header().outputs()][rows.length];
    for (Member member : model.members()) {
      for (int i = 0; i < rows.length; i++) {
        int leaf = member.tree().leaf(values, (int) rows[i]);
        margins[member.output()][i] += member.tree().leafValue(leaf, 0);
      }
    }
    return margins;
  }
}
