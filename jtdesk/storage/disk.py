"""Replacing a file whole or not at all, and telling whether somebody else has."""

import errno
import os
import platform
import re
import secrets
import shutil
import stat
import time
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO, NewType

import psutil

from jtdesk.model.errors import FileError
from jtdesk.storage.errors import ReadOnlyError

Stamp = NewType("Stamp", str)

_TEMPORARY = re.compile(r"\.jtdesk-(?P<machine>[0-9a-f]{8})-(?P<process>\d{1,9})-[0-9a-f]{8}\.tmp")
_LONGEST_SAVE_SECONDS = 3600
_FORBIDDEN = {errno.EACCES, errno.EPERM, errno.EROFS}
_WRITE_BITS = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH


def stamp(path: Path) -> Stamp | None:
    """A value that differs once the file has changed, or None if there is no file.

    Take it just before reading the file, and just after writing it.
    """
    try:
        status = path.stat()
    except OSError:
        return None
    return Stamp(f"{status.st_size} {status.st_mtime_ns} {status.st_ino}")


def write_atomically(path: Path, data: bytes, *, private: bool = False) -> None:
    with replacing(path, private=private) as file:
        file.write(data)


@contextmanager
def replacing(path: Path, *, private: bool = False) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` once the block has ended without an error.

    After a kill, a power cut or a full disk, `path` holds the whole old or the whole new file.
    A link is followed, and a file that exists keeps its permissions.
    """
    target = Path(os.path.realpath(path))
    temporary = target.parent / f".jtdesk-{_machine()}-{os.getpid()}-{secrets.token_hex(4)}.tmp"
    try:
        old = _replaceable(target)
        # Leftovers go first, as they may be what fills the disk.
        _clear_leftovers(target.parent)
        mode = 0o600 if private or old else 0o666
        with open(temporary, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            if old:
                _copy_permissions(target, old, temporary)
            yield file
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(target)
        _flush_folder(target.parent)
    except OSError as error:
        kind = ReadOnlyError if error.errno in _FORBIDDEN else FileError
        raise kind(f"“{path}” was not saved: {error.strerror or error}.") from error
    finally:
        with suppress(OSError):
            temporary.unlink()


def _replaceable(target: Path) -> os.stat_result | None:
    try:
        status = target.stat()
    except FileNotFoundError:
        if not target.parent.is_dir():
            raise OSError(errno.ENOENT, "Its folder does not exist") from None
        return None
    if not stat.S_ISREG(status.st_mode):
        raise OSError(errno.EISDIR, "That name belongs to a folder or a device")
    # Renaming needs only the folder's permission, so it would overrule the file's.
    if not status.st_mode & _WRITE_BITS or not os.access(target, os.W_OK):
        raise OSError(errno.EACCES, "The file is read-only")
    return status


def _copy_permissions(source: Path, status: os.stat_result, copy: Path) -> None:
    """As far as the user's rights and the file system allow."""
    if hasattr(os, "chown"):
        for owner, group in ((-1, status.st_gid), (status.st_uid, -1)):
            with suppress(OSError):
                os.chown(copy, owner, group)
    with suppress(OSError):
        shutil.copystat(source, copy)
        os.utime(copy)


def _flush_folder(folder: Path) -> None:
    """Make the renaming last. Windows and some network drives cannot open a folder for this."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _machine() -> str:
    return f"{zlib.crc32(os.fsencode(platform.node())):08x}"


def _clear_leftovers(folder: Path) -> None:
    """Remove the temporary files of killed saves, but not of one that is under way elsewhere."""
    for path in folder.glob(".jtdesk-*.tmp"):
        if match := _TEMPORARY.fullmatch(path.name):
            killed = match["machine"] == _machine() and not psutil.pid_exists(int(match["process"]))
            with suppress(OSError):
                if killed or time.time() - path.stat().st_mtime > _LONGEST_SAVE_SECONDS:
                    path.unlink()
