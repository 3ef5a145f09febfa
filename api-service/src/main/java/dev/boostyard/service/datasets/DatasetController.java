package dev.boostyard.service.datasets;

import dev.boostyard.api.Dataset;
import dev.boostyard.api.Page;
import dev.boostyard.api.ReadOptions;
import dev.boostyard.service.access.Caller;
import dev.boostyard.service.web.FileBody;
import dev.boostyard.service.web.PageRequest;
import dev.boostyard.service.web.QueryRecord;
import dev.boostyard.service.web.RawBody;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.net.URI;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

/** Upload the data that jobs train on. */
@RestController
@RequestMapping("/api/v1/datasets")
@Tag(name = "Datasets")
class DatasetController {
  private final Datasets datasets;

  DatasetController(Datasets datasets) {
    this.datasets = datasets;
  }

  /**
   * Uploads a file. The answer comes once all of it has been read.
   *
   * @param filename what to call the file in lists and errors
   */
  @PostMapping
  @FileBody
  @ResponseStatus(HttpStatus.CREATED)
  ResponseEntity<Dataset> uploadDataset(
      @RequestAttribute Caller caller,
      @RequestParam(defaultValue = "upload") String filename,
      @QueryRecord ReadOptions options,
      HttpServletRequest request)
      throws IOException {
    Dataset dataset = datasets.upload(caller, filename, options, RawBody.of(request));
    return ResponseEntity.created(URI.create("/api/v1/datasets/" + dataset.id())).body(dataset);
  }

  /** Lists datasets, newest first. */
  @GetMapping
  Page<Dataset> listDatasets(@RequestAttribute Caller caller, @QueryRecord PageRequest page) {
    return datasets.list(caller, page);
  }

  /** Gets a dataset. */
  @GetMapping("/{id}")
  Dataset getDataset(@RequestAttribute Caller caller, @PathVariable String id) {
    return datasets.get(caller, id);
  }

  /** Deletes a dataset. It is refused while an unfinished job needs it. */
  @DeleteMapping("/{id}")
  @ResponseStatus(HttpStatus.NO_CONTENT)
  void deleteDataset(@RequestAttribute Caller caller, @PathVariable String id) {
    datasets.delete(caller, id);
  }
}
