package dev.boostyard.service.jobs.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.boostyard.api.ApiJson;
import dev.boostyard.api.LogLine;
import dev.boostyard.service.access.Caller;
import dev.boostyard.service.jobs.Jobs;
import dev.boostyard.service.jobs.journal.LogFollower;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.util.UUID;
import org.apache.coyote.CloseNowException;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestAttribute;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

/** Submit training jobs and watch them. */
@RestController
@Tag(name = "Jobs")
class LogController {
  private final Jobs jobs;
  private final LogFollower follower;

  LogController(Jobs jobs, LogFollower follower) {
    this.jobs = jobs;
    this.follower = follower;
  }

  /**
   * Reads a job's log. It is plain text, or server-sent events if the Accept header asks for them:
   * a "log" event for each line, with a LogLine as its data, and an "end" event once the job has
   * ended.
   *
   * @param step such as node-0; without it, all steps, and in text each line starts with its step
   * @param follow wait for more lines until the job has ended, through all its attempts
   * @param after only lines with a higher number
   * @param lastEventId the same as after, for a client that resumes a stream
   */
  @GetMapping("/api/v1/jobs/{name}/logs")
  @ApiResponse(
      responseCode = "200",
      description = "the lines",
      content = {
        @Content(mediaType = MediaType.TEXT_PLAIN_VALUE, schema = @Schema(type = "string")),
        @Content(mediaType = MediaType.TEXT_EVENT_STREAM_VALUE, schema = @Schema(type = "string"))
      })
  void getJobLogs(
      @RequestAttribute Caller caller,
      @PathVariable String name,
      @RequestParam @Nullable String step,
      @RequestParam(defaultValue = "false") boolean follow,
      @RequestParam(defaultValue = "0") long after,
      @RequestHeader(name = "Last-Event-ID") @Nullable Long lastEventId,
      HttpServletRequest request,
      HttpServletResponse response)
      throws IOException, InterruptedException {
    UUID job = jobs.idOfJobWithStep(caller, name, step);
    boolean events =
        String.valueOf(request.getHeader(HttpHeaders.ACCEPT))
            .contains(MediaType.TEXT_EVENT_STREAM_VALUE);
    response.setContentType(
        (events ? MediaType.TEXT_EVENT_STREAM_VALUE : MediaType.TEXT_PLAIN_VALUE)
            + ";charset=UTF-8");
    response.setHeader(HttpHeaders.CACHE_CONTROL, "no-store");
    // Keeps nginx from holding lines back.
    response.setHeader("X-Accel-Buffering", "no");
    Writer out = new OutputStreamWriter(response.getOutputStream(), UTF_8);
    LogFollower.Stop stop =
        follower.read(
            new LogFollower.Request(
                caller, job, step, requireNonNullElse(lastEventId, after), follow),
            events ? new EventSink(out) : new TextSink(out, step == null));
    if (events && stop == LogFollower.Stop.ENDED) {
      out.write("event: end\ndata: {}\n\n");
    }
    out.flush();
    if (stop == LogFollower.Stop.CUT_OFF) {
      // Cutting the connection is the only way to tell a reader of text that this is not the end.
      throw new CloseNowException("the log was cut off");
    }
  }

  private record TextSink(Writer out, boolean nameSteps) implements LogFollower.Sink {
    @Override
    public void write(LogLine line) throws IOException {
      out.write((nameSteps ? "[" + line.step() + "] " : "") + line.text() + "\n");
    }

    @Override
    public void flush() throws IOException {
      out.flush();
    }
  }

  private record EventSink(Writer out) implements LogFollower.Sink {
    @Override
    public void write(LogLine line) throws IOException {
      out.write(
          "id: "
              + line.number()
              + "\nevent: log\ndata: "
              + ApiJson.mapper().writeValueAsString(line)
              + "\n\n");
    }

    /** The comment keeps proxies from closing a quiet stream, and finds a reader that has gone. */
    @Override
    public void flush() throws IOException {
      out.write(":\n\n");
      out.flush();
    }
  }
}
