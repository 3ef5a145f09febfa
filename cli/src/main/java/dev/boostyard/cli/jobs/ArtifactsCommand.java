package dev.boostyard.cli.jobs;

import dev.boostyard.api.Artifact;
import dev.boostyard.api.Quantities;
import dev.boostyard.cli.support.CommandException;
import dev.boostyard.cli.support.Display;
import dev.boostyard.cli.support.JsonFlag;
import dev.boostyard.cli.support.Listing;
import dev.boostyard.sdk.ArtifactClient;
import dev.boostyard.sdk.BoostyardClient;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code boostyard jobs artifacts}. */
@Command(name = "artifacts", description = "List or save the files that a job's code has left.")
final class ArtifactsCommand implements Runnable {
  @Parameters(index = "0", paramLabel = "NAME")
  private String job = "";

  @Parameters(index = "1..*", paramLabel = "PATH", description = "Only these; all by default.")
  private List<String> paths = new ArrayList<>();

  @Option(names = "--step", paramLabel = "STEP", description = "Only this one, such as node-0.")
  private @Nullable String step;

  @Option(names = "--out", paramLabel = "FOLDER", description = "Save each as FOLDER/STEP/PATH.")
  private @Nullable Path folder;

  @Mixin private JsonFlag json = new JsonFlag();

  @Override
  public void run() {
    ArtifactClient client = BoostyardClient.create().artifacts();
    List<Artifact> artifacts =
        (step == null ? client.list(job) : client.list(job, step))
            .stream().filter(each -> paths.isEmpty() || paths.contains(each.path())).toList();
    for (String path : paths) {
      if (artifacts.stream().noneMatch(each -> each.path().equals(path))) {
        throw CommandException.badUsage("job %s has no artifact '%s'".formatted(job, path));
      }
    }
    if (folder != null) {
      for (Artifact artifact : artifacts) {
        Display.standardError().say("saved " + client.downloadInto(job, artifact, folder));
      }
    }
    new Listing<Artifact>()
        .column("STEP", Artifact::step)
        .column("PATH", Artifact::path)
        .column("SIZE", artifact -> Quantities.formatBytes(artifact.sizeBytes()))
        .print(artifacts, json.isSet());
  }
}
