package dev.boostyard.service.web;

import dev.boostyard.service.admission.Work;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Type;
import org.springframework.core.MethodParameter;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpInputMessage;
import org.springframework.http.converter.HttpMessageConverter;
import org.springframework.web.bind.annotation.RestControllerAdvice;
import org.springframework.web.servlet.mvc.method.annotation.RequestBodyAdviceAdapter;

/** Bounds a JSON body, and reserves the memory for parsing it. */
@RestControllerAdvice
class JsonBodyAdvice extends RequestBodyAdviceAdapter {
  /** In memory for each byte of the densest JSON: objects nested under empty keys. */
  private static final int DOCUMENT_EXPANSION = 48;

  /** The same for rows, which {@link RowsDeserializer} keeps small. */
  private static final int ROWS_EXPANSION = 16;

  private record Received(InputStream getBody, HttpHeaders getHeaders)
      implements HttpInputMessage {}

  @Override
  public boolean supports(
      MethodParameter parameter, Type type, Class<? extends HttpMessageConverter<?>> converter) {
    return true;
  }

  @Override
  public HttpInputMessage beforeBodyRead(
      HttpInputMessage message,
      MethodParameter parameter,
      Type type,
      Class<? extends HttpMessageConverter<?>> converter)
      throws IOException {
    boolean isRows = RowsDeserializer.REQUESTS.contains(type);
    Work work = Work.current();
    byte[] body =
        work.receive(
            message.getBody(),
            message.getHeaders().getContentLength(),
            isRows ? RequestSizes.ROWS_BYTES : RequestSizes.DOCUMENT_BYTES);
    work.reserve((long) body.length * (isRows ? ROWS_EXPANSION : DOCUMENT_EXPANSION));
    return new Received(new ByteArrayInputStream(body), message.getHeaders());
  }
}
