package dev.boostyard.testing;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.management.ThreadMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;

/**
 * Gives a parser damaged samples. Each must end in a result or in a short named error, without a
 * hang and without a large allocation. {@code -Dfuzz.scale=N} tries N times as many, and {@code
 * -Dfuzz.seed=N} others.
 */
public final class Fuzzer {
  /** Reads an input and uses the result, on the calling thread. */
  public interface Parser {
    /** Takes an input, and the index of the sample that it was made from. */
    void parse(byte[] input, int sample) throws Exception;
  }

  private static final int HANG_SECONDS = 30;
  private static final long MOST_ALLOCATED = 1L << 30;
  private static final int LONGEST_MESSAGE = 2_000;

  private final List<byte[]> samples;
  private final Mutator mutator;
  private final Class<? extends Exception> namedError;

  /** {@code tokens} are pieces of the format, which random bytes would seldom spell. */
  public Fuzzer(List<byte[]> samples, List<String> tokens, Class<? extends Exception> namedError) {
    this.samples = samples;
    this.mutator = new Mutator(samples, tokens);
    this.namedError = namedError;
  }

  public void run(int count, Parser parser) throws Exception {
    for (int sample = 0; sample < samples.size(); sample++) {
      parser.parse(samples.get(sample), sample);
    }
    int inputs = count * Integer.getInteger("fuzz.scale", 1);
    var random = new Random(Long.getLong("fuzz.seed", 1));
    Map<String, String> faultsByPlace = new TreeMap<>();
    int accepted = 0;
    for (int i = 0; i < inputs; i++) {
      int sample = i % samples.size();
      byte[] input = mutator.mutate(sample, random);
      try {
        accepted += isAccepted(parser, input, sample) ? 1 : 0;
      } catch (ExecutionException e) {
        Throwable fault = requireNonNull(e.getCause());
        if (!faultsByPlace.containsKey(place(fault))) {
          faultsByPlace.put(place(fault), describe(fault, input, sample));
        }
      }
    }
    assertEquals("", String.join("\n", faultsByPlace.values()));
    assertTrue(accepted > 0 && accepted < inputs, accepted + " of " + inputs + " were accepted");
  }

  private boolean isAccepted(Parser parser, byte[] input, int sample) throws Exception {
    var task = new FutureTask<>(() -> parseWithinLimits(parser, input, sample));
    Thread thread = Thread.ofPlatform().daemon().start(task);
    try {
      return task.get(HANG_SECONDS, TimeUnit.SECONDS);
    } catch (TimeoutException e) {
      e.setStackTrace(thread.getStackTrace());
      throw new AssertionError(describe(e, input, sample), e);
    }
  }

  private boolean parseWithinLimits(Parser parser, byte[] input, int sample) throws Exception {
    boolean isAccepted = true;
    try {
      parser.parse(input, sample);
    } catch (Exception e) {
      if (!namedError.isInstance(e) || String.valueOf(e.getMessage()).length() > LONGEST_MESSAGE) {
        throw e;
      }
      isAccepted = false;
    }
    long allocated =
        ((ThreadMXBean) ManagementFactory.getThreadMXBean()).getCurrentThreadAllocatedBytes();
    assertTrue(allocated <= MOST_ALLOCATED, "allocated " + allocated + " bytes");
    return isAccepted;
  }

  private static String place(Throwable fault) {
    return Stream.of(fault.getStackTrace())
        .map(StackTraceElement::toString)
        .filter(frame -> frame.startsWith("dev.boostyard"))
        .limit(3)
        .collect(joining(" < "));
  }

  private static String describe(Throwable fault, byte[] input, int sample) throws IOException {
    Path saved = Files.write(Files.createTempFile(Path.of("target"), "fuzz-", ".bin"), input);
    return "%.200s%n  at %s%n  for %s, from sample %d"
        .formatted(fault, place(fault), saved.toAbsolutePath(), sample);
  }
}
