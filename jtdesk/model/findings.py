"""What is known about a node, and named collections of such findings."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from itertools import pairwise

from jtdesk.model.expectations import Expectation
from jtdesk.model.measurements import Range
from jtdesk.model.node import Node, NodeKey, StateKey
from jtdesk.model.numeric_states import is_numeric, number_text, range_text, touched, with_unit


@dataclass(frozen=True, slots=True)
class Is:
    """The node is in this state."""

    state: StateKey
    measured: float | None = None
    """The number that led to the state, if one was given."""
    within: Range | None = None
    """The range that led to it, if that is only a part of the state."""


@dataclass(frozen=True, slots=True)
class IsNot:
    """The node is in none of these states."""

    states: frozenset[StateKey]
    within: Range | None = None
    """The range that led to them, if it cuts through another state. They may then be none."""


@dataclass(frozen=True, slots=True)
class Likelihood:
    """An unreliable report: how probable it would be under each state. One not listed has 0."""

    weights: Mapping[StateKey, float]


@dataclass(frozen=True, slots=True)
class Hold:
    """The node's belief is held at these probabilities, whatever else is found."""

    weights: Mapping[StateKey, float]


@dataclass(frozen=True, slots=True)
class Force:
    """An intervention: the node is set to this state, and its incoming arcs are cut."""

    state: StateKey
    repair: Repair | None = None
    """Given if the node was repaired, and so was not in this state all along."""


@dataclass(frozen=True, slots=True)
class Repair:
    order: int
    """Greater for a later repair."""
    earlier: Evidence = field(hash=False)
    """The findings that it made a thing of the past: those on its node and the descendants."""


Finding = Is | IsNot | Likelihood | Hold | Force
Evidence = Mapping[NodeKey, Finding]


@dataclass(frozen=True)
class Case:
    name: str
    findings: Evidence = field(default_factory=dict)
    note: str = ""
    expectations: tuple[Expectation, ...] = ()


def repair_of(finding: Finding | None) -> Repair | None:
    return finding.repair if isinstance(finding, Force) else None


def repairs_in(evidence: Evidence) -> dict[NodeKey, Repair]:
    """By the repaired node, the oldest first."""
    found = [(key, f.repair) for key, f in evidence.items() if isinstance(f, Force) and f.repair]
    return dict(sorted(found, key=lambda pair: pair[1].order))


def map_findings(
    evidence: Evidence,
    change: Callable[[NodeKey, Finding], Finding | None],
    keys: Mapping[NodeKey, NodeKey] | None = None,
) -> dict[NodeKey, Finding]:
    """Pass every finding through `change`, those from before a repair too. None drops it."""
    changed = {}
    for key, finding in evidence.items():
        new = change(key, finding)
        if isinstance(new, Force) and (repair := repair_of(finding)):
            earlier = map_findings(repair.earlier, change, keys)
            new = replace(new, repair=Repair(repair.order, earlier))
        if new is not None:
            changed[key if keys is None else keys[key]] = new
    return changed


def measurement(finding: Finding) -> Range | None:
    """What the finding says of the node's number, beyond its states."""
    if isinstance(finding, Is) and finding.measured is not None:
        return Range(finding.measured, finding.measured)
    return finding.within if isinstance(finding, Is | IsNot) else None


def finding_within(node: Node, known: Range) -> Is | IsNot | None:
    """The finding that the node's number lies in this range. None if no state holds any of it."""
    if not is_numeric(node) or not (keys := touched(node, known)):
        return None
    if len(keys) == 1:
        return Is(min(keys), within=known)
    return IsNot(frozenset(node.state_keys) - keys, known)


def state_weights(finding: Finding, node: Node) -> list[float]:
    """The finding as one number for each of the node's states, in their order."""
    match finding:
        case Is(state) | Force(state):
            return [float(key == state) for key in node.state_keys]
        case IsNot(states):
            return [float(key not in states) for key in node.state_keys]
        case Likelihood(weights) | Hold(weights):
            return [weights.get(key, 0.0) for key in node.state_keys]


def restricted(finding: Finding, node: Node) -> Finding | None:
    """The finding without states that the node lacks, or None if it then says nothing possible."""
    if (known := measurement(finding)) is not None and not known.is_value:
        return finding_within(node, known)
    keys = node.state_positions
    total = sum(state_weights(finding, node))
    if total == 0:
        return None
    match finding:
        case IsNot(states):
            left = states.intersection(keys)
            return IsNot(left) if left else None
        case Likelihood(weights):
            return Likelihood({key: weights[key] for key in weights if key in keys})
        case Hold(weights) if not weights.keys() <= keys.keys():
            return Hold({key: weights[key] / total for key in weights if key in keys})
    return finding


def range_left(finding: Finding | None, node: Node, unit: str = "") -> str:
    """Such as "below 500", if the finding rules out all intervals but some adjacent ones."""
    if not isinstance(finding, IsNot):
        return ""
    if finding.within is not None:
        return range_text(finding.within, unit)
    every = sorted(s.interval for s in node.states if s.interval and s.interval[0] < s.interval[1])
    left = sorted(s.interval for s in node.states if s.interval and s.key not in finding.states)
    if len(every) < len(node.states) or not 0 < len(left) < len(every):
        return ""
    if any(below[1] != above[0] for below, above in pairwise(left)):
        return ""
    low, high = number_text(left[0][0]), number_text(left[-1][1])
    if left[-1] == every[-1]:
        return f"{with_unit(low, unit)} or more"
    return with_unit(f"below {high}" if left[0] == every[0] else f"{low} to {high}", unit)


def summary(finding: Finding, node: Node) -> str:
    """The finding in a word or two, to stand beside the node's name."""
    match finding:
        case Is(_, measured) if measured is not None:
            return with_unit(number_text(measured), node.unit)
        case Is(within=Range() as known) | IsNot(within=Range() as known):
            return range_text(known, node.unit)
        case Is(state):
            return node.state(state).label
        case Force(repair=Repair()):
            return "repaired"
        case Force(state):
            return f"forced to {node.state(state).label}"
        case IsNot() if left := range_left(finding, node, node.unit):
            return left
        case IsNot(states):
            return "not " + " or ".join(state.label for state in node.states if state.key in states)
        case Likelihood():
            return "reported"
        case Hold():
            return "held"


def describe(finding: Finding, node: Node) -> str:
    """The finding in plain words."""
    match finding:
        case Is(within=None):
            return f"{node.label} = {summary(finding, node)}"
        case Force():
            return f"{node.label} {summary(finding, node)}"
        case Is() | IsNot():
            return f"{node.label} is {summary(finding, node)}"
        case Likelihood():
            return f"the report on {node.label}"
        case Hold():
            return f"the held probabilities of {node.label}"
