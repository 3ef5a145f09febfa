package dev.boostyard.agent.code;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;

/** Cuts bytes into lines as they come. A line that is too long is given in pieces. */
final class Lines {
  interface Sink {
    void accept(String line) throws InterruptedException;
  }

  private static final int LONGEST_CHARACTER = 4;

  private final int longest;
  private final Sink sink;
  private final ByteArrayOutputStream line = new ByteArrayOutputStream();
  private boolean afterReturn;

  Lines(int longest, Sink sink) {
    this.longest = longest;
    this.sink = sink;
  }

  /** A carriage return ends a line too, so that progress bars show while they run. */
  void add(byte[] bytes, int count) throws InterruptedException {
    for (int i = 0; i < count; i++) {
      byte next = bytes[i];
      if (next == '\n' && !afterReturn) {
        emit();
      } else if (next == '\n' || next == '\r') {
        flush();
      } else {
        boolean continuesCharacter = (next & 0xC0) == 0x80;
        if (line.size() >= longest - (continuesCharacter ? 0 : LONGEST_CHARACTER)) {
          emit();
        }
        line.write(next);
      }
      afterReturn = next == '\r';
    }
  }

  void flush() throws InterruptedException {
    if (line.size() > 0) {
      emit();
    }
  }

  private void emit() throws InterruptedException {
    String text = line.toString(UTF_8);
    line.reset();
    sink.accept(text);
  }
}
