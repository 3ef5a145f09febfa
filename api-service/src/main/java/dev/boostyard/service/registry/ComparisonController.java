package dev.boostyard.service.registry;

import dev.boostyard.api.Comparison;
import dev.boostyard.api.ComparisonRequest;
import dev.boostyard.api.Role;
import dev.boostyard.service.access.Caller;
import dev.boostyard.service.access.Needs;
import io.swagger.v3.oas.annotations.tags.Tag;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

/** Give models names, numbered versions and movable aliases. */
@RestController
@Tag(name = "Registry")
class ComparisonController {
  private final Comparisons comparisons;

  ComparisonController(Comparisons comparisons) {
    this.comparisons = comparisons;
  }

  /** Scores models on every row of a dataset. Nothing is stored. */
  @PostMapping("/api/v1/comparisons")
  @Needs(Role.VIEWER)
  Comparison compareModels(
      @RequestAttribute Caller caller, @RequestBody ComparisonRequest request) {
    return comparisons.compare(caller, request);
  }
}
