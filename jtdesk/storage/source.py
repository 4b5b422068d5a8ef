"""Telling a .jtdesk file by its first bytes, and reading it. This does not import SQLAlchemy."""

import gzip
import zlib
from pathlib import Path

from jtdesk.model import limits
from jtdesk.model.errors import FileError, LimitError
from jtdesk.storage.errors import DamagedFileError

SUFFIX = ".jtdesk"

_SQLITE = b"SQLite format 3\0"
_GZIP = b"\x1f\x8b"


def read_database(path: Path) -> bytes | None:
    """The bytes of an SQLite file, which may be gzipped. None for any other content."""
    start = b""
    try:
        if not path.is_file():
            path.stat()
            raise FileError(f"“{path}” is a folder or a device, not a model file.")
        with path.open("rb") as raw:
            file = gzip.GzipFile(fileobj=raw) if raw.peek(2).startswith(_GZIP) else raw
            start = file.read(len(_SQLITE))
            if start != _SQLITE:
                return None
            if file is raw and path.stat().st_size > limits.FILE_BYTES:
                raise _too_large(path)
            file.seek(0)
            data = file.read(limits.FILE_BYTES + 1) if file is not raw else file.read()
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        if start != _SQLITE:
            return None
        raise DamagedFileError(f"“{path}” is damaged. It cannot be unpacked.") from error
    except OSError as error:
        raise FileError(f"“{path}” cannot be read: {error.strerror or error}.") from error
    if len(data) > limits.FILE_BYTES:
        raise _too_large(path)
    return data


def _too_large(path: Path) -> LimitError:
    return LimitError(f"“{path}” has more than {limits.FILE_BYTES:,} bytes, which is the limit.")
