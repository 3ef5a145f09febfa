package dev.boostyard.service.models;

import dev.boostyard.engine.Model;
import dev.boostyard.engine.ModelFormat;
import dev.boostyard.service.access.Caller;
import dev.boostyard.service.admission.Work;
import dev.boostyard.service.errors.ApiException;
import dev.boostyard.service.support.Blobs;
import dev.boostyard.store.models.ModelEntity;
import jakarta.servlet.http.HttpServletResponse;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.springframework.http.ContentDisposition;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;
import org.springframework.stereotype.Component;

/** Sends a model as a file. */
@Component
public class ModelFiles {
  /** JSON takes up to this many times the bytes of UBJSON. */
  private static final int CONVERTED_EXPANSION = 3;

  /** The document, and the buffer that grows as it is written. */
  private static final int WRITER_EXPANSION = 6;

  private final Models models;
  private final Blobs blobs;

  ModelFiles(Models models, Blobs blobs) {
    this.models = models;
    this.blobs = blobs;
  }

  /** A model's file, which its reader closes. */
  public record Content(InputStream bytes, long size) {}

  /** In the format that it was stored in, a model is given byte for byte. */
  public Content open(Caller caller, String id, ModelFormat format) throws IOException {
    ModelEntity model = models.find(caller, id);
    Work work = Work.current();
    work.beginTransfer();
    if (model.format().equals(format.name())) {
      return new Content(blobs.read(model.file(), 0, model.file().size()), model.file().size());
    }
    Model parsed = models.load(caller, model.id().toString());
    long size = model.file().size();
    work.reserveAtLeast(size * CONVERTED_EXPANSION);
    byte[] converted = work.load(size * WRITER_EXPANSION, () -> parsed.toBytes(format));
    return new Content(new ByteArrayInputStream(converted), converted.length);
  }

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
    boolean json = format == ModelFormat.JSON;
    Content file = open(caller, id, format);
    try (InputStream bytes = file.bytes()) {
      response.setContentType(
          json ? MediaType.APPLICATION_JSON_VALUE : MediaType.APPLICATION_OCTET_STREAM_VALUE);
      response.setHeader(
          HttpHeaders.CONTENT_DISPOSITION,
          ContentDisposition.attachment()
              .filename(filename + (json ? ".json" : ".ubj"))
              .build()
              .toString());
      response.setContentLengthLong(file.size());
      bytes.transferTo(response.getOutputStream());
    }
  }
}
