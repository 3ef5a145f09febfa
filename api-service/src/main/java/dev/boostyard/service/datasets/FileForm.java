package dev.boostyard.service.datasets;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.boostyard.service.errors.ApiException;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import org.apache.tomcat.util.http.fileupload.FileItemHeaders;
import org.apache.tomcat.util.http.fileupload.FileUpload;
import org.apache.tomcat.util.http.fileupload.MultipartStream;
import org.jspecify.annotations.Nullable;

/**
 * The files of a multipart body, as they arrive. Tomcat's own iterator would take a form that is
 * cut off between two files for a whole one.
 */
final class FileForm implements UploadContent.Parts {
  private static final int BUFFER_BYTES = 1 << 16;
  private static final int LONGEST_BOUNDARY = 200;
  private static final int LONGEST_HEADERS = 16 << 10;

  private final FileUpload parser = new FileUpload();
  private final MultipartStream body;
  private boolean started;

  FileForm(HttpServletRequest request) throws IOException {
    byte[] boundary = parser.getBoundary(request.getContentType());
    if (boundary == null || boundary.length > LONGEST_BOUNDARY) {
      throw ApiException.invalid("the form's Content-Type names no boundary of a usual length");
    }
    body = new MultipartStream(request.getInputStream(), boundary, BUFFER_BYTES, null);
    body.setHeaderEncoding(UTF_8.name());
    body.setPartHeaderSizeMax(LONGEST_HEADERS);
  }

  @Override
  public UploadContent.@Nullable Part next() throws IOException {
    if (!(started ? body.readBoundary() : body.skipPreamble())) {
      return null;
    }
    started = true;
    FileItemHeaders headers = parser.getParsedHeaders(body.readHeaders());
    String name = parser.getFileName(headers);
    if (name == null) {
      throw ApiException.invalid(
          "the form's field '%s' is not a file; give options as query parameters",
          parser.getFieldName(headers));
    }
    return new UploadContent.Part(name, body.newInputStream());
  }
}
