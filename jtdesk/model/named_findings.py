"""Findings as programs, commands and JSON files write them: by the names of nodes and states."""

import difflib
import math
from collections.abc import Iterable, Mapping, Set
from numbers import Real
from typing import TypeGuard
from unicodedata import normalize

from jtdesk.model.errors import FindingError
from jtdesk.model.findings import Finding, Force, Hold, Is, IsNot, Likelihood, finding_within
from jtdesk.model.measurements import Range
from jtdesk.model.network import Network
from jtdesk.model.node import Family, Node, NodeKey, StateKey
from jtdesk.model.numeric_states import holder, is_numeric, range_text

NamedFindings = Mapping[str, object]

_FORMS = (
    'a state, a list of likelihoods, {"not": [states]}, {"value": number}, '
    'bounds such as {"at_least": 1, "below": 5}, '
    '{"hold": [probabilities]} or {"force": state}'
)
_LOWER, _UPPER = {"above", "at_least"}, {"below", "at_most"}
_LISTED_AT_MOST = 40


def read_findings(network: Network, findings: NamedFindings) -> dict[NodeKey, Finding]:
    if not isinstance(findings, Mapping):
        raise FindingError("Findings must be a mapping from nodes' identifiers to findings.")
    nodes = ((node_named(network, name), written) for name, written in findings.items())
    return {node.key: read_finding(node, written) for node, written in nodes}


def node_named(network: Network, name: str) -> Node:
    if node := network.by_name.get(name):
        return node
    if (at := _same_letters(name, network.by_name)) is not None:
        return network.nodes[at]
    _refuse_wrong_step(network, str(name))
    known = {node.label.casefold(): node.name for node in network.nodes}
    known |= {node.name.casefold(): node.name for node in network.nodes}
    close = difflib.get_close_matches(str(name).casefold(), known, n=1)
    hint = f" Did you mean “{known[close[0]]}”?" if close else ""
    raise FindingError(f"No node has the identifier “{name}”.{hint}")


def _refuse_wrong_step(network: Network, name: str) -> None:
    model, own = network.template, name.partition("@")[0]
    if model is None or model.timeline is None or (node := model.by_name.get(own)) is None:
        return
    if node.is_static:
        raise FindingError(f"“{own}” is outside time, so it takes no step. Write “{own}”.")
    if node.clone is None:
        problem = f"“{own}” needs a step" if own == name else f"“{name}” is at no step of the model"
        raise FindingError(f"{problem}: write “{own}@0” to “{own}@{model.timeline.steps - 1}”.")


def nodes_named(network: Network, name: str) -> list[Node]:
    """As `node_named`, but in an unrolled network a name without a step stands for all steps."""
    if (model := network.template) and (node := model.by_name.get(name)) and model.is_timed(node):
        return [each for each in network.nodes if model.locate(each.key)[0] == node.key]
    return [node_named(network, name)]


def state_named(node: Node, name: object) -> StateKey:
    if isinstance(name, str) and name in node.state_names:
        return node.state_keys[node.state_names.index(name)]
    if (at := _same_letters(name, node.state_names)) is not None:
        return node.state_keys[at]
    listed = ", ".join(node.state_names[:_LISTED_AT_MOST])
    if len(node.states) > _LISTED_AT_MOST:
        listed += f" and {len(node.states) - _LISTED_AT_MOST:,} more"
    shown = f"“{name}”" if isinstance(name, str) else f"{name!r} (a state is given as text)"
    raise FindingError(f"“{node.name}” has no state {shown}. Its states are: {listed}.")


def named_row(family: Family, row: int) -> dict[str, str]:
    """The state of each parent in a row, by identifiers."""
    return {p.name: state.name for p, state in zip(family.parents, family.given(row), strict=True)}


def _same_letters(name: object, names: Iterable[str]) -> int | None:
    """An accent can be part of its letter or follow it, and nobody sees which."""
    wanted = normalize("NFC", name) if isinstance(name, str) else None
    return next((at for at, each in enumerate(names) if normalize("NFC", each) == wanted), None)


