package dev.boostyard.tabular.internal.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.boostyard.tabular.internal.io.Limits;
import dev.boostyard.tabular.internal.io.MalformedLine;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Cuts a stream of text into blocks of whole rows, without parsing their fields. */
public final class BlockCutter {
  private final InputStream in;
  private final @Nullable Character delimiter;
  private final int blockBytes;
  private byte[] rest = new byte[0];

  /**
   * Cuts a stream that starts at a row.
   *
   * @param delimiter null for a format without quoted fields
   */
  public BlockCutter(InputStream in, @Nullable Character delimiter, int blockBytes) {
    this.in = in;
    this.delimiter = delimiter;
    this.blockBytes = blockBytes;
  }

  /** The next block, or null after the last. */
  public byte @Nullable [] next() throws IOException {
    while (rest.length <= Limits.ROW_BYTES) {
      byte[] bytes = Arrays.copyOf(rest, rest.length + Math.max(blockBytes, rest.length));
      int length = rest.length + in.readNBytes(bytes, rest.length, bytes.length - rest.length);
      int cut = length < bytes.length ? length : lastRowEnd(new String(bytes, ISO_8859_1));
      rest = Arrays.copyOfRange(bytes, cut, length);
      if (cut > 0 || length == 0) {
        return cut == 0 ? null : Arrays.copyOf(bytes, cut);
      }
    }
    throw new MalformedLine(1, Limits.ROW_TOO_LONG);
  }

  /** The position after the last line break outside quotes, or 0. Takes a string for its search. */
  private int lastRowEnd(String text) {
    int rowEnd = 0;
    for (int outside = 0; outside < text.length(); ) {
      int open = openingQuote(text, outside);
      for (int at = open - 1; at >= outside; at--) {
        char c = text.charAt(at);
        if (c == '\n' || (c == '\r' && at + 1 < text.length())) {
          rowEnd = at + 1;
          break;
        }
      }
      outside = afterClosingQuote(text, open + 1);
    }
    return rowEnd;
  }

  /** As in the parser, a quote opens a field only at its start, padding aside: not in 5" nail. */
  private int openingQuote(String text, int from) {
    if (delimiter == null) {
      return text.length();
    }
    for (int quote = text.indexOf('"', from); quote >= 0; quote = text.indexOf('"', quote + 1)) {
      for (int at = quote - 1; ; at--) {
        char c = at < 0 ? '\n' : text.charAt(at);
        if (c == delimiter || c == '\n' || c == '\r') {
          return quote;
        } else if (c > ' ') {
          break;
        }
      }
    }
    return text.length();
  }

  private static int afterClosingQuote(String text, int from) {
    int quote = text.indexOf('"', from);
    while (quote >= 0 && text.startsWith("\"", quote + 1)) {
      quote = text.indexOf('"', quote + 2);
    }
    return quote < 0 ? text.length() : quote + 1;
  }
}
