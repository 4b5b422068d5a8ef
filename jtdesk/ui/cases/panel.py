"""The Cases panel: the saved cases, and which of them the present findings match."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QFrame, QSizePolicy

from jtdesk.document.document import Edit
from jtdesk.document.evidence import cases
from jtdesk.document.update import Update
from jtdesk.model.edits.evidence import change_case
from jtdesk.text.listed_findings import listed
from jtdesk.text.phrases import counted, shortened
from jtdesk.ui.cases.case_list import CaseList
from jtdesk.ui.panel import Panel, Side
from jtdesk.ui.widgets.events import Intercept
from jtdesk.ui.widgets.layouts import hbox, vbox
from jtdesk.ui.widgets.plain_text import IconButton, Line, button, label, plain_tip
from jtdesk.ui.widgets.text_fields import Paragraphs
from jtdesk.ui.widgets.text_size import scaled

_LONGEST_NAME = 40
_ROOMY_HEIGHT = 300
"""In a lower panel, the list needs the room of the sentence above it and of the note."""


class CasesPanel(Panel):
    title = "Cases"
    side = Side.LEFT
    follows = Update.MODEL | Update.FINDINGS
    shortcut = "Ctrl+Shift+A"

    def build(self) -> None:
        self._noted: int | None = None
        self.list = CaseList(self.document, self._show_details)
        self.setFocusProxy(self.list)
        self.status = label("", "muted", wraps=True)
        Intercept(self.content, QEvent.Type.Resize, lambda _: self._share_height())
        self.status.setAlignment(Qt.AlignmentFlag.AlignTop)
        save = button("Save as new", self.context.action("save_case").trigger, "half")
        self._update = button("Update case", self.context.action("update_case").trigger, "half")
        buttons = hbox((save, 1), (self._update, 1), spacing=8)
        above = vbox(buttons, self.status, margins=(14, 12, 14, 8), spacing=8)
        self._details = self._build_details()
        vbox(above, (self.list, 3), (self._details, 1), on=self.content, margins=0, spacing=0)

    def _build_details(self) -> QFrame:
        self._name = Line(is_strong=True)
        self.note = Paragraphs("Note on the case", self._annotate, self._note_edit)
        self.note.setPlaceholderText("A note: who, when, how it turned out")
        self.note.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        tools = hbox((self._name, 1), spacing=0)
        for sign, title, keys, run in (
            ("pencil-outline", "Rename the case", "F2", self.list.rename),
            ("content-duplicate", "Duplicate the case", "Ctrl+D", self.list.duplicate),
            ("trash-can-outline", "Delete the case", "Del", self.list.delete),
        ):
            tool = IconButton(sign, title, partial(self._use, run))
            tool.setToolTip(f"{title}  ({keys})")
            tool.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            tools.addWidget(tool)
        details = QFrame()
        details.setObjectName("caseDetails")
        vbox(tools, self.note, on=details, margins=(14, 6, 14, 12))
        return details

    def refresh(self, update: Update) -> str | None:
        # A note that is being typed must stay with its case.
        self.list.refresh(may_move=not self.note.document().isModified())
        self._show_details()
        self._update.setEnabled(cases.left_behind(self.document) is not None)
        self.status.setText(self._status_text())
        self._share_height()
        if not self.document.network.nodes:
            return "Once there are nodes, findings can be saved here as cases."
        return None

    def _share_height(self) -> None:
        # Two lines always, so that no case moves from under the pointer.
        self.status.setMinimumHeight(2 * self.fontMetrics().lineSpacing() + 2)
        is_roomy = self.content.height() >= scaled(_ROOMY_HEIGHT)
        self.status.setVisible(is_roomy or not self.document.network.cases)
        self.note.setMinimumHeight(scaled(48 if is_roomy else 30))

    def _status_text(self) -> str:
        network, position = self.document.network, self.document.current_case.position
        if not network.cases:
            return "Enter findings, then save them as a case."
        if position is None and network.findings:
            return "These findings are in no case yet."
        if position is None:
            return "Click a case to enter its findings."
        case = network.cases[position]
        name = shortened(case.name, _LONGEST_NAME)
        if case.findings == network.findings:
            return f"The findings match “{name}”."
        keys = case.findings.keys() | network.findings.keys()
        changes = sum(case.findings.get(key) != network.findings.get(key) for key in keys)
        return f"Differs from “{name}” in {counted(changes, 'finding')}."

    def _show_details(self) -> None:
        network, self._noted = self.document.network, self.list.picked
        self._details.setVisible(self._noted is not None)
        if self._noted is not None:
            case = network.cases[self._noted]
            self._name.set(case.name)
            self._name.setToolTip(plain_tip(listed(case.findings, network)))
            self.note.show_value(case.note)

    def _note_edit(self, note: str) -> Edit | None:
        at = self._noted
        return None if at is None else lambda network: change_case(network, at, note=note)

    def _annotate(self, note: str) -> bool:
        return self._noted is not None and cases.annotate(self.document, self._noted, note)

    def _use(self, run: Callable[[], None]) -> None:
        self.context.finish_typing()
        self.list.setFocus()
        run()
