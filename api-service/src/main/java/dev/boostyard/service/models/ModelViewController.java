package dev.boostyard.service.models;

import dev.boostyard.api.ModelSignature;
import dev.boostyard.api.ModelTree;
import dev.boostyard.service.access.Caller;
import io.swagger.v3.oas.annotations.tags.Tag;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** Keep models, and predict from them. */
@RestController
@RequestMapping("/api/v1/models/{id}")
@Tag(name = "Models")
class ModelViewController {
  private final Models models;

  ModelViewController(Models models) {
    this.models = models;
  }

  /** Gets a model's features and outputs. */
  @GetMapping("/signature")
  ModelSignature getModelSignature(@RequestAttribute Caller caller, @PathVariable String id) {
    return ModelViews.signature(models.serve(caller, id));
  }

  /**
   * Gets one tree of a model.
   *
   * @param index from 0, in the order of the model file
   */
  @GetMapping("/tree")
  ModelTree getModelTree(
      @RequestAttribute Caller caller,
      @PathVariable String id,
      @RequestParam(defaultValue = "0") int index) {
    return ModelViews.tree(models.load(caller, id), index);
  }
}
