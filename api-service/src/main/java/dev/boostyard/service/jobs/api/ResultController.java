package dev.boostyard.service.jobs.api;

import dev.boostyard.api.OutputPart;
import dev.boostyard.api.Page;
import dev.boostyard.api.Trial;
import dev.boostyard.service.access.Caller;
import dev.boostyard.service.artifacts.Attachments;
import dev.boostyard.service.jobs.JobResults;
import dev.boostyard.service.web.PageRequest;
import dev.boostyard.service.web.QueryRecord;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** Submit training jobs and watch them. */
@RestController
@RequestMapping("/api/v1/jobs/{name}")
@Tag(name = "Jobs")
class ResultController {
  private final JobResults results;
  private final Attachments attachments;

  ResultController(JobResults results, Attachments attachments) {
    this.results = results;
    this.attachments = attachments;
  }

  /** Lists a search's trials. They are those that have ended, by number. */
  @GetMapping("/trials")
  Page<Trial> listJobTrials(
      @RequestAttribute Caller caller, @PathVariable String name, @QueryRecord PageRequest page) {
    return results.trials(caller, name, page);
  }

  /**
   * Downloads a complete job's out-of-fold predictions. A row that is in no fold has empty cells.
   */
  @GetMapping("/out-of-fold")
  @ApiResponse(
      responseCode = "200",
      description = "a header and a line for each row, in order: its fold, and its predictions",
      content = @Content(mediaType = "text/csv", schema = @Schema(type = "string")))
  void downloadJobOutOfFold(
      @RequestAttribute Caller caller, @PathVariable String name, HttpServletResponse response)
      throws IOException {
    JobResults.File file = results.outOfFold(caller, name);
    attachments.send(file.blob(), file.name(), "text/csv;charset=UTF-8", response);
  }

  /** Lists the parts of a complete job that scores. They are in the order of their rows. */
  @GetMapping("/parts")
  Page<OutputPart> listJobParts(
      @RequestAttribute Caller caller, @PathVariable String name, @QueryRecord PageRequest page) {
    return results.parts(caller, name, page);
  }

  /**
   * Downloads a part. The service holds only those of a job without a destination.
   *
   * @param number from 0
   */
  @GetMapping("/parts/{number}")
  @ApiResponse(
      responseCode = "200",
      description = "the file",
      content =
          @Content(
              mediaType = MediaType.APPLICATION_OCTET_STREAM_VALUE,
              schema = @Schema(type = "string", format = "binary")))
  void downloadJobPart(
      @RequestAttribute Caller caller,
      @PathVariable String name,
      @PathVariable int number,
      HttpServletResponse response)
      throws IOException {
    JobResults.File file = results.part(caller, name, number);
    attachments.send(file.blob(), file.name(), MediaType.APPLICATION_OCTET_STREAM_VALUE, response);
  }
}
