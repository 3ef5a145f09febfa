package dev.boostyard.node;

import dev.boostyard.engine.Collective;
import dev.boostyard.engine.data.Schema;
import dev.boostyard.engine.data.Table;
import dev.boostyard.node.NodeMessage.Blob;
import dev.boostyard.node.NodeMessage.Dataset;
import dev.boostyard.node.NodeMessage.ReadBlob;
import dev.boostyard.node.NodeMessage.Work;
import dev.boostyard.tabular.ByteSource;
import dev.boostyard.tabular.DataIndex;
import dev.boostyard.tabular.DataReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/**
 * The service's datasets, fetched through the agent a byte range at a time. A range never ends
 * early: an agent that cannot deliver one ends the node first.
 */
final class AgentDatasets implements Datasets {
  private final Path socket;
  private final Work work;

  AgentDatasets(Path socket, Work work) {
    this.socket = socket;
    this.work = work;
  }

  @Override
  public String displayName(String dataset) {
    return files(dataset).filename();
  }

  @Override
  public Table readShare(
      String dataset, UnaryOperator<Schema> wanted, Collective collective, Consumer<String> notes) {
    Dataset files = files(dataset);
    DataIndex index = DataIndex.fromBytes(readAll(files.index()));
    Schema columns = wanted.apply(index.schema());
    index.notes().forEach(notes);
    return DataReader.of(new Source(files.filename(), files.source(), socket))
        .threads(work.threads())
        .readShare(index, columns, collective.rank(), collective.size());
  }

  byte[] readAll(Blob blob) {
    try (InputStream in = new Source(blob.key(), blob, socket).open(0, blob.size())) {
      return in.readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Dataset files(String dataset) {
    return Objects.requireNonNull(work.datasets().get(dataset));
  }

  private record Source(String name, Blob blob, Path socket) implements ByteSource {
    @Override
    public long size() {
      return blob.size();
    }

    @Override
    public InputStream open(long offset, long length) throws IOException {
      var range = new ReadBlob(blob.key(), offset, Math.min(length, size() - offset));
      return Pipe.open(socket, range).rawInput();
    }
  }
}
