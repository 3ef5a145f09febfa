package dev.boostyard.tabular.internal.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.boostyard.engine.InvalidInputException;
import dev.boostyard.tabular.internal.io.Advice;
import dev.boostyard.tabular.internal.io.Limits;
import dev.boostyard.tabular.internal.io.MalformedLine;
import dev.boostyard.tabular.internal.layout.FileHeader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;

/**
 * The first lines of a text file, after those that the user skips.
 *
 * @param lineStarts the offset in the file of each line of {@code text}, and then of its end
 * @param firstLine the number in the file of the first of them
 * @param isWholeFile whether nothing follows them
 */
public record TextSample(
    TextFile file, String text, List<Integer> lineStarts, int firstLine, boolean isWholeFile) {
  private static final int STEP_BYTES = 1 << 15;
  private static final int ENOUGH_LINES = 100;
  private static final int ENOUGH_BYTES = 2 << 20;
  private static final String BYTE_ORDER_MARK = "\357\273\277";

  public static TextSample of(TextFile file, int skippedLines) throws IOException {
    var head = new ByteArrayOutputStream();
    try (InputStream in = file.open(0, 2L * Limits.ROW_BYTES)) {
      while (true) {
        int step = Math.max(STEP_BYTES, head.size());
        byte[] more = in.readNBytes(step);
        head.writeBytes(more);
        String bytes = head.toString(ISO_8859_1);
        List<Integer> starts = lineStarts(bytes);
        int lines = starts.size() - 1 - skippedLines;
        if (more.length < step) {
          starts.add(bytes.length());
          return of(file, bytes, starts, skippedLines, true);
        } else if (lines >= ENOUGH_LINES || (lines > 2 && bytes.length() >= ENOUGH_BYTES)) {
          return of(file, bytes, starts, skippedLines, false);
        } else if (bytes.length() > Limits.ROW_BYTES) {
          throw error(file, starts.size(), Limits.ROW_TOO_LONG);
        }
      }
    }
  }

  private static TextSample of(
      TextFile file, String bytes, List<Integer> allStarts, int skippedLines, boolean whole) {
    List<Integer> starts =
        allStarts.subList(Math.min(skippedLines, allStarts.size() - 1), allStarts.size());
    try {
      String text =
          file.decode(bytes.substring(starts.getFirst(), starts.getLast()).getBytes(ISO_8859_1));
      if (text.lines().findFirst().orElse("").indexOf('\0') >= 0) {
        throw new MalformedLine(1, file.wrongEncoding());
      }
      return new TextSample(file, text, starts, skippedLines + 1, whole);
    } catch (MalformedLine e) {
      throw error(file, skippedLines + e.line, e.cause);
    }
  }

  /** Leaves out a line break at the very end, which may be half of a CRLF. */
  private static List<Integer> lineStarts(String bytes) {
    List<Integer> starts = new ArrayList<>();
    starts.add(bytes.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK.length() : 0);
    for (int i = 1; i < bytes.length(); i++) {
      char before = bytes.charAt(i - 1);
      if (before == '\n' || (before == '\r' && bytes.charAt(i) != '\n')) {
        starts.add(i);
      }
    }
    return starts;
  }

  /** The body of the file, if its rows start on this line of the sample, counted from 1. */
  public FileHeader.Body body(long line, char delimiter, int indexFields) {
    int first = (int) Math.min(line, lineStarts.size()) - 1;
    int start = lineStarts.get(first);
    int lines = Math.max(1, lineStarts.size() - 1 - first);
    return new FileHeader.Body(
        file.gzip(),
        delimiter,
        start,
        (long) firstLine + first,
        file.source().size(),
        Math.max(1, (lineStarts.getLast() - start) / lines),
        indexFields);
  }

  /** An error about this line of the sample, counted from 1. */
  public InvalidInputException error(long line, String cause) {
    return error(file, firstLine + line - 1, cause);
  }

  private static InvalidInputException error(TextFile file, long line, String cause) {
    return Advice.noteOf("%s, line %d: %s".formatted(file.source().name(), line, cause)).error();
  }
}
