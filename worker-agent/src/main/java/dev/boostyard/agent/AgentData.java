package dev.boostyard.agent;

import static java.util.Objects.requireNonNull;

import dev.boostyard.agent.pipe.LocalDataset;
import dev.boostyard.agent.pipe.NodeMessage;
import dev.boostyard.agent.pipe.Pipe;
import dev.boostyard.agent.pipe.SourceReply;
import dev.boostyard.agent.pipe.SourceRequest;
import dev.boostyard.agent.pipe.StoredDataset;
import dev.boostyard.api.EvaluationSet;
import dev.boostyard.api.JobData;
import dev.boostyard.api.JobKind;
import dev.boostyard.api.JobSpec;
import dev.boostyard.blobs.Destination;
import dev.boostyard.blobs.Manifest;
import dev.boostyard.blobs.Source;
import dev.boostyard.blobs.Sources;
import dev.boostyard.protocol.v1.Assignment;
import dev.boostyard.protocol.v1.Blob;
import dev.boostyard.protocol.v1.DatasetFiles;
import dev.boostyard.protocol.v1.Reference;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells nodes where their data lies, and reads for them what is held by reference. */
final class AgentData {
  /** Less is parsed as quickly as it is looked up. */
  private static final long SMALLEST_CACHED_BYTES = 1 << 20;

  private final DataSettings settings;
  private final Sources sources;

  AgentData(DataSettings settings) {
    this.settings = settings;
    sources = new Sources(settings.s3(), List.of());
  }

  static NodeMessage.Blob blob(Blob blob) {
    return new NodeMessage.Blob(blob.getKey(), blob.getSizeBytes(), null);
  }

  /** Keys are random, so a file under the key is the blob. Its node need not fetch it then. */
  private NodeMessage.Blob upload(Blob blob) {
    Path folder = settings.sharedBlobs();
    Path file = folder == null ? null : folder.resolve(blob.getKey()).toAbsolutePath();
    return file != null && Files.isReadable(file) && file.toFile().length() == blob.getSizeBytes()
        ? new NodeMessage.Blob(blob.getKey(), blob.getSizeBytes(), file.toString())
        : blob(blob);
  }

  /** Of the data on this machine, what the job names. */
  Map<String, LocalDataset> heldFor(JobSpec job) {
    Map<String, LocalDataset> named = new HashMap<>();
    if (JobKind.of(job) instanceof JobKind.TrainingAtAgents kind) {
      JobData data = kind.data();
      named.putAll(settings.held());
      Stream<String> evals = requireNonNull(data.evals()).stream().map(EvaluationSet::dataset);
      named
          .keySet()
          .retainAll(
              Stream.concat(Stream.of(data.train()), evals).map(JobKind::localName).toList());
    }
    return named;
  }

  /** By the ids in the spec. */
  Map<String, StoredDataset> datasetsOf(Assignment assignment) {
    Map<String, StoredDataset> datasets = new HashMap<>();
    assignment
        .getDatasetsMap()
        .forEach(
            (id, files) ->
                datasets.put(
                    id,
                    new StoredDataset(
                        files.getFilename(),
                        files.getSizeBytes(),
                        files.hasSource() ? upload(files.getSource()) : null,
                        files.hasManifest() ? blob(files.getManifest()) : null,
                        Map.copyOf(files.getReadOptionsMap()),
                        files.hasScan() ? blob(files.getScan()) : null,
                        cacheOf(assignment.getTeam(), files))));
    return datasets;
  }

  private StoredDataset.@Nullable Cache cacheOf(String team, DatasetFiles files) {
    return settings.cacheBytes() == 0 || files.getSizeBytes() < SMALLEST_CACHED_BYTES
        ? null
        : new StoredDataset.Cache(
            settings.cacheFolder().toAbsolutePath().toString(),
            settings.cacheBytes(),
            team,
            files.getContentHash() + files.getScan().getContentHash());
  }

  /**
   * The node names only a file: where that lies, and what is allowed, are the assignment's word.
   */
  void serve(Assignment assignment, SourceRequest request, Pipe node) throws IOException {
    Reference reference = assignment.getDatasetsOrThrow(request.dataset()).getReference();
    SourceReply.send(() -> open(reference, request), node);
  }

  /** Where a job's parts go, and what is allowed, are the assignment's word too. */
  Destination destinationOf(Assignment assignment) {
    Reference reference = assignment.getDestination();
    return sources.destination(
        reference.getLocation(),
        reference.getAllowedPrefixesList(),
        assignment.getNode().getJobId());
  }

  private InputStream open(Reference reference, SourceRequest request) throws IOException {
    Source source = sources.open(reference.getLocation(), reference.getAllowedPrefixesList());
    return switch (request) {
      case SourceRequest.Read read ->
          source.open(read.isFolder(), read.file(), read.offset(), read.length());
      case SourceRequest.Check(_, Manifest pinned) -> {
        for (Manifest.Entry file : pinned.files()) {
          source.check(pinned.isFolder(), file);
        }
        yield InputStream.nullInputStream();
      }
    };
  }
}
