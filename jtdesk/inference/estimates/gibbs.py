"""Gibbs sampling: several chains that each redraw one variable at a time."""

import numpy as np

from jtdesk.inference.beliefs import Solution
from jtdesk.inference.estimates.estimator import Estimator, Tables, add_slice, zeros_warning
from jtdesk.inference.estimates.sampling import Sampler, choose, no_sample_fits
from jtdesk.inference.jit import hot_kernel
from jtdesk.inference.ragged import row
from jtdesk.inference.restriction import Restriction
from jtdesk.model.arrays import Floats, Integers
from jtdesk.model.progress import Progress

_CHAINS = 8
_STATES_DRAWN = 2e7
"""For each chain, counting each state once for every table that it is in."""
_MOST_SWEEPS, _FEWEST_SWEEPS = 20_000, 250
_BATCHES = 50
_DISCARDED_BATCHES = 10
_TRIES_FOR_A_START = 20
_DISAGREEMENT = 0.1
"""The share of a state's variance that may lie between half-chains; an R-hat of about 1.05."""


class GibbsSampling(Estimator):
    def estimate(
        self,
        restriction: Restriction,
        tables: Tables,
        random: np.random.Generator,
        progress: Progress,
    ) -> Solution:
        chains = _starts(restriction, tables, random, progress.silent)
        sweeps = np.clip(_STATES_DRAWN / tables.slot_starts[-1], _FEWEST_SWEEPS, _MOST_SWEEPS)
        per_batch, kept = int(sweeps) // _BATCHES, _BATCHES - _DISCARDED_BATCHES
        sums = np.zeros((3, _CHAINS, tables.state_starts[-1]))
        spare = np.empty(tables.sizes.max())
        for batch in range(_BATCHES):
            progress.advance(batch / _BATCHES)
            # Sums 0 and 1 take the halves of each chain, and the last what is discarded.
            half = max((batch - _DISCARDED_BATCHES) * 2 // kept, -1)
            for states, own in zip(chains, sums[half], strict=True):
                _run(tables, random.random((per_batch, len(states))), states, own, spare)

        halves = sums[:2] / (per_batch * kept / 2)
        marginals = halves.mean(axis=(0, 1))
        between = halves.var(axis=(0, 1), ddof=1)
        warnings = zeros_warning(tables, "which can trap a chain")
        if (between > _DISAGREEMENT * marginals * (1 - marginals) + 1e-4).any():
            warnings += (f"Gibbs sampling did not converge: its {_CHAINS} chains disagree.",)
        errors = halves.mean(axis=0).std(axis=0, ddof=1) / np.sqrt(_CHAINS)
        return Solution(marginals, None, warnings=warnings, errors=errors)


def _starts(
    restriction: Restriction, tables: Tables, random: np.random.Generator, progress: Progress
) -> Integers:
    """Possible combinations, far apart if they can be, so that chains agree only by mixing."""
    if tables.logs.min() > -np.inf:
        return random.integers(tables.sizes, size=(_CHAINS, len(tables.sizes)))
    sampler, found, drawn = Sampler(restriction, tables, random, progress), [], 0
    for _ in range(_TRIES_FOR_A_START):
        progress.check()
        samples, logs = sampler.draw(1000)
        found += list(samples[logs > -np.inf][:_CHAINS])
        drawn += len(logs)
        if len(found) >= _CHAINS:
            break
    if not found:
        raise no_sample_fits(drawn)
    return np.resize(found, (_CHAINS, len(tables.sizes)))


@hot_kernel
def _run(tables: Tables, chances: Floats, states: Integers, sums: Floats, spare: Floats) -> None:
    """Sum each variable's conditional distribution, which varies less than its draws."""
    for sweep in range(len(chances)):
        for variable in range(len(states)):
            scores = spare[: tables.sizes[variable]]
            for state in range(len(scores)):
                scores[state] = 0
            for slot in row(tables.slots, variable):
                add_slice(tables, slot, states, scores)
            states[variable] = choose(scores, chances[sweep, variable])[0]
            for state in range(len(scores)):
                sums[tables.state_starts[variable] + state] += scores[state]
