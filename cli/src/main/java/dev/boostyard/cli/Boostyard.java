package dev.boostyard.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.PrintWriter;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.Spec;
import picocli.CommandLine.UnmatchedArgumentException;

/** The entry point. */
@Command(
    name = "boostyard",
    description = "Trains gradient-boosted trees, on one machine or many, into XGBoost models.",
    mixinStandardHelpOptions = true,
    versionProvider = Boostyard.Version.class,
    scope = ScopeType.INHERIT,
    abbreviateSynopsis = true,
    sortOptions = false,
    usageHelpWidth = 100)
public final class Boostyard implements Callable<Integer> {
  @Spec private CommandSpec spec = CommandSpec.create();

  private Boostyard() {}

  public static void main(String[] arguments) {
    System.exit(run(arguments));
  }

  private static int run(String[] arguments) {
    var commandLine = new CommandLine(new Boostyard());
    Map<String, Class<?>> commands = new LinkedHashMap<>();
    commands.put("train", TrainCommand.class);
    commands.put("jobs", JobsCommand.class);
    commands.put("predict", PredictCommand.class);
    commands.put("node", NodeCommand.class);
    commands.put("serve", ServeCommand.class);
    commands.put("agent", AgentCommand.class);
    commands.put("agents", AgentsCommand.class);
    commands.put("tokens", TokensCommand.class);
    // Inspecting a command's options takes time, so leave out those that cannot be meant.
    if (arguments.length > 0 && commands.containsKey(arguments[0])) {
      commands.keySet().removeIf(name -> !name.equals(arguments[0]));
    }
    commands.forEach(commandLine::addSubcommand);

    return commandLine
        .setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setOverwrittenOptionsAllowed(true)
        .setParameterExceptionHandler((error, _) -> explainUsage(error))
        .setExecutionExceptionHandler((error, _, _) -> Failures.report(error))
        .execute(arguments);
  }

  private static int explainUsage(ParameterException error) {
    var err = new PrintWriter(System.err, true, UTF_8);
    err.println("boostyard: " + error.getMessage());
    UnmatchedArgumentException.printSuggestions(error, err);
    err.println("See '" + error.getCommandLine().getCommandSpec().qualifiedName() + " --help'.");
    return Failures.BAD_USAGE;
  }

  @Override
  public Integer call() {
    spec.commandLine().usage(System.err);
    return Failures.BAD_USAGE;
  }

  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"boostyard " + Boostyard.class.getPackage().getImplementationVersion()};
    }
  }
}
