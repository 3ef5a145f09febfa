package dev.boostyard.cli.explain;

import picocli.CommandLine.Command;

/** {@code boostyard explain}. */
@Command(
    description = "Find a model file's partial dependence or its SHAP interaction values.",
    subcommands = {DependenceCommand.class, InteractionsCommand.class})
public final class ExplainCommand {}
