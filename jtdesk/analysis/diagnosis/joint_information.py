"""What each check would tell about the causes taken together: H(check) − E[H(check | causes)].

A cause's node counts by its marked states and "none of them". Few combinations are gone through
one by one. With more, gates over the causes have quick ways of their own, and another check needs
only its joint with the causes that are d-connected to it given the others. Where that is too large,
the combinations are gone through after all: every one, or else a sample, which gives an estimate.
"""

import math
from collections.abc import Collection, Iterable, Sequence, Sized
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from jtdesk.analysis.diagnosis.causes import Cause, nodes_of
from jtdesk.analysis.diagnosis.d_separation import connected
from jtdesk.analysis.diagnosis.mutual_information import (
    ROUNDING,
    CheckJoints,
    check_joints,
    gate_checks,
    x_log_x,
)
from jtdesk.engine.probe import Probe
from jtdesk.inference.compiler import Compiler
from jtdesk.inference.errors import NoRoom
from jtdesk.inference.joint import joint_posterior
from jtdesk.inference.queries.conditioning import PRODUCTS_PER_TABLE, Conditioner, fixes_state
from jtdesk.inference.queries.gate_joint import joint_by_sweep
from jtdesk.inference.queries.sampling import PosteriorSampler
from jtdesk.model.arrays import Floats, Integers
from jtdesk.model.findings import Evidence, Finding, Is, IsNot
from jtdesk.model.node import NodeKey

# Limits count work, never time, so that the same question always has the same answer.
_MOST_WORK = 2e8
"""Products, for all the joint tables and again for all the combinations."""
_FEW_COMBINATIONS = 16
_FEWEST_COMBINATIONS, _MOST_COMBINATIONS = 32, 4096
"""Bounds on what `_MOST_WORK` allows."""
_MOST_CELLS, _SHARED_CELLS = 1 << 18, 1 << 13
"""Of the joint table for one check, and of one that several checks share."""
_QUERY_BYTES = 5e7
_PROPAGATIONS_PER_QUERY = 50
_DRAWS_PER_COMBINATION = 8
_LOWEST_LOG = -600
_NEGLIGIBLE_ERROR = 1e-6
"""Bits that are right to within this count as exact."""


class Information(NamedTuple):
    bits: list[float]
    """In the order of the checks."""
    errors: dict[NodeKey, float]
    """The standard error or a bound, for each check whose bits are an estimate."""


def joint_information(
    probe: Probe, evidence: Evidence, found: CheckJoints, causes: Sequence[Cause]
) -> Information:
    """`causes` is one cause, or all those of `found`."""
    if len(causes) == 1 or not found.checks:
        own = found if found.is_filled else check_joints(probe, causes[:1], found.checks)
        return Information(own.bits(causes[0]).tolist(), {})
    # This is the answer where one node matters, and a lower bound elsewhere.
    alone = np.zeros(len(found.checks))
    if found.is_filled:
        alone = np.max([found.bits(Cause(key)) for key in nodes_of(causes)], axis=0)
    together = _Together(probe, found, causes)
    if together.is_needed_for(together.groups):
        together.work_out(evidence)
    bits = np.maximum(alone, [together.bits.get(key, 0) for key in found.checks])
    return Information(np.where(bits > 100 * ROUNDING, bits, alone).tolist(), together.errors)


