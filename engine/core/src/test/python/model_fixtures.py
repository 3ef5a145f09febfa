"""Remakes resources/models/xgboost-*.zip.gz: model_cases.py, run by each older XGBoost.

The wheels are installed into a temporary folder, so this needs pip and a package index.
"""

import gzip
import io
import os
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

WHEELS = {
    "1.7.6": "xgboost",
    "2.1.4": "xgboost-cpu",
    "3.0.5": "xgboost-cpu",
    "3.1.0": "xgboost-cpu",
    "3.2.0": "xgboost-cpu",
    "3.3.0": "xgboost-cpu",
}
HERE = Path(__file__).parent


def install(folder: Path, *arguments: str) -> None:
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-compile"]
    subprocess.run([*pip, "--target", folder, *arguments], check=True)


def pack(folder: Path) -> bytes:
    """Compresses the archive as a whole, since its files are small and much alike."""
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        files = (path for path in folder.rglob("*") if path.is_file())
        for file in sorted(files, key=lambda path: (path.name, path)):
            undated = zipfile.ZipInfo(file.relative_to(folder).as_posix())
            archive.writestr(undated, file.read_bytes())
    return gzip.compress(packed.getvalue(), mtime=0)


def main(scratch: Path) -> None:
    install(scratch / "common", "pandas<3", "scipy")
    for version, package in WHEELS.items():
        wheel, cases = scratch / version, scratch / f"cases-{version}"
        install(wheel, "--no-deps", f"{package}=={version}")
        subprocess.run(
            [sys.executable, "-S", HERE / "model_cases.py", cases],
            env={"PYTHONPATH": f"{wheel}{os.pathsep}{scratch / 'common'}"},
            check=True,
        )
        (HERE / f"../resources/models/xgboost-{version}.zip.gz").write_bytes(pack(cases))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
