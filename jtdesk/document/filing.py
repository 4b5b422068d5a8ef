"""Opening and saving a document, off the window's thread."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from jtdesk.document import files
from jtdesk.document.answer import joined
from jtdesk.document.document import Document, Update
from jtdesk.document.layout.arranging import improve_first_picture
from jtdesk.document.layout.graphviz import arranged, is_quick
from jtdesk.document.layout.placing import (
    in_rows,
    is_crowded,
    lacks_layout,
    spread,
    with_all_placed,
)
from jtdesk.document.message import Message, Tone
from jtdesk.model.edits.evidence import set_findings
from jtdesk.model.edits.layout import move_nodes
from jtdesk.model.errors import JtdeskError
from jtdesk.model.network import Network
from jtdesk.model.phrases import counted
from jtdesk.model.progress import Progress
from jtdesk.model.table import Table

SAVING = "Saving…"


@dataclass(frozen=True)
class Loaded:
    """A model that is ready to show: every node has a place."""

    network: Network
    name: str
    source: Path | None = None
    is_native: bool = False
    notices: tuple[str, ...] = ()
    awaits_layout: bool = False


def load_file(path: Path, progress: Progress) -> Loaded:
    opened = files.open_model(path, progress=progress)
    network, awaits_layout = _placed(opened.network, opened.is_native)
    name = Path(path.stem).stem if path.suffix.lower() == ".gz" else path.stem
    notices = tuple(map(str, opened.notices))
    return Loaded(network, name, path, opened.is_native, notices, awaits_layout)


def load_network(network: Network, name: str) -> Loaded:
    """A model that has no file of the user's, such as an example."""
    network, awaits_layout = _placed(network, is_native=True)
    return Loaded(network, name, awaits_layout=awaits_layout)


def _placed(network: Network, is_native: bool) -> tuple[Network, bool]:
    if lacks_layout(network):
        quick = is_quick(network)
        return move_nodes(network, arranged(network) if quick else in_rows(network)), not quick
    if not is_native or is_crowded(network):
        network = spread(network)
    return with_all_placed(network), False


def show(document: Document, loaded: Loaded) -> None:
    path = loaded.source if loaded.is_native else None
    document.replace(loaded.network, loaded.name, loaded.source, path)
    if loaded.awaits_layout:
        improve_first_picture(document)
    _tell_notices(document, f"Opened “{loaded.name}”", loaded.notices)


def save(document: Document, path: Path, done: Callable[[], None]) -> None:
    """Write the model as it is now to a native file. Later edits stay unsaved."""
    history, edition = document.history, document.history.current.edition
    network = set_findings(document.network, document.findings)

    def saved(notices: Sequence[object]) -> None:
        history.saved_edition = edition
        document.name, document.source, document.path = path.stem, path, path
        document.tell(None)
        _tell_notices(document, "Saved", [*_draft_notices(network), *map(str, notices)])
        document.notify(Update.FILE)
        done()

    def refused(error: JtdeskError) -> None:
        document.tell(Message(f"Not saved. {error}", remedy="save_as", stays=True))

    document.files.start(SAVING, lambda _: files.save_model(network, path), saved, refused)


def is_saving(document: Document) -> bool:
    return any(job.label == SAVING for job in document.files.jobs)


def _draft_notices(network: Network) -> list[str]:
    drafts = {
        node.key: len(node.definition.drafts)
        for node in network.nodes
        if isinstance(node.definition, Table) and node.definition.drafts
    }
    if not drafts:
        return []
    count = sum(drafts.values())
    labels = joined([f"“{network.node(key).label}”" for key in drafts])
    verbs = "does not sum to 1. It is" if count == 1 else "do not sum to 1. They are"
    return [f"{counted(count, 'row')} of {labels} {verbs} kept as typed, but not used."]


def _tell_notices(document: Document, lead: str, notices: Sequence[str]) -> None:
    if len(notices) == 1:
        document.tell(Message(f"{lead}. {notices[0]}", Tone.WARNING, stays=True))
    elif notices:
        text = f"{lead}, with {counted(len(notices), 'thing')} to know."
        document.tell(Message(text, Tone.WARNING, details=tuple(notices), stays=True))
