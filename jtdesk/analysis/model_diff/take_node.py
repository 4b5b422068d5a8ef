"""Making one node as it is in another model that shares this one's keys."""

from dataclasses import replace

from jtdesk.analysis.model_diff.wording import quoted
from jtdesk.model import limits
from jtdesk.model.carried_expressions import followed
from jtdesk.model.decisions.rules import validate_kind
from jtdesk.model.diagram_layout import Diagram
from jtdesk.model.edits.causes_and_checks import set_complaint
from jtdesk.model.edits.families import with_findings_fitted, with_findings_mapped, with_nodes
from jtdesk.model.edits.named_parameters import parameters_of, with_parameters_taken
from jtdesk.model.errors import CycleError, ModelError
from jtdesk.model.graphs import reachable
from jtdesk.model.network import Network
from jtdesk.model.node import Family, FamilyChange, Node, NodeKey, NodeKind
from jtdesk.model.trends import order_sign
from jtdesk.model.validation import cycle_error, parents_first
from jtdesk.text.phrases import joined


def needed(mine: Network, theirs: Network, *wanted: NodeKey) -> set[NodeKey]:
    """The nodes, and the others that must be taken with them for every table to fit."""

    def has_other_states(key: NodeKey) -> bool:
        if key not in mine.index:
            return True
        a, b = ({s.key: (s.value, s.interval) for s in n.node(key).states} for n in (mine, theirs))
        x, y = (
            (n.is_continuous, n.kind is NodeKind.UTILITY)
            for n in (mine.node(key), theirs.node(key))
        )
        return a != b or x != y

    def needs(key: NodeKey) -> list[NodeKey]:
        if key not in theirs.index:
            return mine.children[key]
        node = theirs.node(key)
        found = [parent for parent in node.parents if has_other_states(parent)]
        if key in mine.index and has_other_states(key):
            found += set(mine.children[key]).intersection(theirs.children[key])
        found += [each.key for clone, each in theirs.clones.items() if clone.node == key]
        if node.clone and has_other_states(node.clone.node):
            found.append(node.clone.node)
        if (namesake := mine.by_name.get(node.name)) and namesake.key in theirs.index:
            found.append(namesake.key)
        return found

    return reachable(wanted, needs)


def take(mine: Network, theirs: Network, *wanted: NodeKey) -> Network:
    """Add, replace or remove the nodes and those `needed`. Raises ModelError if that cannot be."""
    if mine.is_undirected or theirs.is_undirected:
        raise ModelError("The nodes of a Markov random field cannot be taken one by one.")
    if bool(mine.timeline) != bool(theirs.timeline):
        raise ModelError("Only one of the models has time, so nodes cannot be taken one by one.")
    keys = needed(mine, theirs, *wanted)
    for key in keys & mine.index.keys() & theirs.index.keys():
        if mine.node(key).is_static != theirs.node(key).is_static:
            raise ModelError(f"{quoted(mine.node(key))} is outside time in only one of the models.")
    gone = keys - theirs.index.keys()
    taken = {node.key: node for node in theirs.nodes if node.key in keys}
    mine = with_parameters_taken(mine, parameters_of(theirs, taken.values()), keys)
    nodes = {node.key: node for node in mine.nodes if node.key not in gone} | taken
    limits.check_node_count(len(nodes))
    draft = replace(mine, nodes=tuple(nodes.values()), diagram=_drawn(mine, theirs, keys))
    _check_names(mine, theirs, keys)
    _check_arcs(draft, theirs)
    children = {child for each in taken for child in draft.children[each]} - keys
    for each in (*taken, *children):
        validate_kind(draft.family(each))
    families = (*map(theirs.family, taken), *map(mine.family, children))
    result = with_nodes(draft, (_refitted(family, draft) for family in families))
    for each in (*taken, *children):
        result.node(each).definition.validate(result.family(each))
    for owner in theirs.complaint.keys() & keys:
        state = next(each.key for each in theirs.node(owner).states if each.is_complaint)
        result = set_complaint(result, (owner, state))
    turned = {k for k in taken if k in mine.index and mine.node(k).kind is not taken[k].kind}
    result = with_findings_mapped(result, lambda at, found: None if at in turned else found)
    return with_findings_fitted(result.following(mine), keys)


def _check_names(mine: Network, theirs: Network, keys: set[NodeKey]) -> None:
    for node in map(theirs.node, keys & theirs.index.keys()):
        if (namesake := mine.by_name.get(node.name)) and namesake.key not in keys:
            raise ModelError(
                f"Another node has the identifier “{node.name}”. "
                f"Rename or remove {quoted(namesake)} first."
            )


def _check_arcs(draft: Network, theirs: Network) -> None:
    try:
        parents_first(draft)
    except CycleError as error:
        known = set(theirs.arcs())
        arcs = zip(error.cycle, error.cycle[1:], strict=False)
        heads = [quoted(draft.node(b)) for a, b in arcs if (a, b) not in known]
        loop = cycle_error(draft, list(error.cycle), "The arcs would form a loop")
        raise CycleError(f"{loop} Take {joined(heads[:1])} first.", error.cycle) from None


def _refitted(old: Family, network: Network) -> Node:
    """The family's node, for its parents as they are in the network."""
    node, new = old.node, network.family(old.node.key)
    pairs = list(zip(old.parents, new.parents, strict=True))
    if all(a.states == b.states for a, b in pairs):
        return node
    trends = {}
    for a, b in pairs:
        kept = (b.state_positions[key] for key in a.state_keys if key in b.state_positions)
        if way := node.trends.get(a.key, 0) * order_sign(kept):
            trends[a.key] = way
    return replace(followed(FamilyChange(old, new)), trends=trends)


def _drawn(mine: Network, theirs: Network, keys: set[NodeKey]) -> Diagram:
    """A new node keeps its place if the two drawings agree; otherwise the window finds it one."""
    diagram, places = mine.diagram.without(keys - theirs.index.keys()), theirs.diagram.positions
    shared = diagram.positions.keys() & places.keys()
    if 2 * sum(diagram.positions[key] == places[key] for key in shared) < len(shared):
        return diagram
    new = {key: places[key] for key in keys - mine.index.keys() if key in places}
    return replace(diagram, positions={**diagram.positions, **new})
