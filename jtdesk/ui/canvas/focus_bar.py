"""The bar that says what the focus view hides, or offers it for a model too large to read."""

import numpy as np
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QBoxLayout, QFrame, QWidget

from jtdesk.document.update import Update
from jtdesk.model.node import NodeKey
from jtdesk.text.phrases import counted
from jtdesk.ui.canvas.diagram_view import DiagramView
from jtdesk.ui.widgets.events import Intercept
from jtdesk.ui.widgets.layouts import hbox
from jtdesk.ui.widgets.menus import menu_text
from jtdesk.ui.widgets.plain_text import IconButton, Line, button, plain_tip, restyle
from jtdesk.ui.widgets.text_size import scaled

_FEWEST_NODES = 40
"""A smaller model that cannot be read whole needs arranging rather than focus."""
_LONGEST_NAME, _ONE_ROW = 130, 700
_Direction = QBoxLayout.Direction


class FocusBar(QFrame):
    def __init__(self, canvas: DiagramView, window: QWidget) -> None:
        super().__init__(window)
        self._canvas, self._focus = canvas, canvas.focus
        self._is_declined = False
        self.setObjectName("focusBar")
        self.line = Line()
        self._more = button("Next", self._focus.turn_page, "link")
        self._around = button("", lambda: self._focus.show(_node_to_focus_on(canvas)), "link")
        self._causes = button("Show causes and findings", lambda: self._focus.show(None), "link")
        self._all = button("Show all (Esc)", self._focus.leave, "link")
        self._decline = IconButton("close", "Hide this offer", self._decline_offer)
        buttons = self._around, self._causes, self._more, self._all, self._decline
        for each in buttons:
            each.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        row = hbox(None, *buttons, spacing=2)
        self._box = hbox((self.line, 1), row, on=self, margins=(10, 2, 3, 2), spacing=2)
        self.hide()
        Intercept(window, QEvent.Type.KeyPress, self._escape)
        Intercept(canvas, QEvent.Type.Resize, lambda _: self._refresh())
        self._focus.listeners.append(self._refresh)
        canvas.document.listen(self._follow)

    def _follow(self, update: Update) -> None:
        self._is_declined &= Update.REPLACED not in update
        if update & (Update.MODEL | Update.FINDINGS | Update.SELECTION):
            self._refresh()

    def _refresh(self) -> None:
        canvas, focus, part = self._canvas, self._focus, self._focus.part
        network = canvas.places.network
        is_large = len(network.originals) >= _FEWEST_NODES and not canvas.is_legible_whole()
        self.setVisible(part is not None or (is_large and not self._is_declined))
        if self.isHidden():
            return
        restyle(self, "focused", part is not None)
        if part is None:
            self.line.set("Too large to read whole.")
        else:
            hidden = counted(len(network.originals) - len(part.keys), "node")
            # Or the beliefs might be taken for those of a smaller model.
            self.line.set(f"Showing {part.caption}. Beliefs use all nodes.", f"{hidden} hidden")
        is_narrow = canvas.width() < scaled(_ONE_ROW)
        self._box.setDirection(_Direction.TopToBottom if is_narrow else _Direction.LeftToRight)
        self.line.setToolTip(plain_tip(self.line.accessibleName()))
        self._more.setVisible(focus.has_pages)
        self._causes.setVisible(part is None and focus.can_show_causes())
        self._all.setVisible(part is not None)
        self._decline.setVisible(part is None)
        selected = canvas.document.selection.node
        self._around.setVisible(part is None or selected not in (None, focus.node))
        name = network.node(_node_to_focus_on(canvas)).label[:100]
        name = self.fontMetrics().elidedText(
            name, Qt.TextElideMode.ElideRight, scaled(_LONGEST_NAME)
        )
        self._around.setText(menu_text(f"Show around {name}"))

    def _decline_offer(self) -> None:
        self._is_declined = True
        self._refresh()

    def _escape(self, event: QKeyEvent) -> None:
        """An Escape that no panel takes reaches the window, and leaves the focus view."""
        if event.key() == Qt.Key.Key_Escape and self._canvas.document.highlight is None:
            self._focus.leave()


def _node_to_focus_on(canvas: DiagramView) -> NodeKey:
    """The selected node, or else the one with the most arcs."""
    places, selected = canvas.places, canvas.document.selection.node
    if selected is not None and selected in places.network.index:
        return selected
    hub = places.network.nodes[np.bincount(places.ends.ravel(), minlength=1).argmax()]
    return places.network.original(hub.key)
