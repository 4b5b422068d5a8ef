"""Opening and saving a model in any format. SQLAlchemy and the readers are imported on demand."""

import gc
import gzip
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from jtdesk.files.atomic_write import pending_changes, write_atomically
from jtdesk.files.detection import SHEETS, SUFFIX, WRITTEN_SHEETS, read_database
from jtdesk.files.errors import DamagedFileError
from jtdesk.files.formats.notices import Notices
from jtdesk.files.formats.side_files import with_side_files
from jtdesk.model.errors import FileError
from jtdesk.model.network import Network
from jtdesk.model.progress import UNWATCHED, Progress
from jtdesk.text.phrases import counted

_PENDING = (
    "A database program has made changes that are still in “{}” and are not shown. To keep them, "
    "open and close the model in that program, then open it here again. Saving now discards them."
)


@dataclass(frozen=True)
class Opened:
    network: Network
    notices: list[str]
    is_native: bool
    """Whether this is a .jtdesk file by content and by name, so that Save may write it back."""
    fits_cards: bool = False
    """Whether its positions suit today's cards. Those of format version 1 were larger."""


@contextmanager
def _without_garbage_collection() -> Iterator[None]:
    """A large model is millions of new objects, which the collector would search over and over."""
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_collecting:
            gc.enable()


@_without_garbage_collection()
def open_model(
    path: Path, *, encoding: str | None = None, progress: Progress = UNWATCHED
) -> Opened:
    """Read a model. The content decides the format, not the name."""
    data = read_database(path)
    if data is not None:
        from jtdesk.files.native.codec import decode, format_version

        notices = [_PENDING.format(log.name) for log in pending_changes(path)]
        network = decode(data, path, progress)
        return Opened(network, notices, path.suffix.lower() == SUFFIX, format_version(data) > 1)

    from jtdesk.files.formats.catalogue import read_foreign

    try:
        network, notices = read_foreign(path, encoding=encoding, progress=progress)
    except FileError as error:
        if path.suffix.lower() in SHEETS:
            return _open_sheet(path, encoding, progress, error)
        if not _is_named_native(path):
            raise
        raise DamagedFileError(
            f"“{path}” is damaged: it does not begin as a {SUFFIX} file does, "
            f"nor can it be read as another tool's.\n{error}"
        ) from error
    return Opened(network, notices, is_native=False)


def _open_sheet(path: Path, encoding: str | None, progress: Progress, other: FileError) -> Opened:
    """`other` says why the file is not in another tool's format."""
    from jtdesk.files.sheets.cells import NotASheetError
    from jtdesk.files.sheets.opening import read_sheet

    try:
        return Opened(*read_sheet(path, encoding, progress), is_native=False)
    except FileError as error:
        is_other = type(error) is NotASheetError and path.suffix.lower() == ".txt"
        raise (other if is_other else error) from None


@_without_garbage_collection()
def model_name(path: Path) -> str:
    """For a model that has no title."""
    return Path(path.stem).stem if path.suffix.lower() == ".gz" else path.stem


def save_model(
    network: Network,
    path: Path,
    progress: Progress = UNWATCHED,
    made_from: Iterable[Path | None] = (),
    with_cases: bool = False,
    option: str = "",
) -> list[str]:
    """Write atomically, in the format that the suffix names. Returns what was left out.

    Another tool's format gets the cases only `with_cases`, which the user asks for by `option`.
    """
    from jtdesk.files.formats.writing.unrolled import as_saved, for_export

    network, notices = as_saved(network), list[str]()
    if _is_named_native(path):
        from jtdesk.files.native.codec import encode
        from jtdesk.files.native.version_content import settled

        network, notices = settled(network, progress)
        data = encode(network)
        if path.suffix.lower() == ".gz":
            data = gzip.compress(data, mtime=0)
    elif path.suffix.lower() in WRITTEN_SHEETS:
        from jtdesk.files.sheets.writer import render_sheet

        unrolling = Notices()
        data, losses = render_sheet(for_export(network, unrolling), path)
        notices = [*unrolling.sentences(), *losses]
    else:
        from jtdesk.files.formats.catalogue import exported_cases, render_foreign

        if not with_cases and exported_cases(network, path):
            how = f" To include cases, add {option}." if option else ""
            left_out = counted(len(network.cases), "case")
            notices.append(f"Left out {left_out}, as cases may describe real people.{how}")
            network = replace(network, cases=())
        try:
            data, losses = render_foreign(network, path)
        except FileError as error:
            raise FileError(f"{error} Its own format, {SUFFIX}, holds every model.") from error
        notices += losses
    progress.check()
    write_atomically(path, data, with_side_files(made_from))
    return notices


def _is_named_native(path: Path) -> bool:
    return path.name.lower().removesuffix(".gz").endswith(SUFFIX)
