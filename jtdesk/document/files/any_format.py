"""Opening and saving a model in any format. SQLAlchemy and the readers are imported on demand."""

import gc
import gzip
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from jtdesk.model.errors import FileError
from jtdesk.model.network import Network
from jtdesk.model.progress import UNWATCHED, Progress
from jtdesk.storage.disk import write_atomically
from jtdesk.storage.errors import DamagedFileError
from jtdesk.storage.source import SUFFIX, read_database


@dataclass(frozen=True)
class Opened:
    network: Network
    notices: list[str]
    is_native: bool
    """Whether this is a .jtdesk file by content and by name, so that Save may write it back."""


@contextmanager
def _uncollected() -> Iterator[None]:
    """A large model is millions of new objects, which the collector would search over and over."""
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_collecting:
            gc.enable()


@_uncollected()
def open_model(
    path: Path, *, encoding: str | None = None, progress: Progress = UNWATCHED
) -> Opened:
    """Read a model. The content decides the format, not the name."""
    data = read_database(path)
    if data is not None:
        from jtdesk.storage.native import decode

        return Opened(decode(data, path, progress), [], path.suffix.lower() == SUFFIX)

    from jtdesk.formats.catalogue import read_foreign

    try:
        network, notices = read_foreign(path, encoding=encoding, progress=progress)
    except FileError as error:
        if not _is_named_native(path):
            raise
        raise DamagedFileError(
            f"“{path}” is damaged: it does not begin as a {SUFFIX} file does, "
            f"nor can it be read as another tool's.\n{error}"
        ) from error
    return Opened(network, notices, is_native=False)


@_uncollected()
def save_model(network: Network, path: Path, progress: Progress = UNWATCHED) -> list[str]:
    """Write atomically, in the format that the suffix names. Returns what that cannot hold."""
    notices: list[str] = []
    if _is_named_native(path):
        from jtdesk.storage.native import encode

        data = encode(network)
        if path.suffix.lower() == ".gz":
            data = gzip.compress(data, mtime=0)
    else:
        from jtdesk.formats.catalogue import render_foreign

        try:
            data, notices = render_foreign(network, path)
        except FileError as error:
            raise FileError(f"{error} Its own format, {SUFFIX}, holds every model.") from error
    progress.check()
    write_atomically(path, data)
    return notices


def _is_named_native(path: Path) -> bool:
    return path.name.lower().removesuffix(".gz").endswith(SUFFIX)
