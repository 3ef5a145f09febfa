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
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** The team's datasets, and the places from which it may register them. */
public final class DatasetClient {
  private static final long LONGEST_POLL_MILLIS = 1000;

  private final Rest rest;

  DatasetClient(Rest rest) {
    this.rest = rest;
  }

  /** Streams a file or a folder of any size, and returns once the service has read it. */
  public Dataset upload(Path fileOrFolder, ReadOptions options) {
    return upload(DataFiles.of(fileOrFolder), options);
  }

  public Dataset upload(DataFiles files, ReadOptions options) {
    return rest.read(files.post(rest, "/datasets", options.toMap().entrySet()), Dataset.class);
  }

  /** Pins the files at an absolute path or an s3:// URI. They are scanned after this returns. */
  public Dataset register(String source, ReadOptions options) {
    return rest.read(
        Rest.post(rest.patientRequest("/datasets/register"), new Registration(source, options)),
        Dataset.class);
  }

  /**
   * Returns a dataset once it is ready or has failed.
   *
   * @throws WaitTimeoutException if it is still being scanned
   */
  public Dataset waitForScan(String id, Duration timeout) {
    Instant start = Instant.now();
    Dataset dataset = get(id);
    for (long pause = 20; dataset.status() == DatasetStatus.SCANNING; pause += pause / 2) {
      if (Duration.between(start, Instant.now()).compareTo(timeout) >= 0) {
        throw new WaitTimeoutException(
            "dataset %s was not scanned within %d s".formatted(id, timeout.toSeconds()));
      }
      pause = Math.min(pause, LONGEST_POLL_MILLIS);
      Rest.pause(Duration.ofMillis(pause));
      dataset = get(id);
    }
    return dataset;
  }

  public Dataset get(String id) {
    return rest.read(rest.request(route(id)), Dataset.class);
  }

  /** All datasets, newest first. */
  public List<Dataset> list() {
    return rest.list("/datasets", Dataset.class);
  }

  /** Each column's type, missing count, and range or most frequent categories. */
  public DatasetDescription describe(String id) {
    return rest.read(rest.request(route(id) + "/description"), DatasetDescription.class);
  }

  /** The text of the first rows. */
  public DatasetPreview preview(String id, int rows) {
    return rest.read(rest.request(route(id) + "/preview?rows=" + rows), DatasetPreview.class);
  }

  /** The files of a dataset, with the versions that are pinned. */
  public List<DatasetFile> listFiles(String id) {
    return rest.list(route(id) + "/files", DatasetFile.class);
  }

  /** Deletes a dataset that no unfinished job needs. Registered files stay where they are. */
  public void delete(String id) {
    rest.send(rest.request(route(id)).DELETE());
  }

  /** The prefixes under which this team may register data; for an operator, every team's. */
  public List<AllowedSource> listSources() {
    return rest.list("/sources", AllowedSource.class);
  }

  /** Lets a team register what is under a folder or an s3:// prefix. For operators. */
  public AllowedSource allowSource(String team, String prefix) {
    return rest.read(
        Rest.post(rest.request("/sources"), new SourceGrant(prefix, team)), AllowedSource.class);
  }

  /** Withdraws a prefix. Datasets under it can no longer be read. For operators. */
  public void withdrawSource(String id) {
    rest.send(rest.request("/sources/" + Rest.escape(id)).DELETE());
  }

  private static String route(String id) {
    return "/datasets/" + Rest.escape(id);
  }
}
