"""The bundle's entry point."""

import multiprocessing
import os
import sys
from pathlib import Path

# Automatic layout starts this program again as its child, which ends here.
multiprocessing.freeze_support()

from jtdesk.cli.main import main  # noqa: E402
from jtdesk.document.files.folders import cache_folder  # noqa: E402

# The bundle may be read-only. numba ties its cache to the program's bytes, so each has its own.
os.environ.setdefault("NUMBA_CACHE_DIR", str(cache_folder() / Path(sys.executable).stem))
main()
