"""Importance sampling, steered toward the findings by a short loopy propagation."""

import math

import numpy as np

from jtdesk.inference.beliefs import Solution
from jtdesk.inference.estimates.estimator import Estimator, Tables, add_slice
from jtdesk.inference.estimates.loopy import Messages, slot_states
from jtdesk.inference.jit import hot_kernel, inlined
from jtdesk.inference.ragged import row
from jtdesk.inference.restriction import Restriction
from jtdesk.model.arrays import Flags, Floats, Integers
from jtdesk.model.errors import FindingError
from jtdesk.model.progress import Progress

_MOST_SAMPLES, _FEWEST_SAMPLES = 200_000, 2_000
_STATES_DRAWN = 1e8
_STATES_PER_BATCH = 1e6
_TRUSTED_SAMPLES = 200
_STEERING_ROUNDS = 12
_RAREST = 0.002
"""Steering never makes a state rarer than this, or a rare sample could outweigh all the others."""


class ImportanceSampling(Estimator):
    def estimate(
        self,
        restriction: Restriction,
        tables: Tables,
        random: np.random.Generator,
        progress: Progress,
    ) -> Solution:
        sampler = Sampler(restriction, tables, random, progress.silent)
        state_count = int(tables.state_starts[-1])
        wanted = np.clip(_STATES_DRAWN / state_count, _FEWEST_SAMPLES, _MOST_SAMPLES)
        # Row 0 sums the weights of each state's samples, row 1 their squares; both over e^top.
        sums, top, drawn = np.zeros((2, state_count)), -np.inf, 0
        while drawn < wanted:
            progress.advance(drawn / wanted)
            samples, logs = sampler.draw(int(wanted - drawn) + 1)
            drawn += len(logs)
            if logs.max() > top:
                sums *= np.exp((top - logs.max()) * np.array([[1], [2]]))
                top = logs.max()
            if top > -np.inf:
                _tally(samples, np.exp(logs - top), tables.state_starts, sums)
        if top == -np.inf:
            raise no_sample_fits(drawn)

        total, squares = sums[:, : tables.sizes[0]].sum(axis=1)
        totals = np.add.reduceat(sums[0], tables.state_starts[:-1])
        marginals, effective = sums[0] / np.repeat(totals, tables.sizes), total**2 / squares
        spread = sums[1] * (1 - marginals) ** 2 + np.maximum(squares - sums[1], 0) * marginals**2
        # A state that was never drawn is still not known to be impossible.
        errors = np.maximum(np.sqrt(spread) / total, 0.5 / effective)
        errors[np.repeat(tables.sizes == 1, tables.sizes)] = 0
        warnings = (
            f"This estimate cannot be trusted: its {drawn:,} samples weigh so unevenly that they "
            f"are worth only {effective:.0f}.",
        )
        return Solution(
            marginals,
            float(top + math.log(total / drawn)),
            warnings=warnings if effective < _TRUSTED_SAMPLES else (),
            errors=errors,
        )


def no_sample_fits(drawn: int) -> FindingError:
    return FindingError(
        f"None of {drawn:,} samples fits the findings, so they are impossible or very unlikely. "
        "The method “loopy” may still give an estimate."
    )


class Sampler:
    """Draws each variable from the tables that it completes, steered by what the others say."""

    def __init__(
        self,
        restriction: Restriction,
        tables: Tables,
        random: np.random.Generator,
        progress: Progress,
    ) -> None:
        self._tables, self._random = tables, random
        self._order = order = restriction.sweep_order()
        messages = Messages(tables, order)
        messages.settle(_STEERING_ROUNDS, 1e-3, progress)
        turns = np.argsort(order)[tables.scopes.items]
        self._completes: Flags = turns == messages.last_turns[tables.slot_tables]
        steers = np.repeat(~self._completes, np.diff(tables.slot_starts))
        steer = np.zeros(tables.state_starts[-1])
        np.add.at(steer, slot_states(tables)[steers], messages.logs[steers])
        beliefs = np.maximum(messages.beliefs()[0], 1e-300)
        steer -= np.repeat(np.maximum.reduceat(steer, tables.state_starts[:-1]), tables.sizes)
        # Steering against a state is eased where it would leave the state hardly ever drawn.
        self._steer = np.minimum(steer + np.maximum(np.log(_RAREST / beliefs), 0), 0)
        constants = tables.cell_starts[:-1][np.diff(tables.scopes.starts) == 0]
        self._constant = tables.logs[constants].sum()

    def draw(self, most: int) -> tuple[Integers, Floats]:
        """A batch of samples, one a row, and the log of each one's weight."""
        tables = self._tables
        count = min(most, int(_STATES_PER_BATCH / tables.state_starts[-1]) + 1)
        chances = self._random.random((count, len(tables.sizes)))
        samples, logs = np.zeros(chances.shape, np.int64), np.full(count, self._constant)
        scores = np.empty(tables.sizes.max())
        _draw(tables, self._order, self._completes, self._steer, chances, samples, logs, scores)
        return samples, logs


@inlined
def choose(scores: Floats, chance: float) -> tuple[int, float]:
    """Turn logs into probabilities and draw a state; also return the log of their old sum."""
    top, total = -np.inf, 0.0
    for score in scores:
        top = max(top, score)
    if top == -np.inf:
        return 0, top
    for state in range(len(scores)):
        scores[state] = math.exp(scores[state] - top)
        total += scores[state]
    chosen = 0
    for state in range(len(scores)):
        scores[state] /= total
        chosen = state if chance >= 0 and scores[state] > 0 else chosen
        chance -= scores[state]
    return chosen, top + math.log(total)


@hot_kernel
def _draw(
    tables: Tables,
    order: Integers,
    completes: Flags,
    steer: Floats,
    chances: Floats,
    samples: Integers,
    logs: Floats,
    spare: Floats,
) -> None:
    for sample in range(len(samples)):
        states = samples[sample]
        for variable in order:
            scores, own = spare[: tables.sizes[variable]], steer[tables.state_starts[variable] :]
            for state in range(len(scores)):
                scores[state] = own[state]
            for slot in row(tables.slots, variable):
                if completes[slot]:
                    add_slice(tables, slot, states, scores)
            states[variable], log_sum = choose(scores, chances[sample, variable])
            if log_sum == -np.inf:
                logs[sample] = log_sum
                break
            logs[sample] += log_sum - own[states[variable]]


@hot_kernel
def _tally(samples: Integers, weights: Floats, state_starts: Integers, sums: Floats) -> None:
    for sample in range(len(samples)):
        for variable in range(samples.shape[1]):
            state = state_starts[variable] + samples[sample, variable]
            sums[0, state] += weights[sample]
            sums[1, state] += weights[sample] ** 2
