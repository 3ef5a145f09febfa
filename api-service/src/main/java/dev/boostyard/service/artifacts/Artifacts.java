package dev.boostyard.service.artifacts;

import dev.boostyard.api.Artifact;
import dev.boostyard.api.ErrorCode;
import dev.boostyard.api.Page;
import dev.boostyard.service.access.Caller;
import dev.boostyard.service.errors.ApiException;
import dev.boostyard.service.jobs.Jobs;
import dev.boostyard.service.web.PageRequest;
import dev.boostyard.store.BlobRef;
import dev.boostyard.store.journal.ArtifactStore;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** What users do with their jobs' files. */
@Service
public class Artifacts {
  /** PostgreSQL indexes no key much above 2,700 bytes. */
  private static final int MAX_PATH_BYTES = 1024;

  public static final String PATH_RULE =
      "a path has up to %d bytes, no control character or backslash, and no step that is empty, '.' or '..'"
          .formatted(MAX_PATH_BYTES);

  private final Jobs jobs;
  private final ArtifactStore store;

  Artifacts(Jobs jobs, ArtifactStore store) {
    this.jobs = jobs;
    this.store = store;
  }

  /** Clients write artifacts to disk by their paths, so none may lead out of a folder. */
  public static boolean isValidPath(String path) {
    return path.getBytes(StandardCharsets.UTF_8).length <= MAX_PATH_BYTES
        && path.chars().noneMatch(letter -> Character.isISOControl(letter) || letter == '\\')
        && Arrays.stream(path.split("/", -1)).noneMatch(step -> step.matches("\\.{0,2}"));
  }

  /** Those of one step, or of all, by rank. */
  public Page<Artifact> list(
      Caller caller, String job, @Nullable String step, PageRequest request) {
    UUID id = jobs.idOfJobWithStep(caller, job, step);
    return request.page(
        store.list(
            id, step == null ? -1 : rankOf(step), request.ordinalOr(0), request.limit().max()),
        ArtifactStore.NumberedArtifact::position,
        ArtifactStore.NumberedArtifact::artifact);
  }

  public BlobRef find(Caller caller, String job, String step, String path) {
    UUID id = jobs.idOfJobWithStep(caller, job, step);
    return Optional.of(path)
        .filter(Artifacts::isValidPath)
        .flatMap(valid -> store.find(id, rankOf(step), valid))
        .orElseThrow(() -> ApiException.notFound(ErrorCode.ARTIFACT_NOT_FOUND, step + "/" + path));
  }

  private static int rankOf(String knownStep) {
    return Integer.parseInt(knownStep.substring(knownStep.indexOf('-') + 1));
  }
}
