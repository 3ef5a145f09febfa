package dev.boostyard.sdk;

import dev.boostyard.api.OutputPart;
import dev.boostyard.api.Trial;
import java.nio.file.Path;
import java.util.List;

/** What jobs make beside models: trials, out-of-fold predictions and scores. */
public final class JobResultClient {
  private final Rest rest;

  JobResultClient(Rest rest) {
    this.rest = rest;
  }

  /** The trials of a search that have ended, by number. */
  public List<Trial> trials(String job) {
    return rest.list(route(job) + "/trials", Trial.class);
  }

  /** Saves, as CSV, those of a complete job that was submitted with {@code outOfFold}. */
  public void downloadOutOfFold(String job, Path file) {
    Downloads.toFile(rest, route(job) + "/out-of-fold", file);
  }

  /** The files of a complete job that scores, in the order of their rows. */
  public List<OutputPart> parts(String job) {
    return rest.list(route(job) + "/parts", OutputPart.class);
  }

  /** Saves a part of a job without a destination under its name, and returns that file. */
  public Path downloadPart(String job, OutputPart part, Path folder) {
    if (!part.name().matches("\\w[\\w.-]*")) {
      throw new BoostyardException(
          "the part " + part.name() + " would lie outside " + folder, null);
    }
    Path file = folder.resolve(part.name());
    Downloads.toFile(rest, route(job) + "/parts/" + part.number(), file);
    return file;
  }

  private static String route(String job) {
    return "/jobs/" + Rest.escape(job);
  }
}
