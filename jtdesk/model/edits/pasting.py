"""Copying nodes with their tables and recipes, within a model or into another."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from jtdesk.model import limits
from jtdesk.model.arrays import Floats
from jtdesk.model.copy_names import CopyNames
from jtdesk.model.diagram_layout import Diagram, next_key
from jtdesk.model.edits.causes_and_checks import with_complaint
from jtdesk.model.edits.clones import with_clone
from jtdesk.model.edits.families import with_nodes
from jtdesk.model.edits.linking import holds_table, settled, with_links
from jtdesk.model.edits.named_parameters import parameters_of, with_parameters_for
from jtdesk.model.edits.new_parent import like_states, with_parents
from jtdesk.model.edits.nodes import remove_nodes, without_parents
from jtdesk.model.errors import ModelError
from jtdesk.model.factor import Factor
from jtdesk.model.graphs import reachable
from jtdesk.model.links import members
from jtdesk.model.names import identifier_for, unused
from jtdesk.model.network import Network
from jtdesk.model.node import Family, Node, NodeKey, NodeKind, StateKey
from jtdesk.model.validation import repeated


def clipping_of(network: Network, keys: Collection[NodeKey], notes: Collection[int]) -> Network:
    """A model in which only the copied nodes have positions.

    Their ancestors come along, since they say how to weigh the rows if a parent must be dropped.
    """
    chosen = set(keys)
    others = network.index.keys() - chosen
    drawn = network.diagram.without(others)
    diagram = replace(
        drawn,
        notes=tuple(note for note in drawn.notes if note.key in notes),
        groups=tuple(group for group in network.diagram.groups if group.nodes <= chosen),
    )
    if network.is_undirected and chosen:
        field = remove_nodes(network, others)
        return Network(field.nodes, field.factors, diagram=diagram, cost_unit=network.cost_unit)
    clones: dict[NodeKey, list[NodeKey]] = {}
    for clone, node in network.clones.items():
        clones.setdefault(clone.node, []).append(node.key)
    needed = reachable(
        chosen,
        lambda key: (*network.node(key).parents, network.original(key), *clones.get(key, ())),
    )
    nodes = tuple(node for node in network.nodes if node.key in needed)
    parameters = parameters_of(network, (n for n in nodes if network.original(n.key) in chosen))
    return Network(
        nodes,
        diagram=diagram,
        cost_unit=network.cost_unit,
        parameters=parameters,
        timeline=network.timeline,
    )


def copied_nodes(clipping: Network) -> list[Node]:
    """With their clones."""
    placed = clipping.diagram.positions
    return [node for node in clipping.nodes if clipping.original(node.key) in placed]


def inputs_of(clipping: Network) -> list[Node]:
    """The parents that were not copied. One from an earlier step counts as its node."""
    wanted = {clipping.original(key) for node in copied_nodes(clipping) for key in node.parents}
    wanted -= clipping.diagram.positions.keys()
    return [node for node in clipping.nodes if node.key in wanted]


def matched_states(parent: Node, match: Node) -> dict[StateKey, StateKey] | None:
    """The counterpart of each of a parent's states, if `match` can stand in for it."""
    if (match.kind is NodeKind.UTILITY) != (parent.kind is NodeKind.UTILITY):
        return None
    keys = dict(zip(match.state_names, match.state_keys, strict=True))
    if set(parent.state_names) <= keys.keys():
        return {state.key: keys[state.name] for state in parent.states}
    return like_states(parent, match)


def stand_ins(network: Network, clipping: Network) -> dict[NodeKey, NodeKey]:
    """For each input, the model's node with that identifier and those states."""
    pairs = ((each, network.by_name.get(each.name)) for each in inputs_of(clipping))
    return {
        parent.key: match.key
        for parent, match in pairs
        if match and not match.clone and matched_states(parent, match)
        if set(parent.state_names) <= set(match.state_names)
    }


def dropped_parents(
    network: Network, clipping: Network, inputs: Mapping[NodeKey, NodeKey] | None = None
) -> dict[NodeKey, set[NodeKey]]:
    """The copied nodes that would lose parents in this model, and those parents."""
    inputs = stand_ins(network, clipping) if inputs is None else inputs
    copies = copied_nodes(clipping)
    present = {*inputs, *(node.key for node in copies)}
    for clone, node in clipping.clones.items():
        if clone.node in inputs and network.is_timed(network.node(inputs[clone.node])):
            present.add(node.key)
    lost = {node.key: set(node.parents) - present for node in copies}
    return {key: parents for key, parents in lost.items() if parents}


