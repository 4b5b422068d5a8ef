"""Adding and naming a node, as every editor does it."""

import itertools
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from functools import partial

from jtdesk.document.document import Document
from jtdesk.document.editing.checks import with_new_check
from jtdesk.document.editing.kinds import new_utility
from jtdesk.document.history import History
from jtdesk.document.selecting import pick
from jtdesk.document.update import Update
from jtdesk.layout.card_sizes import CARD_SIZE, GAP
from jtdesk.layout.free_space import FreeSpace
from jtdesk.layout.movable_items import Box
from jtdesk.model.decisions.decision import Decision
from jtdesk.model.decisions.utility import UTILITY_STATES
from jtdesk.model.diagram_layout import Point
from jtdesk.model.edits.continuous import make_continuous
from jtdesk.model.edits.diagram import move_nodes
from jtdesk.model.edits.families import with_nodes
from jtdesk.model.edits.nodes import add_node, retitle_node
from jtdesk.model.edits.numbers import define
from jtdesk.model.names import unused
from jtdesk.model.network import Network
from jtdesk.model.node import Definition, Family, Node, NodeKey, NodeKind
from jtdesk.model.numeric_states import is_numeric
from jtdesk.model.recipes.recipe import unfilled
from jtdesk.model.state_meanings import yes_state

MakeGate = Callable[[Family], Definition]

_YES_NO = "yes", "no"
_STEPS_SEARCHED = 100
_NEW: dict[NodeKind, tuple[str, MakeGate | None]] = {
    NodeKind.CHANCE: ("New node", None),
    NodeKind.DECISION: ("New decision", lambda _: Decision()),
    NodeKind.UTILITY: ("New utility", new_utility),
}


def add(
    document: Document,
    near: Point,
    parents: Sequence[NodeKey] = (),
    kind: NodeKind = NodeKind.CHANCE,
) -> Hashable:
    """Append a node. Pass the result to `rename`, and its first title joins this undo step."""
    spot = round(near[0]), round(near[1])
    if any(document.network.node(key).kind is NodeKind.UTILITY for key in parents):
        kind = NodeKind.UTILITY
    title, make = _NEW[kind]
    return _add(document, lambda space: space.place(spot, CARD_SIZE), parents, title, make)


def add_number(document: Document, near: Point) -> Hashable:
    """Like `add`, for a continuous node."""
    if (step := add(document, near)) is not None:
        key = document.network.nodes[-1].key
        document.edit("Add number", lambda network: make_continuous(network, key), step)
    return step


def add_below(
    document: Document, box: Box, parents: Sequence[NodeKey], title: str, gate: MakeGate | None
) -> Hashable:
    """Like `add`, under the box. A gate takes the states of its first yes/no input."""
    return _add(document, partial(_below, box), parents, title, gate)


def _add(
    document: Document,
    place: Callable[[FreeSpace], Point],
    parents: Sequence[NodeKey],
    title: str,
    gate: MakeGate | None,
) -> Hashable:
    def added(network: Network) -> Network:
        inputs = tuple(map(network.node, parents))
        if gate is None:
            states = last_used_states(document.history)
        else:
            plain = (_reusable(node) for node in inputs if yes_state(node) is not None)
            states = next(filter(None, plain), _YES_NO)
        labels = {node.label for node in network.nodes}
        result = add_node(network, unused(title, labels, " "), states)
        node = replace(result.nodes[-1], parents=tuple(parents))
        # A gate never has a table, which would be too large over many inputs.
        definition = (gate or unfilled)(Family(node, inputs))
        if definition.kind is NodeKind.UTILITY:
            node = replace(node, states=UTILITY_STATES, unit=network.utility_unit)
        node = replace(node, definition=definition)
        result = define(with_nodes(result, [node]), node.key, definition)
        result = result if gate else with_new_check(result, node.key)
        at = place(FreeSpace.between_arcs(network))
        return move_nodes(result, {node.key: at})

    step = object()
    return step if document.edit(f"Add {title.removeprefix('New ')}", added, step) else None


def _below(box: Box, space: FreeSpace) -> Point:
    """Free ground in the first row under the box that has some close to its middle."""
    across, down = (CARD_SIZE[0] + GAP) / 2, CARD_SIZE[1] + 4 * GAP
    x, y = (box[0] + box[2]) / 2, box[3] + 4 * GAP + CARD_SIZE[1] / 2
    spots = (
        (round(x + column * across), round(y + row * down))
        for row in itertools.count()
        for column in (0, 1, -1, 2, -2)
    )
    return next(spot for spot in spots if space.is_free(spot, CARD_SIZE))


def last_used_states(history: History) -> Sequence[str]:
    """Those that the user last gave a node, or else those of a third of the model's last nodes."""
    steps = history.steps[: history.position + 1][-_STEPS_SEARCHED:]
    for new, old in itertools.pairwise(step.network for step in reversed(steps)):
        for node in reversed(new.nodes) if new.nodes is not old.nodes else ():
            was = old.node(node.key) if node.key in old.index else None
            if was is not node and (names := _reusable(node)) and names != (was and _reusable(was)):
                return names
    counts = Counter(filter(None, map(_reusable, history.current.network.nodes[-1000:])))
    usual = (names for names, count in counts.most_common(1) if 3 * count >= counts.total())
    return next(usual, _YES_NO)


def _reusable(node: Node) -> tuple[str, ...]:
    """The names of its states, unless they are numbers or options, which suit that node alone."""
    names = tuple(dict.fromkeys(state.label for state in node.states))
    is_own = is_numeric(node) or node.kind is not NodeKind.CHANCE
    return () if len(names) < 2 or is_own else names


def rename(document: Document, key: NodeKey, title: str, step: Hashable = None) -> bool:
    """An empty title leaves the node as it was."""
    if not title.strip() or key not in document.network.index:
        return True
    return document.edit("Rename node", lambda n: retitle_node(n, key, title.strip()), step)


def checkpoint(document: Document) -> Callable[[Hashable], None]:
    """Returns a function that undoes the next step, and restores the selection and Redo."""
    history, selection = document.history, document.selection
    undone = history.steps[history.position + 1 :]

    def take_back(step: Hashable) -> None:
        if document.history is history and history.current.merge is step:
            document.move(-1)
            history.steps[history.position + 1 :] = undone
            pick(document, selection)
            document.notify(Update.FILE)

    return take_back
