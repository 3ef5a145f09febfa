package dev.boostyard.service.datasets;

import static dev.boostyard.engine.InvalidInputException.Kind.DATA;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.io.ByteStreams;
import dev.boostyard.api.Quantities;
import dev.boostyard.blobs.ContentHash;
import dev.boostyard.blobs.Draft;
import dev.boostyard.blobs.Manifest;
import dev.boostyard.service.support.Blobs;
import dev.boostyard.service.web.ApiException;
import dev.boostyard.tabular.DataReader;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.security.DigestInputStream;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.tomcat.util.http.fileupload.FileItemIterator;
import org.apache.tomcat.util.http.fileupload.FileItemStream;
import org.apache.tomcat.util.http.fileupload.FileUpload;
import org.apache.tomcat.util.http.fileupload.FileUploadException;
import org.apache.tomcat.util.http.fileupload.InvalidFileNameException;
import org.apache.tomcat.util.http.fileupload.MultipartStream.MalformedStreamException;
import org.apache.tomcat.util.http.fileupload.servlet.ServletRequestContext;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.context.properties.source.InvalidConfigurationPropertyValueException;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Component;
import org.springframework.util.StringUtils;

/** Streams the body of a request to disk: one file as it is, or several as a form. */
@Component
public class Uploads {
  private static final String DEFAULT_NAME = "upload";
  private static final Pattern FILENAME = Pattern.compile("\\P{Cc}{1,255}");
  private static final Pattern PART_NAME =
      Pattern.compile("(?!(.*/)?(\\.\\.?)?(/|$))\\P{Cc}{1,1024}");

  /** All of a form's names are held in memory. */
  private static final int MOST_NAME_CHARACTERS = 16 << 20;

  private final Blobs blobs;
  private final long maxBytes;

  Uploads(Blobs blobs, @Value("${boostyard.max-upload:100Gi}") String limit) {
    this.blobs = blobs;
    try {
      maxBytes = Quantities.parseBytes(limit);
    } catch (IllegalArgumentException _) {
      throw new InvalidConfigurationPropertyValueException(
          "boostyard.max-upload", limit, "write it like 500Mi or 2Ti");
    }
  }

  /** Before and after decompression. */
  long maxBytes() {
    return maxBytes;
  }

  /** Refuses a body whose stated length is too great before reading any of it. */
  public Upload receive(@Nullable String filename, HttpServletRequest request) throws IOException {
    if (filename != null && !FILENAME.matcher(filename).matches()) {
      throw ApiException.invalid("filename must be 1 to 255 characters, with no control character");
    }
    requireWithinLimit(request.getContentLengthLong());
    Draft draft = blobs.newDraft();
    try {
      draft.requireRoom(request.getContentLengthLong());
      if (StringUtils.startsWithIgnoreCase(request.getContentType(), "multipart/")) {
        return receiveForm(filename, request, draft);
      }
      String name = requireNonNullElse(filename, DEFAULT_NAME);
      append(request.getInputStream(), draft);
      return new Upload(name, Manifest.ofUpload(name, draft.size()), draft.contentHash(), draft);
    } catch (FileUploadException | MalformedStreamException | InvalidFileNameException e) {
      draft.close();
      throw ApiException.invalid("the form is malformed or was broken off: %s", e.getMessage());
    } catch (IOException | RuntimeException | Error e) {
      draft.close();
      throw e;
    }
  }

  private Upload receiveForm(@Nullable String filename, HttpServletRequest request, Draft draft)
      throws IOException {
    var parser = new FileUpload();
    parser.setHeaderEncoding(UTF_8.name());
    List<Manifest.Entry> files = new ArrayList<>();
    List<String> hashes = new ArrayList<>();
    var names = new PartNames();
    FileItemIterator parts = parser.getItemIterator(new ServletRequestContext(request));
    while (parts.hasNext()) {
      FileItemStream part = parts.next();
      String name = names.add(part);
      if (DataReader.isMarker(name)) {
        requireWithinLimit(
            ByteStreams.limit(part.openStream(), maxBytes + 1)
                .transferTo(OutputStream.nullOutputStream()));
        continue;
      }
      long start = draft.size();
      var content = new DigestInputStream(part.openStream(), ContentHash.newDigest());
      append(content, draft);
      files.add(new Manifest.Entry(name, draft.size() - start, ""));
      hashes.add(ContentHash.of(content.getMessageDigest()));
    }
    if (files.isEmpty()) {
      throw DATA.error("the upload has no file of data; names that start with . or _ are skipped");
    }
    var manifest = new Manifest(true, files);
    String name =
        requireNonNullElse(filename, files.size() == 1 ? files.getFirst().name() : DEFAULT_NAME);
    return new Upload(name, manifest, ContentHash.of(manifest, hashes), draft);
  }

  private void append(InputStream bytes, Draft draft) throws IOException {
    draft.append(ByteStreams.limit(bytes, maxBytes - draft.size() + 1));
    requireWithinLimit(draft.size());
  }

  private void requireWithinLimit(long bytes) {
    if (bytes > maxBytes) {
      throw tooLarge(
          "this service takes uploads of up to %s; register larger data where it lies"
              .formatted(Quantities.formatBytes(maxBytes)));
    }
  }

  private static ApiException tooLarge(String detail) {
    return new ApiException(HttpStatus.CONTENT_TOO_LARGE, "too_large", detail);
  }

  /** The names are only ever text: no file is made under them. */
  private static final class PartNames {
    private final Set<String> seen = new HashSet<>();
    private long characters;

    String add(FileItemStream part) {
      String name = part.getName();
      if (name == null) {
        throw ApiException.invalid(
            "the form's field '%s' is not a file; give options as query parameters",
            part.getFieldName());
      }
      if (!PART_NAME.matcher(name).matches()) {
        throw ApiException.invalid(
            "a part is named '%s'; name it by its path below its folder, such as year=2024/a.csv",
            name);
      }
      if (!seen.add(name)) {
        throw ApiException.invalid("two parts are named '%s'; give each its path", name);
      }
      characters += name.length();
      if (seen.size() > Manifest.MOST_FILES || characters > MOST_NAME_CHARACTERS) {
        throw tooLarge(
            "an upload may have %d files, and %d characters in their names"
                .formatted(Manifest.MOST_FILES, MOST_NAME_CHARACTERS));
      }
      return name;
    }
  }
}
