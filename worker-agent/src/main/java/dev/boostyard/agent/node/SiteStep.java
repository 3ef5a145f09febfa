package dev.boostyard.agent.node;

import dev.boostyard.agent.pipe.FederatedStep;
import dev.boostyard.engine.Collective.Reduction;
import dev.boostyard.engine.TrainingResult;
import dev.boostyard.federated.RelayCollective;
import dev.boostyard.federated.RelayLink;
import dev.boostyard.node.NodeTraining;
import java.util.function.Consumer;

/** Trains as a federated site. If it fails, the other sites learn only that. */
final class SiteStep {
  private SiteStep() {}

  static TrainingResult run(NodeTraining training, FederatedStep step, Consumer<String> log) {
    training.startJoining();
    var link = new RelayLink(step.host(), step.port(), step.relayName(), step.identity(), log);
    try (var gang = new RelayCollective(link)) {
      try {
        // A site joins with its first exchange, which should not wait until its data is read.
        long _ = gang.allreduce(0, Reduction.SUM);
        return training.train(gang);
      } catch (RuntimeException | OutOfMemoryError e) {
        gang.abort();
        throw e;
      }
    }
  }
}
