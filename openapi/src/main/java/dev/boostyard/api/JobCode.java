package dev.boostyard.api;

import com.google.auto.value.AutoBuilder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What each node of the runtime xgboost-distributed runs: either a source or a command. The values
 * of env, and the credentials in URLs, are write-only: every answer has *** in their place.
 *
 * @param source the text of a Python module
 * @param function the function in the source to call; without it, the source is run as a script
 * @param funcArgs the function's keyword arguments
 * @param command a program and its arguments. No shell reads them.
 * @param env environment variables
 * @param packagesToInstall pip requirements, such as pandas==3.0.0
 * @param pipIndexUrls pip's index, then any extra ones; by default, as the agent's pip is set up
 */
public record JobCode(
    @Nullable String source,
    @Nullable String function,
    @Nullable Map<String, @Nullable Object> funcArgs,
    @Nullable List<String> command,
    @Nullable Map<String, String> env,
    @Nullable List<String> packagesToInstall,
    @Nullable List<String> pipIndexUrls) {

  /** Stands for a secret in the service's answers, and is refused in a submission. */
  public static final String MASK = "***";

  /** The second form is of a password whose slash was not escaped. The user of ssh is no secret. */
  private static final Pattern CREDENTIALS =
      Pattern.compile("(?<=://)(?!git@)(?:[^/\\s]+|[^/\\s:]{0,200}:(?!\\d+/)[^\\s@]{1,200})(?=@)");

  /** Masks the user and password of every URL in a text. A token may stand in either place. */
  public static String maskUrls(String text) {
    return text.contains("@") ? CREDENTIALS.matcher(text).replaceAll(MASK) : text;
  }

  /** The "user:password" of every URL in a text. */
  public static List<String> credentialsIn(String text) {
    return CREDENTIALS.matcher(text).results().map(MatchResult::group).toList();
  }

  /** This, as the service shows it. */
  public JobCode masked() {
    Map<String, String> names = env == null ? null : new LinkedHashMap<>(env);
    if (names != null) {
      names.replaceAll((name, value) -> MASK);
    }
    return toBuilder()
        .env(names)
        .packagesToInstall(maskEach(packagesToInstall))
        .pipIndexUrls(maskEach(pipIndexUrls))
        .build();
  }

  private static @Nullable List<String> maskEach(@Nullable List<String> texts) {
    return texts == null ? null : texts.stream().map(JobCode::maskUrls).toList();
  }

  @Override
  public String toString() {
    return "JobCode" + ApiJson.mapper().writeValueAsString(masked());
  }

  public static Builder builder() {
    return new AutoBuilder_JobCode_Builder();
  }

  public Builder toBuilder() {
    return new AutoBuilder_JobCode_Builder(this);
  }

  /** Builds a {@link JobCode}; what is left unset takes its default. */
  @AutoBuilder
  public abstract static class Builder {
    Builder() {}

    public abstract Builder source(@Nullable String source);

    public abstract Builder function(@Nullable String function);

    public abstract Builder funcArgs(@Nullable Map<String, @Nullable Object> funcArgs);

    public abstract Builder command(@Nullable List<String> command);

    public abstract Builder env(@Nullable Map<String, String> env);

    public abstract Builder packagesToInstall(@Nullable List<String> packagesToInstall);

    public abstract Builder pipIndexUrls(@Nullable List<String> pipIndexUrls);

    public abstract JobCode build();
  }
}
