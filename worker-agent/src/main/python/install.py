"""Makes a virtual environment on top of others, and installs packages in it."""

import glob
import json
import os
import shutil
import sys
import venv


def site_of(environment: str) -> str:
    return glob.glob(os.path.join(glob.escape(environment), "lib", "*", "site-packages"))[0]


with open(sys.argv[1], "rb") as file:
    order = json.load(file)
target = order["target"]
venv.create(target, symlinks=True, with_pip=bool(order["pip_arguments"]) and not order["has_pip"])

sites = [site_of(order["parent"])] if order["parent"] else order["sites"]
lines = [f"import site; site.addsitedir({folder!a})" for folder in sites]
if not order["parent"]:
    # Last on the path, so that the real package wins wherever it is installed.
    stand_in = os.path.join(target, "stand-in")
    os.mkdir(stand_in)
    shutil.copy(
        os.path.join(os.path.dirname(__file__), "_reporting.py"), f"{stand_in}/boostyard.py"
    )
    lines.append(f"import sys; sys.path.append({stand_in!a})")
with open(os.path.join(site_of(target), "zz-boostyard.pth"), "w") as paths:
    paths.write("\n".join(lines) + "\n")

if order["pip_arguments"]:
    python = os.path.join(target, "bin", "python")
    quiet = ["--no-input", "--progress-bar=off", "--disable-pip-version-check"]
    os.execv(python, [python, "-m", "pip", "install", *quiet, *order["pip_arguments"]])
