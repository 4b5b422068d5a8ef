"""Where numba keeps a bundle's kernels: in a folder of the user's, stocked from the bundle.

The bundle may be read-only, and another kind of processor has to add its own.
"""

import os
import shutil
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path

import numba
from numba.core.caching import UserWideCacheLocator

from jtdesk.document.files.folders import cache_folder
from jtdesk.inference.jit import EDITION


@cache
def _folder() -> Path:
    parent = Path(os.environ.get("NUMBA_CACHE_DIR") or cache_folder())
    folder = parent / f"kernels-{EDITION}-{numba.__version__}"
    if not folder.exists():
        parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=parent) as scratch:
            stock = Path(scratch, "kernels")
            stock.mkdir()
            for path in Path(__file__).parent.glob("kernels/*"):
                shutil.copyfile(path, stock / path.name)
            with suppress(OSError):  # Another process was quicker.
                stock.rename(folder)
    return folder


class Locator(UserWideCacheLocator):
    def get_cache_path(self) -> str:
        return str(_folder())

    def get_source_stamp(self) -> str:
        return EDITION
