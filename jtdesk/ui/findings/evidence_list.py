"""What the mouse and the keyboard do in the evidence panel's list."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QEvent, QPoint, QPointF, Qt, QTimer, Signal
from PySide6.QtGui import QContextMenuEvent, QHideEvent, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QApplication, QLineEdit

from jtdesk.document.editing.states import observe
from jtdesk.document.message import Message
from jtdesk.model.errors import JtdeskError
from jtdesk.model.findings import Is, measurement, summary
from jtdesk.model.node import StateKey
from jtdesk.model.numeric_states import is_numeric
from jtdesk.text.phrases import excerpt
from jtdesk.text.typed_values import choices, read_value
from jtdesk.ui.context import Context
from jtdesk.ui.findings.ask_finding import ask_finding, offer_kinds
from jtdesk.ui.findings.row_list import MARGIN, EvidenceRowList
from jtdesk.ui.findings.rows import EvidenceRow, NodeRow, Remark
from jtdesk.ui.findings.state_strip import StateStrip
from jtdesk.ui.widgets.events import Intercept
from jtdesk.ui.widgets.text_fields import InlineEditor
from jtdesk.ui.widgets.virtual_list import key_name


class EvidenceList(EvidenceRowList):
    """Up and Down pick a node, Left and Right a state; Enter observes, and Delete retracts.

    F2 edits the finding, and Shift+Enter or the menu key offers the other kinds.
    """

    released = Signal()
    """The rows may move again."""
    answered = Signal(object)
    """A finding was given for a row that was listed for this piece of the typed text."""

    def __init__(self, context: Context, search: QLineEdit) -> None:
        super().__init__(context.document, search)
        self._context = context
        self._editor: InlineEditor | None = None
        self._hold.timeout.connect(self._release_if_left)
        self.strip = StateStrip(
            context.widget, self, lambda state: self._click(self._hovered, state)
        )
        self.setMouseTracking(True)
        self.verticalScrollBar().valueChanged.connect(self.strip.hide)
        Intercept(
            self.viewport(), QEvent.Type.Leave, lambda _: QTimer.singleShot(0, self, self._left)
        )
        commands: dict[str, Callable[[NodeRow], object]] = {
            "Left": partial(self._aim, -1),
            "Right": partial(self._aim, 1),
            "Return": self._activate,
            "Space": self._activate,
            "Shift+Return": self._offer_kinds,
            "F2": self.choose,
            "Del": self._retract,
            "Backspace": self._retract,
        }
        self.keys = {key: partial(self._on_current, run) for key, run in commands.items()}

    def tip(self, row: EvidenceRow) -> str:
        return self.spoken(row) if isinstance(row, NodeRow) and self.strip.isHidden() else ""

    def show_rows(self, rows: Sequence[EvidenceRow]) -> None:
        self.strip.hide()
        super().show_rows(rows)

    def release(self) -> None:
        if self._editor is not None:
            self._editor.dismiss()
        self._hold.stop()

    def _release_if_left(self) -> None:
        is_busy = self._editor is not None or QApplication.activePopupWidget()
        if not (is_busy or self.underMouse() or self.strip.underMouse()):
            self._release_and_tell()

    def _release_and_tell(self) -> None:
        self.release()
        self.released.emit()

    # Entering findings

    def choose(self, row: NodeRow, typed: str = "") -> None:
        """Open the number field or the popup of the current row."""
        node, finding = row.node, self._document.finding_on(row.node.key)
        known = finding and measurement(finding)
        if not (
            node.is_continuous or known or (is_numeric(node) and isinstance(finding, Is | None))
        ):
            at, kind = self.below_current(), type(finding) if finding else Is
            self._search.selectAll()
            ask_finding(self, at, self._document, node.key, kind)
            return
        onward = None if self.is_held else lambda _: self._release_and_tell()
        self._hold.start()
        self.strip.hide()
        box = self.segments(self.current_row)[0].box.adjusted(0, -2, 0, 2).toRect()
        text = (
            summary(finding, replace(node, unit="")).removesuffix(" inclusive") if finding else ""
        )
        self._editor = editor = InlineEditor(
            self.viewport(), box, typed or text, partial(self._measure, row), onward
        )
        editor.setAccessibleName(choices(node))
        editor.setPlaceholderText(node.unit)
        editor.setAlignment(Qt.AlignmentFlag.AlignRight)
        Intercept(editor, QEvent.Type.HideToParent, lambda _: self._forget(editor))
        if typed:
            editor.deselect()
            editor.setModified(True)

    def _forget(self, editor: InlineEditor) -> None:
        if self._editor is editor:
            self._editor = None

    def _measure(self, row: NodeRow, text: str) -> bool:
        """Enter what was typed in a number field, or say below it why not."""
        node, value, problem = row.node, None, choices(row.node)
        try:
            value = read_value(node, text) if text.strip() else None
        except JtdeskError as error:
            problem = str(error)
        has_failed = value is None and bool(text.strip())
        if value is not None:
            observe(self._document, node.key, value.finding(node))
        elif not has_failed:
            self._retract(row)
        if self._editor is not None:
            at = self.rows.index(row) + 1
            remark = [Remark(f"Not entered. {problem}", "error")] if has_failed else []
            self.show_rows([*self.rows[:at], *remark, *self.rows[at + (at in self._remarks) :]])
        elif has_failed:
            # The field was left, perhaps by a click on another row, which must not move.
            self._document.tell(Message(f"{excerpt(text)} was not entered. {problem}", stays=True))
        if value is not None and row.piece is not None:
            self.answered.emit(row.piece)
        return not has_failed

    def _enter(self, row: NodeRow, state: StateKey) -> None:
        if row.piece is None or row.piece.text not in self._search.text():
            self._document.toggle(row.node.key, state)
        else:
            observe(self._document, row.node.key, Is(state))
            self.answered.emit(row.piece)

    def _on_current(self, run: Callable[[NodeRow], object]) -> None:
        if isinstance(self.current, NodeRow):
            run(self.current)

    def _aim(self, by: int, _: NodeRow) -> None:
        self._aimed = (self._aimed + by) % len(self.segments(self.current_row))
        self.viewport().update()

    def _activate(self, row: NodeRow) -> None:
        segments = self.segments(self.current_row)
        if (state := segments[min(self._aimed, len(segments) - 1)].state) is None:
            self.choose(row)
        else:
            self._enter(row, state)

    def _offer_kinds(self, row: NodeRow, at: QPoint | None = None) -> None:
        offer_kinds(self, at or self.below_current(), self._document, row.node.key)

    def _retract(self, row: NodeRow) -> None:
        self._document.retract([row.node.key])

    def _show_on_canvas(self, row: NodeRow) -> None:
        key, _ = self._document.network.locate(row.node.key)
        self._document.select([key])
        self._context.canvas.reveal(key, least_scale=0.4)

    # The mouse and the keyboard

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        is_mouse = event.reason() == QContextMenuEvent.Reason.Mouse
        if is_mouse:
            self._hold.start()
            self.go_to(self.rowAt(event.pos().y()))
        self._on_current(partial(self._offer_kinds, at=event.globalPos() if is_mouse else None))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        position, x = self.position_at(event.position()), event.position().x()
        row, segments = self.row(position), self.segments(position)
        if not isinstance(row, NodeRow) or event.button() != Qt.MouseButton.LeftButton:
            return
        self._hold.start()
        self.setAutoScroll(False)
        self.go_to(position)
        self.setAutoScroll(True)
        under = next((each for each in segments if x < each.box.right()), segments[-1])
        if x < MARGIN:
            self._offer_kinds(row)
        elif x < under.box.left():
            self._show_on_canvas(row)
        elif under.state is None:
            self.choose(row)
        else:
            self._click(position, under.state)

    def _click(self, position: int, state: StateKey) -> None:
        if isinstance(row := self.row(position), NodeRow):
            self._hold.start()
            self.go_to(-1)
            self._enter(row, state)
            self.follow_findings()

    def follow_findings(self) -> None:
        self.viewport().update()
        self.announce_current()
        if self.strip.isVisible() and isinstance(row := self.row(self._hovered), NodeRow):
            self.strip.show_finding(self._shown(row)[0])

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """Nothing, or it would retract what its first click entered."""

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._point_at(event.position())

    def _point_at(self, point: QPointF) -> None:
        position = self.position_at(point)
        row, segments = self.row(position), self.segments(position)
        is_field = segments and segments[0].state is None and point.x() >= segments[0].box.left()
        if not (isinstance(row, NodeRow) and is_field) or self._editor is not None:
            self.strip.hide()
        elif position != self._hovered or not self.strip.isVisible():
            corner = QPoint(self.viewport().width(), self.rowViewportPosition(position))
            at = self.viewport().mapTo(self.window(), corner)
            self.strip.offer(row.node, self._shown(row)[0], at, self.rowHeight(position))
        if position != self._hovered:
            self._hovered = position
            self.viewport().update()

    def _left(self) -> None:
        if not (self.strip.underMouse() or self.viewport().underMouse()):
            self._point_at(QPointF(-1, -1))

    def hideEvent(self, event: QHideEvent) -> None:
        self.strip.hide()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        page = max(1, self.viewport().height() // self.verticalHeader().defaultSectionSize())
        row, text = self.current, event.text()
        if (by := self.rows_moved_by(event, page)) is not None:
            self.go_to(self._node_near(self.current_row + by, 1 if by > 0 else -1))
            if self.current_row <= 1:
                self.scrollToTop()
            self._on_current(self._show_on_canvas)
        elif key_name(event) in self.keys:
            super().keyPressEvent(event)
        elif (
            text and text in "0123456789-.<>" and isinstance(row, NodeRow) and is_numeric(row.node)
        ):
            self.choose(row, text)
        elif text.isprintable() and text.strip():
            self._search.setFocus()
            self._search.setText(text)
