"""Typing titles and notes in place on the canvas, also those of new nodes and notes."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QRectF, QSizeF, Qt
from PySide6.QtGui import QKeyEvent, QTextCursor

from jtdesk.document.background.gil_yield import window_first
from jtdesk.document.document import Edit
from jtdesk.document.editing import nodes
from jtdesk.document.editing.groups import fold
from jtdesk.document.selecting import pick
from jtdesk.document.selection import Selection
from jtdesk.layout.card_shapes import TEXT_FONT, TITLE_FONT
from jtdesk.layout.card_sizes import note_size
from jtdesk.layout.free_space import FreeSpace
from jtdesk.layout.group_and_note_shapes import FOLD_WIDTH
from jtdesk.layout.movable_items import Box, box_around
from jtdesk.layout.open_card import HEADER
from jtdesk.model.diagram_layout import Note, Point, next_key
from jtdesk.model.edits.diagram import change_groups, remove_notes, with_note
from jtdesk.model.node import NodeKey, NodeKind
from jtdesk.ui.canvas.camera import NAME_ZOOM
from jtdesk.ui.canvas.diagram_view import DiagramView
from jtdesk.ui.widgets.text_fields import ENTER_KEYS, Enter, InlineEditor, Paragraphs
from jtdesk.ui.widgets.theme import canvas_font

_NARROWEST_TITLE, _WIDEST_TITLE = 170, 300
_NEW_REACH = 72, 38
"""Half a new card's width and height, with a margin."""
_ROOM_TO_TYPE = 84


def add_and_name(
    canvas: DiagramView,
    near: Point,
    parents: Sequence[NodeKey] = (),
    is_number: bool = False,
    kind: NodeKind = NodeKind.CHANCE,
) -> None:
    # Too near an edge, the view would move, and the other nodes with it.
    left, top, right, bottom = canvas.camera.sees(QRectF(canvas.rect()))
    x = min(max(near[0], left + _NEW_REACH[0]), right - _NEW_REACH[0])
    y = min(max(near[1], top + _NEW_REACH[1]), bottom - _NEW_REACH[1])
    add = nodes.add_number if is_number else partial(nodes.add, parents=parents, kind=kind)
    name_new(canvas, partial(add, canvas.document, (x, y)))


@window_first()
def name_new(canvas: DiagramView, add: Callable[[], Hashable]) -> None:
    """Adding a node and typing its first title are one undo step, and Escape calls both off."""
    document = canvas.document
    take_back = nodes.checkpoint(document)
    was_whole = _is_in_sight(canvas, canvas.places.bounds())
    if (step := add()) is not None:
        key = document.network.nodes[-1].key
        document.select([key])
        canvas.node_added.emit()
        if was_whole and not _is_in_sight(canvas, canvas.places.box(key)):
            # Scrolling to the new node would hide the inputs of the next one.
            canvas.fit()
        rename(canvas, key, step).escaped.connect(partial(take_back, step))


def _is_in_sight(canvas: DiagramView, box: Box) -> bool:
    return QRectF(canvas.rect()).contains(canvas.camera.rect(box))


def retype(canvas: DiagramView, chosen: Selection) -> None:
    """Edit the text of the last group, node or note among these."""
    if chosen.groups:
        rename_group(canvas, chosen.groups[-1])
    elif chosen.nodes:
        rename(canvas, chosen.nodes[-1])
    elif chosen.notes:
        NoteEditor(canvas, canvas.document.network.diagram.notes_by_key[chosen.notes[-1]])


def rename(canvas: DiagramView, key: NodeKey, step: Hashable = None) -> InlineEditor:
    document = canvas.document
    if (group := document.network.diagram.group_of.get(key)) and group.collapsed:
        fold(document, [group.key])

    enter = partial(nodes.rename, document, key, step=step)
    return _edit_title(canvas, canvas.places.box(key), document.network.node(key).label, enter)


