"""Asking for a version's name and note."""

from PySide6.QtWidgets import QLineEdit, QPlainTextEdit

from jtdesk.document.editing import versions
from jtdesk.model.names import unused
from jtdesk.model.version import Version
from jtdesk.ui.context import Context
from jtdesk.ui.widgets.layouts import vbox
from jtdesk.ui.widgets.plain_text import Line, label
from jtdesk.ui.widgets.windows import Dialog


class NamingDialog(Dialog):
    """Saves a new version, or renames the given one."""

    def __init__(self, context: Context, version: Version | None = None) -> None:
        super().__init__(context.widget, "Rename the version" if version else "Save a version")
        self._document, self._version = context.document, version
        taken = [each.name for each in context.document.network.versions]
        self.name = QLineEdit(
            version.name if version else unused(f"Version {len(taken) + 1}", taken, ".")
        )
        self.name.setAccessibleName("Name")
        self.name.selectAll()
        self.note = QPlainTextEdit()
        self.note.setPlainText(version.note if version else "")
        self.note.setAccessibleName("Note")
        self.note.setPlaceholderText("What changed, and why")
        self.note.setTabChangesFocus(True)
        self.fault = Line("", "error")
        self.name.textEdited.connect(lambda: self.fault.set(""))
        buttons = self.button_box("Rename" if version else "Save version", self._finish)
        fields = label("Name", "heading"), self.name, label("Note", "heading"), self.note
        vbox(*fields, self.fault, buttons, on=self, margins=(16, 14, 16, 14))
        self.resize(420, 270)

    def _finish(self) -> None:
        name, note = " ".join(self.name.text().split()), self.note.toPlainText().strip()
        if fault := versions.name_fault(self._document.network, name, self._version):
            self.fault.set(fault)
            self.name.setFocus()
            return
        self.accept()
        if self._version is None:
            versions.save_version(self._document, name, note)
        else:
            versions.rename(self._document, self._version, name, note)
