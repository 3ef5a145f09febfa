package dev.boostyard.cli.jobs;

import dev.boostyard.api.OutputPart;
import dev.boostyard.api.Quantities;
import dev.boostyard.cli.support.Display;
import dev.boostyard.cli.support.JsonFlag;
import dev.boostyard.cli.support.Listing;
import dev.boostyard.cli.support.WholeFiles;
import dev.boostyard.sdk.BoostyardClient;
import dev.boostyard.sdk.JobResultClient;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code boostyard jobs parts}. */
@Command(name = "parts", description = "List or save the files of a complete job that scores.")
public final class PartsCommand implements Callable<Integer> {
  @Parameters(paramLabel = "NAME")
  private String job = "";

  @Option(names = "--out", paramLabel = "FOLDER", description = "Save them in this new folder.")
  private @Nullable Path folder;

  @Mixin private JsonFlag json = new JsonFlag();

  @Override
  public Integer call() throws IOException {
    JobResultClient results = BoostyardClient.create().results();
    if (folder != null) {
      WholeFiles.requireNewFolder("--out", folder);
      save(results, job, folder);
    }
    new Listing<OutputPart>()
        .column("NAME", OutputPart::name)
        .column("ROWS", OutputPart::rows)
        .column("SIZE", part -> Quantities.formatBytes(part.sizeBytes()))
        .print(results.parts(job), json.isSet());
    return 0;
  }

  /** The folder appears once it has every part. */
  public static void save(JobResultClient results, String job, Path folder) throws IOException {
    List<OutputPart> parts = results.parts(job);
    WholeFiles.write(
        folder,
        draft -> {
          Files.createDirectories(draft);
          parts.forEach(part -> results.downloadPart(job, part, draft));
        });
    long rows = parts.stream().mapToLong(OutputPart::rows).sum();
    Display.standardError()
        .say(
            "saved %s: %d rows in %d %s"
                .formatted(folder, rows, parts.size(), parts.size() == 1 ? "part" : "parts"));
  }
}
