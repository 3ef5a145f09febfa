package dev.boostyard.service.datasets;

import static dev.boostyard.engine.InvalidInputException.Kind.DATA;
import static java.util.Objects.requireNonNullElse;

import com.google.common.io.ByteStreams;
import dev.boostyard.api.Quantities;
import dev.boostyard.blobs.ContentHash;
import dev.boostyard.blobs.Draft;
import dev.boostyard.blobs.Manifest;
import dev.boostyard.service.admission.Work;
import dev.boostyard.service.errors.ApiException;
import dev.boostyard.service.support.Blobs;
import dev.boostyard.tabular.DataReader;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.security.DigestInputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.tomcat.util.http.fileupload.FileUploadException;
import org.apache.tomcat.util.http.fileupload.MultipartStream.MalformedStreamException;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.context.properties.source.InvalidConfigurationPropertyValueException;
import org.springframework.stereotype.Component;
import org.springframework.util.StringUtils;

/** Streams the body of a request to disk: one file as it is, or several as a form. */
@Component
public class Uploads {
  private static final String DEFAULT_NAME = "upload";
  private static final Pattern FILENAME = Pattern.compile("\\P{Cc}{1,255}");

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
  public long maxBytes() {
    return maxBytes;
  }

  /** Refuses a body whose stated length is too great before reading any of it. */
  public Upload receive(@Nullable String filename, HttpServletRequest request) throws IOException {
    return receive(filename, new RequestContent(request));
  }

  Upload receive(@Nullable String filename, UploadContent content) throws IOException {
    if (filename != null && !FILENAME.matcher(filename).matches()) {
      throw ApiException.invalid("filename must be 1 to 255 characters, with no control character");
    }
    requireWithinLimit(content.statedLength());
    Work.current().beginTransfer();
    Draft draft = blobs.newDraft();
    try {
      draft.requireRoom(content.statedLength());
      if (content.hasParts()) {
        return receiveParts(filename, content.parts(), draft);
      }
      String name = requireNonNullElse(filename, DEFAULT_NAME);
      append(content.file(), draft);
      return new Upload(name, Manifest.ofUpload(name, draft.size()), draft.contentHash(), draft);
    } catch (FileUploadException | MalformedStreamException e) {
      draft.close();
      throw ApiException.invalid("the form is malformed or was broken off: %s", e.getMessage());
    } catch (IOException | RuntimeException | Error e) {
      draft.close();
      throw e;
    }
  }

  private Upload receiveParts(@Nullable String filename, UploadContent.Parts parts, Draft draft)
      throws IOException {
    List<Manifest.Entry> files = new ArrayList<>();
    List<String> hashes = new ArrayList<>();
    var names = new PartNames();
    for (UploadContent.Part part; (part = parts.next()) != null; ) {
      String name = names.admit(part.name());
      if (DataReader.skips(name)) {
        requireWithinLimit(
            ByteStreams.limit(part.content(), maxBytes + 1)
                .transferTo(OutputStream.nullOutputStream()));
        continue;
      }
      long start = draft.size();
      var content = new DigestInputStream(part.content(), ContentHash.newDigest());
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
      throw ApiException.tooLarge(
          "this service takes uploads of up to %s; register larger data where it lies"
              .formatted(Quantities.formatBytes(maxBytes)));
    }
  }

  private record RequestContent(HttpServletRequest request) implements UploadContent {
    @Override
    public long statedLength() {
      return request.getContentLengthLong();
    }

    @Override
    public boolean hasParts() {
      return StringUtils.startsWithIgnoreCase(request.getContentType(), "multipart/");
    }

    @Override
    public InputStream file() throws IOException {
      return request.getInputStream();
    }

    @Override
    public Parts parts() throws IOException {
      return new FileForm(request);
    }
  }
}
