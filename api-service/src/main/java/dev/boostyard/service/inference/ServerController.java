package dev.boostyard.service.inference;

import dev.boostyard.service.support.Readiness;
import dev.boostyard.service.support.Release;
import io.swagger.v3.oas.annotations.Hidden;
import java.util.List;
import java.util.Map;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** The protocol's calls about the server. Those about health need no token. */
@RestController
@RequestMapping("/v2")
@Hidden
class ServerController {
  record Metadata(String name, String version, List<String> extensions) {}

  private final Readiness readiness;

  ServerController(Readiness readiness) {
    this.readiness = readiness;
  }

  @GetMapping({"", "/"})
  Metadata getMetadata() {
    return new Metadata("boostyard", Release.VERSION, List.of("binary_tensor_data"));
  }

  @GetMapping("/health/live")
  Map<String, Boolean> getLiveness() {
    return Map.of("live", true);
  }

  /** The protocol says no with a status of 4xx. */
  @GetMapping("/health/ready")
  ResponseEntity<Map<String, Boolean>> getReadiness() {
    boolean isReady = readiness.isReady();
    return ResponseEntity.status(isReady ? HttpStatus.OK : HttpStatus.BAD_REQUEST)
        .body(Map.of("ready", isReady));
  }
}
