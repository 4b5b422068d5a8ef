"""Every number's derivative, or what changes a decision, as the command and Python give them."""

import sys
from dataclasses import dataclass

import numpy as np

from jtdesk.analysis.diagnosis.causes import Cause
from jtdesk.analysis.sensitivity.decision_switches import DecisionSwitches, decision_switches
from jtdesk.analysis.sensitivity.error_bars import ErrorBar, error_bar, has_worth
from jtdesk.analysis.sensitivity.gradient import NEEDS_TABLES, Sensitivity, sensitivities
from jtdesk.analysis.sensitivity.parameters import Parameter, defining_family
from jtdesk.engine.engine import compile_network
from jtdesk.model.errors import JtdeskError
from jtdesk.model.findings import Evidence
from jtdesk.model.named_findings import named_row
from jtdesk.model.network import Network


@dataclass(frozen=True)
class Derivatives:
    network: Network
    target: Cause
    found: Sensitivity
    order: list[int]
    """The steepest first."""
    errors: ErrorBar | None

    def as_dict(self, top: int | None) -> dict[str, object]:
        network, found = self.network, self.found
        node = network.node(self.target.node)
        return {
            "target": {"node": node.name, "state": node.state_names[self.target.position(network)]},
            "belief": found.belief,
            "exact": found.is_exact,
            "parameters": [
                _number_json(found.parameters.network, found.parameters[at])
                | {"derivative": float(found.derivatives[at])}
                for at in self.order[:top]
            ],
            "error_bar": self.errors and _error_json(self.errors, network),
        }


def derivatives(
    network: Network, evidence: Evidence, target: Cause, memory_mb: float | None
) -> Derivatives:
    if network.is_undirected:
        raise JtdeskError(NEEDS_TABLES)
    # Derivatives make a tree of their own, so this method spares one for the whole network.
    engine = compile_network(network, "elimination", "quick", memory_mb)
    (found,) = sensitivities(engine, network, evidence, [target])
    # In single precision, so that rounding does not order cells that tie.
    fractions, powers = np.frexp(np.abs(found.derivatives))
    order = np.argsort(-np.ldexp(fractions.astype(np.float32).astype(float), powers), kind="stable")
    order = order[
        ~found.parameters.follows_named[order] & np.isfinite(found.parameters.values[order])
    ]
    errors = error_bar(found) if has_worth(network) else None
    return Derivatives(network, target, found, order.tolist(), errors)


def switches(
    network: Network, evidence: Evidence, name: str | None, top: int | None, memory_mb: float | None
) -> DecisionSwitches:
    """`name` may give the decision, which must be the next."""
    engine = compile_network(network, "hugin", "quick", memory_mb)
    found = decision_switches(engine, evidence, sys.maxsize if top is None else top)
    decision = found.action.decision
    if name not in (None, decision.name, decision.label):
        raise JtdeskError(f"The next decision is “{decision.label}”, and not “{name}”.")
    return found


def switches_dict(network: Network, found: DecisionSwitches) -> dict[str, object]:
    action, decision = found.action, found.action.decision
    return {
        "decision": decision.name,
        "best": [decision.state_names[at] for at in action.best],
        "expected_utility": found.expected_utility if found.expected_utility > -np.inf else None,
        "exact": found.is_exact,
        "switches": [
            _number_json(network, each.parameter)
            | {"threshold": each.value, "option": decision.state_names[each.option]}
            for each in found.switches
        ],
        "remark": found.remark,
    }


def _number_json(network: Network, parameter: Parameter) -> dict[str, object]:
    family = defining_family(network, parameter.node)
    node, cell = family.node, None if parameter.name else parameter.cell
    return {
        "node": None if parameter.name else node.name,
        **({"name": parameter.name} if parameter.name else {}),
        "state": node.state_names[cell[1]] if cell and parameter.unit is None else None,
        "given": named_row(family, cell[0]) if cell else {},
        "value": parameter.value,
        "label": parameter.label,
        **({"uses": parameter.uses} if parameter.uses > 1 else {}),
    }


def _error_json(errors: ErrorBar, network: Network) -> dict[str, object]:
    rows = [
        {
            "node": defining_family(network, each.node).node.name,
            "given": named_row(defining_family(network, each.node), each.row),
            "worth": each.worth,
            "share": each.share,
        }
        for each in errors.weakest
    ]
    return {
        "deviation": errors.deviation,
        "interval": errors.interval,
        "rows": rows,
        "unrated": errors.unrated,
    }
