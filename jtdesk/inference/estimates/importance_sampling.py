"""Sampling: independent runs of particles, whose differences give the standard errors."""

import math

import numpy as np

from jtdesk.inference.errors import Impossible, NoSampleFits
from jtdesk.inference.estimates import particles
from jtdesk.inference.estimates.estimator import Estimator, Tables, flat_tables
from jtdesk.inference.estimates.particle_order import plan_turns, turn_order
from jtdesk.inference.jit import kernel
from jtdesk.inference.restriction import Restriction
from jtdesk.inference.solution import Doubt, Solution
from jtdesk.model.arrays import Floats, Integers
from jtdesk.model.progress import Progress

_RUNS = 16
_EFFORTS = (3e5, 1.5e6)
"""The states tried in a run. The greater effort is made if the lesser leaves doubt."""
_FEWEST_PARTICLES, _MOST_PARTICLES = 50, 20_000
_MOST_SAMPLES, _FEWEST_SAMPLES = 12_500, 125
_STATES_DRAWN = 6e6
"""These three are for each run."""
_SMALL_ERROR, _LARGE_ERROR = 0.005, 0.05
_EVEN_RUNS, _UNEVEN_RUNS = 0.97, 0.5
"""What the runs are worth, by their weights, over their number."""


class ImportanceSampling(Estimator):
    def estimate(
        self,
        restriction: Restriction,
        tables: Tables,
        random: np.random.Generator,
        progress: Progress,
    ) -> Solution:
        return Sampler(restriction, tables, random, progress.silent).estimate(progress)


class Sampler:
    """Particles cover what bears on the findings. The rest is drawn from its parents."""

    def __init__(
        self,
        restriction: Restriction,
        tables: Tables,
        random: np.random.Generator,
        progress: Progress,
    ) -> None:
        self._tables, self._random = tables, random
        part, numbers = restriction.relevant((0,))  # Kernels need a variable.
        order = turn_order(restriction)
        self._part = flat_tables(part)
        self._turns, self._constant = plan_turns(
            self._part, [numbers[v] for v in order if v in numbers], random, progress
        )
        self._variables = np.array(list(numbers))[self._turns.variables]
        self._rest = np.array([v for v in order if v not in numbers], np.int64)
        self._cells = np.exp(tables.logs)
        self._count = int(
            np.clip(_STATES_DRAWN / tables.state_starts[-1], _FEWEST_SAMPLES, _MOST_SAMPLES)
        )
        self.examples: list[Integers] = []
        """A possible combination from each run that found one."""

    def estimate(self, progress: Progress) -> Solution:
        for stage, effort in enumerate(_EFFORTS):
            logs, shares, is_whole = self._runs(effort, stage, progress)
            if logs.max() == -np.inf:
                if is_whole:
                    raise Impossible
                continue
            log_sum = np.logaddexp.reduce(logs)
            weights = np.exp(logs - log_sum)
            marginals, evenness = weights @ shares, 1 / (weights @ weights) / _RUNS
            errors = self._errors(weights, shares, marginals)
            if is_whole or (evenness > _EVEN_RUNS and errors.max() < _SMALL_ERROR):
                break
        if logs.max() == -np.inf:
            raise NoSampleFits
        doubts: tuple[Doubt, ...] = ()
        if evenness < _UNEVEN_RUNS or errors.max() > _LARGE_ERROR:
            doubts = (Doubt.RUNS_DISAGREE,)
        log_evidence = float(self._constant + log_sum - math.log(_RUNS))
        return Solution(marginals, log_evidence, doubts=doubts, errors=errors)

    def _runs(self, effort: float, stage: int, progress: Progress) -> tuple[Floats, Floats, bool]:
        """Each run's log weight and share of each state, and whether no particle was dropped."""
        tables, turns, random = self._tables, self._turns, self._random
        states = int(tables.sizes[self._variables].sum()) + 1
        most = int(np.clip(effort / states, _FEWEST_PARTICLES, _MOST_PARTICLES))
        room = (particles.SLACK * most + 2) * states
        chosen, sources, others = np.empty((3, room), np.int32)
        links = particles.Links(chosen, sources, others, np.empty(room))
        logs, shares = np.zeros(_RUNS), np.zeros((_RUNS, tables.state_starts[-1]))
        samples = np.zeros((len(tables.sizes), self._count), np.int32)
        is_whole = False
        for run in range(_RUNS):
            progress.advance((stage * _RUNS + run) / (len(_EFFORTS) * _RUNS))
            if not is_whole:  # Otherwise chance had no part, and every run would be the same.
                log, last, is_whole = particles.run(self._part, turns, most, links, random)
            logs[run] = log
            if log > -np.inf:
                particles.trace(self._variables, links, last, samples, random)
                _finish(tables, self._cells, self._rest, samples, shares[run], random)
                self.examples.append(samples[:, 0].astype(np.int64))
        return logs, shares / self._count, is_whole

    def _errors(self, weights: Floats, shares: Floats, marginals: Floats) -> Floats:
        squares = float(weights @ weights)
        between = weights**2 @ (shares - marginals) ** 2 / max(1 - squares, 1 / _RUNS)
        # Runs may agree by luck, and a state that was never drawn is not known to be impossible.
        worth = self._count / squares
        within = (np.abs(marginals * (1 - marginals)) + 1 / worth) / worth
        errors: Floats = np.sqrt(np.maximum(between, within))
        return errors


@kernel
def _finish(
    tables: Tables,
    cells: Floats,
    rest: Integers,
    samples: particles.Compact,
    counts: Floats,
    random: np.random.Generator,
) -> None:
    """Draw the variables that have no bearing on the findings, and count every state."""
    count = samples.shape[1]
    rows = np.zeros(count, np.int64)
    for variable in rest:
        for sample in range(count):
            rows[sample] = tables.cell_starts[variable]
        for slot in range(tables.scopes.starts[variable], tables.scopes.starts[variable + 1] - 1):
            parent, stride = tables.scopes.items[slot], tables.slot_strides[slot]
            for sample in range(count):
                rows[sample] += samples[parent, sample] * stride
        for sample in range(count):
            chance, chosen = random.random(), 0
            for state in range(tables.sizes[variable]):
                share = cells[rows[sample] + state]
                chosen = state if (chance >= 0) & (share > 0) else chosen
                chance -= share
            samples[variable, sample] = chosen
    for variable in range(len(samples)):
        for sample in range(count):
            counts[tables.state_starts[variable] + samples[variable, sample]] += 1
