"""The focus view: a part of the model in a layout of its own, which is never stored."""

from collections.abc import Callable, Collection
from dataclasses import replace

from jtdesk.document.document import Document
from jtdesk.document.selecting import pick
from jtdesk.document.selection import Selection
from jtdesk.document.update import Update
from jtdesk.layout.card_sizes import CARD_SIZE, GAP
from jtdesk.layout.focus import FocusedNodes, causes_and_findings, neighbourhood
from jtdesk.layout.layered import arranged
from jtdesk.model.diagram_layout import Diagram, Group, Point
from jtdesk.model.node import Node, NodeKey
from jtdesk.ui.canvas.viewport import Viewport

_LEGIBLE_ZOOM = 0.65
_ROW_GAP = 32
_MOST_CARDS = 80


class FocusView:
    def __init__(self, view: Viewport, document: Document, is_pointing: Callable[[], bool]) -> None:
        self._view, self._document, self._is_pointing = view, document, is_pointing
        self.listeners: list[Callable[[], None]] = []
        """Called when other cards have come into view."""
        self.part: FocusedNodes | None = None
        """What is shown, or None while the whole model is."""
        self.node: NodeKey | None = None
        """The node whose neighbours are shown, or None for the causes and findings."""
        self._page = self._room = 0
        self._added: list[NodeKey] = []
        """Nodes that were made or asked for meanwhile."""
        self._found: dict[NodeKey, None] = {}
        """A finding that is taken back keeps its card."""
        self._before = view.camera, True

    @property
    def is_on(self) -> bool:
        return self.part is not None

    @property
    def has_pages(self) -> bool:
        return self.part is not None and self.part.pages > 1

    def can_show_causes(self) -> bool:
        return bool(self._document.findings or self._document.network.cause_nodes)

    def show(self, node: NodeKey | None) -> None:
        """The node's neighbourhood, or else the causes and findings."""
        view = self._view
        if not self.is_on:
            self._before = replace(view.camera), view.is_at_home
        width, height = view.room()
        across = width / _LEGIBLE_ZOOM // (CARD_SIZE[0] + GAP)
        down = height / _LEGIBLE_ZOOM // (CARD_SIZE[1] + _ROW_GAP)
        # Each generation starts a row of its own, which may leave most of one empty.
        self._room = int(min(max(across * (down - 1) + 1, 6), _MOST_CARDS))
        self.node, self._page, self._added, self._found = node, 0, [], {}
        self._refresh(must_lay_out=True)
        self._deselect_hidden()

    def turn_page(self) -> None:
        self._page, self._added = self._page + 1, []
        self._refresh()
        self._deselect_hidden()

    def leave(self) -> None:
        """Back to the view from before, moved as far as it takes to see the selected node."""
        if not self.is_on:
            return
        view, (camera, was_at_home) = self._view, self._before
        self.part = self.node = None
        self._place(None)
        if was_at_home:
            view.go_home()
        else:
            view.return_to(camera)
        if (selected := self._document.selection.node) is not None:
            view.reveal(selected)

    def bring(self, keys: Collection[NodeKey]) -> None:
        """Make these nodes visible: focus on a hidden one, add it, or show the whole model."""
        shown, keys = self._view.places.focus, {*map(self._document.network.original, keys)}
        if shown is None or not (hidden := [key for key in keys if key not in shown]):
            return
        if len(hidden) > 1:
            self.leave()
        elif self.node is not None and len(keys) == 1:
            self.show(hidden[0])
        else:
            self._added += hidden
            self._refresh()

    def follow(self, update: Update) -> None:
        """Before the canvas follows the document, while its places are still the old ones."""
        if not self.is_on:
            return
        document, old = self._document, self._view.places.network
        network = document.network
        if update & (Update.ARRANGED | Update.REPLACED):
            self.leave()
        elif Update.MODEL in update:
            is_gone = self.node is not None and self.node not in network.index
            adds_many = len(network.nodes) - len(old.nodes) > self._room
            if is_gone or adds_many or _is_redrawn(old.diagram, network.diagram):
                self.leave()
                return
            new = [node.key for node in network.originals if node.key not in old.index]
            # A neighbour that has lost its arc stays, so that the arc can be drawn again.
            kept = self.part.keys if self.part and self.node is not None else self._added
            self._added = [key for key in (*kept, *new) if key in network.index]
            self._refresh()
        elif update & (Update.FINDINGS | Update.BELIEFS):
            self.catch_up()
        if Update.SELECTION in update:
            chosen = document.selection
            self.bring({*chosen.nodes, *(key for arc in chosen.arcs for key in arc)})
            if chosen.notes or chosen.groups:
                self.leave()

    def catch_up(self) -> None:
        """Follow new findings and beliefs, unless cards would move from under the pointer."""
        shown = self._view.places.focus
        if shown is None or self.node is not None:
            return
        if not self._is_pointing() or any(
            key not in shown for key in self._document.shown_findings
        ):
            self._refresh()

    def _refresh(self, must_lay_out: bool = False) -> None:
        document, view = self._document, self._view
        network = document.network
        if self.node is not None:
            part = neighbourhood(network, self.node, self._room, self._page)
        else:
            self._found.update(dict.fromkeys(map(network.original, document.findings)))
            found = [key for key in self._found if key in network.index]
            part = causes_and_findings(network, found, self._chance, self._room, self._page)
        keys = list(dict.fromkeys([*part.keys, *self._added]))
        if not keys:
            self.leave()
            return
        self.part, shown = part._replace(keys=keys), view.places.focus
        if shown is not None and not must_lay_out and shown.keys() >= set(keys):
            self._place({key: shown[key] for key in keys})
        else:
            self._place(self._laid_out(keys))
            view.go_home()

    def _chance(self, node: Node) -> float:
        answer = self._document.answer
        beliefs = (answer.of(node) if answer else None) or ()
        return sum(p for p, state in zip(beliefs, node.states, strict=False) if state.is_cause)

    def _laid_out(self, keys: list[NodeKey]) -> dict[NodeKey, Point]:
        """The first node keeps its stored position, so that a node added here is stored near it."""
        network = self._document.network
        found = frozenset(self._found).intersection(keys)
        bands = (Group(0, "", frozenset(keys) - found), Group(1, "", found)) if found else ()
        bare = replace(network, diagram=Diagram(groups=bands))
        positions = arranged(bare, keys=keys, view=self._view.room())
        (x, y), (to_x, to_y) = positions[keys[0]], network.diagram.positions.get(keys[0], (0, 0))
        return {key: (at[0] - x + to_x, at[1] - y + to_y) for key, at in positions.items()}

    def _place(self, positions: dict[NodeKey, Point] | None) -> None:
        self._view.places.focus = positions
        self._view.places.follow(self._document.network)
        for listener in self.listeners:
            listener()

    def _deselect_hidden(self) -> None:
        if (shown := self._view.places.focus) is not None:
            nodes = self._document.selection.nodes
            pick(self._document, Selection(tuple(key for key in nodes if key in shown)))


def _is_redrawn(old: Diagram, new: Diagram) -> bool:
    """Whether something changed that only the whole diagram can show."""
    if old is new:
        return False
    has_moved = any(new.positions.get(key, at) != at for key, at in old.positions.items())
    groups = [[(g.key, g.title, g.collapsed) for g in each.groups] for each in (old, new)]
    return has_moved or old.notes != new.notes or groups[0] != groups[1]
