package dev.boostyard.service.artifacts;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.boostyard.grpc.v1.FileChunk;
import dev.boostyard.service.admission.Work;
import dev.boostyard.service.rpc.FileChunks;
import dev.boostyard.service.rpc.Outbound;
import dev.boostyard.service.support.Blobs;
import dev.boostyard.store.BlobRef;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.InputStream;
import org.springframework.http.ContentDisposition;
import org.springframework.http.HttpHeaders;
import org.springframework.stereotype.Component;

/** Sends stored files as downloads. */
@Component
public class Attachments {
  private final Blobs blobs;

  Attachments(Blobs blobs) {
    this.blobs = blobs;
  }

  /** Whatever the file holds, a browser must save it and never show it as a page of ours. */
  public void send(BlobRef file, String filename, String contentType, HttpServletResponse response)
      throws IOException {
    try (InputStream bytes = open(file)) {
      response.setContentType(contentType);
      response.setHeader("X-Content-Type-Options", "nosniff");
      response.setHeader(
          HttpHeaders.CONTENT_DISPOSITION,
          ContentDisposition.attachment().filename(filename, UTF_8).build().toString());
      response.setContentLengthLong(file.size());
      bytes.transferTo(response.getOutputStream());
    }
  }

  public void send(BlobRef file, Outbound<FileChunk> out) throws IOException {
    FileChunks.send(open(file), out);
  }

  private InputStream open(BlobRef file) throws IOException {
    Work.current().beginTransfer();
    return blobs.read(file, 0, file.size());
  }
}
