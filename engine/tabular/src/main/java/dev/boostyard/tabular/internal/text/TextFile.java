package dev.boostyard.tabular.internal.text;

import static dev.boostyard.engine.InvalidInputException.Kind.DATA;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.boostyard.tabular.ByteSource;
import dev.boostyard.tabular.internal.io.Advice;
import dev.boostyard.tabular.internal.io.BoundedStream;
import dev.boostyard.tabular.internal.io.BulkStream;
import dev.boostyard.tabular.internal.io.Limits;
import dev.boostyard.tabular.internal.io.MalformedLine;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of a text file, uncompressed and in an encoding in which every line break, quote and
 * delimiter is its ASCII byte. Offsets count these bytes.
 */
public record TextFile(ByteSource source, boolean gzip, Charset encoding, long maxBytes) {
  /** As the end of a range: wherever the text ends. */
  public static final long END = Long.MAX_VALUE;

  private static final int BUFFER_BYTES = 1 << 16;

  /** Whether a range can be read without what precedes it. */
  public boolean isSeekable() {
    return !gzip && extendsAscii();
  }

  /** The encoding of what {@link #open} returns. */
  Charset charset() {
    return extendsAscii() ? encoding : UTF_8;
  }

  private boolean extendsAscii() {
    return encoding.equals(UTF_8)
        || (encoding.canEncode()
            && encoding.newEncoder().maxBytesPerChar() == 1
            && Arrays.equals("\n\",".getBytes(encoding), "\n\",".getBytes(UTF_8)));
  }

  public InputStream open(long from, long to) throws IOException {
    if (isSeekable()) {
      long length = Math.min(to, source.size()) - from;
      return length > 0 ? source.open(from, length) : InputStream.nullInputStream();
    }
    var text = new Unpacked(source.open(0, source.size()));
    try {
      text.skipNBytes(from);
      return new BoundedStream(text, to - from);
    } catch (IOException | RuntimeException e) {
      text.close();
      throw e;
    }
  }

  public Reader reader(InputStream bytes) {
    return new InputStreamReader(
        new BufferedInputStream(bytes, BUFFER_BYTES), charset().newDecoder());
  }

  /** Decodes bytes of this file, or says on which of their lines that fails. */
  public String decode(byte[] bytes) {
    var buffer = ByteBuffer.wrap(bytes);
    try {
      return charset().newDecoder().decode(buffer).toString();
    } catch (CharacterCodingException _) {
      long line = (new String(bytes, 0, buffer.position(), ISO_8859_1) + ".").lines().count();
      throw new MalformedLine(line, wrongEncoding());
    }
  }

  String wrongEncoding() {
    return "this is not %s text; %s".formatted(encoding, Advice.ENCODING);
  }

  /** Decompresses and recodes from the start of the file. */
  private final class Unpacked extends BulkStream {
    private final InputStream stored;
    private @Nullable InputStream text;
    private long count;

    Unpacked(InputStream stored) {
      this.stored = stored;
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
      try {
        if (text == null) {
          InputStream bytes = gzip ? new GZIPInputStream(stored, BUFFER_BYTES) : stored;
          text = extendsAscii() ? bytes : new Recoded(bytes, encoding);
        }
        int read = text.read(buffer, offset, length);
        count += Math.max(read, 0);
        if (count > maxBytes) {
          throw Limits.tooLarge(source.name(), maxBytes);
        }
        return read;
      } catch (ZipException | EOFException e) {
        throw DATA.error(source.name() + " is a damaged or cut-off gzip file", e);
      } catch (CharacterCodingException _) {
        throw Advice.noteOf(source.name() + ": " + wrongEncoding()).error();
      }
    }

    @Override
    public void close() throws IOException {
      (text == null ? stored : text).close();
    }
  }

  /** Text as UTF-8. */
  private static final class Recoded extends BulkStream {
    private final Reader reader;
    private final char[] characters = new char[BUFFER_BYTES];
    private InputStream pending = InputStream.nullInputStream();

    Recoded(InputStream bytes, Charset encoding) {
      reader = new InputStreamReader(bytes, encoding.newDecoder());
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
      if (pending.available() == 0) {
        int count = reader.read(characters); // A decoder does not split a surrogate pair.
        if (count < 0) {
          return -1;
        }
        pending = new ByteArrayInputStream(new String(characters, 0, count).getBytes(UTF_8));
      }
      return pending.read(buffer, offset, length);
    }

    @Override
    public void close() throws IOException {
      reader.close();
    }
  }
}
