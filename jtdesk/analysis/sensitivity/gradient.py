"""One belief as a function of each number of the model, all from two propagations."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from jtdesk.analysis.diagnosis.causes import Cause
from jtdesk.analysis.sensitivity.covariation import LinearWeights, gate_lines, table_lines
from jtdesk.analysis.sensitivity.parameters import Parameters
from jtdesk.analysis.sensitivity.recipes import RecipeDependence
from jtdesk.analysis.sensitivity.trial import NamedDependence, Trial
from jtdesk.engine.engine import Engine
from jtdesk.engine.options import EXACT_METHODS
from jtdesk.inference.queries.derivatives import Split, splits
from jtdesk.lowering.variable_map import VariableMap
from jtdesk.model.arrays import Floats
from jtdesk.model.continuous import refuse_continuous
from jtdesk.model.decisions.rules import need_chance_node
from jtdesk.model.decisions.undecided import refuse_undecided
from jtdesk.model.errors import JtdeskError
from jtdesk.model.findings import Evidence, Force, measurement
from jtdesk.model.measurements import Measurements
from jtdesk.model.network import Network
from jtdesk.model.node import NodeKey
from jtdesk.model.progress import UNWATCHED, Progress
from jtdesk.model.recipes.noisy_max import NoisyMax
from jtdesk.model.table import Table

NEEDS_TABLES = (
    "Sensitivity is about tables of probabilities, and a Markov random field has factors instead."
)
_ROUNDING = 1e-13
"""A difference this small, as a share of its terms, is 0."""


@dataclass(frozen=True, eq=False)
class Sensitivity:
    """Arrays have one entry for each of `parameters`. Holds count as fixed likelihoods.

    With one number at x, P(target, findings) is `(1 - x) * joint[0] + x * joint[1]`, and
    P(findings) is the same in `total`. Both are scaled so that the latter is now 1.
    """

    parameters: Parameters
    target: Cause
    belief: float
    derivatives: Floats
    joint: Floats
    total: Floats
    nonlinear: dict[int, RecipeDependence | NamedDependence]
    """The numbers that do not act linearly. They have NaN in `joint` and `total`."""
    is_exact: bool = True
    """False where continuous nodes are sampled."""

    def beliefs_at(self, values: ArrayLike) -> Floats:
        """The belief if each number alone took its value. NaN where a recipe cannot take it."""
        values = np.broadcast_to(np.asarray(values, np.float64), len(self.parameters))
        # Only probabilities act linearly. A utility has no bearing, and may be huge or not finite.
        result = self._ratio(slice(None), np.where(self.parameters.is_probability, values, 0))
        for at in self.nonlinear:
            result[at] = self.curve(at, values[at : at + 1])[0]
        return result

    def curve(self, at: int, values: ArrayLike) -> Floats:
        """The belief at several values of one number."""
        values = np.atleast_1d(np.asarray(values, np.float64))
        if at not in self.nonlinear:
            return self._ratio(at, values)
        weights = np.array([self.nonlinear[at].weights(value) for value in values.tolist()])
        with np.errstate(invalid="ignore"):
            return np.asarray(weights[:, 0] / weights.sum(axis=1))

    def _ratio(self, at: int | slice, values: Floats) -> Floats:
        joint, total = (
            (1 - values) * e[0, at] + values * e[1, at] for e in (self.joint, self.total)
        )
        # If an end rules out the findings, the belief is the same all the way to it.
        return np.asarray(
            np.divide(joint, total, out=np.full(len(values), self.belief), where=total != 0)
        )


def sensitivities(
    engine: Engine,
    network: Network,
    evidence: Evidence,
    targets: Sequence[Cause],
    progress: Progress = UNWATCHED,
) -> list[Sensitivity]:
    """For each single state among `targets`. They share one `parameters`."""
    if network.is_undirected:
        raise JtdeskError(NEEDS_TABLES)
    if engine.method not in EXACT_METHODS:
        raise JtdeskError(f"Sensitivity needs an exact method, and “{engine.method}” estimates.")
    parameters = Parameters(network)
    forced = {key for key, finding in evidence.items() if isinstance(finding, Force)}
    measurements = {key: known for key, each in evidence.items() if (known := measurement(each))}
    nodes = [network.node(each.node) for each in targets]
    for node in nodes:
        need_chance_node(node, "it has no belief to examine")
    refuse_undecided(network, evidence, {node.key for node in nodes}, "Examining this belief")
    refuse_continuous((node for node in nodes if len(node.states) == 1), "Sensitivity")
    with engine.probe(evidence, progress, [node.key for node in nodes]) as probe:
        # These have no tables of their own, so their numbers are tried like named ones.
        joined = probe.continuous.without_tables if probe.continuous else set()
        states = [(probe.map.variable(each.node), each.position(network)) for each in targets]
        found = splits(probe.solver, probe.weights, states, progress)
        results = [
            _sensitivity(
                parameters, probe.map, target, split, forced | joined, measurements, progress
            )
            for target, split in zip(targets, found, strict=True)
        ]
    asked = [*evidence, *(node.key for node in nodes), *(n.key for n in network.nodes if n.bounds)]
    relevant = network.with_ancestors(asked) - forced if parameters.named or joined else set()
    tried = [
        at
        for at, named in enumerate(parameters.named, parameters.named_span.start)
        if any(use.node in relevant for use in parameters.uses[named.name])
    ]
    for key in sorted(joined & relevant):
        numbers = enumerate(parameters.recipes.get(key, ()), parameters.span(key).start)
        tried += [at for at, n in numbers if not (n.is_fixed or parameters.follows_named[at])]
    trial = None
    for at in tried:
        trial = trial or Trial(engine, network, evidence, targets, progress)
        number = parameters[at]
        users = relevant.intersection(use.node for use in parameters.uses.get(number.name, ()))
        for position, each in enumerate(results):
            each.nonlinear[at] = dependence = NamedDependence(trial, number, position, users)
            each.derivatives[at] = dependence.derivative()
            each.joint[:, at] = each.total[:, at] = np.nan
    return [replace(each, is_exact=probe.is_exact) for each in results]


def _sensitivity(
    parameters: Parameters,
    variables: VariableMap,
    target: Cause,
    split: Split,
    left_out: set[NodeKey],
    measurements: Measurements,
    progress: Progress,
) -> Sensitivity:
    network, shares = parameters.network, split.shares
    lines = np.zeros((3, 2, len(parameters)))
    lines[0] = shares[:, None]
    nonlinear = {}
    lowered = (variable for variable in split.slopes if variable < len(variables.owners))
    for key in dict.fromkeys(variables.address(variable) for variable in lowered):
        progress.check()
        node, span = network.node(key), parameters.span(key)
        slopes = split.slopes[variables.variable(key)]
        if key in left_out or (len(node.states) == 1 and not node.is_continuous):
            continue
        if isinstance(node.definition, Table):
            rows = node.definition.probabilities
            own = table_lines(rows, slopes.reshape(2, *rows.shape))
            lines[:, :, span] = np.reshape(own, (3, 2, -1))
        elif isinstance(node.definition, NoisyMax):
            lines[:, :, span] = gate_lines(node.definition, network.family(key), slopes)
        elif node.definition.problem is None:
            for position, number in enumerate(parameters.recipes[key]):
                if number.is_fixed or parameters.follows_named[span.start + position]:
                    continue
                at = span.start + position
                dependence = RecipeDependence(
                    network.family(key), position, number, slopes, measurements
                )
                if node.definition.is_linear and number.is_probability:
                    lines[:, :, at] = np.zeros(2), dependence.weights(0), dependence.weights(1)
                else:
                    nonlinear[at] = dependence
    if parameters.named:
        lines[:, :, parameters.follows_named] = np.array([shares, (0, 0), (0, 0)])[..., None]
    derivatives = _derivatives(shares, LinearWeights(*lines))
    ends = lines[1:] + lines[0]
    for at, dependence in nonlinear.items():
        progress.check()
        slope, ends[:, :, at] = dependence.table_slope(), np.nan
        # Cells that fall and cells that rise, so that rounding can be told from a small effect.
        falling, rising = (dependence.slopes @ np.maximum(s, 0) for s in (-slope, slope))
        derivatives[at] = _derivatives(shares, LinearWeights(shares, falling, rising), 1e-8)
    return Sensitivity(
        parameters,
        target,
        float(shares[0]),
        derivatives,
        ends[:, 0],
        ends.sum(axis=1),
        {**nonlinear},
    )


def _derivatives(shares: Floats, lines: LinearWeights, rounding: float = _ROUNDING) -> Floats:
    up = shares[1] * lines.at_one[0] + shares[0] * lines.at_zero[1]
    down = shares[1] * lines.at_zero[0] + shares[0] * lines.at_one[1]
    return np.where(np.abs(up - down) > rounding * (up + down), up - down, 0.0)
