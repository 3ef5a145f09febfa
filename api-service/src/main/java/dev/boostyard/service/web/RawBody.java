package dev.boostyard.service.web;

import dev.boostyard.api.ErrorCode;
import dev.boostyard.service.errors.ApiException;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.io.InputStream;
import java.util.Locale;

/** The body of a request that is one file. */
public final class RawBody {
  private RawBody() {}

  public static InputStream of(HttpServletRequest request) throws IOException {
    if (String.valueOf(request.getContentType())
        .toLowerCase(Locale.ROOT)
        .startsWith("multipart/")) {
      throw new ApiException(
          ErrorCode.UNSUPPORTED_MEDIA_TYPE,
          "send the file itself as the body, not a form: with curl, --data-binary @FILE");
    }
    return request.getInputStream();
  }
}
