"""What differs between two snapshots of a network, and so what has to be redone."""

from dataclasses import fields
from enum import Flag, auto
from operator import attrgetter

from jtdesk.model.network import Network
from jtdesk.model.node import Node
from jtdesk.model.recipes.gate import Gate
from jtdesk.model.table import Table

_looks = attrgetter(*(each.name for each in fields(Node) if each.name != "definition"))


class Change(Flag):
    NONE = 0
    APPEARANCE = auto()
    """Anything that is saved but moves no belief: names, positions, cases, versions, row status."""
    FINDINGS = auto()
    TABLES = auto()
    STRUCTURE = auto()


def compare(old: Network, new: Network) -> Change:
    change = Change.NONE
    if old.findings != new.findings:
        change |= Change.FINDINGS
    if (old.title, old.description, old.diagram, old.cases, old.versions) != (
        (new.title, new.description, new.diagram, new.cases, new.versions)
    ):
        change |= Change.APPEARANCE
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
    before, after = old.definition, new.definition
    if (old.key, old.parents, old.state_keys) != (new.key, new.parents, new.state_keys):
        return Change.STRUCTURE
    if type(before) is not type(after) and (isinstance(before, Gate) or isinstance(after, Gate)):
        # A gate enters the junction tree in stages, a table whole.
        return Change.STRUCTURE
    if isinstance(before, Table) and isinstance(after, Table):
        same = before.has_numbers_of(after)
    else:
        same = before == after
    if same:
        return Change.NONE if old == new else Change.APPEARANCE
    return Change.TABLES if _looks(old) == _looks(new) else Change.TABLES | Change.APPEARANCE
