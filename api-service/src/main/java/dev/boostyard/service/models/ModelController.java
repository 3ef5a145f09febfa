package dev.boostyard.service.models;

import static java.util.Objects.requireNonNullElse;

import dev.boostyard.api.ImportOptions;
import dev.boostyard.api.ModelQuery;
import dev.boostyard.api.Page;
import dev.boostyard.api.StoredModel;
import dev.boostyard.service.access.Caller;
import dev.boostyard.service.web.FileBody;
import dev.boostyard.service.web.PageRequest;
import dev.boostyard.service.web.QueryRecord;
import dev.boostyard.service.web.RawBody;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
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

/** Keep models, and predict from them. */
@RestController
@RequestMapping("/api/v1/models")
@Tag(name = "Models")
class ModelController {
  private final Models models;
  private final ModelImports imports;
  private final ModelLists lists;
  private final ModelDeletions deletions;
  private final ModelFiles files;

  ModelController(
      Models models,
      ModelImports imports,
      ModelLists lists,
      ModelDeletions deletions,
      ModelFiles files) {
    this.models = models;
    this.imports = imports;
    this.lists = lists;
    this.deletions = deletions;
    this.files = files;
  }

  /**
   * Imports a model. It is a JSON or UBJSON file, as XGBoost saves it. If the team already has
   * these bytes, the answer is that model.
   */
  @PostMapping
  @FileBody
  @ResponseStatus(HttpStatus.CREATED)
  ResponseEntity<StoredModel> importModel(
      @RequestAttribute Caller caller,
      @QueryRecord ImportOptions options,
      HttpServletRequest request)
      throws IOException {
    StoredModel model = imports.importFile(caller, RawBody.of(request), options);
    return ResponseEntity.created(URI.create("/api/v1/models/" + model.id())).body(model);
  }

  /** Lists models, by default newest first. */
  @GetMapping
  Page<StoredModel> listModels(
      @RequestAttribute Caller caller,
      @QueryRecord ModelQuery query,
      @QueryRecord PageRequest page) {
    return lists.list(caller, query, page);
  }

  /**
   * Gets a model's origins, metrics and importances. Wherever a model's id goes, so do churn@3,
   * churn@champion and churn@latest.
   */
  @GetMapping("/{id}")
  StoredModel getModel(@RequestAttribute Caller caller, @PathVariable String id) {
    return models.get(caller, id);
  }

  /**
   * Downloads a model.
   *
   * @param format json or ubjson
   */
  @GetMapping("/{id}/file")
  @ModelFileResponse
  void downloadModel(
      @RequestAttribute Caller caller,
      @PathVariable String id,
      @RequestParam(defaultValue = "json") String format,
      HttpServletResponse response)
      throws IOException {
    StoredModel model = models.find(caller, id).description();
    String name = requireNonNullElse(model.job(), "imported-" + model.id().substring(0, 8));
    files.send(caller, model.id(), format, name, response);
  }

  /**
   * Deletes a model that is not registered. Given a version by its number, it deletes that, and the
   * model unless another name has it. It is refused while an alias points there, or an unfinished
   * job needs the model.
   */
  @DeleteMapping("/{id}")
  @ResponseStatus(HttpStatus.NO_CONTENT)
  void deleteModel(@RequestAttribute Caller caller, @PathVariable String id) {
    deletions.delete(caller, id);
  }
}
