"""Any other equations, as weighted samples of their numbers.

Numbers are drawn for each row: each combination of the discrete parents that the findings leave
open. Values and discrete children are not drawn, but weigh the samples by their last distribution.
"""

import math
from collections.abc import Collection, Mapping
from contextlib import suppress
from copy import copy
from typing import Self

import numpy as np

from jtdesk.inference.errors import NoSampleFits
from jtdesk.inference.estimates.adaptive_importance import (
    MOST_ADAPTED,
    MULTIPLE,
    Proposal,
    adapt,
    sample,
)
from jtdesk.lowering.continuous.draws import Draws
from jtdesk.lowering.continuous.part import (
    SAMPLE,
    Factor,
    Joint,
    Part,
    Reading,
    draw_given_state,
    pieces_of,
)
from jtdesk.lowering.continuous.plan import Plan, cell_count
from jtdesk.lowering.continuous.sample_statistics import is_unsteady, robust_spread
from jtdesk.lowering.density import Density, Mixture, Tabulated, weighted_sum
from jtdesk.model.arrays import Floats, Integers
from jtdesk.model.measurements import MeasuredTable, Range
from jtdesk.model.node import Node, NodeKey
from jtdesk.model.numeric_states import WHOLE_LINE, Interval, reaches
from jtdesk.model.progress import Progress
from jtdesk.model.recipes.formula.conditional_distribution import (
    Conditional,
    Points,
    every_row,
    interval_of,
    scaled_table,
)
from jtdesk.model.recipes.formula.distribution_mixtures import ATOM

_WORK, _MOST_SAMPLES, _LEAST_SAMPLES, _LEAST_IN_ROW = 1_600_000, 131_072, 4096, 32
_MOST_GROUPS = 160
_MOST_LOST = 1e-3
"""A formula may be without an answer this often, as a spread that is normal is."""
_WIDER = 5
_LINE_COST, _MOST_COST = 10, 3
"""How often a line works out its members, and by how much that may cut the samples."""
_MOST_DIRECTIONS = 6


