"""Linked nodes, which share one definition. `edits/linking.py` keeps them so after an edit."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from jtdesk.model.errors import ModelError
from jtdesk.model.network import Network
from jtdesk.model.node import Family, KeyMap, Node, NodeKey, NodeKind, State, StateKey
from jtdesk.model.recipes.formula.family_defaults import scales_of
from jtdesk.model.recipes.formula.formula_text import FormulaText


def linked_sets(network: Network) -> dict[int, list[Node]]:
    """The members of each link that has two or more, in the network's order."""
    if (kept := vars(network).get("_linked_sets")) is None:
        found: dict[int, list[Node]] = {}
        for node in network.nodes:
            if node.link is not None:
                found.setdefault(node.link, []).append(node)
        kept = vars(network)["_linked_sets"] = {at: each for at, each in found.items() if each[1:]}
    return kept


def members(network: Network, key: NodeKey) -> list[Node]:
    """All that share the node's definition, itself included."""
    node = network.node(key)
    return [node] if node.link is None else linked_sets(network).get(node.link, [node])


def defined_like(source: Family, target: Family) -> Node:
    """The target's node with the source's definition, expressions and fit."""
    pairs = list(zip(source.parents, target.parents, strict=True))
    keys = KeyMap(
        {a.key: b.key for a, b in pairs},
        {a.key: dict(zip(a.state_keys, b.state_keys, strict=True)) for a, b in pairs},
        dict(zip(source.node.state_keys, target.node.state_keys, strict=True)),
    )
    return replace(
        target.node,
        definition=source.node.definition.remap(keys),
        # A copy, which tells `with_nodes` that they already fit.
        expressions=dict(source.node.expressions),
        fit=source.node.fit,
    )


def with_shared(network: Network, changed: Iterable[Node]) -> Network:
    """Swap in nodes with new definitions, and give those to all that are linked to them.

    States and parents must be as they were. Of several members of one link, the first counts.
    """
    new: dict[NodeKey, Node] = {}
    for node in (node for node in changed if node.key not in new):
        source = replace(network.family(node.key), node=node)
        for other in members(network, node.key):
            is_own = other.key == node.key
            new[other.key] = node if is_own else defined_like(source, network.family(other.key))
    return replace(network, nodes=tuple([new.get(node.key, node) for node in network.nodes]))


def state_meanings(node: Node) -> list[object]:
    """What linked nodes have in common besides their definition. Marks are each one's own."""
    states = [(s.name, s.title, s.value, s.interval) for s in node.states]
    return [node.kind, node.is_continuous, node.bounds, node.unit, states]


def states_like(
    before: Node, states: Iterable[State], node: Node, fresh: Iterator[StateKey]
) -> tuple[State, ...]:
    """For `node`, what these states are for `before`. It keeps its own keys and marks."""
    own = dict(zip(before.state_keys, node.states, strict=True))
    pairs = ((new, own.get(new.key) or State(next(fresh), "")) for new in states)
    return tuple(
        replace(new, key=old.key, is_cause=old.is_cause, is_complaint=old.is_complaint)
        for new, old in pairs
    )


def can_share(source: Family, target: Family) -> bool:
    """Whether the source's definition says the same in the target's family."""
    if state_meanings(source.node) != state_meanings(target.node):
        return False
    if source.parent_sizes != target.parent_sizes:
        return False
    if [*map(_role, source.parents)] != [*map(_role, target.parents)]:
        return False
    if not isinstance(source.node.definition, FormulaText):
        return True
    # A formula holds the numbers that its parents' states stand for.
    formula = defined_like(source, target).definition
    assert isinstance(formula, FormulaText)
    return formula.scales == scales_of(formula.tokens, target, formula.ones)


def _role(parent: Node) -> tuple[bool, bool]:
    return parent.kind is NodeKind.UTILITY, parent.is_continuous


def is_shared(source: Family, target: Family) -> bool:
    """Whether the two have one definition."""
    if not can_share(source, target):
        return False
    wanted, node = defined_like(source, target), target.node
    one, other = wanted.definition, node.definition
    if isinstance(one, FormulaText) and isinstance(other, FormulaText) and one.reads_like(other):
        # Each spells its own parents' names.
        one = replace(one, tokens=other.tokens)
    return (one, wanted.expressions, wanted.fit) == (other, node.expressions, node.fit)


def validate_links(network: Network) -> None:
    """An unrolled network is true if its template is."""
    for first, *others in linked_sets(network).values() if network.template is None else ():
        source = network.family(first.key)
        for node in others:
            if node.kind is NodeKind.DECISION:
                # Once unrolled, it knows more at each step.
                is_true = state_meanings(node) == state_meanings(first)
            else:
                is_true = is_shared(source, network.family(node.key))
            if network.is_undirected or not is_true:
                raise ModelError(
                    f"“{first.label}” and “{node.label}” are linked, but their states, parents "
                    "or numbers differ."
                )
