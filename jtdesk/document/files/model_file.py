"""Saving and exporting the open model, and keeping its recovery copy."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from jtdesk.document.background.scheduler import Failed, Post, Priority
from jtdesk.document.document import Document
from jtdesk.document.files import loading
from jtdesk.document.files.autosave import Autosave, Typing, UnsavedWork
from jtdesk.document.files.loading import SAVING, Loaded, tell_notices
from jtdesk.document.message import Message, Tone
from jtdesk.document.update import Update
from jtdesk.files import open_and_save
from jtdesk.files.atomic_write import Stamp, is_same_file, stamp
from jtdesk.files.detection import SUFFIX
from jtdesk.files.output_checks import check_output
from jtdesk.model.edits.evidence import set_findings
from jtdesk.model.errors import FileError, JtdeskError
from jtdesk.model.network import Network
from jtdesk.model.progress import UNWATCHED, Progress
from jtdesk.model.table import Table
from jtdesk.text.phrases import counted, joined

EXPORTING = "Exporting…"


class ChangedOnDiskError(FileError):
    """Saving would replace what someone else has written since the model was opened or saved."""


@dataclass(frozen=True)
class Transfer:
    """An import or export, and what it renamed, rescaled or left out."""

    title: str
    notices: tuple[str, ...]


class ModelFile:
    """Make it before the document's other listeners, so that their faults cannot cut it off."""

    def __init__(self, document: Document, post: Post) -> None:
        self._document = document
        self._stamp: Stamp | None = None
        self._autosave = Autosave(document.scheduler, post, self._tell_recovery_fault)
        self._recovery_fault: Message | None = None
        self._typing: tuple[Typing, ...] = ()
        self.transfers: list[Transfer] = []
        document.listen(self._follow)

    def show(self, loaded: Loaded) -> None:
        """Put another model into the document."""
        self._stamp, self.transfers, self._typing = loaded.stamp, [], ()
        if loaded.source and not (loaded.stamp or loaded.recovered_from):
            self.transfers.append(Transfer(f"Imported “{loaded.source.name}”", loaded.notices))
        loading.show(self._document, loaded)
        if loaded.recovered_from is not None:
            self._autosave.take_over(loaded.recovered_from)

    def is_busy(self, label: str) -> bool:
        return any(job.label == label for job in self._document.jobs)

    def save(
        self, path: Path, done: Callable[[], None], failed: Failed, overrules: bool = False
    ) -> None:
        """Write the model as it is now to a native file. Later edits stay unsaved.

        Unless it `overrules`, this fails with ChangedOnDiskError if the model's file has changed.
        """
        document, network = self._document, self._network
        history, edition = document.history, document.history.current.edition
        source, own = document.source, document.path

        def write(_: Progress) -> list[str]:
            now, is_own = stamp(path), is_same_file(path, own)
            is_imported = is_same_file(path, source) and not is_own
            # Another suffix comes from a link that leads to another tool's file.
            if is_imported or path.suffix.lower() != SUFFIX:
                raise FileError(f"“{path.name}” is another tool's file. Choose a new name.")
            if is_own and not overrules and now not in (None, self._stamp):
                raise ChangedOnDiskError(f"“{path.name}” has changed on disk since it was opened.")
            notices = open_and_save.save_model(network, path, UNWATCHED, [source])
            # Here and not in `saved`, because a second save may already be queued.
            self._stamp = stamp(path)
            return notices

        def saved(notices: list[str]) -> None:
            history.saved_edition, history.saved_findings = edition, network.findings
            document.name, document.source, document.path = path.stem, path, path
            document.tell(None)
            tell_notices(document, "Saved", [*notices, *draft_notices(network)])
            document.notify(Update.FILE)
            done()

        document.start(Priority.SAVE, SAVING, write, saved, failed)

    def export(self, path: Path, with_cases: bool = False) -> None:
        """Write a copy in the format that the suffix names. The model keeps its own file."""
        document, network, source = self._document, self._network, self._document.source

        def write(progress: Progress) -> list[str]:
            # An imported file may be replaced under its own name, but not unawares by a link.
            if source is not None and path != source:
                check_output(path, source)
            return open_and_save.save_model(network, path, progress, [source], with_cases)

        def exported(notices: list[str]) -> None:
            title = f"Exported “{path.name}”"
            self.transfers.append(Transfer(title, tuple(notices)))
            document.tell(Message(f"{title}. Nothing was changed or left out.", Tone.NOTE))
            tell_notices(document, title, notices)

        def failed(error: JtdeskError) -> None:
            document.tell(Message(f"Not exported. {error}", stays=True))

        document.start(Priority.FILE, EXPORTING, write, exported, failed)

    def keep_typing(self, typing: Sequence[Typing]) -> None:
        """Have the recovery copy hold this too, in place of any earlier typing."""
        self._typing = tuple(typing)
        self._autosave.keep(self._unsaved())

    def secure(self) -> bool:
        """Write the recovery copy now, and say whether all unsaved work is in it."""
        self._autosave.keep(self._unsaved())
        return self._autosave.flush()

    def close(self) -> None:
        """The work is saved or given up, so its recovery copy goes."""
        self._autosave.close()

    @property
    def _network(self) -> Network:
        return set_findings(self._document.network, self._document.findings)

    def _unsaved(self) -> UnsavedWork | None:
        document = self._document
        history, network = document.history, document.network
        has_findings = network.findings and network.findings != history.saved_findings
        if not (history.is_modified or has_findings or self._typing):
            return None
        return UnsavedWork(
            network, document.source, self._stamp if document.path else None, self._typing
        )

    def _follow(self, update: Update) -> None:
        if update & (Update.MODEL | Update.FILE | Update.FINDINGS):
            self._autosave.keep(self._unsaved())
        # Not before the first beliefs, which it would delay.
        if Update.BELIEFS in update and self._document.answer and not self._document.previous:
            self._autosave.get_ready()

    def _tell_recovery_fault(self, fault: str | None) -> None:
        if fault is not None:
            text = f"Your latest changes would be lost in a crash, so save soon. {fault}"
            self._recovery_fault = Message(text, remedy="save", stays=True)
            self._document.tell(self._recovery_fault)
        elif self._recovery_fault in self._document.messages:
            self._document.tell(None)


def draft_notices(network: Network) -> list[str]:
    """One notice about the rows that do not sum to 1, or none."""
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
