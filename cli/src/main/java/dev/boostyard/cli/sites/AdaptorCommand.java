package dev.boostyard.cli.sites;

import dev.boostyard.cli.support.CommandException;
import dev.boostyard.cli.support.Display;
import dev.boostyard.federated.Adaptor;
import dev.boostyard.federated.RelayLink;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code boostyard adaptor}. */
@Command(
    description = {
      "Carry one stock XGBoost client's federated calls to a job's relay, through outages.",
      "",
      "It listens on loopback, prints the variables that XGBoost needs, and exits when XGBoost"
          + " has.",
      ""
    })
public final class AdaptorCommand implements Callable<Integer> {
  private static final Pattern ADDRESS = Pattern.compile("([\\w.:-]+):(\\d{1,5})");
  private static final int LAST_PORT = 65_535;

  @Parameters(
      paramLabel = "RELAY",
      description = "Its HOST:PORT, which 'boostyard jobs show' gives.")
  private String relay = "";

  @Option(names = "--kit", paramLabel = "FOLDER", required = true, description = "The site's.")
  private Path kit = Path.of("");

  @Option(names = "--port", paramLabel = "N", description = "To listen on; any by default.")
  private int port;

  private final Display display = Display.standardError();

  @Override
  public Integer call() throws IOException, InterruptedException {
    Matcher address = ADDRESS.matcher(relay);
    if (!address.matches() || Integer.parseInt(address.group(2)) > LAST_PORT) {
      throw CommandException.badUsage("the relay is '" + relay + "'; write it like host:29500");
    }
    if (port < 0 || port > LAST_PORT) {
      throw CommandException.badUsage(
          "--port is %d; choose from 0 to %d".formatted(port, LAST_PORT));
    }
    var link =
        new RelayLink(
            address.group(1),
            Integer.parseInt(address.group(2)),
            null,
            new Kit(kit).identity(),
            display::say);
    try (var adaptor = new Adaptor(link, port)) {
      System.out.printf(
          "FEDERATED_SERVER_ADDRESS=%s:%d FEDERATED_WORLD_SIZE=%d FEDERATED_RANK=%d%n",
          Adaptor.HOST, adaptor.port(), link.size(), link.rank());
      display.say("waiting for XGBoost");
      adaptor.await();
    }
    display.say("XGBoost has hung up");
    return 0;
  }
}
