"""The File menu."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QFileDialog

from jtdesk.document.examples import EXAMPLES
from jtdesk.formats.catalogue import FORMATS
from jtdesk.storage.source import SUFFIX
from jtdesk.ui.actions.action import Action, Entry, Keys
from jtdesk.ui.saving import NATIVE_FILTER, file_dialog
from jtdesk.ui.settings import recent_files

if TYPE_CHECKING:
    from jtdesk.ui.window import Window


def _patterns(suffixes: tuple[str, ...]) -> str:
    return " ".join(f"*{suffix}{packed}" for suffix in suffixes for packed in ("", ".gz"))


def _choose_files(window: Window) -> None:
    every = (SUFFIX, *(suffix for each in FORMATS for suffix in each.suffixes))
    foreign = [f"{each.name} ({_patterns(each.suffixes)})" for each in FORMATS]
    filters = [f"All models ({_patterns(every)})", NATIVE_FILTER, *foreign, "All files (*)"]
    dialog = file_dialog(window, "Open a model", filters)
    dialog.setOption(QFileDialog.Option.HideNameFilterDetails)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFiles)

    def chosen(names: list[str]) -> None:
        for name in names:
            window.workspace.open_file(window, Path(name))

    dialog.filesSelected.connect(chosen)
    dialog.open()


def _recent(window: Window) -> list[Entry]:
    open_file = partial(window.workspace.open_file, window)
    return [(f"{path.name} – {path.parent}", partial(open_file, path)) for path in recent_files()]


def _examples(window: Window) -> list[Entry]:
    return [(each.title, partial(window.workspace.open_example, window, each)) for each in EXAMPLES]


OPENING = (
    Action("new", "&New", lambda w: w.workspace.new_model(w), (Keys.New,), needs_model=False),
    Action("open", "&Open…", _choose_files, (Keys.Open,), "folder-open-outline", needs_model=False),
    Action("recent", "Open &recent", entries=_recent, needs_model=False),
    Action("examples", "Open &example", entries=_examples, needs_model=False),
)
SAVING = (
    Action("save", "&Save", lambda w: w.saving.save(), (Keys.Save,), "content-save-outline"),
    Action("save_as", "Save &as…", lambda w: w.saving.save_as(), ("Ctrl+Shift+S",)),
)
CLOSING = (
    Action("close", "&Close", lambda w: w.close(), ("Ctrl+W", Keys.Close), needs_model=False),
    Action("quit", "&Quit", lambda w: w.workspace.close_all(), ("Ctrl+Q",), needs_model=False),
)
