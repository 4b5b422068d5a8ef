"""The findings entered in the window, and the cases with their expectations."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from sqlalchemy import select

from jtdesk.files.errors import ContentError
from jtdesk.files.native import schema
from jtdesk.files.native.database import Patch, Record, Records, by_owner
from jtdesk.model.address import address_of
from jtdesk.model.expectations import Ahead, Expectation, Within
from jtdesk.model.findings import (
    Case,
    Evidence,
    Finding,
    Force,
    Hold,
    Is,
    IsNot,
    Likelihood,
    Repair,
    repair_of,
)
from jtdesk.model.measurements import Range
from jtdesk.model.network import Network
from jtdesk.model.node import NodeKey, StateKey

_KINDS = {Is: "is", IsNot: "not", Likelihood: "likelihood", Hold: "hold", Force: "force"}


def write(network: Network) -> Records:
    in_cases = [(at, case.findings) for at, case in enumerate(network.cases)]
    return {
        schema.saved_case: [(at, case.name, case.note) for at, case in enumerate(network.cases)],
        **_findings(network, [(None, network.findings), *in_cases], 0),
        schema.expectation: [
            (owner, at, *_expectation_record(network, expectation))
            for owner, case in enumerate(network.cases)
            for at, expectation in enumerate(case.expectations)
        ],
    }


def entered_anew(network: Network) -> Patch:
    """Replaces only the entered findings. Their positions lie below those of the cases'."""
    is_entered = schema.finding.c.saved_case.is_(None)
    is_theirs = schema.finding_state.c.finding.in_(
        select(schema.finding.c.position).where(is_entered)
    )
    start = -sum(1 for _ in _flat(network.findings))
    return Patch(
        [schema.finding_state.delete().where(is_theirs), schema.finding.delete().where(is_entered)],
        _findings(network, [(None, network.findings)], start),
    )


def _findings(network: Network, cases: list[tuple[int | None, Evidence]], start: int) -> Records:
    findings: list[Record] = []
    states: list[Record] = []
    for case, evidence in cases:
        for address, finding, order in _flat(evidence):
            at, (node, step) = start + len(findings), network.locate(address)
            measured = finding.measured if isinstance(finding, Is) else None
            kind = "repair" if repair_of(finding) else _KINDS[type(finding)]
            findings.append((at, case, node, kind, measured, *_bounds(finding), order, step))
            states += [(at, *pair) for pair in _named_states(finding).items()]
    return {schema.finding: findings, schema.finding_state: states}


def _flat(evidence: Evidence) -> Iterator[tuple[NodeKey, Finding, int | None]]:
    """A repair comes after its earlier readings, and they all have its number."""
    for node, finding in evidence.items():
        if repair := repair_of(finding):
            yield from ((key, each, repair.order) for key, each in repair.earlier.items())
        yield node, finding, repair.order if repair else None


def _bounds(finding: Finding) -> Record:
    if not isinstance(finding, Is | IsNot) or (known := finding.within) is None:
        return None, None, None, None
    return *(end if math.isfinite(end) else None for end in known[:2]), *known[2:]


def _expectation_record(network: Network, expectation: Expectation) -> Record:
    node, step = network.locate(expectation.node)
    subject = (node, expectation.state)
    if isinstance(expectation, Within):
        return ("within", *subject, expectation.low, expectation.high, None, None, step, None)
    if expectation.of is None:
        return ("ahead", *subject, None, None, None, None, step, None)
    rival, rival_step = network.locate(expectation.of[0])
    return ("ahead", *subject, None, None, rival, expectation.of[1], step, rival_step)


def _named_states(finding: Finding) -> Mapping[StateKey, float | None]:
    match finding:
        case Is(state) | Force(state):
            return {state: None}
        case IsNot(states):
            return dict.fromkeys(sorted(states))
        case Likelihood(weights) | Hold(weights):
            return weights


def read(records: Records) -> tuple[Evidence, tuple[Case, ...]]:
    states = by_owner(records[schema.finding_state])
    evidence: defaultdict[int | None, dict[NodeKey, Finding]] = defaultdict(dict)
    earlier: defaultdict[tuple[int | None, int], dict[NodeKey, Finding]] = defaultdict(dict)
    for at, case, key, kind, measured, *bounds, order, step in records[schema.finding]:
        node = _address(key, step)
        own = evidence[case] if order is None or kind == "repair" else earlier[case, order]
        if node in own:
            raise ContentError(f"Finding {at} is the second on its node.")
        if kind == "repair" and order is not None and len(states[at]) == 1:
            own[node] = Force(states[at][0][0], Repair(order, earlier.pop((case, order), {})))
        else:
            own[node] = _finding(at, kind, measured, _range(at, *bounds), states[at])
    if earlier:
        raise ContentError("A finding is from before a repair that does not follow it.")
    expected = by_owner(records[schema.expectation])
    cases = (
        Case(name, evidence[at], note, tuple([_expectation(name, each) for each in expected[at]]))
        for at, name, note in records[schema.saved_case]
    )
    return evidence[None], tuple(cases)


def _expectation(case: str, record: Record) -> Expectation:
    match record[1:]:
        case "within", node, state, float(low), float(high), None, None, step, None:
            return Within(_address(node, step), state, low, high)
        case "ahead", node, state, None, None, None, None, step, None:
            return Ahead(_address(node, step), state)
        case "ahead", node, state, None, None, int(rival), int(rival_state), step, rival_step:
            return Ahead(_address(node, step), state, (_address(rival, rival_step), rival_state))
    raise ContentError(f"An expectation of the case “{case}” cannot be read.")


def _address(key: NodeKey, step: int | None) -> NodeKey:
    if step is not None and step < 0:
        raise ContentError("A finding or an expectation is at a step below 0.")
    return address_of(key, step)


def _range(at: int, low: float | None, high: float | None, *includes: bool | None) -> Range | None:
    if low is None and high is None:
        return None
    ends = -math.inf if low is None else low, math.inf if high is None else high
    if not ends[0] < ends[1]:
        raise ContentError(f"The range of finding {at} is empty.")
    return Range(*ends, bool(includes[0]), bool(includes[1]))


def _finding(
    at: int, kind: str, measured: float | None, within: Range | None, states: list[Record]
) -> Finding:
    weights: dict[StateKey, Any] = dict(states)
    match kind, list(weights):
        case "is", [state]:
            return Is(state, measured, within)
        case "force", [state]:
            return Force(state)
        case "not", _:
            return IsNot(frozenset(weights), within)
        case "likelihood", _ if None not in weights.values():
            return Likelihood(weights)
        case "hold", _ if None not in weights.values():
            return Hold(weights)
    raise ContentError(f"Finding {at} cannot be read.")
