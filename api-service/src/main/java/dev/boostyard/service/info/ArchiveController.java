package dev.boostyard.service.info;

import dev.boostyard.api.ErrorCode;
import dev.boostyard.api.Role;
import dev.boostyard.service.access.Needs;
import dev.boostyard.service.admission.Work;
import dev.boostyard.service.errors.ApiException;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** The service itself. */
@RestController
@Tag(name = "Service")
class ArchiveController {
  private static final String ZIP = "application/zip";

  /** The class path is one jar, in the installation's lib folder. */
  private final Path installation =
      Path.of(System.getProperty("java.class.path")).toAbsolutePath().resolve("../..").normalize();

  /**
   * Downloads the release that the service runs, for a machine that is to run an agent. Its
   * bin/boostyard needs only Java 25.
   */
  @GetMapping("/api/v1/archive")
  @Needs(Role.AGENT)
  @ApiResponse(
      responseCode = "200",
      description = "the folders bin and lib",
      content = @Content(mediaType = ZIP, schema = @Schema(type = "string", format = "binary")))
  void downloadArchive(HttpServletResponse response) throws IOException {
    if (!Files.isRegularFile(installation.resolve("bin/boostyard"))) {
      throw new ApiException(
          ErrorCode.ARCHIVE_NOT_FOUND, "this service was not started by bin/boostyard");
    }
    Work.current().endTurn(); // All the agents of a large gang may ask at once.
    response.setContentType(ZIP);
    // Not closed after a failure, which would make a part look whole.
    var zip = new ZipOutputStream(response.getOutputStream());
    zip.setLevel(Deflater.NO_COMPRESSION); // Jars are compressed already.
    add("bin", zip);
    add("lib", zip);
    zip.close();
  }

  private void add(String folder, ZipOutputStream zip) throws IOException {
    try (Stream<Path> files = Files.walk(installation.resolve(folder))) {
      for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
        zip.putNextEntry(new ZipEntry(installation.relativize(file).toString()));
        Files.copy(file, zip);
      }
    }
  }
}