def read_finding(node: Node, written: object) -> Finding:
    if isinstance(written, Finding):
        return written
    if is_list(written):
        return Likelihood(_weights(node, written, "likelihoods"))
    if not isinstance(written, Mapping | Set | bytes):
        return Is(state_named(node, written))
    match list(written.items()) if isinstance(written, Mapping) else None:
        case [("not", states)]:
            names = states if is_list(states) or isinstance(states, Set) else [states]
            return IsNot(frozenset(state_named(node, name) for name in names))
        case [("value", value)] if math.isfinite(number := number_or_nan(value)):
            return Is(state_holding(node, number), number)
        case [("hold", probabilities)] if is_list(probabilities):
            weights = _weights(node, probabilities, "held probabilities")
            total = sum(weights.values())
            if abs(total - 1) > 1.001e-3:
                raise FindingError(
                    f"The held probabilities of “{node.name}” sum to {total:g}, not to 1."
                )
            return Hold({key: weight / total for key, weight in weights.items()})
        case [("force", state)]:
            return Force(state_named(node, state))
        case [_, *_] as bounds if dict(bounds).keys() <= _LOWER | _UPPER:
            return _bounded(node, {name: number_or_nan(each) for name, each in bounds})
    raise FindingError(f"The finding on “{node.name}” must be {_FORMS}.")


def _bounded(node: Node, bounds: dict[str, float]) -> Finding:
    lows, highs = ([bounds[name] for name in side & bounds.keys()] for side in (_LOWER, _UPPER))
    low, high = max(lows, default=-math.inf), min(highs, default=math.inf)
    if len(lows) > 1 or len(highs) > 1 or not all(map(math.isfinite, lows + highs)) or low >= high:
        raise FindingError(
            f"The bounds on “{node.name}” must be finite numbers: a lower one, an upper one, or "
            "a lower one and a greater upper one."
        )
    known = Range(low, high, "above" not in bounds, "below" not in bounds)
    if (finding := finding_within(node, known)) is None:
        reason = "" if is_numeric(node) else ": its states are not numeric"
        raise FindingError(f"No state of “{node.name}” is {range_text(known, node.unit)}{reason}.")
    return finding


def state_holding(node: Node, value: float) -> StateKey:
    """The state that holds a measured value. Raises FindingError if there is none."""
    if (key := holder(node, value)) is not None:
        return key
    values = ", ".join(f"{state.value:g}" for state in node.states if state.value is not None)
    if ends := [end for state in node.states for end in state.interval or ()]:
        reason = f"its intervals run from {min(ends):g} to {max(ends):g}"
    else:
        reason = f"its values are {values}" if values else "its states are not numeric"
    raise FindingError(f"No state of “{node.name}” holds {value:g}: {reason}.")


def is_list(written: object) -> TypeGuard[Iterable[object]]:
    is_scalar = isinstance(written, str | bytes) or getattr(written, "ndim", 1) == 0
    return isinstance(written, Iterable) and not (is_scalar or isinstance(written, Mapping | Set))


def number_or_nan(written: object) -> float:
    try:
        return float(written) if isinstance(written, Real) else math.nan
    except OverflowError:
        return math.inf


def _weights(node: Node, written: Iterable[object], what: str) -> dict[StateKey, float]:
    listed = list(written)
    if len(listed) != len(node.states):
        raise FindingError(
            f"“{node.name}” needs {len(node.states)} {what}, one for each state, "
            f"but got {len(listed)}."
        )
    numbers = [number_or_nan(each) for each in listed]
    for state, each, number in zip(node.state_names, listed, numbers, strict=True):
        if not 0 <= number < math.inf:
            given = f"the text “{each[:40]}”" if isinstance(each, str) else f"{number:g}"
            raise FindingError(
                f"The {what} of “{node.name}” must be finite numbers, none negative, "
                f"but “{state}” has {'no number' if given == 'nan' else given}."
            )
    if not any(numbers):
        raise FindingError(f"The {what} of “{node.name}” are all zero.")
    return dict(zip(node.state_keys, numbers, strict=True))
