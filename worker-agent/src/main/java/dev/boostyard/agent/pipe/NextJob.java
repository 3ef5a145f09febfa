package dev.boostyard.agent.pipe;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Map;

/** What a warm node gets on its standard input, in place of a new one's argument and variables. */
public record NextJob(String socket, Map<String, String> variables) {
  /**
   * A warm node ends a job's output with a line of this and the most bytes that its heap has held.
   * It then waits for the next job.
   */
  public static final String READY = "\0ready ";

  public void write(OutputStream toNode) throws IOException {
    RecordCodec.write(this, NextJob.class, toNode);
    toNode.flush();
  }

  /**
   * Throws {@link java.io.EOFException} if the agent has no more jobs for this node, or is gone.
   */
  public static NextJob read(InputStream fromAgent) throws IOException {
    return RecordCodec.read(NextJob.class, fromAgent);
  }
}
