package dev.boostyard.agent.node.data;

import static java.util.Objects.requireNonNull;

import dev.boostyard.agent.pipe.NodeMessage.Blob;
import dev.boostyard.agent.pipe.NodeMessage.ReadBlob;
import dev.boostyard.agent.pipe.NodeMessage.Work;
import dev.boostyard.agent.pipe.Pipe;
import dev.boostyard.agent.pipe.SourceReply;
import dev.boostyard.agent.pipe.SourceRequest;
import dev.boostyard.agent.pipe.StoredDataset;
import dev.boostyard.blobs.Manifest;
import dev.boostyard.engine.BadCellException;
import dev.boostyard.engine.Collective;
import dev.boostyard.engine.InvalidInputException;
import dev.boostyard.engine.data.Schema;
import dev.boostyard.engine.data.Table;
import dev.boostyard.node.Datasets;
import dev.boostyard.tabular.ByteSource;
import dev.boostyard.tabular.DataIndex;
import dev.boostyard.tabular.DataReader;
import dev.boostyard.tabular.ReadOptions;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * The service's datasets, fetched through the agent a byte range at a time. A blob's range never
 * ends early: an agent that cannot deliver one ends the node first.
 */
public final class AgentDatasets implements Datasets {
  private final Path socket;
  private final Work work;
  private final Consumer<String> log;

  public AgentDatasets(Path socket, Work work, Consumer<String> log) {
    this.socket = socket;
    this.work = work;
    this.log = log;
  }

  @Override
  public String displayName(String dataset) {
    return stored(dataset).filename();
  }

  @Override
  public Table readShare(
      String id, UnaryOperator<Schema> wanted, Collective gang, Consumer<String> notes) {
    StoredDataset dataset = stored(id);
    DataReader reader = open(id, gang);
    Optional<DataIndex> fitted =
        indexOf(dataset).flatMap(index -> index.fittedTo(wanted.apply(index.schema())));
    if (fitted.isEmpty()) {
      return reader.onNote(notes).readShare(gang, wanted);
    }
    DataIndex index = fitted.get();
    Schema toRead = wanted.apply(index.schema());
    Schema columns = index.describe(toRead);
    index.notes(columns).forEach(notes);
    index.check(toRead);
    Supplier<Table> parse = () -> reader.readShare(index, toRead, gang.rank(), gang.size());
    return dataset.cache() == null
        ? parse.get()
        : new ShardCache(dataset.cache(), line -> log.accept(dataset.filename() + ": " + line))
            .get(columns, gang.rank(), gang.size(), parse);
  }

  /** Every rank must call this, and the gang fails if a file has changed. */
  public DataReader open(String id, Collective gang) {
    Manifest manifest = manifestOf(stored(id));
    if (stored(id).source() == null) {
      checkVersions(id, manifest, gang);
    }
    return reader(id, manifest);
  }

  /** What the service's scan found, unless an earlier release made it. */
  public Optional<DataIndex> indexOf(String id) {
    return indexOf(stored(id));
  }

  @Override
  public InvalidInputException locate(String id, BadCellException error) {
    DataReader reader = reader(id, manifestOf(stored(id)));
    return reader.locate(error, indexOf(stored(id)).orElseGet(reader::scan));
  }

  private Optional<DataIndex> indexOf(StoredDataset dataset) {
    return Optional.ofNullable(dataset.index()).map(this::readAll).flatMap(DataIndex::fromBytes);
  }

  public byte[] readAll(Blob blob) {
    try (InputStream in = open(blob, 0, blob.size())) {
      return in.readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private StoredDataset stored(String id) {
    return requireNonNull(work.datasets().get(id));
  }

  private Manifest manifestOf(StoredDataset dataset) {
    return dataset.manifest() == null
        ? Manifest.ofUpload(dataset.filename(), requireNonNull(dataset.source()).size())
        : Manifest.fromBytes(readAll(dataset.manifest()));
  }

  /**
   * Between them the ranks check every file, so that a change fails a job that reads a cache too.
   */
  private void checkVersions(String id, Manifest manifest, Collective gang) {
    List<Manifest.Entry> mine =
        IntStream.range(0, manifest.files().size())
            .filter(file -> file % gang.size() == gang.rank())
            .mapToObj(manifest.files()::get)
            .toList();
    try {
      ask(new SourceRequest.Check(id, new Manifest(manifest.isFolder(), mine))).close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private DataReader reader(String id, Manifest manifest) {
    List<ByteSource> files = manifest.map((file, start) -> source(id, manifest, file, start));

    return (manifest.isFolder()
            ? DataReader.of(displayName(id), files)
            : DataReader.of(files.getFirst()))
        .options(ReadOptions.of(stored(id).readOptions()))
        .threads(work.threads());
  }

  /** An upload's files lie end to end, and this one begins at {@code start}. */
  private ByteSource source(String id, Manifest manifest, Manifest.Entry file, long start) {
    Blob upload = stored(id).source();
    if (upload != null && upload.file() != null) {
      return ByteSource.of(file.name(), Path.of(upload.file()), start, file.size());
    }
    return ByteSource.of(
        file.name(),
        file.size(),
        (offset, length) ->
            upload != null
                ? open(upload, start + offset, length)
                : ask(new SourceRequest.Read(id, manifest.isFolder(), file, offset, length)));
  }

  private InputStream open(Blob blob, long offset, long length) throws IOException {
    return Pipe.open(socket, new ReadBlob(blob.key(), offset, length)).rawInput();
  }

  private InputStream ask(SourceRequest request) throws IOException {
    return new SourceReply(Pipe.open(socket, request));
  }
}
