package dev.boostyard.cli.support;

import java.time.Duration;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads the value of every flag that takes a time. */
public final class TimeSpan implements ITypeConverter<Duration> {
  private static final Pattern FORM = Pattern.compile("(\\d{1,10})([smhd]?)");
  private static final Map<String, Long> SECONDS =
      Map.of("", 1L, "s", 1L, "m", 60L, "h", 3600L, "d", 86_400L);

  public static @Nullable Integer seconds(@Nullable Duration time) {
    return time == null ? null : Math.toIntExact(time.toSeconds());
  }

  @Override
  public Duration convert(String text) {
    Matcher match = FORM.matcher(text);
    long seconds =
        match.matches()
            ? Long.parseLong(match.group(1)) * SECONDS.getOrDefault(match.group(2), 1L)
            : -1;
    if (seconds < 0 || seconds > Integer.MAX_VALUE) {
      throw new TypeConversionException(
          "'" + text + "' is not a time; write it like 90s, 10m, 2h or 30d");
    }
    return Duration.ofSeconds(seconds);
  }
}
