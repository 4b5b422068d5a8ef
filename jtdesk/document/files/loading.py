"""Reading a model off the window's thread, and putting it into a document."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from jtdesk.document.document import Document
from jtdesk.document.message import Message, Tone
from jtdesk.document.update import Update
from jtdesk.files import open_and_save
from jtdesk.files.atomic_write import Stamp, stamp
from jtdesk.files.native.recovery import Abandoned
from jtdesk.layout.geometry_arrays import planned
from jtdesk.layout.initial_placement import first_layout, with_all_placed
from jtdesk.model.network import Network
from jtdesk.model.progress import Progress
from jtdesk.text.phrases import counted

SAVING = "Saving…"
_LONGEST_LINE = 300
_NEVER_SAVED = -1


@dataclass(frozen=True)
class Loaded:
    """A model that is ready to show: every node has a place."""

    network: Network
    name: str
    source: Path | None = None
    stamp: Stamp | None = None
    """That of `source` when it was read, if it is a native file that Save may write back."""
    notices: tuple[str, ...] = ()
    recovered_from: Abandoned | None = None
    typed: tuple[str, ...] = ()
    """What was still being typed when that work was lost."""
    is_unsaved: bool = False
    """Whether it is new work, which closing must not lose."""


def load_file(path: Path, progress: Progress, encoding: str | None = None) -> Loaded:
    before = stamp(path)
    opened = open_and_save.open_model(path, encoding=encoding, progress=progress)
    network = first_layout(opened.network, opened.fits_cards, progress)
    kept = before if opened.is_native else None
    return Loaded(
        planned(network),
        open_and_save.model_name(path),
        path,
        kept,
        tuple(opened.notices),
    )


def load_abandoned(work: Abandoned) -> Loaded:
    network = planned(with_all_placed(work.read()))
    typed = tuple(f"{place}: {text}" for place, text in work.typed())
    name = name_of(work)
    return Loaded(network, name, work.original, work.stamp, (), work, typed, is_unsaved=True)


def name_of(work: Abandoned) -> str:
    return open_and_save.model_name(work.original) if work.original else work.title or "Untitled"


def load_network(network: Network, name: str) -> Loaded:
    """A model that has no file of the user's, such as an example."""
    return Loaded(planned(first_layout(network, fits_cards=True)), name)


def show(document: Document, loaded: Loaded) -> None:
    path = loaded.source if loaded.stamp else None
    document.replace(loaded.network, loaded.name, loaded.source, path)
    tell_notices(document, f"Opened “{loaded.name}”", loaded.notices)
    if loaded.is_unsaved:
        document.history.saved_edition = _NEVER_SAVED
        document.notify(Update.FILE)
    if loaded.recovered_from is not None:
        text = f"Recovered your work on “{loaded.name}”. It is not saved yet."
        if loaded.typed:
            text += " This text was still being typed and is not in the model. Copy it from here:"
            document.tell(Message(text, Tone.WARNING, details=loaded.typed, stays=True))
        else:
            document.tell(Message(text, Tone.NOTE, remedy="save"))


def tell_notices(document: Document, lead: str, notices: Sequence[str]) -> None:
    if len(notices) == 1 and len(notices[0]) <= _LONGEST_LINE:
        document.tell(Message(f"{lead}. {notices[0]}", Tone.WARNING, stays=True))
    elif notices:
        text = f"{lead}, with {counted(len(notices), 'thing')} to know."
        document.tell(Message(text, Tone.WARNING, details=tuple(notices), stays=True))
