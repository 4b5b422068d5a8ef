"""Build dist/jtdesk, a folder that runs without Python, and try it.

Needs uv: uv run --no-project packaging/build_bundle.py
"""

import os
import subprocess
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def run(*command: str | Path) -> None:
    subprocess.run(command, cwd=ROOT, check=True)


if __name__ == "__main__":
    # In a fresh environment, nothing but the wheel and its pinned dependencies can get in.
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        python = scratch / "venv" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
        run("uv", "build", "--quiet", "--out-dir", scratch)
        run("uv", "venv", "--quiet", "--python", "3.11", scratch / "venv")
        wanted = ("--constraint", "packaging/constraints.txt", "--group", "bundle")
        run("uv", "pip", "install", "--quiet", "--python", python, *wanted, *scratch.glob("*.whl"))
        options = ("--noconfirm", "--log-level", "WARN", "--workpath", scratch / "work")
        run(python, "-I", "-m", "PyInstaller", *options, "packaging/bundle/jtdesk.spec")
        run(python, "-I", "packaging/check_installed.py", "dist/jtdesk/jtdesk")
    print(f"Built {ROOT / 'dist' / 'jtdesk'}")
