# shellcheck shell=bash
# Finds the programs that the checkout's scripts need, or names the one that is missing.

fail() {
  echo "boostyard: $*" >&2
  exit 1
}

require() {
  command -v "$1" >/dev/null || fail "$2 is missing: there is no '$1' on the PATH"
}

require_node() {
  node -e 'const [major, minor] = process.versions.node.split(".").map(Number);
    process.exit(major > 20 || (major === 20 && minor >= 19) ? 0 : 1)' 2>/dev/null ||
    fail "Node.js 20.19 or newer is missing: it builds the web UI"
  require npm npm
}

is_jdk_25() {
  [ -x "$1/bin/javac" ] && grep -qsE '^JAVA_VERSION="(2[5-9]|[3-9][0-9])' "$1/release"
}

# Exports JAVA_HOME, whatever the default `java` is.
use_jdk_25() {
  local on_path candidate
  on_path=$(readlink -f "$(command -v javac)" 2>/dev/null) || true
  for candidate in "${JAVA_HOME:-}" "${on_path%/bin/javac}" /usr/lib/jvm/* /opt/java/* \
    /Library/Java/JavaVirtualMachines/*/Contents/Home /opt/homebrew/opt/openjdk*/libexec/openjdk.jdk/Contents/Home \
    "$HOME"/.sdkman/candidates/java/* "$HOME"/.jdks/*; do
    if is_jdk_25 "$candidate"; then
      export JAVA_HOME=$candidate
      return
    fi
  done
  fail "JDK 25 is missing: install it, or point JAVA_HOME at it"
}

# Prints a Python that XGBoost 3.4 installs on.
find_python() {
  local candidate
  for candidate in python3 python3.14 python3.13 python3.12 "${PYENV_ROOT:-$HOME/.pyenv}"/versions/3.1[2-9]*/bin/python; do
    if "$candidate" -c 'import sys, ensurepip; sys.exit(sys.version_info < (3, 12))' 2>/dev/null; then
      echo "$candidate"
      return
    fi
  done
  fail "Python 3.12 or newer, with its venv module, is missing: the tests run XGBoost 3.4 as their referee"
}
