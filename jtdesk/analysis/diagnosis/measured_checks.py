"""Continuous checks as checks with many intervals, and their results as a few ranges."""

import math
from collections.abc import Sequence
from itertools import combinations, pairwise
from typing import NamedTuple

import numpy as np

from jtdesk.analysis.diagnosis.result_effects import divergence
from jtdesk.engine.engine import Engine, compile_network
from jtdesk.lowering.continuous.sampled import Sampled
from jtdesk.lowering.density import Density
from jtdesk.model.arrays import Floats
from jtdesk.model.edits.linking import unlink
from jtdesk.model.edits.numeric_states import set_intervals
from jtdesk.model.findings import Evidence
from jtdesk.model.measurements import Range
from jtdesk.model.network import Network
from jtdesk.model.node import Node, NodeKey
from jtdesk.model.numeric_states import range_text, reaches
from jtdesk.model.progress import Progress

_TAILS = (0.0005, 0.003, 0.01, 0.025, 0.05, 0.1, 0.17, 0.26, 0.37)
_SHARES = (*_TAILS, 0.5, *(1 - share for share in reversed(_TAILS)))


class Outcome(NamedTuple):
    name: str
    label: str
    positions: list[int]
    """Of the states that it stands for."""


class CheckRound(NamedTuple):
    """Checks that can be weighed in one go."""

    keys: list[NodeKey]
    network: Network


def check_rounds(
    engine: Engine, network: Network, evidence: Evidence, keys: list[NodeKey], progress: Progress
) -> list[CheckRound]:
    """The intervals of numbers that depend on each other would multiply, so each has its own."""
    numbers = [key for key in keys if network.node(key).is_continuous]
    if not numbers:
        return [CheckRound(keys, network)]
    beliefs = engine.beliefs(evidence, progress, numbers)
    now, flat = engine.after_repairs(evidence, progress)
    with now.probe(flat, progress) as probe:
        parts = probe.continuous.parts if probe.continuous else ()
    joined = {m.node.key for part in parts for m in part.members}
    joined -= {factor.owner for part in parts for factor in part.factors}
    joined -= {m.node.key for p in parts if isinstance(p, Sampled) for m in p.plan.weighing}
    alone = joined.intersection(numbers)
    rounds = []
    for some in ([key for key in keys if key not in alone], *([k] for k in numbers if k in alone)):
        cut = network
        for key in (key for key in some if len(network.node(key).states) == 1):
            if (density := beliefs.density(key)) and 0 < density.sd < math.inf:
                # Its other steps and linked nodes keep the state that their findings name.
                edges = [-math.inf, *_cut_points(density), math.inf]
                cut = set_intervals(unlink(cut, [key]), key, edges)
        rounds += [CheckRound(some, cut)] if some else []
    return rounds


def engine_for(engine: Engine, network: Network, cut: Network, progress: Progress) -> Engine:
    """For a round's network."""
    if cut is network:
        return engine
    return compile_network(cut, engine.method, "quick", engine.memory_mb, progress=progress)


def _cut_points(density: Density) -> list[float]:
    """Round numbers, closer together in the tails, where a rare cause shows."""
    points = [density.quantile(share) for share in _SHARES]
    gaps = np.gradient(points).clip(1e-9 * density.sd).tolist()
    pairs = zip(points, gaps, strict=True)
    return sorted({round(point, -math.floor(math.log10(gap))) + 0.0 for point, gap in pairs})


def outcomes(node: Node, chances: Floats, before: Floats, after: Floats) -> list[Outcome]:
    """Its states or, of a continuous node, the three ranges that tell most about the causes.

    `after` has each cause's probability under each state.
    """
    if not node.is_continuous or len(node.states) == 1:
        return [Outcome(state.name, state.label, [at]) for at, state in enumerate(node.states)]
    intervals = [reaches(node)[key] for key in node.state_keys]
    order = sorted(range(len(intervals)), key=intervals.__getitem__)
    joint = np.nan_to_num(np.vstack([chances, after * chances]))[:, order]
    running = np.pad(joint.cumsum(axis=1), [(0, 0), (1, 0)])
    inner = range(1, len(order), len(order) // 30 + 1)
    cuts = np.array([(0, *pair, len(order)) for pair in combinations(inner, min(2, len(inner)))])
    sums = np.diff(running[:, cuts])
    with np.errstate(all="ignore"):
        shares = (sums[1:] / sums[0]).clip(0, 1)
        told = np.nan_to_num(divergence(shares, before[:, None, None]) * sums[0]).sum(axis=(0, 2))
    ends: Sequence[int] = cuts[told.argmax()].tolist()
    found = []
    for start, stop in pairwise(ends):
        known = Range(intervals[order[start]][0], intervals[order[stop - 1]][1], True, False)
        found.append(
            Outcome(range_text(known, ""), range_text(known, node.unit), order[start:stop])
        )
    return found
