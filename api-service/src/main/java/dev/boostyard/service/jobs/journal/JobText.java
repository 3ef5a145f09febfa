package dev.boostyard.service.jobs.journal;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Strings;
import dev.boostyard.api.JobCode;
import dev.boostyard.api.JobError;
import dev.boostyard.api.JobEvent;
import dev.boostyard.api.JobStatus;
import dev.boostyard.api.LogLine;
import dev.boostyard.api.TerminalText;
import dev.boostyard.store.jobs.JobEntity;
import dev.boostyard.store.jobs.JobState;
import java.nio.CharBuffer;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Makes a job's text fit to be shown: without its secrets, and without sequences that steer a
 * terminal. It works as text is read, and so covers jobs that earlier releases stored.
 */
public final class JobText {
  /**
   * A shorter value, such as 1 or true, would be found in words that have nothing to do with it.
   */
  private static final int SHORTEST_SECRET = 6;

  /** A secret is known by this much of its start, since a quotation may have cut its end off. */
  private static final int HEAD_LENGTH = 32;

  private static final int MOST_SECRETS = 10_000;

  /** The longest first, as one may hold another. */
  private final List<String> secrets;

  private JobText(List<String> secrets) {
    this.secrets = secrets;
  }

  public static JobText of(JobEntity job) {
    return of(job.runsCode() ? job.spec().code() : null);
  }

  public static JobText of(@Nullable JobCode code) {
    if (code == null) {
      return new JobText(List.of());
    }
    Stream<String> values =
        requireNonNullElse(code.env(), Map.<String, String>of()).values().stream()
            .flatMap(String::lines);
    return new JobText(
        Stream.concat(credentials(code).flatMap(pair -> Stream.of(pair.split(":", 2))), values)
            .filter(secret -> secret.length() >= SHORTEST_SECRET)
            .distinct()
            .limit(MOST_SECRETS)
            .sorted(Comparator.comparingInt(String::length).reversed())
            .toList());
  }

  public static Stream<String> credentials(JobCode code) {
    return Stream.of(code.pipIndexUrls(), code.packagesToInstall())
        .flatMap(texts -> texts == null ? Stream.empty() : texts.stream())
        .flatMap(text -> JobCode.credentialsIn(text).stream());
  }

  /**
   * Errors are our lines. The others are the code's and pip's, and the code may print its
   * variables.
   */
  LogLine show(LogLine line) {
    String text =
        line.level().equals("error")
            ? show(line.text())
            : JobCode.maskUrls(TerminalText.safe(line.text()));
    return new LogLine(line.number(), line.time(), line.attempt(), line.step(), line.level(), text);
  }

  public JobEvent show(JobEvent event) {
    return new JobEvent(
        event.time(), event.attempt(), event.reason(), show(event.message()), event.step());
  }

  public @Nullable JobError errorOf(JobState job) {
    JobError error = job.status() == JobStatus.FAILED ? job.error() : null;
    return error == null ? null : new JobError(error.code(), show(error.message()), error.step());
  }

  public @Nullable String reasonOf(JobEntity job) {
    String reason = job.reason();
    return reason == null ? null : show(reason);
  }

  private String show(String message) {
    String text = message;
    for (String secret : secrets) {
      text = without(secret, text);
    }
    return JobCode.maskUrls(TerminalText.safe(text));
  }

  private static String without(String secret, String text) {
    String head = secret.substring(0, Math.min(secret.length(), HEAD_LENGTH));
    var shown = new StringBuilder();
    int from = 0;
    for (int at; (at = text.indexOf(head, from)) >= 0; ) {
      shown.append(text, from, at).append(JobCode.MASK);
      from = at + Strings.commonPrefix(secret, CharBuffer.wrap(text, at, text.length())).length();
    }
    return from == 0 ? text : shown.append(text, from, text.length()).toString();
  }
}
