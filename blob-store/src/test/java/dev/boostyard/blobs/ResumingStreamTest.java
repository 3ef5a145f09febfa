package dev.boostyard.blobs;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.junit.jupiter.api.Test;

class ResumingStreamTest {
  private static InputStream breakingAfter(int bytes) throws IOException {
    byte[] content = "0123456789".getBytes(UTF_8);
    return new ResumingStream(
        1,
        10,
        from ->
            new RangeStream(
                new ByteArrayInputStream(content, (int) from, bytes), 10 - from, _ -> {}));
  }

  @Test
  void goesOnForAsLongAsThereIsProgress() throws IOException {
    assertThat(breakingAfter(2)).hasContent("123456789");
    assertThatThrownBy(breakingAfter(0)::readAllBytes).isInstanceOf(IOException.class);
  }
}
