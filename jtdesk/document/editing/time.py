"""Giving the open model time, arcs from the step before, and nodes outside time."""

from collections.abc import Collection
from functools import partial

from jtdesk.document.document import Document, Edit
from jtdesk.document.message import Message, Tone
from jtdesk.document.selection import Arc
from jtdesk.model.edits.clones import with_clone
from jtdesk.model.edits.new_parent import move_arc
from jtdesk.model.edits.time import add_delayed_arc, set_static, set_timeline
from jtdesk.model.errors import ModelError
from jtdesk.model.network import Network
from jtdesk.model.node import Clone, NodeKey
from jtdesk.model.timeline import Timeline
from jtdesk.text.phrases import counted, joined


def connect_delayed(document: Document, arc: Arc, timeline: Timeline) -> None:
    """`timeline` is the model's, or the one that it is to get in the same undo step."""

    def edit(network: Network) -> Network:
        return add_delayed_arc(_with_time(network, timeline), *arc)

    if document.edit(f"Add arc from the {timeline.when(-1)}", edit):
        document.select([arc[1]])


def toggle_delay(document: Document, arc: Arc, timeline: Timeline) -> None:
    """Let an arc start a step earlier, or in its own step again. The child keeps its numbers."""
    parent, child = map(document.network.node, arc)
    start = Clone(parent.key, -1)

    def delayed(network: Network) -> Network:
        for node in (node for node in (parent, child) if node.is_static or node.clone):
            raise ModelError(f"“{node.label}” has no {timeline.when(-1)}.")
        network = with_clone(_with_time(network, timeline), start)
        return move_arc(network, *arc, network.clones[start].key)

    if clone := parent.clone:
        label = f"Start the arc in the same {timeline.unit}"
        if _edit(
            document, label, lambda network: move_arc(network, *arc, clone.node, keeps_delay=False)
        ):
            document.select(arcs=[(clone.node, child.key)])
    elif document.edit(f"Start the arc in the {timeline.when(-1)}", delayed):
        document.select(arcs=[(document.network.clones[start].key, child.key)])


def set_time(document: Document, timeline: Timeline | None) -> None:
    label = "Set the steps" if timeline else "Remove time"
    is_first = document.network.timeline is None
    if _edit(document, label, partial(set_timeline, timeline=timeline)) and timeline and is_first:
        text = (
            f"So far every {timeline.unit} starts afresh. Right-click a node that carries over, "
            "and choose “From the step before”. For one that never changes, choose “Outside time”."
        )
        document.tell(Message(text, Tone.NOTE))


def toggle_static(document: Document, keys: Collection[NodeKey]) -> None:
    is_static = not all(document.network.node(key).is_static for key in keys)
    label = "Take out of time" if is_static else "Put into time"
    _edit(document, label, lambda network: set_static(network, keys, is_static))


def _with_time(network: Network, timeline: Timeline) -> Network:
    return network if network.timeline else set_timeline(network, timeline)


def _edit(document: Document, label: str, edit: Edit) -> bool:
    """Says what was lost."""
    old = document.network
    if not document.edit(label, edit):
        return False
    counts = zip(_counts(old), _counts(document.network), strict=True)
    if lost := [
        counted(was - now, noun) + of for (was, noun, of), (now, *_) in counts if was > now
    ]:
        document.tell(Message(f"{label}: that dropped {joined(lost)}.", Tone.NOTE, remedy="undo"))
    return True


def _counts(network: Network) -> list[tuple[int, str, str]]:
    cases, clones = network.cases, network.clones
    delayed = sum(len(network.children[node.key]) for node in clones.values())
    return [
        (len(network.findings), "finding", " of later steps"),
        (sum(len(case.findings) for case in cases), "finding", " in saved cases"),
        (sum(len(case.expectations) for case in cases), "expectation", ""),
        (delayed, "arc", " from an earlier step"),
        (sum(clone.step >= 0 for clone in clones), "table", " for the first step"),
    ]
