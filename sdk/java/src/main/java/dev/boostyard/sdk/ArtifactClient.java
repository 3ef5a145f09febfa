package dev.boostyard.sdk;

import static dev.boostyard.sdk.Rest.escape;

import dev.boostyard.api.Artifact;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The files that a job's code left in its nodes' working folders. */
public final class ArtifactClient {
  private final Rest rest;

  ArtifactClient(Rest rest) {
    this.rest = rest;
  }

  /** Those of all steps, by rank. */
  public List<Artifact> list(String job) {
    return rest.list(route(job), Artifact.class);
  }

  /** Those of one step, such as {@code node-0}. */
  public List<Artifact> list(String job, String step) {
    return rest.list(route(job) + "?step=" + escape(step), Artifact.class);
  }

  public byte[] read(String job, String step, String path) {
    return rest.getBytes(route(job, step, path));
  }

  public void download(String job, String step, String path, Path file) {
    Downloads.toFile(rest, route(job, step, path), file);
  }

  /** Saves an artifact as {@code folder/step/path}, and returns that file. */
  public Path downloadInto(String job, Artifact artifact, Path folder) {
    Path below = Path.of(artifact.step(), artifact.path());
    if (below.getRoot() != null || below.normalize().startsWith("..")) {
      throw new BoostyardException("the artifact " + below + " would lie outside " + folder, null);
    }
    Path file = folder.resolve(below.normalize());
    try {
      Files.createDirectories(file.toAbsolutePath().resolveSibling(""));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    download(job, artifact.step(), artifact.path(), file);
    return file;
  }

  private static String route(String job) {
    return "/jobs/" + escape(job) + "/artifacts";
  }

  private static String route(String job, String step, String path) {
    return route(job) + "/file?step=" + escape(step) + "&path=" + escape(path);
  }
}
