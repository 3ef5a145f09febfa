package dev.boostyard.agent.code;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What users' code gets of the agent's own settings. The rest may be secret. */
final class Inheritance {
  private static final Pattern FOR_ALL =
      Pattern.compile(
          "PATH|HOME|LANG|LC_.*|TZ|LD_LIBRARY_PATH|SSL_CERT_(FILE|DIR)|REQUESTS_CA_BUNDLE|(?i:(https?|no)_proxy)");
  private static final Pattern NAMES_FILES =
      Pattern.compile(
          "LD_LIBRARY_PATH|SSL_CERT_(FILE|DIR)|REQUESTS_CA_BUNDLE|PIP_(CERT|CONFIG_FILE|CONSTRAINT|FIND_LINKS|(EXTRA_)?INDEX_URL)");

  private Inheritance() {}

  static Map<String, String> variables() {
    return matching(FOR_ALL);
  }

  static Map<String, String> pipVariables() {
    return matching(Pattern.compile("PIP_.*"));
  }

  /** The files of this machine that some variables name. */
  static List<Path> filesNamedBy(Map<String, String> variables) {
    List<Path> files = new ArrayList<>();
    variables.forEach(
        (name, value) -> {
          if (NAMES_FILES.matcher(name).matches()) {
            Arrays.stream(value.split("file://|[\\s:]", -1))
                .filter(word -> word.matches("/[^/].*"))
                .map(Path::of)
                .forEach(files::add);
          }
        });
    return files;
  }

  /** Where pip looks for its settings, when its home is the sandbox's /tmp. */
  static List<Mount> pipSettings() {
    Path home = Path.of(System.getenv().getOrDefault("HOME", System.getProperty("user.home")));
    return Stream.of(
            Mount.readOnly(Path.of("/etc/pip.conf"), "/etc/pip.conf"),
            Mount.readOnly(Path.of("/etc/xdg/pip/pip.conf"), "/etc/xdg/pip/pip.conf"),
            Mount.readOnly(home.resolve(".pip/pip.conf"), "/tmp/.pip/pip.conf"),
            Mount.readOnly(home.resolve(".config/pip/pip.conf"), "/tmp/.config/pip/pip.conf"))
        .filter(mount -> mount.source().toFile().isFile())
        .toList();
  }

  private static Map<String, String> matching(Pattern names) {
    Map<String, String> variables = new HashMap<>(System.getenv());
    variables.keySet().removeIf(names.asMatchPredicate().negate());
    return variables;
  }
}
