package dev.boostyard.agent.code;

import dev.boostyard.protocol.v1.LogEntry.Level;
import java.util.regex.Pattern;

/** Tells the warnings among the lines that users' code prints. */
final class OutputLevels {
  /** Python's "train.py:7: UserWarning: …", or the level that logging, pip and XGBoost print. */
  private static final Pattern WARNING =
      Pattern.compile(":\\d+: \\w*Warning: |^.{0,80}?\\bWARN(ING)?\\b");

  private OutputLevels() {}

  static Level of(String line) {
    // Most lines have neither word, and there may be millions.
    boolean mayWarn = line.contains("Warning: ") || line.contains("WARN");
    return mayWarn && WARNING.matcher(line).find() ? Level.WARNING : Level.INFO;
  }
}
