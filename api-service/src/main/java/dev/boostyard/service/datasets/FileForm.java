package dev.boostyard.service.datasets;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.boostyard.blobs.Manifest;
import dev.boostyard.service.web.ApiException;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.io.InputStream;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.tomcat.util.http.fileupload.FileItemHeaders;
import org.apache.tomcat.util.http.fileupload.FileUpload;
import org.apache.tomcat.util.http.fileupload.MultipartStream;
import org.jspecify.annotations.Nullable;

/**
 * The files of a multipart body, as they arrive. Tomcat's own iterator would take a form that is
 * cut off between two files for a whole one.
 */
final class FileForm {
  private static final int BUFFER_BYTES = 1 << 16;
  private static final int LONGEST_BOUNDARY = 200;
  private static final int LONGEST_HEADERS = 16 << 10;
  private static final Pattern PATH = Pattern.compile("(?!(.*/)?(\\.\\.?)?(/|$))\\P{Cc}{1,1024}");

  /** All names are held in memory. */
  private static final int MOST_NAME_CHARACTERS = 16 << 20;

  /** The name is only ever text: no file is made under it. */
  record Part(String name, InputStream content) {}

  private final FileUpload parser = new FileUpload();
  private final MultipartStream body;
  private final Set<String> names = new HashSet<>();
  private long nameCharacters;

  FileForm(HttpServletRequest request) throws IOException {
    byte[] boundary = parser.getBoundary(request.getContentType());
    if (boundary == null || boundary.length > LONGEST_BOUNDARY) {
      throw ApiException.invalid("the form's Content-Type names no boundary of a usual length");
    }
    body = new MultipartStream(request.getInputStream(), boundary, BUFFER_BYTES, null);
    body.setHeaderEncoding(UTF_8.name());
    body.setPartHeaderSizeMax(LONGEST_HEADERS);
  }

  /** Null after the last. The part before must have been read to its end. */
  @Nullable Part next() throws IOException {
    if (!(names.isEmpty() ? body.skipPreamble() : body.readBoundary())) {
      return null;
    }
    FileItemHeaders headers = parser.getParsedHeaders(body.readHeaders());
    String name = parser.getFileName(headers);
    if (name == null) {
      throw ApiException.invalid(
          "the form's field '%s' is not a file; give options as query parameters",
          parser.getFieldName(headers));
    }
    admit(name);
    return new Part(name, body.newInputStream());
  }

  private void admit(String name) {
    if (!PATH.matcher(name).matches()) {
      throw ApiException.invalid(
          "a part is named '%s'; name it by its path below its folder, such as year=2024/a.csv",
          name);
    }
    if (!names.add(name)) {
      throw ApiException.invalid("two parts are named '%s'; give each its path", name);
    }
    nameCharacters += name.length();
    if (names.size() > Manifest.MOST_FILES || nameCharacters > MOST_NAME_CHARACTERS) {
      throw Uploads.tooLarge(
          "an upload may have %d files, and %d characters in their names"
              .formatted(Manifest.MOST_FILES, MOST_NAME_CHARACTERS));
    }
  }
}
