package dev.boostyard.node;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** What a warm node gets on its standard input, in place of a new one's argument and variables. */
public record NextJob(Path socket, Map<String, String> variables) {
  /** A warm node ends a job's output with this line, and then waits for the next job. */
  public static final String READY = "\0ready";

  public void write(OutputStream toNode) throws IOException {
    var out = new DataOutputStream(toNode);
    out.writeUTF(socket.toString());
    out.writeInt(variables.size());
    for (Map.Entry<String, String> variable : variables.entrySet()) {
      out.writeUTF(variable.getKey());
      out.writeUTF(variable.getValue());
    }
    out.flush();
  }

  /**
   * Throws {@link java.io.EOFException} if the agent has no more jobs for this node, or is gone.
   */
  static NextJob read(InputStream fromAgent) throws IOException {
    var in = new DataInputStream(fromAgent);
    Path socket = Path.of(in.readUTF());
    Map<String, String> variables = new HashMap<>();
    for (int left = in.readInt(); left > 0; left--) {
      variables.put(in.readUTF(), in.readUTF());
    }
    return new NextJob(socket, variables);
  }
}
