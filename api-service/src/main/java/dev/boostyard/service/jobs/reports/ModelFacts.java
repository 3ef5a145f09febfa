package dev.boostyard.service.jobs.reports;

import dev.boostyard.engine.Model;
import dev.boostyard.engine.ModelFormat;
import dev.boostyard.store.jobs.JobOutput;

/**
 * What is noted of an uploaded model, so that its trees need not stay in memory while it is stored.
 */
public record ModelFacts(int rounds, JobOutput.FoundModel found) {
  public static ModelFacts of(int rank, Model model, ModelFormat format) {
    Integer best = model.bestIteration().isPresent() ? model.bestIteration().getAsInt() : null;
    return new ModelFacts(
        model.rounds(), new JobOutput.FoundModel(rank, format.name(), model.objective(), best));
  }
}
