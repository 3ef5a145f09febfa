package dev.boostyard.service.artifacts;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.boostyard.api.Artifact;
import dev.boostyard.api.Page;
import dev.boostyard.service.access.Caller;
import dev.boostyard.service.admission.Work;
import dev.boostyard.service.support.Blobs;
import dev.boostyard.service.web.PageRequest;
import dev.boostyard.service.web.QueryRecord;
import dev.boostyard.store.BlobRef;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;
import org.springframework.http.ContentDisposition;
import org.springframework.http.HttpHeaders;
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
  private final Blobs blobs;

  ArtifactController(Artifacts artifacts, Blobs blobs) {
    this.artifacts = artifacts;
    this.blobs = blobs;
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
    BlobRef file = artifacts.find(caller, name, step, path);
    Work.current().beginTransfer();
    try (InputStream bytes = blobs.read(file, 0, file.size())) {
      // Whatever code wrote, a browser must save it and never show it as a page of ours.
      response.setContentType(MediaType.APPLICATION_OCTET_STREAM_VALUE);
      response.setHeader("X-Content-Type-Options", "nosniff");
      response.setHeader(
          HttpHeaders.CONTENT_DISPOSITION,
          ContentDisposition.attachment()
              .filename(path.substring(path.lastIndexOf('/') + 1), UTF_8)
              .build()
              .toString());
      response.setContentLengthLong(file.size());
      bytes.transferTo(response.getOutputStream());
    }
  }
}
