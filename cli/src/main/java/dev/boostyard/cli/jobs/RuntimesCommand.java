package dev.boostyard.cli.jobs;

import dev.boostyard.api.TrainingRuntime;
import dev.boostyard.cli.support.JsonFlag;
import dev.boostyard.cli.support.Listing;
import dev.boostyard.sdk.BoostyardClient;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code boostyard runtimes}. */
@Command(description = "List what the service's nodes can run.")
public final class RuntimesCommand implements Runnable {
  @Mixin private JsonFlag json = new JsonFlag();

  @Override
  public void run() {
    new Listing<TrainingRuntime>()
        .column("NAME", TrainingRuntime::name)
        .column("DESCRIPTION", TrainingRuntime::description)
        .print(BoostyardClient.create().listRuntimes(), json.isSet());
  }
}
