package dev.boostyard.tabular;

import java.io.IOException;
import java.io.OutputStream;

/** Takes predictions in parts: files of equally many rows, numbered from the dataset's start. */
public interface OutputParts {
  OutputFormat format();

  /** Only the dataset's last part may have fewer. */
  long rowsPerPart();

  /** Only one part is open at a time. */
  OutputStream open(int number) throws IOException;

  /** The part is whole, and its stream is closed. */
  void finished(int number) throws IOException;
}
