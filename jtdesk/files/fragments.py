"""A fragment's file: a native file in which only the inputs have no position."""

from pathlib import Path

from jtdesk.files.atomic_write import write_atomically
from jtdesk.files.detection import read_database
from jtdesk.files.shared_copy import shared_copy
from jtdesk.model.errors import FileError
from jtdesk.model.network import Network
from jtdesk.model.progress import Progress

FRAGMENT = ".jtfragment"


def write_fragment(fragment: Network, path: Path, source: Path | None) -> None:
    from jtdesk.files.native.codec import encode

    write_atomically(path, encode(shared_copy(fragment)), [source] if source else [])


def read_fragment(path: Path, progress: Progress) -> Network:
    from jtdesk.files.native.codec import decode

    data = read_database(path)
    fragment = None if data is None else decode(data, path, progress)
    if fragment is None or not fragment.diagram.positions:
        raise FileError(f"“{path.name}” is not a fragment. Make one with “Save as a fragment”.")
    return fragment
