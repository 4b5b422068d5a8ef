"""Save, Save As, and the question before unsaved work is lost."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox

from jtdesk.document import filing
from jtdesk.storage.source import SUFFIX
from jtdesk.ui.settings import note_recent, recent_files

if TYPE_CHECKING:
    from jtdesk.ui.window import Window

NATIVE_FILTER = f"jtdesk models (*{SUFFIX})"
_Button = QMessageBox.StandardButton


class Saving:
    def __init__(self, window: Window) -> None:
        self._window = window
        self._closes_after = False
        self._is_discarded = False

    def save(self, then_close: bool = False) -> None:
        if (path := self._window.document.path) is None:
            self.save_as(then_close)
        else:
            self._write(path, then_close)

    def save_as(self, then_close: bool = False) -> None:
        dialog = file_dialog(self._window, "Save the model", [NATIVE_FILTER])
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(SUFFIX)
        dialog.selectFile(re.sub(r'[\\/:*?"<>|]', "_", self._window.document.name) + SUFFIX)
        dialog.fileSelected.connect(lambda name: self._chosen(Path(name), then_close))
        dialog.open()

    def _chosen(self, typed: Path, then_close: bool) -> None:
        # "pump.bif" or "pump v1.2" must still become a native file, and overwrite nothing unasked.
        is_named_right = typed.suffix.lower() == SUFFIX
        path = (typed if is_named_right else typed.with_name(typed.name + SUFFIX)).resolve()
        if is_named_right or not path.exists():
            self._write(path, then_close)
        else:
            answers = {_Button.Yes: lambda: self._write(path, then_close)}
            ask(self._window, f"“{path.name}” already exists. Replace it?", answers, _Button.Cancel)

    def _write(self, path: Path, then_close: bool) -> None:
        def saved() -> None:
            note_recent(path)
            if self._closes_after:
                self._window.close()

        self._closes_after = then_close
        filing.save(self._window.document, path, saved)

    def lets_close(self) -> bool:
        """If not, the window is closed later: after the save, or the user's answer."""
        document = self._window.document
        if filing.is_saving(document):
            self._closes_after = True
            return False
        if self._is_discarded or not document.history.is_modified:
            return True
        if not any(box.isVisible() for box in self._window.findChildren(QMessageBox)):
            answers = {_Button.Save: lambda: self.save(True), _Button.Discard: self._discard}
            ask(self._window, f"Save the changes to “{document.name}”?", answers, _Button.Save)
        return False

    def _discard(self) -> None:
        self._is_discarded = True
        self._window.close()


def file_dialog(window: Window, title: str, filters: Sequence[str]) -> QFileDialog:
    """A dialog that starts beside the model, or else beside the file last used."""
    known = [path for path in (window.document.source, *recent_files()) if path is not None]
    dialog = QFileDialog(window, title, str(known[0].parent if known else Path.home()))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setNameFilters(filters)
    return dialog


def ask(
    window: Window, question: str, answers: dict[_Button, Callable[[], None]], default: _Button
) -> None:
    """Offer the answers and Cancel. The chosen answer's function is called later."""
    box = QMessageBox(QMessageBox.Icon.NoIcon, "jtdesk", question, _Button.Cancel, window)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.setTextFormat(Qt.TextFormat.PlainText)
    for button in answers:
        box.addButton(button)
    box.setDefaultButton(default)
    box.finished.connect(lambda result: answers.get(_Button(result), lambda: None)())
    box.open()