class _Together:
    def __init__(self, probe: Probe, found: CheckJoints, causes: Sequence[Cause]) -> None:
        self._probe, self._found = probe, found
        self.bits: dict[NodeKey, float] = {}
        self.errors: dict[NodeKey, float] = {}
        self.groups: dict[NodeKey, Integers] = {}
        """As `Groups`, for the causes' nodes that are still uncertain."""
        self._likeliest: list[int] = []
        solution, marked = probe.solve(nodes_of(causes)), set(causes)
        self._log_evidence = solution.log_evidence or 0.0
        for key in nodes_of(causes):
            beliefs, states = solution.marginals[probe.span(key)], Cause(key).states(probe.network)
            labels = np.array([at if each in marked else -1 for at, each in enumerate(states)])
            groups, is_possible = np.full(len(states), -1), beliefs > 0
            groups[is_possible] = np.unique(labels[is_possible], return_inverse=True)[1]
            if groups.max() > 0:
                self.groups[key] = groups
                self._likeliest.append(int(groups[beliefs.argmax()]))
        self._sizes = [int(groups.max()) + 1 for groups in self.groups.values()]

    def is_needed_for(self, causes: Sized) -> bool:
        """What a check tells about one node may be known already."""
        return len(causes) > (1 if self._found.is_filled else 0)

    def work_out(self, evidence: Evidence) -> None:
        probe, count = self._probe, math.prod(self._sizes)
        if count > _FEW_COMBINATIONS:
            self._take_gates(self._take_determined())
        if len(self.bits) == len(self._found.checks):
            return None
        variables = dict(zip(probe.map.variables(self.groups), self.groups.values(), strict=True))
        conditioner = Conditioner(probe.solver, probe.weights, variables)
        if count <= _FEW_COMBINATIONS and conditioner.cost < math.inf:
            return self._enumerate(conditioner, self._found.checks)
        relevant = self._relevant(evidence)
        self._query_sweeps(relevant)
        self._query({key: relevant[key] for key in self._left() if key in relevant})
        if left := [key for key in relevant if key not in self.bits]:
            conditioner = conditioner.cut(probe.progress)
            most = np.clip(_MOST_WORK / conditioner.cost, _FEWEST_COMBINATIONS, _MOST_COMBINATIONS)
            if count <= int(most):
                self._enumerate(conditioner, left)
            else:
                self._estimate(conditioner, left, int(most))

    def _left(self) -> list[NodeKey]:
        return [key for key in self._found.checks if key not in self.bits]

    def _entropy(self, check: NodeKey) -> float:
        return float(-x_log_x(self._found.chances[self._found.columns[check]]).sum())

    def _take_determined(self) -> Collection[int]:
        """A check that the causes settle, as a fault tree's gate, tells all its own entropy.

        Returns all the variables that they settle.
        """
        probe, graph = self._probe, self._probe.solver.graph
        if not (graph.gates and graph.is_directed):
            return ()
        fixed = [key for key, groups in self.groups.items() if fixes_state(groups)]
        fixed += [key for key in probe.evidence if np.count_nonzero(self._weights(key)) == 1]
        settled = graph.determined_by(probe.map.variables(fixed))
        for key in self._left():
            if probe.map.variable(key) in settled:
                self.bits[key] = self._entropy(key)
        return settled

    def _weights(self, key: NodeKey) -> Floats:
        return self._probe.weights[self._probe.span(key)]

    def _take_gates(self, settled: Collection[int]) -> None:
        """The checks that are noisy gates over the causes, or over what those settle."""
        probe = self._probe
        if (gates := gate_checks(probe, list(self.groups), self._left())) is None:
            return
        alike = np.arange(len(probe.weights))
        for node in (n for n in probe.map.nodes if probe.map.variable(n.key) not in settled):
            own, is_possible = alike[probe.span(node.key)], self._weights(node.key) > 0
            groups = self.groups.get(node.key, is_possible - 1) + 1
            own[:] = np.where(groups > 0, own[(groups[:, None] == groups).argmax(axis=1)], own)
        keys = {variable: probe.map.address(variable) for variable in gates.variables}
        before = {variable: self._entropy(key) for variable, key in keys.items()}
        for variable, (bits, error) in gates.entropies(alike, np.array([*before.values()])).items():
            self.bits[keys[variable]] = before[variable] - bits
            if error > _NEGLIGIBLE_ERROR:
                self.errors[keys[variable]] = error

    def _relevant(self, evidence: Evidence) -> dict[NodeKey, set[NodeKey]]:
        """For each check that needs the work, the causes that bear on it given the others."""
        network, given = self._probe.network, dict[NodeKey, Finding](evidence)
        for key, groups in self.groups.items():
            state = network.node(key).state_keys[0]
            given[key] = Is(state) if fixes_state(groups) else IsNot(frozenset([state]))
        relevant: dict[NodeKey, set[NodeKey]] = {key: set() for key in self._left()}
        for cause, reached in zip(self.groups, connected(network, given, self.groups), strict=True):
            self._probe.progress.check()
            for key in reached & relevant.keys():
                relevant[key].add(cause)
        return {key: causes for key, causes in relevant.items() if self.is_needed_for(causes)}

    def _cells(self, keys: Iterable[NodeKey]) -> int:
        return math.prod(len(self._probe.map.node(key).states) for key in keys)

    def _query_sweeps(self, relevant: dict[NodeKey, set[NodeKey]]) -> None:
        """Exact bits for the checks whose joint with their causes takes few sweeps."""
        probe = self._probe
        for key, causes in relevant.items():
            variables = probe.map.variables([*sorted(causes), key])
            joint = joint_by_sweep(
                probe.solver, probe.weights, variables, _MOST_WORK, probe.progress
            )
            if joint is not None:
                self._take(joint, sorted(causes), [key])

    def _query(self, relevant: dict[NodeKey, set[NodeKey]]) -> None:
        """Exact bits from joint tables, each shared by as many checks as fit."""
        probe, tables = self._probe, list[set[NodeKey]]()
        work = _PROPAGATIONS_PER_QUERY * PRODUCTS_PER_TABLE * len(probe.solver.graph.tables)
        for key in sorted(relevant, key=lambda key: -len(relevant[key])):
            own = {key, *relevant[key]}
            if self._cells(own) > _MOST_CELLS:
                continue
            if shared := next((t for t in tables if self._cells(t | own) <= _SHARED_CELLS), None):
                shared |= own
            elif (len(tables) + 1) * work <= _MOST_WORK:
                tables.append(own)
            else:
                return  # The combinations have to be gone through anyway.
        compiler = Compiler("min-fill", min(_QUERY_BYTES, probe.solver.compiler.budget))
        for table in tables:
            causes, checks = sorted(table & self.groups.keys()), sorted(table - self.groups.keys())
            variables = probe.map.variables([*causes, *checks])
            with suppress(NoRoom):
                joint = joint_posterior(
                    probe.solver.graph, probe.weights, variables, compiler, probe.progress
                )
                self._take(joint, causes, checks)

    def _take(self, joint: Floats, causes: list[NodeKey], checks: list[NodeKey]) -> None:
        rows = np.zeros(1, np.int64)
        for groups in map(self.groups.__getitem__, causes):
            rows = np.add.outer(rows * (groups.max() + 1), groups.clip(0)).ravel()
        for at, key in enumerate(checks):
            size = self._cells([key])
            pair = np.zeros((rows.max() + 1, size))
            by_state = joint.reshape(len(rows), self._cells(checks[:at]), size, -1)
            np.add.at(pair, rows, by_state.sum(axis=(1, 3)))
            apart = x_log_x(pair.sum(axis=0)).sum() + x_log_x(pair.sum(axis=1)).sum()
            self.bits[key] = float(x_log_x(pair).sum() - apart)

    def _enumerate(self, conditioner: Conditioner, checks: Sequence[NodeKey]) -> None:
        every = np.transpose(np.unravel_index(np.arange(math.prod(self._sizes)), self._sizes))
        chances, gains, _ = self._gains(conditioner, checks, every)
        self.bits.update(zip(checks, (chances @ gains / chances.sum()).tolist(), strict=True))

    def _estimate(self, conditioner: Conditioner, checks: Sequence[NodeKey], most: int) -> None:
        """Each combination's exact probability is known, so only the rarer ones add error.

        It is weighted by its chance of being in the sample (Horvitz and Thompson, 1952).
        """
        combinations, certain, draws = self._sample(most)
        chances, *measures = self._gains(conditioner, checks, combinations)
        with np.errstate(divide="ignore"):
            included = -np.expm1(draws * np.log1p(-np.minimum(chances, 1)))
        included[:certain] = 1
        weights = chances / np.maximum(included, 1e-300)
        weights /= weights.sum()
        # Both measures have the same mean. Which varies less depends on the check.
        means = weights @ np.array(measures)
        variances = weights**2 * (1 - included) @ (measures - means[:, None]) ** 2
        bits = np.choose(variances.argmin(axis=0), means)
        self.bits.update(zip(checks, bits.tolist(), strict=True))
        self.errors.update(zip(checks, np.sqrt(variances.min(axis=0)).tolist(), strict=True))

    def _sample(self, most: int) -> tuple[Integers, int, int]:
        """Distinct combinations, how many of the first were not drawn, and the number of draws."""
        probe, base = self._probe, self._likeliest
        # One step from the likeliest states, so that no cause is missed for being rare.
        steps = [
            (*base[:at], group, *base[at + 1 :])
            for at, size in enumerate(self._sizes)
            for group in range(size)
        ]
        distinct = dict.fromkeys(list(dict.fromkeys(steps))[: most // 2])
        certain, variables = len(distinct), probe.map.variables(self.groups)
        sampler = PosteriorSampler(probe.solver, probe.weights, probe.progress, variables)
        rng = np.random.default_rng(0)
        states = sampler.draw(_DRAWS_PER_COMBINATION * most, variables, rng, probe.progress)
        drawn = [groups[own] for groups, own in zip(self.groups.values(), states.T, strict=True)]
        draws = 0
        while draws < len(states) and len(distinct) < most:
            distinct[tuple([int(column[draws]) for column in drawn])] = None
            draws += 1
        return np.array(list(distinct)), certain, draws

    def _gains(
        self, conditioner: Conditioner, checks: Sequence[NodeKey], combinations: Integers
    ) -> tuple[Floats, Floats, Floats]:
        """Each combination's probability; and for each check, the divergence of its beliefs given
        that combination from those of now, and the fall in their entropy."""
        probe, found = self._probe, self._found
        given, logs = conditioner.beliefs(combinations, probe.map.variables(checks), probe.progress)
        spans = [found.chances[found.columns[key]] for key in checks]
        now, starts = np.concatenate(spans), np.cumsum([0, *map(len, spans[:-1])])
        terms = x_log_x(given)
        divergence = np.add.reduceat(terms - given * np.log2(np.maximum(now, 1e-300)), starts, 1)
        fall = np.add.reduceat(terms - x_log_x(now), starts, 1)
        # Hundreds of causes can take every combination below the range of a float.
        chances = np.exp(np.maximum(logs - self._log_evidence, _LOWEST_LOG)) * (logs > -np.inf)
        return chances, divergence, fall
