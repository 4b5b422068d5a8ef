"""Fail unless a wheel holds exactly the checkout's source, resources and docs.

Run after `uv build`: uv run python packaging/check_wheel.py dist/*.whl
"""

import sys
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def shipped(folder: str, prefix: str) -> set[str]:
    paths = (path.relative_to(ROOT) for path in (ROOT / folder).rglob("*") if path.is_file())
    return {prefix + path.as_posix() for path in paths if "__pycache__" not in path.parts}


if __name__ == "__main__":
    expected = shipped("jtdesk", "") | shipped("resources", "jtdesk/") | shipped("docs", "jtdesk/")
    with zipfile.ZipFile(sys.argv[1]) as wheel:
        found = {name for name in wheel.namelist() if ".dist-info/" not in name}
    faults = [f"missing: {name}" for name in sorted(expected - found)]
    faults += [f"stray: {name}" for name in sorted(found - expected)]
    if faults:
        sys.exit("\n".join(faults))
    print(f"The wheel holds all {len(expected)} files.")
