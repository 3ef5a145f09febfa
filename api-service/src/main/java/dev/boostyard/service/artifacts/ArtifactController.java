package dev.boostyard.service.artifacts;

import dev.boostyard.api.Artifact;
import dev.boostyard.api.Page;
import dev.boostyard.service.access.Caller;
import dev.boostyard.service.web.PageRequest;
import dev.boostyard.service.web.QueryRecord;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** Submit training jobs and watch them. */
@RestController
@RequestMapping("/api/v1/jobs/{name}/artifacts")
@Tag(name = "Jobs")
class ArtifactController {
  private final Artifacts artifacts;
  private final Attachments attachments;

  ArtifactController(Artifacts artifacts, Attachments attachments) {
    this.artifacts = artifacts;
    this.attachments = attachments;
  }

  /**
   * Lists a job's artifacts. They are the files that its code left in the nodes' working folders.
   *
   * @param step such as node-0; without it, all steps
   */
  @GetMapping
  Page<Artifact> listJobArtifacts(
      @RequestAttribute Caller caller,
      @PathVariable String name,
      @RequestParam @Nullable String step,
      @QueryRecord PageRequest page) {
    return artifacts.list(caller, name, step, page);
  }

  /**
   * Downloads an artifact.
   *
   * @param path as the list gives it
   */
  @GetMapping("/file")
  @ApiResponse(
      responseCode = "200",
      description = "the file",
      content =
          @Content(
              mediaType = MediaType.APPLICATION_OCTET_STREAM_VALUE,
              schema = @Schema(type = "string", format = "binary")))
  void downloadJobArtifact(
      @RequestAttribute Caller caller,
      @PathVariable String name,
      @RequestParam(defaultValue = "node-0") String step,
      @RequestParam String path,
      HttpServletResponse response)
      throws IOException {
    attachments.send(
        artifacts.find(caller, name, step, path),
        path.substring(path.lastIndexOf('/') + 1),
        MediaType.APPLICATION_OCTET_STREAM_VALUE,
        response);
  }
}
