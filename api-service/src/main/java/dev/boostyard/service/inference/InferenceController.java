package dev.boostyard.service.inference;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Suppliers;
import dev.boostyard.api.ModelReference;
import dev.boostyard.api.PredictResponse;
import dev.boostyard.api.Role;
import dev.boostyard.service.access.Caller;
import dev.boostyard.service.access.Needs;
import dev.boostyard.service.models.Models;
import dev.boostyard.service.models.Predictions;
import dev.boostyard.service.models.ServedModel;
import io.swagger.v3.oas.annotations.Hidden;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** The protocol's calls about a model. It has its own specification, and so is not in ours. */
@RestController
@RequestMapping("/v2/models/{name}")
@Hidden
class InferenceController {
  /** Answers a call that names no version, if the name has it. Otherwise the latest does. */
  private static final String DEFAULT_ALIAS = "champion";

  record Metadata(
      String name,
      List<String> versions,
      String platform,
      List<ModelTensors.Description> inputs,
      List<ModelTensors.Description> outputs) {}

  record Readiness(String name, boolean ready) {}

  private final Models models;
  private final Predictions predictions;
  private final PositionalCalls positionalCalls;

  InferenceController(Models models, Predictions predictions, PositionalCalls positionalCalls) {
    this.models = models;
    this.predictions = predictions;
    this.positionalCalls = positionalCalls;
  }

  @GetMapping({"", "/versions/{version}"})
  Metadata getMetadata(
      @RequestAttribute Caller caller,
      @PathVariable String name,
      @PathVariable(required = false) @Nullable String version) {
    ServedModel served = serve(caller, name, version);
    var tensors = new ModelTensors(served);
    return new Metadata(
        requireNonNullElse(served.name(), served.id()),
        Stream.ofNullable(served.version()).map(String::valueOf).toList(),
        "boostyard",
        tensors.describeInputs(),
        tensors.describeOutputs());
  }

  @GetMapping({"/ready", "/versions/{version}/ready"})
  Readiness getReadiness(
      @RequestAttribute Caller caller,
      @PathVariable String name,
      @PathVariable(required = false) @Nullable String version) {
    ServedModel served = serve(caller, name, version);
    return new Readiness(requireNonNullElse(served.name(), served.id()), true);
  }

  @PostMapping({"/infer", "/versions/{version}/infer"})
  @Needs(Role.VIEWER)
  void infer(
      @RequestAttribute Caller caller,
      @PathVariable String name,
      @PathVariable(required = false) @Nullable String version,
      HttpServletRequest http,
      HttpServletResponse response)
      throws IOException {
    ServedModel served = serve(caller, name, version);
    var tensors = new ModelTensors(served);
    Supplier<InferRequest> request = Suppliers.memoize(RequestReader.receive(http)::read);
    PredictResponse answer = predictions.answer(served, () -> tensors.toRows(request.get()));
    boolean isPinned =
        (version == null ? name : name + "@" + version).equals(served.resolved().reference());
    if (!isPinned && tensors.isByPosition(request.get())) {
      positionalCalls.note(served.resolved());
    }
    ResponseWriter.write(
        request.get(), answer, ModelTensors.outputs(request.get(), answer), response);
  }

  /** Without a version, the name may also be a whole reference, or an id. */
  private ServedModel serve(Caller caller, String name, @Nullable String version) {
    return version != null
        ? models.serve(caller, name + "@" + version)
        : models.serveFirst(
            caller, List.of(name, name + "@" + DEFAULT_ALIAS, name + "@" + ModelReference.LATEST));
  }
}
