package dev.boostyard.sdk;

import dev.boostyard.api.AllowedSource;
import dev.boostyard.api.Dataset;
import dev.boostyard.api.DatasetDescription;
import dev.boostyard.api.DatasetFile;
import dev.boostyard.api.DatasetPreview;
import dev.boostyard.api.DatasetStatus;
import dev.boostyard.api.ReadOptions;
import dev.boostyard.api.Registration;
import dev.boostyard.api.SourceGrant;
import java.io.InputStream;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The team's datasets, and the places from which it may register them. */
public final class DatasetClient {
  private final Rest rest;

  DatasetClient(Rest rest) {
    this.rest = rest;
  }

  /** Streams a file or a folder of any size, and returns once the service has read it. */
  public Dataset upload(Path fileOrFolder, ReadOptions options) {
    return upload(DataFiles.of(fileOrFolder), options);
  }

  public Dataset upload(DataFiles files, ReadOptions options) {
    return rest.create(
        () -> files.post(rest, "/datasets", options.toMap().entrySet()), Dataset.class);
  }

  /**
   * Uploads what is left in a stream as one file. If reading the stream fails, nothing is kept.
   *
   * @param filename what to call it in lists and errors
   */
  public Dataset upload(InputStream data, String filename, ReadOptions options) {
    List<Map.Entry<String, String>> query = new ArrayList<>(options.toMap().entrySet());
    query.add(Map.entry("filename", filename));
    var source = new CallersStream(data);
    BodyPublisher body = BodyPublishers.ofInputStream(() -> source);
    try {
      return rest.create(
          () -> rest.upload("/datasets" + Query.of(query), "application/octet-stream", body),
          Dataset.class);
    } catch (BoostyardException e) {
      source.rethrowFailure();
      throw e;
    }
  }

  /** Pins the files at an absolute path or an s3:// URI. They are scanned after this returns. */
  public Dataset register(String source, ReadOptions options) {
    return rest.create(
        () ->
            Rest.post(rest.patientRequest("/datasets/register"), new Registration(source, options)),
        Dataset.class);
  }

  /**
   * Returns a dataset once it is ready or has failed.
   *
   * @throws WaitTimeoutException if it is still being scanned
   */
  public Dataset waitForScan(String id, Duration timeout) {
    Dataset dataset =
        Polling.until(
            rest, route(id), Dataset.class, timeout, now -> now.status() != DatasetStatus.SCANNING);
    if (dataset.status() == DatasetStatus.SCANNING) {
      throw new WaitTimeoutException(
          "dataset %s was not scanned within %d s".formatted(id, timeout.toSeconds()));
    }
    return dataset;
  }

  public Dataset get(String id) {
    return rest.get(route(id), Dataset.class);
  }

  /** All datasets, newest first. */
  public List<Dataset> list() {
    return rest.list("/datasets", Dataset.class);
  }

  /** Each column's type, missing count, and range or most frequent categories. */
  public DatasetDescription describe(String id) {
    return rest.get(route(id) + "/description", DatasetDescription.class);
  }

  /** The text of the first rows. */
  public DatasetPreview preview(String id, int rows) {
    return rest.get(route(id) + "/preview?rows=" + rows, DatasetPreview.class);
  }

  /** The files of a dataset, with the versions that are pinned. */
  public List<DatasetFile> listFiles(String id) {
    return rest.list(route(id) + "/files", DatasetFile.class);
  }

  /** Deletes a dataset that no unfinished job needs. Registered files stay where they are. */
  public void delete(String id) {
    rest.delete(route(id));
  }

  /** The prefixes under which this team may register data; for an operator, every team's. */
  public List<AllowedSource> listSources() {
    return rest.list("/sources", AllowedSource.class);
  }

  /** Lets a team register what is under a folder or an s3:// prefix. For operators. */
  public AllowedSource allowSource(String team, String prefix) {
    return rest.postRepeatably(
        "/sources", new SourceGrant(prefix, team, null), AllowedSource.class);
  }

  /** The same, and sets whether the team's jobs may write scores below the prefix. */
  public AllowedSource allowSource(String team, String prefix, boolean writable) {
    return rest.postRepeatably(
        "/sources", new SourceGrant(prefix, team, writable), AllowedSource.class);
  }

  /** Withdraws a prefix. Datasets under it can no longer be read. For operators. */
  public void withdrawSource(String id) {
    rest.delete("/sources/" + Rest.escape(id));
  }

  private static String route(String id) {
    return "/datasets/" + Rest.escape(id);
  }
}
