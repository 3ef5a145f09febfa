package dev.boostyard.service.explanations;

import dev.boostyard.api.InteractionsRequest;
import dev.boostyard.api.InteractionsResponse;
import dev.boostyard.api.PartialDependenceRequest;
import dev.boostyard.api.PartialDependenceResponse;
import dev.boostyard.api.Role;
import dev.boostyard.service.access.Caller;
import dev.boostyard.service.access.Needs;
import dev.boostyard.service.models.Models;
import io.swagger.v3.oas.annotations.tags.Tag;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** See how a model uses its features. */
@RestController
@RequestMapping("/api/v1/models/{id}")
@Tag(name = "Explanations")
class ExplanationController {
  private final Models models;
  private final PartialDependences dependences;

  ExplanationController(Models models, PartialDependences dependences) {
    this.models = models;
    this.dependences = dependences;
  }

  /** Gives each row's SHAP interaction values. Rows are read as for predictions. */
  @PostMapping("/interactions")
  @Needs(Role.VIEWER)
  InteractionsResponse getInteractions(
      @RequestAttribute Caller caller,
      @PathVariable String id,
      @RequestBody InteractionsRequest request) {
    return InteractionValues.answer(models.serve(caller, id), request);
  }

  /** Gives the mean prediction of some rows, for each value of one feature or two. */
  @PostMapping("/partial-dependence")
  @Needs(Role.VIEWER)
  PartialDependenceResponse getPartialDependence(
      @RequestAttribute Caller caller,
      @PathVariable String id,
      @RequestBody PartialDependenceRequest request) {
    return dependences.answer(caller, models.serve(caller, id), request);
  }
}
