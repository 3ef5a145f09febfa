package dev.boostyard.blobs;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;

/**
 * The files of a dataset. Uploaded ones lie end to end in one blob, in this order.
 *
 * @param isFolder whether their names are paths below a folder; if not, there is one file
 */
public record Manifest(boolean isFolder, List<Entry> files) {
  public static final int MOST_FILES = 100_000;

  private static final int VERSION = 1;

  /**
   * One file.
   *
   * @param version what changes with a referenced file: its time or its ETag. Empty for an upload.
   */
  public record Entry(String name, long size, String version) {}

  /** Makes something of a file. */
  public interface Mapper<T> {
    /** {@code start} is where an uploaded file begins in its blob. */
    T map(Entry file, long start);
  }

  public Manifest {
    files = List.copyOf(files);
  }

  public static Manifest ofUpload(String name, long size) {
    return new Manifest(false, List.of(new Entry(name, size, "")));
  }

  public long totalBytes() {
    return files.stream().mapToLong(Entry::size).sum();
  }

  public <T> List<T> map(Mapper<T> mapper) {
    List<T> mapped = new ArrayList<>();
    long start = 0;
    for (Entry file : files) {
      mapped.add(mapper.map(file, start));
      start += file.size();
    }
    return mapped;
  }

  public byte[] toBytes() {
    var bytes = new ByteArrayOutputStream();
    try (var out = new DataOutputStream(bytes)) {
      out.writeInt(VERSION);
      out.writeBoolean(isFolder);
      out.writeInt(files.size());
      for (Entry file : files) {
        out.writeUTF(file.name());
        out.writeLong(file.size());
        out.writeUTF(file.version());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  public static Manifest fromBytes(byte[] bytes) {
    try (var in = new DataInputStream(new ByteArrayInputStream(bytes))) {
      if (in.readInt() != VERSION) {
        throw new IllegalArgumentException("a later release listed the dataset's files; upgrade");
      }
      boolean isFolder = in.readBoolean();
      List<Entry> files = new ArrayList<>();
      for (int left = in.readInt(); left > 0; left--) {
        files.add(new Entry(in.readUTF(), in.readLong(), in.readUTF()));
      }
      return new Manifest(isFolder, files);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
