"""Marking checks. While none is marked every node is one, so the first mark bears on all."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from jtdesk.document.document import Document
from jtdesk.document.message import Message, Tone
from jtdesk.model.edits.causes_and_checks import set_check
from jtdesk.model.edits.families import with_nodes
from jtdesk.model.network import Network
from jtdesk.model.node import Check, Node, NodeKey, NodeKind
from jtdesk.text.phrases import counted


def mark(document: Document, nodes: Sequence[Node], is_check: bool) -> None:
    old = document.network
    marked = [replace(node, check=(node.check or Check()) if is_check else None) for node in nodes]
    what = f"{nodes[0].label} as a check" if len(nodes) == 1 else "nodes as checks"
    label = f"{'Mark' if is_check else 'Unmark'} {what}"
    if document.edit(label, lambda network: with_nodes(network, marked)):
        tell_of_first_marks(document, old, None)


def amend(document: Document, step: str, key: NodeKey, change: Callable[[Check], Check]) -> bool:
    """A cost or a question marks the node."""
    old = document.network

    def edit(network: Network) -> Network:
        check = network.node(key).check or Check()
        if (new := change(check)) == check:
            return network
        return with_others_marked(network, set_check(network, key, new))

    is_done = key in old.index and document.edit(step, edit)
    tell_of_first_marks(document, old, 1)
    return is_done


def with_others_marked(old: Network, new: Network) -> Network:
    """If a cost made the first check, mark all other nodes but the causes, to keep them ranked."""
    if _has_marks(old) or not _has_marks(new):
        return new
    chance = (node for node in new.nodes if node.kind is NodeKind.CHANCE)
    others = (node for node in chance if not (node.check or node.cause_states))
    return with_nodes(new, (replace(node, check=Check()) for node in others))


def with_new_check(network: Network, key: NodeKey) -> Network:
    """Where all else is a check, so is a new effect of a cause. It would be left unranked."""
    node = network.node(key)
    is_effect = any(network.node(parent).cause_states for parent in node.parents)
    if not (is_effect and _has_marks(network)) or network.children[key]:
        return network
    chance = (each for each in network.nodes if each.kind is NodeKind.CHANCE)
    unmarked = [each.key for each in chance if not (each.check or each.cause_states)]
    return set_check(network, key, Check()) if unmarked == [key] else network


def tell_of_first_marks(document: Document, old: Network, amended: int | None) -> None:
    """`amended` counts the nodes that got a cost or a question. None if marks were ticked."""
    count = sum(node.check is not None for node in document.network.nodes)
    if _has_marks(old) or not count or count == amended:
        return
    text = "Only marked checks are suggested from now on, so mark the others too."
    if amended is not None:
        others = counted(count - amended, "other node")
        text = (
            f"Also marked as checks, to stay in the ranking: {others}. "
            "Unmark any that cannot be observed, with K."
        )
    document.tell(Message(text, Tone.NOTE))


def _has_marks(network: Network) -> bool:
    return any(node.check is not None for node in network.nodes)
