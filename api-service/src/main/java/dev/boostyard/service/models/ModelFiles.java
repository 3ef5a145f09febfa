package dev.boostyard.service.models;

import dev.boostyard.engine.ModelFormat;
import dev.boostyard.service.access.Caller;
import dev.boostyard.service.support.Blobs;
import dev.boostyard.service.web.ApiException;
import dev.boostyard.store.ModelEntity;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.InputStream;
import org.springframework.http.ContentDisposition;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;
import org.springframework.stereotype.Component;

/** Sends a model as a file. */
@Component
public class ModelFiles {
  private final Models models;
  private final Blobs blobs;

  ModelFiles(Models models, Blobs blobs) {
    this.models = models;
    this.blobs = blobs;
  }

  /** In the format that it was stored in, a model is sent byte for byte. */
  public void send(
      Caller caller, String id, String formatName, String filename, HttpServletResponse response)
      throws IOException {
    ModelFormat format =
        switch (formatName) {
          case "json" -> ModelFormat.JSON;
          case "ubjson" -> ModelFormat.UBJSON;
          default ->
              throw ApiException.invalid("format is '%s'; choose json or ubjson", formatName);
        };
    ModelEntity model = models.find(caller, id);
    boolean json = format == ModelFormat.JSON;
    response.setContentType(
        json ? MediaType.APPLICATION_JSON_VALUE : MediaType.APPLICATION_OCTET_STREAM_VALUE);
    response.setHeader(
        HttpHeaders.CONTENT_DISPOSITION,
        ContentDisposition.attachment()
            .filename(filename + (json ? ".json" : ".ubj"))
            .build()
            .toString());
    if (model.format().equals(format.name())) {
      try (InputStream file = blobs.read(model.file(), 0, model.file().size())) {
        response.setContentLengthLong(model.file().size());
        file.transferTo(response.getOutputStream());
      }
    } else {
      byte[] converted = models.load(caller, id).toBytes(format);
      response.setContentLength(converted.length);
      response.getOutputStream().write(converted);
    }
  }
}
