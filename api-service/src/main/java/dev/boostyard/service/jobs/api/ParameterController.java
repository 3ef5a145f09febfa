package dev.boostyard.service.jobs.api;

import dev.boostyard.api.Page;
import dev.boostyard.api.ParameterCheck;
import dev.boostyard.api.ParameterCheckRequest;
import dev.boostyard.api.Role;
import dev.boostyard.api.TrainingParameter;
import dev.boostyard.engine.InvalidInputException;
import dev.boostyard.engine.ParameterInfo;
import dev.boostyard.engine.Parameters;
import dev.boostyard.service.access.Needs;
import dev.boostyard.service.errors.ApiException;
import dev.boostyard.service.web.PageRequest;
import dev.boostyard.service.web.QueryRecord;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** The parameters of training, for forms. */
@RestController
@RequestMapping("/api/v1/parameters")
@Tag(name = "Parameters")
class ParameterController {
  private static final int MAX_CHECKED = 200;

  /** Lists the parameters that have an effect, with their defaults and help. */
  @GetMapping
  Page<TrainingParameter> listParameters(@QueryRecord PageRequest page) {
    List<ParameterInfo> all = ParameterInfo.all();
    long last = page.ordinalOr(-1);
    return page.page(
        IntStream.range(0, all.size()).filter(index -> index > last).boxed().toList(),
        index -> index,
        index -> describe(all.get(index)));
  }

  /** Checks each parameter's name and value. Whether they suit the data shows on submission. */
  @PostMapping("/check")
  @Needs(Role.VIEWER)
  ParameterCheck checkParameters(@RequestBody ParameterCheckRequest request) {
    if (request.params().size() > MAX_CHECKED) {
      throw ApiException.invalid("params may have %d entries", MAX_CHECKED);
    }
    Map<String, String> errors = new LinkedHashMap<>();
    for (var entry : request.params().entrySet()) {
      try {
        var _ = Parameters.of(Collections.singletonMap(entry.getKey(), entry.getValue()));
      } catch (InvalidInputException e) {
        errors.put(entry.getKey(), String.valueOf(e.getMessage()));
      }
    }
    return new ParameterCheck(errors);
  }

  private static TrainingParameter describe(ParameterInfo parameter) {
    return new TrainingParameter(
        parameter.name(),
        parameter.aliases(),
        parameter.section(),
        parameter.defaultValue(),
        parameter.accepts(),
        parameter.choices(),
        parameter.objectives(),
        parameter.help());
  }
}
