package dev.boostyard.agent.code;

import dev.boostyard.protocol.v1.CodeProgress;
import dev.boostyard.protocol.v1.LogEntry.Level;

/** Hears what a node's code says. It may block, to make the code wait. */
public interface CodeListener {
  void line(Level level, String text) throws InterruptedException;

  void progress(CodeProgress progress) throws InterruptedException;
}
