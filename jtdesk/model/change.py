"""What differs between two snapshots of a network, and so what the window has to redo.

Only fields that are listed here count as appearance, so a new one is taken to move beliefs.
Whether the engine keeps its tree is not decided here, but by the lowered shapes.
"""

from dataclasses import fields
from enum import Flag, auto
from operator import attrgetter, is_

from jtdesk.model.network import Network
from jtdesk.model.node import Node

_NETWORK_LOOKS = (
    "parameters",
    "title",
    "description",
    "cost_unit",
    "cost_rate",
    "diagram",
    "cases",
    "versions",
    "sheet",
    "case_matching",
    "comments",
    "questionnaires",
)
_NODE_LOOKS = (
    "expressions",
    "name",
    "title",
    "description",
    "unit",
    "check",
    "repair_cost",
    "trends",
    "states",
)

_MODEL = [
    f.name for f in fields(Network) if f.compare and f.name not in (*_NETWORK_LOOKS, "findings")
]
_SETTINGS = [name for name in _MODEL if name not in ("nodes", "factors")]
_model, _network_looks, _node_looks = (
    attrgetter(*each) for each in (_MODEL, _NETWORK_LOOKS, _NODE_LOOKS)
)
_node_shape = attrgetter("key", "kind", "parents", "state_keys", "is_static")
_node_rest = attrgetter(
    *(f.name for f in fields(Node) if f.name not in (*_NODE_LOOKS, "definition"))
)


class Change(Flag):
    NONE = 0
    APPEARANCE = auto()
    """Anything that is saved but moves no belief: names, positions, cases, versions, row status."""
    FINDINGS = auto()
    TABLES = auto()
    STRUCTURE = auto()
    """Nodes, states or arcs came, went or moved."""


def is_same_model(old: Network, new: Network) -> bool:
    """A quick test that at most the workspace differs: the diagram, findings, cases and so on."""
    return all(map(is_, _model(old), _model(new)))


def compare(old: Network, new: Network) -> Change:
    change = Change.NONE
    if old.findings != new.findings:
        change |= Change.FINDINGS
    if _network_looks(old) != _network_looks(new):
        change |= Change.APPEARANCE
    if any(getattr(old, name) != getattr(new, name) for name in _SETTINGS):
        change |= Change.TABLES
    if old.timeline != new.timeline:
        change |= Change.STRUCTURE
    if old.factors != new.factors:
        change |= Change.TABLES if _scopes(old) == _scopes(new) else Change.STRUCTURE
    if len(old.nodes) != len(new.nodes):
        return change | Change.STRUCTURE
    if old.nodes is not new.nodes:
        for before, after in zip(old.nodes, new.nodes, strict=True):
            if before is not after:
                change |= _compare_nodes(before, after)
    return change


def _scopes(network: Network) -> list[tuple[int, ...]] | None:
    return None if network.factors is None else [factor.nodes for factor in network.factors]


def _compare_nodes(old: Node, new: Node) -> Change:
    if _node_shape(old) != _node_shape(new):
        return Change.STRUCTURE
    if old.definition.has_numbers_of(new.definition) and _node_rest(old) == _node_rest(new):
        return Change.NONE if old == new else Change.APPEARANCE
    is_restyled = _node_looks(old) != _node_looks(new)
    return Change.TABLES | Change.APPEARANCE if is_restyled else Change.TABLES
