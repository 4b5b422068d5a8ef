"""What a model holds that a format has no place for."""

import dataclasses
from collections.abc import Iterable, Iterator
from enum import Flag, auto
from typing import Any

import numpy as np

from jtdesk.files.formats.notices import Notices
from jtdesk.model.decisions.utility import UtilityTable
from jtdesk.model.findings import Case
from jtdesk.model.network import Network
from jtdesk.model.node import Node, NodeKind
from jtdesk.model.table import RowStatus, Table
from jtdesk.model.time_rules import lag_of
from jtdesk.text.phrases import quoted


class Holds(Flag):
    """What a writer takes care of. It reports by itself any part that it cannot write."""

    NOTHING = 0
    FACTORS = auto()
    MODEL_TITLE = auto()
    MODEL_DESCRIPTION = auto()
    TITLES = auto()
    DESCRIPTIONS = auto()
    STATE_TITLES = auto()
    NUMERIC_STATES = auto()
    UNITS = auto()
    ROLES = auto()
    WORTH = auto()
    POSITIONS = auto()
    COLOURS = auto()
    NOTES = auto()
    GROUPS = auto()
    CASES = auto()
    CONTINUOUS = auto()
    DECISIONS = auto()
    COMBINED_UTILITIES = auto()
    FORBIDDEN = auto()
    NO_FORGETTING = auto()
    """Whether a decision knows, without arcs, what earlier ones knew and chose."""


_NEVER = Holds.NOTHING
_LEFT_OUT = "The format has no place for these, so they were left out"
_ACCOUNTED_FOR = {
    Network: {
        "nodes",
        "factors",
        "title",
        "description",
        "diagram",
        "findings",
        "cases",
        "parameters",
        "timeline",
    },
    Node: {
        "key",
        "name",
        "states",
        "definition",
        "parents",
        "title",
        "description",
        "unit",
        "check",
        "expressions",
        "is_continuous",
        "bounds",
        "repair_cost",
        "link",
        "is_static",
        "clone",
    },
    Case: {"name", "findings", "note"},
}


def report_losses(network: Network, holds: Holds, notices: Notices) -> None:
    for needed, what, is_present in _contents(network):
        if is_present and not needed & holds:
            notices.add(_LEFT_OUT, what)
    for what in _other_contents((network, *network.nodes, *network.cases)):
        notices.add(_LEFT_OUT, what)
    for node in network.defined_nodes:
        if node.kind is not NodeKind.CHANCE:
            continue
        if node.definition.has_examples and node.definition.problem is None:
            notices.add("Example numbers were written like any others in", quoted(node.label))
        elif node.definition.is_provisional:
            table = network.table(node.key)
            if table.unfilled_rows.size:
                notices.add("Unfilled rows were written as uniform in", quoted(node.label))
            if table.drafts:
                heading = (
                    "Rows that do not yet sum to 1 were written with their last valid values in"
                )
                notices.add(heading, quoted(node.label))


def _contents(network: Network) -> Iterator[tuple[Holds, str, object]]:
    nodes, diagram = network.nodes, network.diagram
    states = [state for node in nodes for state in node.states]
    tables = [n.definition for n in nodes if isinstance(n.definition, Table) and not lag_of(n)]
    plain = (RowStatus.UNFILLED, RowStatus.ESTIMATED)
    yield Holds.MODEL_TITLE, "the model's title", network.title
    yield Holds.MODEL_DESCRIPTION, "the model's description", network.description
    yield Holds.TITLES, "titles of nodes", any(node.title for node in nodes)
    yield Holds.DESCRIPTIONS, "descriptions of nodes", any(node.description for node in nodes)
    yield Holds.STATE_TITLES, "titles of states", any(state.title for state in states)
    has_numbers = any(state.value is not None or state.interval for state in states)
    yield Holds.NUMERIC_STATES, "values and ranges of states", has_numbers
    yield Holds.UNITS, "units", any(node.unit for node in nodes)
    yield Holds.ROLES, "causes", network.cause_nodes
    yield Holds.ROLES, "checks", any(node.check for node in nodes)
    yield _NEVER, "repair costs", any(node.repair_cost is not None for node in nodes)
    yield _NEVER, "harms of checks", any(node.check and node.check.harm for node in nodes)
    utilities = [n.definition for n in network.utilities if isinstance(n.definition, UtilityTable)]
    yield _NEVER, "sources of utilities", any(any(table.sources) for table in utilities)
    yield _NEVER, "the complaint", network.complaint
    yield _NEVER, "named parameters (their values were written)", network.parameters
    yield Holds.POSITIONS, "positions", diagram.positions
    yield Holds.COLOURS, "colours", diagram.colours
    yield Holds.NOTES, "notes", diagram.notes
    yield Holds.GROUPS, "groups", diagram.groups
    yield Holds.CASES, "cases", network.cases
    yield _NEVER, "the findings now entered", network.findings
    if tables:
        worth, sources, status = (
            np.concatenate([getattr(table, name) for table in tables])
            for name in ("worth", "sources", "status")
        )
        yield Holds.WORTH, "the cases that rows are worth", not np.isnan(worth).all()
        yield _NEVER, "sources of rows", any(sources)
        yield _NEVER, "the status of rows", not np.isin(status, plain).all()


def _other_contents(owners: Iterable[Any]) -> Iterator[str]:
    """A field that is added to the model is reported until a writer learns of it."""
    others = {
        kind: [
            field.name
            for field in dataclasses.fields(kind)
            if field.compare and field.name not in known
        ]
        for kind, known in _ACCOUNTED_FOR.items()
    }
    for owner in owners:
        yield from (name.replace("_", " ") for name in others[type(owner)] if getattr(owner, name))
