"""Loading large libraries on a worker without freezing the window."""

import ctypes
import marshal
import os
import subprocess
import sys
import threading
from functools import cache
from importlib import machinery
from importlib.util import find_spec
from pathlib import Path
from typing import Any

_LONG_SOURCE = 60_000
"""Bytes. Compiling this much holds the GIL for about 12 ms."""
_COMPILE = (
    "import marshal, sys; "
    "marshal.dump(compile(sys.stdin.buffer.read(), sys.argv[1], 'exec'), sys.stdout.buffer)"
)


@cache
def preload_llvm() -> None:
    """Python holds the GIL while it loads a library, and this one is very large.

    A call through ctypes releases it. If this fails, importing numba loads the library as usual.
    """
    spec = find_spec("llvmlite")
    for folder in (spec and spec.submodule_search_locations) or ():
        for library in Path(folder, "binding").glob("*llvmlite.*"):
            if sys.platform == "win32":
                ctypes.windll.kernel32.LoadLibraryW(str(library))
            else:
                ctypes.CDLL(None).dlopen(os.fsencode(library), os.RTLD_NOW)


class _ChildCompilingLoader(machinery.SourceFileLoader):
    def source_to_code(self, data: Any, path: Any, *more: Any, **named: Any) -> Any:  # type: ignore[override]
        if len(data) > _LONG_SOURCE and threading.current_thread() is not threading.main_thread():
            command = [sys.executable, "-I", "-S", "-c", _COMPILE, path]
            child = subprocess.run(command, input=data, capture_output=True)
            if child.returncode == 0:
                return marshal.loads(child.stdout)
        return super().source_to_code(data, path, *more, **named)


@cache
def compile_long_modules_apart() -> None:
    """Python holds the GIL while it compiles a module that has no cached bytecode.

    That is every module after some installers, and numba's are long. A child process does it.
    """
    if not getattr(sys, "frozen", False):
        hook = machinery.FileFinder.path_hook(
            (machinery.ExtensionFileLoader, machinery.EXTENSION_SUFFIXES),
            (_ChildCompilingLoader, machinery.SOURCE_SUFFIXES),
            (machinery.SourcelessFileLoader, machinery.BYTECODE_SUFFIXES),
        )
        sys.path_hooks.insert(0, hook)
