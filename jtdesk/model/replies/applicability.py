"""Whether the nodes that a reply describes still mean what its author saw."""

from jtdesk.model.findings import Evidence, Is
from jtdesk.model.network import Network
from jtdesk.model.node import Node, NodeKey, NodeKind
from jtdesk.model.numeric_states import holder, is_numeric, number_text, numbers_text
from jtdesk.model.reply import Comment, Conditions, Seen, SeenNode


def as_seen(node: Node) -> SeenNode:
    scale = "; ".join(filter(None, [node.unit, *sorted(map(numbers_text, node.states))]))
    return SeenNode(node.label, tuple((state.key, state.label) for state in node.states), scale)


def under_labels(network: Network, seen: Seen) -> Seen:
    """The live page gives identifiers. Where those still hold, labels take their place."""
    result = dict(seen)
    for key, was in seen.items():
        if was.scale is None and key in network.index:
            node = network.node(key)
            labels = {(state.key, state.name): state.label for state in node.states}
            states = tuple((each[0], labels.get(each, each[1])) for each in was.states)
            scale = as_seen(node).scale if set(states) == set(as_seen(node).states) else None
            result[key] = SeenNode(node.label if was.name == node.name else was.name, states, scale)
    return result


def is_there(network: Network, seen: Seen, key: NodeKey) -> bool:
    """A renamed node is the same node, unless another has taken over its name."""
    if key not in network.index:
        return False
    node, name = network.node(key), seen[key].name
    others = (each for each in network.nodes if each is not node)
    return name == node.label or all(name not in (each.label, each.name) for each in others)


def change_of(network: Network, seen: Seen, key: NodeKey) -> str:
    """A sentence on why the node's states no longer mean what they did, or nothing."""
    was = seen[key]
    if key not in network.index:
        return f"“{was.name}” is no longer in the model."
    if not is_there(network, seen, key):
        return f"“{was.name}” is now the name of another node."
    node = network.node(key)
    changed = f"The states of “{node.label}” have changed."
    if {state for state, _ in was.states} != set(node.state_keys):
        return changed
    if was.scale not in (None, as_seen(node).scale):
        return f"The unit or the cut-points of “{node.label}” have changed."
    labels = {state.label for state in node.states}
    labels.update(node.state_names if was.scale is None else ())
    # A range is named by its numbers, so a new name may be a new range.
    may_be_moved = was.scale is None and is_numeric(node)
    return changed if any(may_be_moved or old in labels for old, _ in _renamed(was, node)) else ""


def _renamed(was: SeenNode, node: Node) -> list[tuple[str, str]]:
    pairs = ((name, node.state(key)) for key, name in was.states if key in node.state_positions)
    return [(name, state.label) for name, state in pairs if name != state.label]


def renamings(network: Network, seen: Seen, keys: list[NodeKey]) -> list[str]:
    """Sentences, so that the user can judge whether a new name is a new meaning."""
    pairs = []
    for node in (network.node(key) for key in keys if is_there(network, seen, key)):
        if (was := seen[node.key]).name != node.label:
            pairs.append((was.name, node.label))
        pairs += _renamed(was, node)
    return [f"“{new}” was then called “{old}”." for old, new in pairs]


def change_of_row(network: Network, seen: Seen, key: NodeKey, given: Conditions) -> str:
    """As `change_of`, for a node and the parents that make one of its rows."""
    parents = [each.node for each in given]
    if change := _first_change(network, seen, [key, *parents]):
        return change
    node = network.node(key)
    is_same = sorted(parents) == sorted(node.parents)
    return "" if is_same else f"The parents of “{node.label}” have changed."


def _first_change(network: Network, seen: Seen, keys: list[NodeKey]) -> str:
    return next(filter(None, (change_of(network, seen, key) for key in keys)), "")


def row_of(network: Network, key: NodeKey, given: Conditions) -> int:
    row, states = 0, {each.node: each.state for each in given}
    for parent in network.family(key).parents:
        row = row * len(parent.states) + parent.state_keys.index(states[parent.key])
    return row


def node_of(network: Network, comment: Comment) -> NodeKey | None:
    key = comment.node
    return key if key is not None and is_there(network, comment.seen, key) else None


def change_under(network: Network, comment: Comment) -> str:
    """Why the comment's node, row or case cannot be shown as its author saw it, or nothing."""
    key, seen = comment.node, comment.seen
    if key is not None and comment.row is not None:
        if change := change_of_row(network, seen, key, comment.row):
            return change
    elif key is not None and not is_there(network, seen, key):
        return change_of(network, seen, key)
    for each in comment.case or ():
        # A measured value means the same whatever the cut-points are.
        is_measured = each.value is not None and is_there(network, seen, each.node)
        if not is_measured and (change := change_of(network, seen, each.node)):
            return change
        node = network.node(each.node)
        if node.kind is NodeKind.UTILITY or (
            each.value is not None and holder(node, each.value) is None
        ):
            return f"“{node.label}” no longer takes this finding."
    return ""


def findings_of(network: Network, case: Conditions) -> Evidence:
    """For a case without a `change_under` it."""
    findings = {}
    for key, state, value in case:
        held = state if value is None else holder(network.node(key), value)
        assert held is not None
        findings[key] = Is(held, value)
    return findings


def in_words(seen: Seen, conditions: Conditions) -> str:
    """Such as "Flu = yes, Age = 70"."""
    return ", ".join(
        f"{seen[key].name} = "
        + (number_text(value or 0) if state is None else dict(seen[key].states)[state])
        for key, state, value in conditions
    )
