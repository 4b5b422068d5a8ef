"""Finding any node or command by typing a part of its name."""

import re
from functools import cache, partial
from itertools import chain, takewhile

from PySide6.QtCore import QPoint, QRectF, QSize, Qt
from PySide6.QtGui import QAction, QKeySequence, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QSizePolicy

from jtdesk.model.names import searchable
from jtdesk.model.node import Node, NodeKey
from jtdesk.text.node_search import letters_of
from jtdesk.ui.context import Context
from jtdesk.ui.widgets.icons import draw_leading_icon
from jtdesk.ui.widgets.picker import Choice, Picker, fitting
from jtdesk.ui.widgets.plain_text import RIGHT, draw_line
from jtdesk.ui.widgets.text_size import scaled
from jtdesk.ui.widgets.theme import colours
from jtdesk.ui.widgets.views import draw_box

_PROMPT = "Find a node or command"
_WIDTH = 560


def _go_to(context: Context, key: NodeKey) -> None:
    context.document.select([key])
    context.canvas.reveal(key, least_scale=0.6)
    if context.canvas.isVisible():
        context.canvas.setFocus()


def _choice(context: Context, node: Node) -> Choice:
    """Its identifier finds a node too, and "xray" finds "X-ray"."""
    alias = f"{node.name} {letters_of(node.label)}"
    return Choice(node.label, partial(_go_to, context, node.key), "Node", "card-outline", alias)


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", searchable(text))


def _by_term(commands: list[Choice], query: str) -> tuple[list[Choice], list[Choice]]:
    """Those with the query as a technical name, and those with one that begins so.

    Only whole words and their beginnings count, or "EM" would find every "problem".
    Each shows the name that found it.
    """
    typed, exact, begun = _words(query), [], []
    for command in commands if typed else ():
        terms = {term: _words(term) for term in command.alias.split(", ")}
        if same := [t for t, words in terms.items() if "".join(words) == "".join(typed)]:
            exact.append(_with_term(command, same[0]))
        elif like := [t for t, words in terms.items() if _begin_with(words, typed)]:
            begun.append(_with_term(command, like[0]))
    return exact, begun


def _begin_with(words: list[str], typed: list[str]) -> bool:
    return all(any(word.startswith(each) for word in words) for each in typed)


def _with_term(command: Choice, term: str) -> Choice:
    is_in_title = _begin_with(_words(command.text), _words(term))
    return command if is_in_title else command._replace(text=f"{command.text} ({term})")


def matches(
    nodes: list[Choice], commands: list[Choice], unavailable: list[Choice], query: str
) -> list[Choice]:
    """A whole title comes before a whole technical name, and that before any part of either."""

    def by_title(choices: list[Choice]) -> list[Choice]:
        return [each._replace(alias="") for each in choices]

    titled = fitting([*nodes, *by_title(commands)], query)
    whole = list(takewhile(lambda each: _words(each.text) == _words(query), titled))
    exact, begun = _by_term(commands, query)
    exact_later, begun_later = _by_term(unavailable, query)
    later = fitting(by_title(unavailable), query)
    found: dict[int, Choice] = {}
    for each in chain(whole, exact, exact_later, titled, begun, later, begun_later):
        found.setdefault(id(each.value), each)
    return list(found.values())


def search(
    context: Context, commands: list[Choice], unavailable: list[Choice], box: QAbstractButton
) -> None:
    nodes = cache(lambda: [_choice(context, node) for node in context.document.network.originals])

    def offer(query: str) -> list[Choice]:
        return matches(nodes(), commands, unavailable, query) if query.strip() else commands

    if box.isVisible():
        at = box.mapToGlobal(QPoint(box.width() - scaled(_WIDTH) + 4, -8))
    else:
        at = context.widget.mapToGlobal(QPoint((context.widget.width() - scaled(_WIDTH)) // 2, 40))
    Picker(context.widget, at, _PROMPT, offer, lambda run: run(), width=_WIDTH)


class FindBox(QAbstractButton):
    """Looks like the search box that opens over it. The keyboard stays where it was."""

    def __init__(self, action: QAction) -> None:
        super().__init__()
        self._keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.setAccessibleName(_PROMPT)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setCursor(Qt.CursorShape.IBeamCursor)
        self.clicked.connect(lambda: action.trigger())

    def sizeHint(self) -> QSize:
        metrics = self.fontMetrics()
        width = metrics.horizontalAdvance(_PROMPT + self._keys) + scaled(32) + 40
        return QSize(width, metrics.height() + 13)

    def paintEvent(self, event: QPaintEvent) -> None:
        rect, palette, font = QRectF(self.rect()).adjusted(0, 0, -6, 0), colours(), self.font()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            draw_box(painter, rect, 6, palette.canvas, palette.outline)
            rect = draw_leading_icon(
                painter, rect.adjusted(10, 0, -12, 0), "magnify", palette.muted
            )
            draw_line(painter, rect, _PROMPT, font, palette.muted)
            font.setPointSizeF(font.pointSizeF() * 0.88)
            draw_line(painter, rect, self._keys, font, palette.muted, RIGHT)
