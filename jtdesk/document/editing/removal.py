"""Deleting nodes, arcs and states, so that what remains keeps its beliefs."""

from collections.abc import Callable
from functools import partial

from jtdesk.document.background.scheduler import Priority
from jtdesk.document.document import Document
from jtdesk.document.editing.reworking import lost_work
from jtdesk.document.message import Message, Tone
from jtdesk.document.selecting import named
from jtdesk.document.selection import Selection
from jtdesk.engine.engine import Engine
from jtdesk.model.arrays import Floats
from jtdesk.model.decisions.utility import UtilityTable
from jtdesk.model.edits.clones import first_step_clones
from jtdesk.model.edits.diagram import remove_notes
from jtdesk.model.edits.families import with_nodes
from jtdesk.model.edits.nodes import ParentJoint, remove_nodes, without_parents
from jtdesk.model.edits.states import remove_state
from jtdesk.model.edits.weighing_step import weighed_at
from jtdesk.model.errors import JtdeskError
from jtdesk.model.network import Network
from jtdesk.model.node import Node, NodeKey, NodeKind, StateKey
from jtdesk.model.progress import Progress
from jtdesk.model.table import Table
from jtdesk.text.phrases import counted, joined, plural


def delete(document: Document, chosen: Selection) -> None:
    """Delete nodes, arcs and notes. If rows must be weighed, that waits for the engine."""
    network = document.network
    chosen = chosen.within(network)
    if not chosen:
        return
    what = named(chosen, network)
    label = f"Delete {what}"
    lost = _lost_parents(network, chosen)
    weighed = [key for key in lost if needs_weights(network, key)]

    def children(joint: ParentJoint | None) -> list[Node]:
        return [without_parents(network, k, lost[k], joint if k in weighed else None) for k in lost]

    unweighed = partial(children, None)

    def weigh(engine: Engine, _: Network, progress: Progress) -> list[Node]:
        return children(partial(row_weights, engine, network, progress))

    def finish(make: Callable[[], list[Node]], caution: str = "") -> None:
        old = document.network
        if old.nodes is not network.nodes:
            delete(document, chosen)
        elif document.edit(label, lambda now: _without(with_nodes(now, make()), chosen)):
            effects = "; ".join(lost_work(old, document.network))
            said = f"Deleted {what}: {effects}." if effects else ""
            if caution:
                document.tell(Message(f"{said} {caution}".strip(), Tone.WARNING, tuple(weighed)))
            elif said:
                document.tell(Message(said, Tone.NOTE, remedy="undo"))

    def finish_weighed(nodes: list[Node]) -> None:
        finish(lambda: nodes)

    def finish_unweighed(error: JtdeskError) -> None:
        labels = joined([f"“{network.node(key).label}”" for key in weighed])
        text = f"The rows of {labels} were averaged with equal weights, so check them. {error}"
        finish(unweighed, text)

    if weighed:
        document.analyse("Deleting…", weigh, finish_weighed, None, finish_unweighed, Priority.CLICK)
    else:
        finish(unweighed)


def _lost_parents(network: Network, chosen: Selection) -> dict[NodeKey, set[NodeKey]]:
    """For each node that stays, the parents that it loses."""
    gone = set(chosen.nodes)
    gone.update([node.key for clone, node in network.clones.items() if clone.node in gone])
    lost: dict[NodeKey, set[NodeKey]] = {}
    outgoing = ((key, child) for key in gone for child in network.children[key])
    for parent, child in (*chosen.arcs, *outgoing):
        if child not in gone:
            lost.setdefault(child, set()).add(parent)
    for child, parents in tuple(lost.items()):
        for first in first_step_clones(network, child):
            if shared := parents.intersection(first.parents):
                lost.setdefault(first.key, set()).update(shared)
    return lost


def row_weights(engine: Engine, network: Network, progress: Progress, key: NodeKey) -> Floats:
    """The probability of each row of a node's table. The engine is of the network unrolled."""
    return engine.joint_table(weighed_at(network, key, network.node(key).parents), {}, progress)


def needs_weights(network: Network, key: NodeKey) -> bool:
    definition = network.node(key).definition
    if isinstance(definition, Table):
        return bool((definition.probabilities != definition.probabilities[0]).any())
    if isinstance(definition, UtilityTable):
        return len(definition.unfilled_rows) < len(definition.values)
    return definition.is_row_by_row


def _without(network: Network, chosen: Selection) -> Network:
    return remove_notes(remove_nodes(network, chosen.nodes), chosen.notes)


def delete_state(document: Document, key: NodeKey, state: StateKey) -> None:
    """Delete a state, and say what that affected."""
    old = document.network
    label = old.node(key).state(state).label
    if not document.edit(f"Delete state {label}", lambda now: remove_state(now, key, state)):
        return
    new, node = document.network, old.node(key)
    effects = []
    if not isinstance(node.definition, Table):
        effects += ["its recipe was adjusted"] if node.kind is NodeKind.CHANCE else []
    elif old.is_undirected:
        effects.append("its factors lost their values for it")
    elif rows := int((node.definition.probabilities[:, node.state_positions[state]] > 0).sum()):
        effects.append(f"its share went to the other states in {counted(rows, 'row')}")
    sources = (key, *(each.key for clone, each in old.clones.items() if clone.node == key))
    users = dict.fromkeys(old.original(child) for each in sources for child in old.children[each])
    if children := [f"“{old.node(child).label}”" for child in users]:
        effects.append(f"its rows were removed from {joined(children)}")
    if hit := [at for at, each in old.findings.items() if new.findings.get(at) != each]:
        outcome = "changed" if new.findings.keys() >= {*hit} else "retracted"
        effects.append(
            f"the finding was {outcome}"
            if not hit[1:]
            else f"{len(hit)} findings were changed or retracted"
        )
    pairs = zip(old.cases, new.cases, strict=True)
    if cases := [f"“{a.name}”" for a, b in pairs if a.findings != b.findings]:
        effects.append(f"it was taken out of the {plural(len(cases), 'case')} {joined(cases)}")
    effects += lost_work(old, new)
    said = f"Deleted “{label}” from “{node.label}”"
    text = f"{said}: {'; '.join(effects)}." if effects else f"{said}. Nothing else was affected."
    document.tell(Message(text, Tone.NOTE, remedy="undo"))
