"""What each result of each check would make of the next decision."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from jtdesk.engine.engine import Engine
from jtdesk.engine.probe import Probe
from jtdesk.inference.decisions.joints import beliefs_given_each, childless, shape_of
from jtdesk.inference.decisions.utility_parts import advantages, are_best, total
from jtdesk.inference.errors import Impossible
from jtdesk.model.arrays import Flags, Floats
from jtdesk.model.errors import FindingError
from jtdesk.model.findings import Evidence, Likelihood
from jtdesk.model.node import NodeKey, NodeKind
from jtdesk.model.progress import UNWATCHED, Progress


class ResultValues(NamedTuple):
    """An entry for each result, the checks' side by side. Utilities are NaN if it is impossible."""

    log_weight: float
    """Of the findings and the likelihoods, on one scale for all answers of a `CheckValues`."""
    chances: Floats
    options: Floats
    """The expected utility of each option, taken whatever else is observed."""
    is_best: Flags
    """Among those options."""
    best: Floats
    """The expected utility under the best policies."""
    gains: Floats
    """For each check, what knowing it first adds, its cost aside. Exactly 0 if that is nothing."""


@contextmanager
def check_values(
    engine: Engine, evidence: Evidence, checks: Sequence[NodeKey], progress: Progress = UNWATCHED
) -> Iterator["CheckValues"]:
    """Holds the engine as `probe` does. A decision must be open."""
    engine, evidence = engine.after_repairs(evidence, progress)
    with engine.probe(evidence, progress, checks, follows_policies=False) as probe:
        yield CheckValues(probe, checks)


class CheckValues:
    """Held probabilities count as the likelihoods that they are now."""

    def __init__(self, probe: Probe, checks: Sequence[NodeKey]) -> None:
        decisions = probe.diagram.decisions if probe.diagram else None
        settled = decisions.settled(probe.evidence) if decisions else set()
        if decisions is None or not (left := [d for d in decisions.order if d not in settled]):
            raise FindingError("No decision is left to be made.")
        self._probe, self._decisions, self._diagram = probe, decisions, decisions.diagram
        self.decision = left[0]
        self._turn = decisions.order.index(self.decision)
        self._later = decisions.consequences(left)
        chance = (key for key in checks if probe.network.node(key).kind is NodeKind.CHANCE)
        keys = [key for key in chance if key not in self._later]
        self._checks, graph = probe.variables(keys), probe.solver.graph
        self._starts = [0, *accumulate(shape_of(graph, self._checks))]
        spans = (slice(*ends) for ends in pairwise(self._starts))
        self.columns = dict(zip(keys, spans, strict=True))
        """Where each check's results lie. What cannot be known before the decision is left out."""

        *parents, self._variable = self._diagram.families[self._turn]
        self._apart = childless(graph, [self._variable])
        cells = (math.prod(shape_of(graph, scope)) for scope in self._diagram.scopes)
        assert probe.diagram is not None
        self._decider = probe.diagram.decider
        self._is_one_choice = (
            len(left) == 1
            and settled.issuperset(map(probe.map.address, parents))
            and (sum(cells) <= 8 * self._starts[-1] or self._decider.prefers_summary(probe.solver))
        )
        """Whether a propagation for each cell of the utilities serves all checks."""

    def weights(self, key: NodeKey) -> Floats:
        """What the findings give the node's states, for narrowing them."""
        return self._probe.weights[self._probe.span(key)]

    def given(self, likelihoods: Mapping[NodeKey, ArrayLike] | None = None) -> ResultValues | None:
        """With these in place of those nodes' weights. None if they are impossible."""
        probe, weights = self._probe, self._probe.weights.copy()
        for key, likelihood in (likelihoods or {}).items():
            if key in self._later:
                self._decisions.checked({**probe.evidence, key: Likelihood({})})
            weights[probe.span(key)] = likelihood
        try:
            _, beliefs, log_weight = beliefs_given_each(
                probe.solver, weights, (), self._checks, probe.progress
            )
        except Impossible:
            return None
        chances = beliefs[0]
        solve = self._by_cells if self._is_one_choice else self._by_results
        options, best, before = solve(weights, chances)
        possible = np.where(chances[:, None] > 0, best, 0) * chances[:, None]
        after = np.add.reduceat(possible, self._starts[:-1]) if self._checks else possible
        gains, has_forbidden = advantages(after, before).clip(0), self._diagram.has_forbidden
        if has_forbidden:
            gains[advantages(after[:, :1], before[:1]) > 0] = np.inf
        values = total(options, has_forbidden), are_best(options), total(best, has_forbidden)
        return ResultValues(log_weight, chances, *values, gains)

    def _by_cells(self, weights: Floats, chances: Floats) -> tuple[Floats, Floats, Floats]:
        """In parts: each option and the best after each result, and the best before any."""
        probe, graph, decision = self._probe, self._probe.solver.graph, self._variable
        size = graph.sizes[decision]
        # A last column stands for no result at all.
        options = np.zeros((len(chances) + 1, size, self._diagram.part_count))
        for scope, term in zip(self._diagram.scopes, self._diagram.terms, strict=True):
            if not term.any():
                continue
            values = term.reshape(*shape_of(graph, scope), -1)
            if decision in scope:
                values = np.moveaxis(values, scope.index(decision), 0)
            values = values.reshape(size if decision in scope else 1, -1, term.shape[1])
            given = tuple([v for v in (decision,) if v not in self._apart])
            given += tuple([v for v in scope if v != decision])
            cells, beliefs, _ = beliefs_given_each(
                probe.solver, weights, given, self._checks, probe.progress
            )
            joint = cells[:, None] * np.hstack([beliefs, np.ones((len(cells), 1))])
            joint = joint.reshape(-1, values.shape[1], len(options))
            sums = joint.sum(axis=1, keepdims=True)
            shares = joint / np.where(sums > 0, sums, 1)
            options += (shares.transpose(0, 2, 1) @ values).transpose(1, 0, 2)
        options[:, weights[graph.span(decision)] == 0] = np.nan
        options[:-1][chances == 0] = np.nan
        best = options[np.arange(len(options)), are_best(options).argmax(axis=1)]
        return options[:-1], best[:-1], best[-1]

    def _by_results(self, weights: Floats, chances: Floats) -> tuple[Floats, Floats, Floats]:
        """As `_by_cells`, from a solution for each result."""
        probe, graph = self._probe, self._probe.solver.graph
        shape = len(chances), graph.sizes[self._variable], self._diagram.part_count
        options, best = np.full(shape, np.nan), np.full(shape[::2], np.nan)
        for variable, start in zip(self._checks, self._starts, strict=False):
            for state, only in enumerate(np.eye(graph.sizes[variable])):
                if chances[at := start + state] > 0:
                    probe.progress.check()
                    narrowed = weights.copy()
                    narrowed[graph.span(variable)] = only
                    solved = self._decider.decide(probe.solver, narrowed, probe.progress).solved
                    options[at], best[at] = solved.options(self._turn), solved.expected
        before = self._decider.decide(probe.solver, weights, probe.progress).solved.expected
        return options, best, before