class Sampled(Part):
    def __init__(
        self, plan: Plan, weights: Mapping[NodeKey, Floats], seed: int, progress: Progress
    ) -> None:
        """`weights` are what the findings give the states of the plan's discrete nodes."""
        self.plan, self._weights, self._seed = plan, weights, seed
        self.members = [*plan.drawn, *plan.weighing]
        rows = every_row(plan.parents)
        is_open = np.ones(rows.size, bool)
        for key, states in rows.states.items():
            is_open &= weights[key][states] > 0
        self._rows = {key: states[is_open] for key, states in rows.states.items()}
        self._row_count = int(is_open.sum())
        self._draws = Draws(plan, self._rows, self._row_count, seed)
        self._dimensions, self.is_exact = self._draws.dimensions, not self._draws.dimensions
        self._proposal: Proposal | None = None
        self._is_pooled = False
        self._adapt(progress)
        self.wants_focus = self._row_count > 8 and not (self.is_exact or plan.keeps_samples)
        shares = np.full(self._row_count, 0.125 if self.wants_focus else 1)
        if (fit := self._proposal) and not fit.is_settled and self._is_pooled:
            # The rows disagree on where the posterior lies, so their one fit is a last resort.
            with suppress(NoSampleFits):
                self._proposal = None
                self._sample(shares, progress)
                return
            self._proposal = fit
        self._sample(shares, progress)

    @property
    def _budget(self) -> int:
        if self.plan.keeps_samples:
            return {1: 512, 2: 4096}.get(self._dimensions, 16384) * min(self._row_count, 4)
        width = len(self.members) + self._dimensions / 2 + cell_count(self.plan.others) / 2
        is_hard = self._dimensions > 1 or (self._proposal and not self._proposal.is_settled)
        most = _MOST_SAMPLES if is_hard else 4096 * min(self._row_count, 16)
        lined = self._draws.behind(m for m in self.members if m.node.key in self._draws.lines)
        budget = min(_WORK / width, most) / min(1 + _LINE_COST * len(lined) / width, _MOST_COST)
        return int(max(budget, _LEAST_SAMPLES))

    def shares(self, joint: Joint) -> Floats:
        """Each row's posterior over the mean one. Rounded, so that a slight change is none."""
        rows = np.bincount(self._row_of, self._posterior(joint), self._row_count)
        return np.asarray(np.round(np.sqrt(rows * self._row_count) * 4) ** 2 / 16)

    def focused(self, shares: Floats, progress: Progress) -> Self:
        """With its full count of samples, most of them in the rows that the findings favour."""
        twin = copy(self)
        twin.wants_focus = False
        twin._sample(0.15 + 0.85 * shares, progress)
        return twin

    def _adapt(self, progress: Progress) -> None:
        plan, draws = self.plan, self._draws
        limits = {m: ends for m in plan.drawn if (ends := self._limits(m)) != WHOLE_LINE}
        limited = list(limits)
        seen = [
            m for m in plan.weighing if m.known is not None or np.ptp(self._weights[m.node.key]) > 0
        ]
        dimensions = draws.slots_for([*limited, *seen])
        if not dimensions:
            return
        drawn = draws.drawn_for([*limited, *seen])
        rng = np.random.default_rng(abs(self._seed))
        softness = []
        if limited:
            rows = rng.integers(self._row_count, size=4096)
            prior, _ = draws.points(rng.standard_normal((self._dimensions, 4096)), rows, drawn)
            softness = [1e-3 * robust_spread(prior.numbers[m.node.key]) or 1.0 for m in limited]
        # Rows that differ only in what the findings do not depend on share a proposal.
        used = {node.key for m in draws.behind([*limited, *seen]) for node in m.discrete}
        kinds = self._cells_of(
            self._rows, self._row_count, [n for n in plan.parents if n.key in used]
        )
        _, firsts, group_of = np.unique(kinds, return_index=True, return_inverse=True)
        is_pooled = len(firsts) > _MOST_GROUPS
        if is_pooled and not limited and all(m.node.key in draws.lines for m in seen):
            return  # One fit for so many rows adds little to a line, and takes as long again.

        def log_likelihood(scores: Floats, groups: Integers) -> Floats:
            rows = rng.integers(self._row_count, size=len(groups)) if is_pooled else firsts[groups]
            points, logs = draws.points(scores, rows, drawn)
            for member, soft in zip(limited, softness, strict=True):
                # A steep slope in place of a wall leads the way to a range far out.
                number = points.numbers[member.node.key]
                logs -= ((number - number.clip(*limits[member])) / soft) ** 2
            for member in seen:
                own = draws.logs(member, points)[0]
                for node in (member.node, *reversed(self._draws.free(member))):
                    own = np.logaddexp.reduce(own + np.log(self._weights[node.key]), axis=-1)
                logs += own
            return np.where(np.isnan(logs), -np.inf, logs)

        if len(dimensions) <= MOST_ADAPTED:
            groups, rounds = 1 if is_pooled else len(firsts), 40 if len(firsts) <= 32 else 10
            with np.errstate(all="ignore"):
                self._proposal = adapt(
                    log_likelihood,
                    self._dimensions,
                    dimensions,
                    groups,
                    self._seed,
                    rounds,
                    progress,
                )
            if groups > 1:
                means, roots = self._proposal.means[group_of], self._proposal.roots[group_of]
                self._proposal = self._proposal._replace(means=means, roots=roots)
            self._is_pooled = is_pooled
            if len(dimensions) > 2 and not self._proposal.is_settled:
                # No normal fits a thin, curved shell, so too few samples would meet it.
                draws.blurs = {key: _WIDER * blur for key, blur in draws.blurs.items()}

    def _limits(self, member: Conditional) -> Interval:
        """The ends of what the findings leave open for a number that is drawn."""
        node, known = member.node, member.known or Range()
        pairs = zip(node.state_keys, self._weights[node.key], strict=True)
        lows, highs = zip(*(reaches(node)[key] for key, weight in pairs if weight), strict=True)
        return max(min(lows), known.low), min(max(highs), known.high)

    def _directions(self) -> Floats:
        """Among the scores, those in which the last few numbers rise fastest."""
        keys = [m.node.key for m in self.plan.drawn if m.hidden or m.slots > 3][-_MOST_DIRECTIONS:]
        if self._proposal or self._dimensions < 4 or not keys:
            return np.zeros((0, self._dimensions))
        rng = np.random.default_rng(abs(self._seed))
        scores = rng.standard_normal((self._dimensions, 2048))
        rows = rng.integers(self._row_count, size=2048)
        pilot, _ = self._draws.points(scores, rows, self.plan.drawn)
        ranks = np.argsort(np.argsort([pilot.numbers[key] for key in keys]))
        slopes = (ranks - ranks.mean()) @ scores.T
        return np.asarray(slopes / np.linalg.norm(slopes, axis=1, keepdims=True))

    def _sample(self, shares: Floats, progress: Progress) -> None:
        counts = np.ones(self._row_count, np.int64)
        scores, logs = np.zeros((0, self._row_count)), np.zeros(self._row_count)
        if self._dimensions:
            wanted = np.maximum(shares * self._budget / self._row_count, _LEAST_IN_ROW)
            counts = (wanted // MULTIPLE).astype(np.int64) * MULTIPLE
            scores, logs = sample(
                self._dimensions, counts, self._proposal, self._directions(), self._seed
            )
        self._row_of = rows = np.repeat(np.arange(self._row_count), counts)
        progress.check()
        points, met = self._draws.points(scores, rows, self.plan.drawn)
        if met.max() == -np.inf:
            raise NoSampleFits
        prior, is_valid = np.exp(logs + met - (logs + met).max()), np.ones(len(rows), bool)
        is_within, tables = is_valid.copy(), []
        self._is_density = False
        for member in self.members:
            progress.check()
            if member.node.key in points.numbers:
                number = points.numbers[member.node.key]
                lost = np.isnan(number) * 1.0
            else:
                own, lost, has_atom = self._draws.logs(member, points)
                self._draws.check_met(member, own)
                tables.append(own - ATOM * has_atom)
                self._is_density |= member.value is not None and not has_atom
            if (
                share := weighted_sum(prior, lost * is_valid * is_within) / prior.sum()
            ) > _MOST_LOST:
                raise member.failure(float(share))
            is_valid &= lost < 1 - 1e-9
            if member.node.key in points.numbers and (known := member.known) is not None:
                is_within &= number >= known.low if known.includes_low else number > known.low
                is_within &= number <= known.high if known.includes_high else number < known.high
        if self._proposal is None:
            # Each row then sums to exactly 1, and the parents' beliefs stay exact.
            logs -= np.log(np.maximum(np.bincount(rows, np.exp(logs) * is_valid), 1e-300))[rows]
        logs = np.where(is_valid & is_within, logs + met, -np.inf)
        # That no sample of a row fits does not prove it impossible, nor its rival certain.
        is_met = np.bincount(rows, logs > -np.inf) > 0
        self._is_unmet = ~is_met[rows] & (is_met.any() and not self.is_exact)
        logs[self._is_unmet] = -1e100
        states = {n.key: interval_of(n, points.numbers[n.key]) for n in self.plan.cut}
        self._samples = points._replace(states={**points.states, **states})
        self._cell_of = self._cells_of(self._samples.states, len(rows), self._fixed)
        (self._keep if self.plan.keeps_samples else self._sum)(logs, tables)
        if not self.is_exact and not all(each.table.cells.any() for each in self.factors):
            raise NoSampleFits

    @property
    def _fixed(self) -> list[Node]:
        """The nodes of which each sample has one state."""
        return list({node.key: node for node in (*self.plan.parents, *self.plan.cut)}.values())

    @staticmethod
    def _cells_of(states: Mapping[NodeKey, Integers], count: int, nodes: list[Node]) -> Integers:
        cells = np.zeros(count, np.int64)
        for node in nodes:
            cells = cells * len(node.states) + states[node.key]
        return cells

    def _own_state(self, member: Conditional, logs: Floats) -> Floats:
        """For a discrete child that is also a parent, the state that each sample has."""
        own = self._samples.states[member.node.key].reshape(-1, *[1] * (logs.ndim - 1))
        return np.asarray(np.take_along_axis(logs, own, axis=-1)[..., 0])

    def _sum(self, logs: Floats, tables: list[Floats]) -> None:
        """One factor over all the discrete nodes."""
        others = [node.key for node in self.plan.others]
        logs = logs.reshape(-1, *[1] * len(others))
        for member, table in zip(self.plan.weighing, tables, strict=True):
            keys = [node.key for node in self._draws.free(member)]
            if member.node.key in self._rows:
                table = self._own_state(member, table)
            elif member.node.key in others:
                keys.append(member.node.key)
            else:
                table = table[..., 0]
            order = np.argsort([others.index(key) for key in keys]).tolist()
            shape = [len(n.states) if n.key in keys else 1 for n in self.plan.others]
            logs = logs + table.transpose(0, *(at + 1 for at in order)).reshape(-1, *shape)
        sizes = [len(node.states) for node in self.plan.others]
        whole = scaled_table(np.broadcast_to(logs, (len(logs), *sizes)), self._is_density)
        self._products = whole.cells.reshape(len(logs), -1)
        count = cell_count(self._fixed)
        self._sums = np.column_stack(
            [np.bincount(self._cell_of, c, count) for c in self._products.T]
        )
        self.scope = tuple(node.key for node in (*self._fixed, *self.plan.others))
        matters = self.plan.weighing or self.plan.cut or any(m.has_range for m in self.members)
        summed = whole._replace(cells=np.asarray(self._sums.ravel(), np.float64))
        self.factors = [Factor(self.scope, summed)] if matters else []

    def _keep(self, logs: Floats, tables: list[Floats]) -> None:
        """A variable for the samples, which each member that weighs has as a parent."""
        self.sample_count, self.factors, self.scope = len(logs), [], (SAMPLE,)
        for member, table in zip(self.plan.weighing, tables, strict=True):
            scope = (SAMPLE, *(node.key for node in self._draws.free(member)), member.node.key)
            if member.value is not None or member.has_range:
                cells = scaled_table(table, self._is_density)
            else:
                chances = np.exp(table) + (table == -np.inf).all(axis=-1, keepdims=True)
                cells = MeasuredTable(np.ravel(chances / chances.sum(axis=-1, keepdims=True)))
            if member.is_hidden and not member.has_range and table.shape[-1] == 1:
                continue
            self.factors.append(Factor(scope, cells, member.node.key))
        spread = np.full((len(logs), cell_count(self._fixed)), -np.inf)
        spread[np.arange(len(logs)), self._cell_of] = logs + math.log(len(logs))
        scope = (SAMPLE, *(node.key for node in self._fixed))
        self.factors.append(Factor(scope, scaled_table(spread, False)))

    def _posterior(self, joint: Joint) -> Floats:
        """Of each sample."""
        if self.plan.keeps_samples:
            return joint((SAMPLE,))
        cells = joint(self.scope).reshape(self._sums.shape)
        ratios = np.divide(cells, self._sums, out=np.zeros_like(cells), where=self._sums > 0)
        return np.asarray(np.einsum("nc,nc->n", self._products, ratios[self._cell_of]))

    def read(self, joint: Joint, wanted: Collection[NodeKey]) -> Reading:
        posterior = self._posterior(joint)
        if posterior[self._is_unmet].sum() > 1e-30:
            raise NoSampleFits
        kept = np.flatnonzero(posterior > 1e-30)
        weights = posterior[kept] / posterior[kept].sum()
        densities = {
            key: Tabulated.of_samples(numbers[kept], weights)
            for key, numbers in self._samples.numbers.items()
            if key in wanted
        }
        for member in self.plan.weighing:
            if member.is_hidden and member.node.key in wanted:
                densities[member.node.key] = self._mixture(member, joint)
        # Evenly spread points in few dimensions are worth many random ones.
        enough = {0: 0, 1: 40, 2: 300}.get(self._dimensions, 2500)
        is_doubtful = bool(weighted_sum(weights, weights) * enough > 1)
        for key in densities.keys() & self._samples.numbers.keys() if self._dimensions > 2 else ():
            is_doubtful |= is_unsteady(self._samples.numbers[key][kept], weights, densities[key])
        return Reading(densities, is_doubtful)

    def _mixture(self, member: Conditional, joint: Joint) -> Density:
        points = self._draws.spread_out(member, self._samples)
        scope = (SAMPLE, *(node.key for node in self._draws.free(member)), member.node.key)
        posterior = joint(scope).reshape(points.size, -1)
        return Mixture(lambda: pieces_of(member, points, posterior)).tabulated()

    def draw(
        self, states: Mapping[NodeKey, Integers], count: int, rng: np.random.Generator
    ) -> dict[NodeKey, Floats]:
        picked = states[SAMPLE] if self.plan.keeps_samples else self._pick(states, count, rng)
        numbers = {key: each[picked] for key, each in self._samples.numbers.items()}
        for member in (each for each in self.plan.weighing if each.is_hidden):
            numbers[member.node.key] = draw_given_state(member, Points(count, states, numbers), rng)
        return numbers

    def _pick(
        self, states: Mapping[NodeKey, Integers], count: int, rng: np.random.Generator
    ) -> Integers:
        cells = self._cells_of(states, count, [*self._fixed, *self.plan.others])
        picked = np.zeros(count, np.int64)
        for cell in np.unique(cells).tolist():
            fixed, column = divmod(cell, self._products.shape[1])
            own, cases = np.flatnonzero(self._cell_of == fixed), np.flatnonzero(cells == cell)
            weights = self._products[own, column]
            picked[cases] = rng.choice(own, len(cases), p=weights / weights.sum())
        return picked
