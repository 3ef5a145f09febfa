package dev.boostyard.tabular.internal.text;

import java.io.IOException;
import java.io.Reader;

/** Whole rows, which can be read more than once. */
public interface TextRows {
  Reader open() throws IOException;
}
