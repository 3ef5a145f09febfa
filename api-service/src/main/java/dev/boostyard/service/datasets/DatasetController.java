package dev.boostyard.service.datasets;

import dev.boostyard.api.Dataset;
import dev.boostyard.api.DatasetDescription;
import dev.boostyard.api.DatasetFile;
import dev.boostyard.api.DatasetPreview;
import dev.boostyard.api.Page;
import dev.boostyard.api.ReadOptions;
import dev.boostyard.api.Registration;
import dev.boostyard.service.access.Caller;
import dev.boostyard.service.web.PageRequest;
import dev.boostyard.service.web.QueryRecord;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.net.URI;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

/** Upload or register the data that jobs train on. */
@RestController
@RequestMapping("/api/v1/datasets")
@Tag(name = "Datasets")
class DatasetController {
  /** Not /register, which has other methods. */
  private static final String ONE = "/{id:(?!register$).*}";

  private final Datasets datasets;
  private final NewDatasets additions;
  private final Uploads uploads;
  private final DatasetViews views;

  DatasetController(Datasets datasets, NewDatasets additions, Uploads uploads, DatasetViews views) {
    this.datasets = datasets;
    this.additions = additions;
    this.uploads = uploads;
    this.views = views;
  }

  /**
   * Uploads a file, or a form of parts. The answer comes once all of it has been read.
   *
   * @param filename what to call the file or the folder in lists and errors
   */
  @PostMapping
  @DataBody
  @ResponseStatus(HttpStatus.CREATED)
  ResponseEntity<Dataset> uploadDataset(
      @RequestAttribute Caller caller,
      @RequestParam(required = false) @Nullable String filename,
      @QueryRecord ReadOptions options,
      HttpServletRequest request)
      throws IOException {
    var _ = DatasetReaders.checked(options); // Before gigabytes have been sent.
    try (Upload upload = uploads.receive(filename, request)) {
      return created(additions.store(caller, upload, options));
    }
  }

  /** Registers data that stays where it is. Its files are pinned now, and scanned afterwards. */
  @PostMapping("/register")
  @ResponseStatus(HttpStatus.CREATED)
  ResponseEntity<Dataset> registerDataset(
      @RequestAttribute Caller caller, @RequestBody Registration registration) throws IOException {
    return created(additions.register(caller, registration));
  }

  /** Reads a dataset's files with other options, as a new dataset. The earlier one stays. */
  @PostMapping("/{id}/reread")
  @ResponseStatus(HttpStatus.CREATED)
  ResponseEntity<Dataset> rereadDataset(
      @RequestAttribute Caller caller, @PathVariable String id, @QueryRecord ReadOptions options)
      throws IOException {
    return created(additions.reread(caller, datasets.find(caller, id), options));
  }

  private static ResponseEntity<Dataset> created(Dataset dataset) {
    return ResponseEntity.created(URI.create("/api/v1/datasets/" + dataset.id())).body(dataset);
  }

  /** Lists datasets, newest first. */
  @GetMapping
  Page<Dataset> listDatasets(@RequestAttribute Caller caller, @QueryRecord PageRequest page) {
    return datasets.list(caller, page);
  }

  /** Gets a dataset. */
  @GetMapping(ONE)
  Dataset getDataset(@RequestAttribute Caller caller, @PathVariable String id) {
    return datasets.get(caller, id);
  }

  /** Describes each column: its type, missing count, and range or most frequent categories. */
  @GetMapping("/{id}/description")
  DatasetDescription describeDataset(@RequestAttribute Caller caller, @PathVariable String id) {
    return views.describe(datasets.find(caller, id));
  }

  /**
   * Shows the first rows.
   *
   * @param rows how many, up to 1000; fewer are given of a very wide dataset
   */
  @GetMapping("/{id}/preview")
  DatasetPreview previewDataset(
      @RequestAttribute Caller caller,
      @PathVariable String id,
      @RequestParam(defaultValue = "20") int rows) {
    return views.preview(datasets.find(caller, id), rows);
  }

  /** Lists a dataset's files, in the order in which they are read. */
  @GetMapping("/{id}/files")
  Page<DatasetFile> listDatasetFiles(
      @RequestAttribute Caller caller, @PathVariable String id, @QueryRecord PageRequest page) {
    return views.files(datasets.find(caller, id), page);
  }

  /** Deletes a dataset. It is refused while an unfinished job needs it. */
  @DeleteMapping(ONE)
  @ResponseStatus(HttpStatus.NO_CONTENT)
  void deleteDataset(@RequestAttribute Caller caller, @PathVariable String id) {
    datasets.delete(caller, id);
  }
}