def rename_group(canvas: DiagramView, key: int, step: Hashable = None) -> None:
    document = canvas.document

    def enter(title: str) -> bool:
        return document.edit("Rename group", lambda n: change_groups(n, [key], title=title), step)

    left, top, right, _ = canvas.places.groups[key]
    box = left + FOLD_WIDTH - 10, top, min(right, left + _WIDEST_TITLE), top + HEADER
    _edit_title(canvas, box, document.network.diagram.groups_by_key[key].title, enter)


def _edit_title(canvas: DiagramView, box: Box, title: str, enter: Enter) -> InlineEditor:
    """An editor across the top of the box. An empty text leaves the title as it was."""
    canvas.reveal_box(box, least_scale=NAME_ZOOM)
    scale = canvas.camera.editing_scale
    canvas.close_card()
    size = QSizeF(max(box[2] - box[0], _NARROWEST_TITLE), HEADER - 4) * scale
    inside = QRectF(canvas.camera.to_screen(box[:2]), size).toRect()
    inside.moveRight(min(inside.right(), canvas.width() - 1))
    editor = InlineEditor(
        canvas, inside, title, lambda text: not text.strip() or enter(text.strip())
    )
    editor.setFont(canvas_font(round(TITLE_FONT.pixels * scale), True))
    return editor


def add_note(canvas: DiagramView, near: Point) -> None:
    """The note enters the model once it has a text."""
    network = canvas.document.network
    note = Note(next_key(network.diagram.notes), "\n\n", near)
    centre = FreeSpace.of(network).place((round(near[0]), round(near[1])), note_size(note))
    NoteEditor(canvas, reshaped(replace(note, centre=centre), "", note.width))


def reshaped(note: Note, text: str, width: float) -> Note:
    """With its top left corner where it was."""
    result = replace(note, text=text, width=width)
    (x, y), old, new = note.centre, note_size(note), note_size(result)
    centre = x + (new[0] - old[0]) / 2, y + (new[1] - old[1]) / 2
    return replace(result, centre=centre, width=new[0])


class NoteEditor(Paragraphs):
    """Enter finishes, Shift+Enter starts a new line, and Escape leaves all as it was."""

    def __init__(self, canvas: DiagramView, note: Note) -> None:
        super().__init__("Note", self._store, self._storing)
        self._canvas, self._note, self._is_done = canvas, note, False
        box = box_around(note.centre, note_size(note))
        canvas.reveal_box((*box[:3], box[1] + _ROOM_TO_TYPE), least_scale=NAME_ZOOM)
        self._scale = canvas.camera.editing_scale
        self._corner = canvas.camera.to_screen(box[:2])
        self.setObjectName("note")
        self.setParent(canvas)
        self.setFont(canvas_font(round(TEXT_FONT.pixels * self._scale)))
        self.setPlaceholderText("Type a note. Shift+Enter starts a new line.")
        self.show_value(note.text)
        self.moveCursor(QTextCursor.MoveOperation.End)
        self.textChanged.connect(self._fit)
        self._fit()
        self.show()
        self.setFocus()

    def _fit(self) -> None:
        width, height = note_size(replace(self._note, text=self.toPlainText()))
        size = QSizeF(width, max(height + 6, _ROOM_TO_TYPE)) * self._scale
        self.setGeometry(QRectF(self._corner, size).toRect() & self._canvas.rect())

    def _storing(self, text: str) -> Edit:
        note = reshaped(self._note, text.rstrip(), self._note.width)
        return lambda network: with_note(network, note)

    def _store(self, text: str) -> bool:
        document, note = self._canvas.document, self._note
        if not text.strip():
            return document.edit("Delete 1 note", lambda now: remove_notes(now, [note.key]))
        label = "Edit note" if note.key in document.network.diagram.notes_by_key else "Add note"
        document.edit(label, self._storing(text))
        pick(document, Selection(notes=(note.key,)))
        return True

    def commit(self) -> None:
        if not self._is_done:
            self._dismiss()
            super().commit()

    def _dismiss(self) -> None:
        self._is_done = True
        if self.window().focusWidget() is self:
            self._canvas.setFocus()
        self.hide()
        self.deleteLater()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._dismiss()
        elif event.key() not in ENTER_KEYS:
            super().keyPressEvent(event)
        elif event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.insertPlainText("\n")
        else:
            self.commit()
