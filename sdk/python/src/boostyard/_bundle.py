"""What a platform wheel adds to the package. `scripts/wheel` lays it out:

_release/runtime/      Java, from jlink
_release/lib/          The engine's jars. The service's wheel adds the others
_release/bin/          A node's JVM flags. The service's wheel adds the launcher
_release/engine.aot    The classes that the engine loads, parsed and linked
_release/engine.json   The build's id, the class path, and the time that its jars had
"""

from __future__ import annotations

import contextlib
import json
import os
import shutil
import sys
import tempfile
from pathlib import Path

RELEASE = Path(__file__).with_name("_release")
MAIN_CLASS = "dev.boostyard.node.local.LocalEngine"

# With node.flags, these are about what the launcher gives `boostyard engine`.
_FLAGS = [
    "--add-exports=java.base/jdk.internal.module=ALL-UNNAMED",
    "--enable-native-access=ALL-UNNAMED",
    "--sun-misc-unsafe-memory-access=allow",
    "-XX:MaxRAMPercentage=85",
    "-XX:-UsePerfData",
    "-XX:+DisplayVMOutputToStderr",
    "-Xlog:disable",
    "-Xlog:all=warning,aot*=off,cds*=off,pagesize=off:stderr",
    *(["-XX:+UseTransparentHugePages"] if sys.platform == "linux" else []),
]


def is_present() -> bool:
    return (RELEASE / "engine.json").exists()


def engine_command() -> list[str]:
    flags = [f"@{RELEASE / 'bin/node.flags'}", *_FLAGS]
    if (cache := RELEASE / "engine.aot").exists():
        flags.append(f"-XX:AOTCache={cache}")
    flags += os.environ.get("BOOSTYARD_JAVA_OPTS", "").split()
    class_path = os.pathsep.join(map(str, _jars()))
    return [str(RELEASE / "runtime/bin/java"), *flags, "-cp", class_path, MAIN_CLASS]


def _jars() -> list[Path]:
    """Java uses a class cache only with jars that have their old times, which installers reset."""
    build = json.loads((RELEASE / "engine.json").read_text())
    jars = [RELEASE / "lib" / name for name in build["jars"]]
    time = build["time"]
    with contextlib.suppress(OSError):
        for jar in jars:
            if jar.stat().st_mtime != time:
                os.utime(jar, (time, time))
        return jars
    # The installation is read-only, or another user's. A RuntimeError means that there is no home.
    with contextlib.suppress(OSError, RuntimeError):
        root = os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
        folder = Path(root, "boostyard", f"jars-{build['id']}").absolute()
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        return [_copy_with_time(jar, folder, time) for jar in jars]
    return jars


def _copy_with_time(jar: Path, folder: Path, time: int) -> Path:
    copy = folder / jar.name
    if not copy.exists() or (copy.stat().st_mtime, copy.stat().st_size) != (
        time,
        jar.stat().st_size,
    ):
        # Other processes may be starting too, and must never see half a jar.
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            part = shutil.copyfile(jar, Path(scratch, jar.name))
            os.utime(part, (time, time))
            os.replace(part, copy)
    return copy


def launch() -> None:
    """The `boostyard` command of the service's wheel."""
    if not is_present():
        sys.exit("boostyard: this command needs the boostyard wheel for this platform beside it")
    _jars()  # Before the launcher makes its own caches from them.
    os.execvp("bash", ["bash", str(RELEASE / "bin/boostyard"), *sys.argv[1:]])
