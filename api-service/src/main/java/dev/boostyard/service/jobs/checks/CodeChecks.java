package dev.boostyard.service.jobs.checks;

import static java.util.Objects.requireNonNullElse;

import dev.boostyard.api.ApiJson;
import dev.boostyard.api.JobCode;
import dev.boostyard.api.JobSpec;
import dev.boostyard.api.Quantities;
import dev.boostyard.api.Role;
import dev.boostyard.service.access.Caller;
import dev.boostyard.service.errors.ApiException;
import dev.boostyard.service.jobs.journal.JobText;
import dev.boostyard.store.jobs.AcceptedSpec;
import dev.boostyard.store.jobs.CodeAuthor;
import dev.boostyard.store.jobs.NodeNeeds;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Checks and completes a job of the runtime xgboost-distributed. */
public final class CodeChecks {
  /** Each of an agent's nodes has a copy in the one message that lists them. */
  private static final int MAX_BYTES = 1 << 20;

  private static final Set<String> FIELDS_OF_ANY_RUNTIME =
      Set.of(
          "name",
          "runtime",
          "num_nodes",
          "min_nodes",
          "resources_per_node",
          "agent_labels",
          "priority",
          "max_attempts",
          "deadline_seconds",
          "tags",
          "code",
          "agents",
          "sites",
          "site_timeout_seconds");

  private static final Set<String> GANG_VARIABLES =
      Set.of("DMLC_TRACKER_URI", "DMLC_TRACKER_PORT", "DMLC_TASK_ID", "DMLC_NUM_WORKER");
  private static final Pattern IDENTIFIER =
      Pattern.compile("[_\\p{javaLetter}]\\p{javaUnicodeIdentifierPart}*");
  private static final Pattern VARIABLE = Pattern.compile("[^=\\p{Cc}]+");
  private static final Pattern REQUIREMENT = Pattern.compile("[^-\\s\\p{Cc}]\\P{Cc}*");
  private static final Pattern INDEX = Pattern.compile("(https?|file)://[^\\s\\p{Cc}]+");

  private CodeChecks() {}

  static JobCode complete(JobSpec spec) {
    JobCode given = spec.code();
    if (given == null) {
      throw ApiException.invalid(
          "code needs a value: it is what the runtime xgboost-distributed runs");
    }
    refuseTraining(spec, "the runtime hist", "a job with code has no use for it");
    if (ApiJson.mapper().writeValueAsBytes(given).length > MAX_BYTES) {
      throw ApiException.invalid(
          "code may have %s; let it fetch its data, or install it as a package",
          Quantities.formatBytes(MAX_BYTES));
    }
    checkProgram(given);
    if (JobText.credentials(given).anyMatch(JobCode.MASK::equals)) {
      throw ApiException.invalid(
          "a URL in code.pip_index_urls or code.packages_to_install has %s, which only hides"
              + " another job's credentials; give them again",
          JobCode.MASK);
    }
    Map<String, String> env = requireNonNullElse(given.env(), Map.of());
    env.forEach(CodeChecks::checkVariable);
    return given.toBuilder()
        .env(env)
        .packagesToInstall(
            matching(
                "packages_to_install",
                given.packagesToInstall(),
                REQUIREMENT,
                "a requirement such as pandas>=2, and no option of pip"))
        .pipIndexUrls(
            matching("pip_index_urls", given.pipIndexUrls(), INDEX, "an https, http or file URL"))
        .build();
  }

  /** Refuses a caller who may not run code. */
  public static NodeNeeds needsOf(Caller caller, AcceptedSpec spec) {
    if (!caller.allowsCode()) {
      throw ApiException.forbidden(
          "this token may not run code; ask an admin for one with allow_code");
    }

    CodeAuthor author = caller.role() == Role.ADMIN ? CodeAuthor.ADMIN : CodeAuthor.MEMBER;
    return spec.needsOfUnknownSize(caller.isOperator() ? CodeAuthor.OPERATOR : author);
  }

  private static void checkProgram(JobCode code) {
    List<String> command = code.command();
    if ((code.source() == null) == (command == null)) {
      throw ApiException.invalid("code needs either a source or a command");
    }
    if (command != null
        && (command.isEmpty()
            || command.getFirst().isEmpty()
            || command.stream().anyMatch(word -> word.contains("\0")))) {
      throw ApiException.invalid("code.command must name a program, and hold no NUL character")
          .about("code.command");
    }
    if (code.function() != null && code.source() == null) {
      throw ApiException.invalid("code.function needs code.source").about("code.function");
    }
    if (code.function() != null && !IDENTIFIER.matcher(code.function()).matches()) {
      throw ApiException.invalid(
              "code.function is '%s', which is no name in Python", code.function())
          .about("code.function");
    }
    if (code.funcArgs() != null && code.function() == null) {
      throw ApiException.invalid("code.func_args needs code.function").about("code.func_args");
    }
  }

  private static void checkVariable(String name, String value) {
    if (GANG_VARIABLES.contains(name)) {
      throw ApiException.invalid("code.env may not set %s, which each node is given", name)
          .about("code.env");
    }
    if (value.equals(JobCode.MASK)) {
      throw ApiException.invalid(
              "code.env.%s is %s, which only hides another job's value; give the value again",
              withoutValue(name), JobCode.MASK)
          .about("code.env");
    }
    if (!VARIABLE.matcher(name).matches() || value.contains("\0")) {
      throw ApiException.invalid(
              "code.env has '%s', but no variable has '=' or a control character in its name, or"
                  + " NUL in its value",
              withoutValue(name))
          .about("code.env");
    }
  }

  /** NAME=value may have been given as a name. */
  private static String withoutValue(String name) {
    return name.replaceFirst("(?s)=.*", "=");
  }

  private static List<String> matching(
      String field, @Nullable List<String> given, Pattern form, String expected) {
    List<String> texts = requireNonNullElse(given, List.of());
    for (int i = 0; i < texts.size(); i++) {
      if (!form.matcher(texts.get(i)).matches()) {
        // Not quoted: where it is malformed, its password cannot be told from the rest.
        throw ApiException.invalid("code.%s[%d] is not valid; give %s", field, i, expected)
            .about(field);
      }
    }
    return texts;
  }

  /** Refuses the fields that only our engine reads. */
  static void refuseTraining(JobSpec spec, String user, String why) {
    ApiJson.mapper()
        .valueToTree(spec)
        .forEachEntry(
            (field, value) -> {
              boolean isUnset = value.isNull() || (field.equals("params") && value.isEmpty());
              if (!isUnset && !FIELDS_OF_ANY_RUNTIME.contains(field)) {
                throw ApiException.invalid("%s is for %s; %s", field, user, why).about(field);
              }
            });
  }
}
