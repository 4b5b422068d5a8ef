"""The base of the popups in which a finding is entered. Mistakes are shown inside it."""

from typing import ClassVar

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLayout, QWidget

from jtdesk.document.document import Document
from jtdesk.document.editing.states import observe
from jtdesk.model.errors import JtdeskError
from jtdesk.model.findings import Finding
from jtdesk.model.node import NodeKey
from jtdesk.text.typed_findings import CellError
from jtdesk.ui.widgets.finding_kinds import KINDS
from jtdesk.ui.widgets.layouts import hbox, vbox
from jtdesk.ui.widgets.picker import keep_on_screen
from jtdesk.ui.widgets.plain_text import Line, button, label
from jtdesk.ui.widgets.text_fields import ENTER_KEYS
from jtdesk.ui.widgets.text_size import scaled

_WIDTH = 340


class FindingForm(QFrame):
    """A subclass adds its controls to `rows` in `build`, and reads them in `finding`."""

    kind: ClassVar[type[Finding]]

    def __init__(self, parent: QWidget, at: QPoint, document: Document, key: NodeKey) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setObjectName("picker")
        self.document, self.node, self._at = document, document.network.node(key), at
        self.old = document.finding_on(key)
        self.beliefs = document.answer.of(self.node) if document.answer else None
        kind = KINDS[self.kind]
        self.setAccessibleName(f"{self.node.label}: {kind.title}")
        heading = Line()
        heading.set("", f"{kind.title}…", (kind.icon, "finding"))
        heading.setToolTip(kind.meaning)
        name = Line(self.node.label, "muted")
        self.rows = vbox(name, heading, on=self, margins=(14, 12, 14, 12))
        self.rows.setSizeConstraint(QLayout.SizeConstraint.SetNoConstraint)
        self.remark = label("", "muted", wraps=True)
        self.mistake = label("", "mistake", wraps=True)
        first = self.build()
        self.rows.addWidget(self.remark)
        self.rows.addWidget(self.mistake)
        self.rows.addLayout(self._buttons())
        self.changed()
        self.show()
        first.setFocus()

    def build(self) -> QWidget:
        """Returns the control that takes the keyboard."""
        raise NotImplementedError

    def finding(self) -> Finding:
        """Raises a JtdeskError that says what is wrong."""
        raise NotImplementedError

    def preview(self, finding: Finding | None) -> str:
        """The remark under the controls. `finding` is None while the input has a mistake."""
        raise NotImplementedError

    def focus_mistake(self, position: int | None) -> None:
        """Focus the control with the mistake. `position` is that of its state, if it has one."""
        raise NotImplementedError

    def changed(self) -> None:
        """Half-typed numbers are not yet mistakes, so those wait for Enter."""
        try:
            finding = self.finding()
        except JtdeskError:
            finding = None
        self.remark.setText(self.preview(finding))
        self._show_mistake("")

    def accept(self) -> None:
        document, node = self.document, self.node
        try:
            finding = self.finding()
        except JtdeskError as error:
            self._show_mistake(str(error))
            self.focus_mistake(error.position if isinstance(error, CellError) else None)
            return
        self.close()
        # An edit that was waiting for the engine may have landed meanwhile.
        now = (
            document.network.node(node.key)
            if document.network.has(document.address(node.key))
            else None
        )
        if now is None or now.state_keys != node.state_keys:
            document.report(JtdeskError(f"Nothing was entered: “{node.label}” changed meanwhile."))
        else:
            observe(document, node.key, finding)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER_KEYS:
            self.accept()
        else:
            super().keyPressEvent(event)

    def _buttons(self) -> QHBoxLayout:
        retract = [] if self.old is None else [button("Retract", self._retract)]
        cancel, enter = button("Cancel", self.close), button("Enter", self.accept, "primary")
        return hbox(*retract, None, cancel, enter, margins=(0, 4, 0, 0))

    def _retract(self) -> None:
        self.close()
        self.document.retract([self.node.key])

    def _show_mistake(self, mistake: str) -> None:
        self.mistake.setText(mistake)
        self.mistake.setVisible(bool(mistake))
        self.remark.setVisible(not mistake)
        self.ensurePolished()
        self.rows.invalidate()
        width = scaled(_WIDTH)
        self.setFixedSize(width, self.rows.totalHeightForWidth(width))
        keep_on_screen(self, self._at)
