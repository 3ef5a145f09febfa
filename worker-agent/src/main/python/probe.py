"""Describes the agent's Python, as one line of JSON."""

import json
import os
import site
import sys
from importlib.util import find_spec

sites = [*site.getsitepackages(), site.getusersitepackages()]
roots = [sys.prefix, sys.base_prefix, os.path.dirname(sys.executable), *sys.path[1:]]
print(
    json.dumps(
        {
            "executable": sys.executable,
            "version": sys.version,
            "sites": [folder for folder in sys.path if folder in sites],
            "roots": [path for path in roots if os.path.exists(path)],
            "modules": [name for name in sys.argv[1:] if find_spec(name)],
        }
    )
)
