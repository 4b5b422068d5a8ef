"""The evidence panel: a box to type findings in, those entered, and the other nodes by group."""

from collections.abc import Iterable, Sequence

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QWidget

from jtdesk.document.update import Update
from jtdesk.model.findings import Evidence
from jtdesk.model.network import Network
from jtdesk.text.finding_reader import FindingReader, Piece, Reading, combined
from jtdesk.text.listed_findings import listed
from jtdesk.text.phrases import counted
from jtdesk.ui.findings.evidence_list import EvidenceList
from jtdesk.ui.findings.row_list import MARGIN, SMALL
from jtdesk.ui.findings.rows import (
    EvidenceRow,
    ListHeading,
    NodeRow,
    Remark,
    other_steps,
    typed_rows,
)
from jtdesk.ui.findings.sections import sections
from jtdesk.ui.panel import Panel, Side
from jtdesk.ui.widgets.events import Intercept
from jtdesk.ui.widgets.layouts import hbox, vbox
from jtdesk.ui.widgets.plain_text import IconButton, Line
from jtdesk.ui.widgets.text_fields import ENTER_KEYS, SearchBox
from jtdesk.ui.widgets.text_size import scaled
from jtdesk.ui.widgets.theme import resized


class EvidencePanel(Panel):
    title = "Evidence"
    side = Side.LEFT
    follows = Update.MODEL | Update.FINDINGS | Update.SELECTION | Update.STEP
    shortcut = "Ctrl+E"

    def build(self) -> None:
        self.search = SearchBox("Type findings", self._search_key)
        self.search.setToolTip(
            "Type findings with commas between them, and press Enter: "
            "“smoker, no wheeze, pulse 112, CRP below 20”."
        )
        self.search.textChanged.connect(self._typed)
        self.list = EvidenceList(self.context, self.search)
        self.list.released.connect(self._fill)
        self.list.answered.connect(self._answered)
        self.setFocusProxy(self.search)
        for each in (self.search, self.list):
            Intercept(each, QEvent.Type.KeyPress, self._paste_series)
        self._network: Network | None = None
        self._sections: list[tuple[str, list[NodeRow]]] = []
        self._reader: FindingReader | None = None
        self._pieces: list[Piece] = []
        self._has_failed = False
        """Whether Enter has been pressed on the text that is in the box."""
        self._waiting: tuple[str, Evidence] | None = None
        """A line and its findings, until they have proved possible."""
        self._asked: tuple[NodeRow, object] | None = None
        """A row whose popup was opened from the box, and the finding that it had then."""
        self._refusal = ""
        self.list.show_rows([ListHeading("")])
        self.list.setIndexWidget(self.list.model().index(0, 0), self._first_heading())
        above = hbox(self.search, margins=(MARGIN - 2, 10, MARGIN - 2, 4))
        vbox(above, self.list, on=self.content, margins=0, spacing=0)

    def _first_heading(self) -> QWidget:
        self._count = Line(colour="muted", is_strong=True)
        self._steps = {
            -1: self._step_button("arrow-left", "findings_back"),
            1: self._step_button("arrow-right", "findings_forward"),
        }
        heading, tools = QWidget(), self._steps.values()
        # They have keys of their own, so Tab goes from the box straight to the list.
        for tool in tools:
            tool.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        hbox((self._count, 1), *tools, on=heading, margins=(MARGIN, 0, MARGIN - 4, 0), spacing=0)
        return heading

    def _step_button(self, sign: str, name: str) -> IconButton:
        action = self.context.action(name)
        tool = IconButton(sign, action.text().replace("&", ""), action.trigger)
        tool.setToolTip(action.toolTip())
        tool.setProperty("kind", "tight")
        tool.setFixedWidth(scaled(19))
        tool.clicked.connect(self._release)
        return tool

    def _release(self) -> None:
        self.list.release()
        self._fill()

    def refresh(self, update: Update) -> str | None:
        document, old = self.document, self._network
        network = self._network = document.network
        if Update.REPLACED in update:
            self._waiting = self._asked = None
        is_edited = old is None or old.nodes is not network.nodes
        if is_edited:
            self._reader = None
        if is_edited or (old and old.diagram.groups is not network.diagram.groups):
            self._sections = [(title, [*map(NodeRow, each)]) for title, each in sections(network)]
            self._read()
            self._release()
        elif Update.STEP in update:
            self._release()
        elif Update.FINDINGS in update and not self.list.is_held:
            self._fill()
        self._follow_typed()
        for by, tool in self._steps.items():
            tool.setEnabled(document.can_go_in_findings(by))
        self._count.setFont(resized(self.list.font(), SMALL))
        self._count.set(self._entered())
        self.list.follow_findings()
        return None if network.nodes else "Nodes that you add are listed here, ready for findings."

    def _entered(self) -> str:
        document, timeline = self.document, self.document.network.timeline
        if timeline is not None:
            return f"In {timeline.text(document.moment.step)}"
        return f"Entered ({len(document.findings):,})"

    def _fill(self) -> None:
        findings, network = self.document.shown_findings, self.document.network
        rows: list[EvidenceRow] = [ListHeading(self._entered())]
        if self._pieces:
            rows += [Remark(self._refusal, "error")] if self._refusal else []
            rows += typed_rows(self._pieces, findings, self._has_failed)
            if count := sum(not piece.problem for piece in self._pieces):
                rows.append(Remark(f"Enter adds {counted(count, 'finding')}."))
            if self._has_failed and findings:
                rows.append(ListHeading(self._entered()))
                rows += [NodeRow(network.node(key)) for key in findings]
        else:
            remark, others = other_steps(self.document)
            rows += [*(NodeRow(network.node(key)) for key in findings), *remark]
            for title, members in self._sections:
                if unknown := [row for row in members if row.node.key not in findings]:
                    rows += [ListHeading(title), *unknown]
            rows += others
        self.list.show_rows(rows)
        self.list.setRowHidden(0, bool(self._pieces))
        preview = map(self.list.spoken, rows[1:20] if self._pieces else ())
        self.search.setAccessibleDescription("\n".join(preview))

    def _paste_series(self, event: QKeyEvent) -> bool:
        """A single line is left to the box."""
        if not (event.matches(QKeySequence.StandardKey.Paste) and self.document.network.timeline):
            return False
        text = QApplication.clipboard().text().strip()
        if is_series := "\t" in text or "\n" in text or self.list.hasFocus():
            self.context.action("paste_series").trigger()
        return is_series

    # Typing

    def _read(self) -> None:
        text = self.search.text()
        if text and self._reader is None:
            self._reader = FindingReader(self.document.network.originals)
        self._pieces = self._reader.read(text) if self._reader else []

    def _typed(self) -> None:
        self._has_failed, self._refusal, self._asked = False, "", None
        self._read()
        self.list.go_to(-1)
        self._release()
        self.list.scrollToTop()
        # The piece that is being typed stays in sight.
        at = self.search.cursorPosition()
        rows = enumerate(self.list.rows if self._pieces[1:] else ())
        own = (
            n for n, row in rows if isinstance(row, NodeRow) and row.piece and row.piece.end >= at
        )
        self.list.scrollTo(self.list.model().index(next(own, 0), 0))

    def _search_key(self, event: QKeyEvent) -> None:
        row = self.list.current
        if event.key() not in ENTER_KEYS:
            if not self._pieces:
                self.list.setFocus(Qt.FocusReason.OtherFocusReason)
            self.list.keyPressEvent(event)
        elif not isinstance(row, NodeRow) or row.piece is None or not row.piece.problem:
            self._enter(self._pieces)
        elif row.typed is None:
            self._ask(row)
        else:
            chosen = next(
                each
                for each in row.piece.readings
                if each.node is row.node and each.value and self._finding(each) == row.typed
            )
            settled = row.piece._replace(readings=(chosen,), problem="")
            self._enter([settled if each == row.piece else each for each in self._pieces])

    def _finding(self, reading: Reading) -> object:
        node, value, _ = reading
        return value and value.finding(node, self.document.finding_on(node.key))

    def _enter(self, pieces: Sequence[Piece]) -> None:
        """The pieces that can be read are one step. The others stay, to be typed over."""
        document, line = self.document, self.search.text()
        network, findings = document.network, document.shown_findings
        values = combined(piece.readings[0] for piece in pieces if not piece.problem)
        if not all(value.states for value in values.values()):
            pieces, values = self._pieces, {}
        typed = {k: value.finding(network.node(k), findings.get(k)) for k, value in values.items()}
        if changes := {
            document.address(key): each for key, each in typed.items() if findings.get(key) != each
        }:
            self._waiting = line, changes
            document.propose(f"Enter {listed(changes, network)}", changes)
        self._keep(piece for piece in pieces if piece.problem or not values)
        if len(pieces) == 1 and pieces[0].is_name_alone:
            self.list.go_to(2)
            if isinstance(row := self.list.current, NodeRow):
                self._ask(row)

    def _keep(self, pieces: Iterable[Piece]) -> None:
        """Leave only these in the box, with the first that fails selected."""
        is_held = self.list.is_held
        self.search.blockSignals(True)
        self.search.setText(", ".join(piece.text for piece in pieces))
        self.search.blockSignals(False)
        self._has_failed, self._refusal = True, ""
        self._read()
        if failed := next((piece for piece in self._pieces if piece.problem), None):
            self._select(failed)
        if not is_held:
            self.list.go_to(-1)
            self._fill()
            self.list.scrollToTop()

    def _select(self, piece: Piece) -> None:
        # Qt counts in UTF-16.
        start, length = (
            len(text.encode("utf-16-le", "surrogatepass")) // 2
            for text in (self.search.text()[: piece.start], piece.text)
        )
        self.search.setSelection(start, length)

    def _ask(self, row: NodeRow) -> None:
        self._asked = row, self.document.finding_on(row.node.key)
        self.list.choose(row)

    def _answered(self, piece: Piece) -> None:
        self._asked = None
        self.search.setFocus()
        self._keep(each for each in self._pieces if each.text != piece.text)

    def _follow_typed(self) -> None:
        """Drop a piece once its popup has given a finding. Bring back a line that is refused."""
        document = self.document
        if self._asked is not None:
            row, before = self._asked
            if row.piece is not None and document.finding_on(row.node.key) != before:
                self._answered(row.piece)
        if self._waiting is None or document.is_answering:
            return
        (line, changes), self._waiting = self._waiting, None
        blamed = {key for message in document.messages for key in message.nodes} & changes.keys()
        if blamed and any(document.finding_on(key) != each for key, each in changes.items()):
            newer = "" if self._has_failed else self.search.text()
            self.search.setText("; ".join(filter(None, (line, newer))))
            self._refusal = "Not entered: the model rules out what is selected above."
            for piece in self._pieces:
                if (
                    not (piece.problem or newer)
                    and document.address(piece.readings[0].node.key) in blamed
                ):
                    self._select(piece)
            self._fill()
