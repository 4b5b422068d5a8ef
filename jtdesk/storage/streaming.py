"""Replacing a file whole or not at all, with content that is too long to hold in memory."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from jtdesk.model.errors import FileError
from jtdesk.storage import disk


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` once the block has ended without an error."""
    target = Path(os.path.realpath(path))
    name = f".jtdesk-{disk._machine()}-{os.getpid()}-{secrets.token_hex(4)}.tmp"
    temporary = target.parent / name
    try:
        old = disk._replaceable(target)
        disk._clear_leftovers(target.parent)
        temporary.touch(0o600 if old else 0o666, exist_ok=False)
        with temporary.open("wb") as file:
            if old:
                disk._copy_permissions(target, old, temporary)
            yield file
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(target)
        disk._flush_folder(target.parent)
    except OSError as error:
        raise FileError(f"“{path}” was not saved: {error.strerror or error}.") from error
    finally:
        with suppress(OSError):
            temporary.unlink()