def paste(
    network: Network,
    clipping: Network,
    row_weights: Mapping[NodeKey, Floats],
    inputs: Mapping[NodeKey, NodeKey] | None = None,
    is_linked: bool = False,
) -> Network:
    """Append the copied nodes, notes and groups. `row_weights` goes by the clipping's keys.

    `inputs` take the place of `stand_ins`. `is_linked` needs a clipping of this very network.
    """
    network, clipping = with_parameters_for(network, clipping)
    copies = copied_nodes(clipping)
    limits.check_node_count(len(network.nodes) + len(copies))
    if copies and network.nodes and network.is_undirected != clipping.is_undirected:
        raise ModelError(
            "Nodes cannot be pasted between a Bayesian network and a Markov random field."
        )
    inputs = stand_ins(network, clipping) if inputs is None else inputs
    dropped = dropped_parents(network, clipping, inputs)
    start = network = _with_time_for(network, clipping, dropped)
    outside = {key: network.node(match) for key, match in inputs.items()}
    for clone, node in clipping.clones.items():
        if clone.step < 0 and clone.node in inputs and network.is_timed(outside[clone.node]):
            network = with_clone(network, clone := replace(clone, node=inputs[clone.node]))
            outside[node.key] = network.clones[clone]
    counterparts = outside | _renamed(network, copies)
    keys = {old: node.key for old, node in counterparts.items()}
    added = []
    for node in copies:
        if node.key in dropped:
            joint = row_weights.__getitem__ if node.key in row_weights else None
            node = without_parents(clipping, node.key, dropped[node.key], joint)
        family = Family(node, tuple(map(clipping.node, node.parents)))
        adopted = replace(
            _adopted(family, counterparts),
            link=None,
            is_static=node.is_static and network.timeline is not None,
            clone=node.clone and replace(node.clone, node=keys[node.clone.node]),
        )
        added.append(with_complaint(adopted, None) if network.complaint else adopted)
    factors = clipping.factors if copies else network.factors
    if copies and factors is not None:
        new = (Factor(tuple(keys[key] for key in each.nodes), each.values) for each in factors)
        factors = (*(network.factors or ()), *new)
    diagram = _merged(network.diagram, clipping.diagram, keys)
    # The unit comes with the first costs, and never relabels those that are there.
    brings_costs = any(node.cost is not None or node.repair_cost is not None for node in added)
    is_first = brings_costs and not (network.cost_unit or network.has_costs)
    unit = clipping.cost_unit if is_first else network.cost_unit
    nodes = (*network.nodes, *added)
    result = replace(network, nodes=nodes, factors=factors, diagram=diagram, cost_unit=unit)
    sets: dict[tuple[bool, int], list[NodeKey]] = {}
    for node in (
        n for n in copies if n.link is not None or (is_linked and holds_table(network, n))
    ):
        link = (False, node.key) if node.link is None else (True, node.link)
        originals = [each.key for each in members(network, node.key)] if is_linked else []
        sets.setdefault(link, originals).append(keys[node.key])
    return settled(with_links(result, sets.values()), start)


def _with_time_for(
    network: Network, clipping: Network, dropped: Mapping[NodeKey, set[NodeKey]]
) -> Network:
    """A model gets time if the copies need it. Its nodes stay outside, and mean what they did."""
    parents = (k for n in copied_nodes(clipping) for k in {*n.parents} - dropped.get(n.key, set()))
    needs_time = any(clipping.node(key).clone for key in parents)
    if (wanted := clipping.timeline) is None or not needs_time:
        return network
    if (timeline := network.timeline) is None:
        static = (replace(node, is_static=True) for node in network.nodes)
        return replace(with_nodes(network, static), timeline=wanted)
    if network.clones and timeline.has_past != wanted.has_past:
        raise ModelError(
            "These nodes cannot be pasted here: one of the two models has tables for the first "
            "step, and the other starts from a step before the first."
        )
    return replace(network, timeline=replace(timeline, has_past=wanted.has_past))


def _renamed(network: Network, copies: list[Node]) -> dict[NodeKey, Node]:
    """An identifier that was made from the title follows it, and any other counts on by itself."""
    names = CopyNames(network.by_name, "_")
    labels = CopyNames((node.label for node in network.nodes), " ")
    result = {}
    for key, node in zip(network.new_node_keys(), copies, strict=False):
        title = node.title and labels.take(node.title)
        follows = title and node.name == identifier_for(node.title)
        name = names.take(unused(identifier_for(title), names.taken) if follows else node.name)
        result[node.key] = replace(node, key=key, name=name, title=title)
        labels.taken.add(title or name)
    return result


def _adopted(family: Family, counterparts: Mapping[NodeKey, Node]) -> Node:
    """The family's node, under its new key and with its parents' counterparts."""
    parents = [counterparts[parent.key] for parent in family.parents]
    if (twice := repeated(parent.key for parent in parents)) is not None:
        label = next(parent.label for parent in parents if parent.key == twice)
        raise ModelError(f"“{label}” cannot stand for two parents of “{family.node.label}”.")
    pairs = zip(family.parents, parents, strict=True)
    states = {old.key: matched_states(old, new) or {} for old, new in pairs}
    copy = counterparts[family.node.key]
    node = replace(family.node, key=copy.key, name=copy.name, title=copy.title)
    return with_parents(Family(node, family.parents), parents, states)


def _merged(old: Diagram, new: Diagram, keys: Mapping[NodeKey, NodeKey]) -> Diagram:
    copied = new.positions.keys()
    titles = CopyNames((group.title for group in old.groups), " ")
    notes = (replace(note, key=key) for key, note in enumerate(new.notes, next_key(old.notes)))
    groups = (
        replace(
            group,
            key=key,
            title=titles.take(group.title),
            nodes=frozenset(keys[member] for member in group.nodes & copied),
        )
        for key, group in enumerate(new.groups, next_key(old.groups))
    )
    return Diagram(
        {**old.positions, **{keys[key]: at for key, at in new.positions.items()}},
        {**old.colours, **{keys[key]: new.colours[key] for key in copied & new.colours}},
        (*old.notes, *notes),
        (*old.groups, *(group for group in groups if group.nodes)),
        old.compact.union(keys[key] for key in copied & new.compact),
    )
