package dev.boostyard.service.jobs;

import static java.util.Objects.requireNonNull;

import dev.boostyard.api.EvaluationSet;
import dev.boostyard.api.JobData;
import dev.boostyard.api.JobSpec;
import dev.boostyard.api.Quantities;
import dev.boostyard.api.Resources;
import dev.boostyard.protocol.LocalData;
import dev.boostyard.service.support.Names;
import dev.boostyard.service.web.ApiException;
import dev.boostyard.store.AgentSource;
import dev.boostyard.store.MemoryEstimate;
import dev.boostyard.store.NodeNeeds;
import dev.boostyard.store.Words;

/** Jobs whose data lies at their agents. Its columns and size are first seen by the nodes. */
final class LocalJobs {
  /** Reserved for a node that does not say. */
  private static final long USUAL_MEMORY = 256 << 20;

  private LocalJobs() {}

  static void check(JobSpec spec) {
    if (spec.sites() == null && AgentSource.of(spec) != AgentSource.OWN) {
      throw ApiException.invalid("data that lies at the agents needs sites, or agents set to own");
    }
    JobData data = requireNonNull(spec.data());
    JobInputs.checkEvaluationNames(data);
    Names.require("the name in data.train", LocalData.nameOf(data.train()));
    for (EvaluationSet set : requireNonNull(data.evals())) {
      if (spec.sites() == null && !set.dataset().startsWith(LocalData.PREFIX)) {
        throw ApiException.invalid(
            "the training data lies at the agents, so evaluation set '%s' must too", set.name());
      }
      Names.require("the name of an evaluation set's dataset", LocalData.nameOf(set.dataset()));
    }
  }

  static NodeNeeds needsOf(JobSpec spec) {
    Resources asked = requireNonNull(spec.resourcesPerNode());
    long memory = asked.memory() == null ? 0 : Quantities.parseBytes(asked.memory());
    return new NodeNeeds(
        requireNonNull(asked.cpu()),
        requireNonNull(asked.gpu()),
        memory,
        new MemoryEstimate(memory > 0 ? memory : USUAL_MEMORY, 0),
        Words.ofLabels(requireNonNull(spec.agentLabels())));
  }
}
