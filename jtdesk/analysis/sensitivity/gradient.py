"""One belief as a function of each number of the model, all from two propagations."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np
from numpy.typing import ArrayLike

from jtdesk.analysis.diagnosis.causes import Cause
from jtdesk.analysis.sensitivity.covariation import LinearWeights, gate_lines, table_lines
from jtdesk.analysis.sensitivity.parameters import Parameters
from jtdesk.analysis.sensitivity.recipes import RecipeDependence
from jtdesk.analysis.sensitivity.repropagation import Trial, TriedDependence
from jtdesk.engine.engine import Engine
from jtdesk.engine.options import EXACT_METHODS
from jtdesk.inference.queries.derivatives import Split, splits
from jtdesk.lowering.variable_map import VariableMap
from jtdesk.model.arrays import Floats
from jtdesk.model.continuous_refusals import refuse_continuous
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
_TRIED_NODES = 10_000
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
    nonlinear: dict[int, RecipeDependence | TriedDependence]
    """The numbers that do not act linearly. They have NaN in `joint` and `total`."""
    is_exact: bool = True
    """False where continuous nodes are sampled."""
    relevant: Collection[NodeKey] = ()
    """The nodes whose numbers can bear on the belief."""
    shared: Sequence[int] = ()
    """Those of the `nonlinear` numbers that several relevant nodes or steps share."""

    def beliefs_at(self, values: ArrayLike, estimated: Collection[int] = ()) -> Floats:
        """The belief if each number alone took its value. NaN where a recipe cannot take it.

        For the `estimated` numbers, it follows the tangent.
        """
        values = np.broadcast_to(np.asarray(values, np.float64), len(self.parameters))
        # Only probabilities act linearly. A utility has no bearing, and may be huge or not finite.
        result = self._ratio(slice(None), np.where(self.parameters.is_probability, values, 0))
        for at in self.nonlinear:
            if at in estimated:
                step = values[at] - self.parameters.values[at]
                result[at] = self.belief + self.derivatives[at] * step
            else:
                result[at] = self.curve(at, values[at : at + 1])[0]
        return result

    def promising(self, pulls: Floats, least: int) -> list[int]:
        """The `shared` numbers to try, by their pulls: in a small network all, as each is quick."""
        parameters = self.parameters
        shared = (at for at in self.shared if not parameters.is_complement[at])
        count = max(least, _TRIED_NODES // len(parameters.network.nodes))
        return sorted(shared, key=lambda at: -pulls[at])[:count]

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
    has_slopes: bool = True,
) -> list[Sensitivity]:
    """For each single state among `targets`. They share one `parameters`.

    Unless it `has_slopes`, the derivatives that would take difference quotients are left out.
    """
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
                parameters,
                probe.map,
                target,
                split,
                forced | joined,
                measurements,
                has_slopes,
                progress,
            )
            for target, split in zip(targets, found, strict=True)
        ]
    asked = [*evidence, *(node.key for node in nodes), *(n.key for n in network.nodes if n.bounds)]
    relevant = network.with_ancestors(asked) - forced
    tried = [
        at
        for at, named in enumerate(parameters.named, parameters.named_span.start)
        if any(use.node in relevant for use in parameters.uses[named.name])
    ]
    shared: list[int] = []
    for key, sharers in parameters.sharers.items():
        users = relevant.intersection(sharers)
        if users & joined and key in parameters.recipes:
            tried += parameters.free(key)
        elif len(users) > 1:
            shared += parameters.free(key)
    trial = cache(partial(Trial, engine, network, evidence, targets, progress))
    for position, each in enumerate(results):
        each.joint[:, tried + shared] = each.total[:, tried + shared] = np.nan
        each.nonlinear.update(
            {at: TriedDependence(trial, parameters, at, position) for at in shared}
        )
        for at in tried:
            each.nonlinear[at] = dependence = TriedDependence(trial, parameters, at, position)
            each.derivatives[at] = dependence.derivative() if has_slopes else 0
    return [replace(r, is_exact=probe.is_exact, relevant=relevant, shared=shared) for r in results]


def _sensitivity(
    parameters: Parameters,
    variables: VariableMap,
    target: Cause,
    split: Split,
    left_out: set[NodeKey],
    measurements: Measurements,
    has_slopes: bool,
    progress: Progress,
) -> Sensitivity:
    """Of a number with several uses only the derivative is right: it is the sum of theirs."""
    network, shares = parameters.network, split.shares
    lines, derivatives = np.zeros((3, 2, len(parameters))), np.zeros(len(parameters))
    lines[0] = shares[:, None]
    nonlinear: dict[int, RecipeDependence | TriedDependence] = {}
    for key, slopes in _slopes(parameters, variables, split, left_out, measurements).items():
        progress.check()
        node, span = network.node(key), parameters.span(key)
        if isinstance(node.definition, Table):
            rows = node.definition.probabilities
            own = table_lines(rows, slopes.reshape(2, *rows.shape))
            lines[:, :, span] = np.reshape(own, (3, 2, -1))
        elif isinstance(node.definition, NoisyMax):
            lines[:, :, span] = gate_lines(node.definition, network.family(key), slopes)
        elif node.definition.problem is None:
            family = network.family(key)
            numbers = parameters.recipes.get(key) or node.definition.parameters(family)
            for at in parameters.free(key):
                progress.check()
                number = numbers[at - span.start]
                each = RecipeDependence(family, at - span.start, number, slopes, measurements)
                if node.definition.is_linear and number.is_probability:
                    lines[0, :, at] = 0
                    lines[1:, :, at] += each.weights(0), each.weights(1)
                    continue
                nonlinear[at] = each
                slope = each.table_slope() if has_slopes else np.zeros(slopes.shape[1])
                # Falling and rising cells apart, so that rounding can be told from a small effect.
                falling, rising = (slopes @ np.maximum(s, 0) for s in (-slope, slope))
                derivatives[at] += _derivatives(
                    shares, LinearWeights(shares, falling, rising), 1e-8
                )
    if parameters.named:
        lines[:, :, parameters.follows_named] = np.array([shares, (0, 0), (0, 0)])[..., None]
    derivatives += _derivatives(shares, LinearWeights(*lines))
    ends = lines[1:] + lines[0]
    ends[:, :, list(nonlinear)] = np.nan
    belief = float(shares[0])
    return Sensitivity(
        parameters, target, belief, derivatives, ends[:, 0], ends.sum(axis=1), nonlinear
    )


def _slopes(
    parameters: Parameters,
    variables: VariableMap,
    split: Split,
    left_out: set[NodeKey],
    measurements: Measurements,
) -> dict[NodeKey, Floats]:
    """In each node's cells. Those of nodes that have the same cells are added to the first's."""
    network, found = parameters.network, dict[NodeKey, Floats]()
    firsts: dict[int, NodeKey] = {}
    lowered = (variable for variable in split.slopes if variable < len(variables.owners))
    for key in dict.fromkeys(variables.address(variable) for variable in lowered):
        node = network.node(key)
        if key in left_out or (len(node.states) == 1 and not node.is_continuous):
            continue
        is_measured = any(each in measurements for each in (key, *node.parents))
        is_apart = is_measured and not isinstance(node.definition, Table | NoisyMax)
        first = key if is_apart or node.link is None else firsts.setdefault(node.link, key)
        slopes = split.slopes[variables.variable(key)]
        found[first] = found[first] + slopes if first in found else slopes
    return found


def _derivatives(shares: Floats, lines: LinearWeights, rounding: float = _ROUNDING) -> Floats:
    up = shares[1] * lines.at_one[0] + shares[0] * lines.at_zero[1]
    down = shares[1] * lines.at_zero[0] + shares[0] * lines.at_one[1]
    return np.where(np.abs(up - down) > rounding * (up + down), up - down, 0.0)
