package dev.boostyard.service.jobs.checks;

import static java.util.Objects.requireNonNull;

import dev.boostyard.api.EvaluationSet;
import dev.boostyard.api.JobData;
import dev.boostyard.api.JobKind;
import dev.boostyard.service.errors.ApiException;
import dev.boostyard.service.support.Names;
import dev.boostyard.store.jobs.AgentSource;

/** Jobs whose data lies at their agents. Its columns and size are first seen by the nodes. */
public final class LocalJobs {

  private LocalJobs() {}

  public static void check(JobKind.TrainingAtAgents kind, AgentSource agents) {
    boolean needsPrefix = kind instanceof JobKind.OnLocalData;
    if (needsPrefix && agents != AgentSource.OWN) {
      throw ApiException.invalid("data that lies at the agents needs sites, or agents set to own");
    }
    JobData data = kind.data();
    JobInputs.checkEvaluationNames(data);
    Names.require("the name in data.train", JobKind.localName(data.train()));
    for (EvaluationSet set : requireNonNull(data.evals())) {
      if (needsPrefix && !set.dataset().startsWith(JobKind.LOCAL_PREFIX)) {
        throw ApiException.invalid(
            "the training data lies at the agents, so evaluation set '%s' must too", set.name());
      }
      Names.require("the name of an evaluation set's dataset", JobKind.localName(set.dataset()));
    }
  }
}
