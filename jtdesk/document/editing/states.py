"""Edits to a node's states, as every editor of them makes them."""

from collections.abc import Callable, Hashable, Sequence

from jtdesk.document.document import Document
from jtdesk.document.editing.effect_messages import dropped_trends, regrouped
from jtdesk.document.editing.reworking import Rework, rework
from jtdesk.document.message import Message, Tone
from jtdesk.model.edits.causes_and_checks import mark_cause, set_complaint
from jtdesk.model.edits.continuous import clear_cut_points
from jtdesk.model.edits.merge_and_split import merge_states, split_interval, split_state
from jtdesk.model.edits.numeric_states import clear_numbers, set_intervals, set_values
from jtdesk.model.edits.replace_states import lineage, set_states
from jtdesk.model.edits.states import add_state, move_state, rename_state
from jtdesk.model.errors import JtdeskError
from jtdesk.model.findings import Finding, describe
from jtdesk.model.names import unused
from jtdesk.model.network import Network
from jtdesk.model.node import NodeKey, StateKey
from jtdesk.model.regrouping import Joint
from jtdesk.text.phrases import joined
from jtdesk.text.typed_states import read_numbers, without_unit


def add(document: Document, key: NodeKey) -> Hashable:
    """Append a state. Pass the result to `rename`, and its first name joins this undo step."""
    name, step = unused("new state", document.network.node(key).state_names, " "), object()
    return step if document.edit("Add state", lambda n: add_state(n, key, name), step) else None


def rename(
    document: Document, key: NodeKey, state: StateKey, name: str, step: Hashable = None
) -> bool:
    network = document.network
    if key not in network.index or state not in network.node(key).state_positions:
        return True
    return document.edit("Rename state", lambda n: rename_state(n, key, state, name.strip()), step)


def move(document: Document, key: NodeKey, state: StateKey, by: int) -> None:
    position = document.network.node(key).state_positions[state] + by
    old, step = document.network, ("move", key, state)
    is_done = document.edit("Move state", lambda n: move_state(n, key, state, position), step)
    if is_done and (dropped := dropped_trends(old, document.network)):
        document.tell(Message(f"The states have a new order: {dropped}.", Tone.NOTE, remedy="undo"))


def set_names(document: Document, key: NodeKey, names: Sequence[str]) -> None:
    network, node = document.network, document.network.node(key)
    try:
        pairs = lineage(node, names, may_regroup=network.can_regroup_states)
    except JtdeskError as error:
        document.report(error)
        return
    said = f"“{node.label}” now has the states {joined(list(names))}{regrouped(node, pairs)}"
    task = Rework("Set states", said, (key,), lambda n, joint: set_states(n, key, names, joint))
    rework(document, task)


def set_numbers(
    document: Document,
    key: NodeKey,
    text: str,
    are_edges: bool,
    refused: Callable[[], object] = lambda: None,
) -> None:
    """Take typed edges or values. With no text, the states no longer stand for numbers."""
    node = document.network.node(key)

    def edit(network: Network, joint: Joint | None) -> Network:
        if not text.strip() and node.is_continuous:
            return clear_cut_points(network, key)
        if not text.strip():
            return clear_numbers(network, key)
        numbers = read_numbers(without_unit(text, node))
        if are_edges:
            return set_intervals(network, key, numbers, joint)
        return set_values(network, key, numbers)

    kind = "intervals" if are_edges else "values"
    said = f"Changed the {kind} of “{node.label}”"
    rework(document, Rework(f"Set {kind}", said, (key,), edit, refused=refused))


def merge(document: Document, key: NodeKey, merged: Sequence[StateKey]) -> None:
    node = document.network.node(key)
    said = "Merged " + joined([f"“{node.state(state).label}”" for state in merged])
    task = Rework(
        "Merge states", said, (key,), lambda n, joint: merge_states(n, key, merged, joint)
    )
    rework(document, task)


def split(document: Document, key: NodeKey, state: StateKey, by: str | float) -> None:
    """`by` is the new state's name, or the edge at which to cut an interval."""

    def edit(network: Network, _: Joint | None) -> Network:
        if isinstance(by, str):
            return split_state(network, key, state, by)
        return split_interval(network, key, state, by)

    said = f"Split “{document.network.node(key).state(state).label}”"
    rework(document, Rework("Split state", said, (key,), edit))


def toggle_cause(document: Document, key: NodeKey, state: StateKey) -> None:
    is_cause = not document.network.node(key).state(state).is_cause
    label = "Mark as a cause" if is_cause else "Unmark cause"
    document.edit(label, lambda network: mark_cause(network, key, state, is_cause))


def toggle_complaint(document: Document, key: NodeKey, state: StateKey) -> None:
    chosen = None if document.network.node(key).state(state).is_complaint else (key, state)
    label = "Set the complaint" if chosen else "Clear the complaint"
    document.edit(label, lambda network: set_complaint(network, chosen))


def observe(document: Document, key: NodeKey, finding: Finding) -> None:
    key = document.address(key)
    if document.findings.get(key) != finding:
        document.propose(f"Enter {describe(finding, document.network.node(key))}", {key: finding})
