"""The search for arcs beside pyAgrum's greedy hill climbing, on 20,000 simulated cases.

    uv run python -m tests.benchmarks.arcs [SAMPLES]

Both start from no arcs, score by the BIC without a prior, and are timed after reading the file:
the best of three runs, and for pyAgrum the better of one thread and all. Both results are then
scored by one plain count. A higher BIC is better.
"""

import math
import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import psutil
import pyagrum

import jtdesk
from jtdesk.analysis.structure.arc_evidence import ArcJudge
from jtdesk.analysis.structure.constraints import ArcRules
from jtdesk.analysis.structure.rewiring import searched
from jtdesk.model.progress import UNWATCHED
from jtdesk.model.table import Table
from tests.analysis.data.samples import drawn
from tests.shared_data import SHARED

CASES = 20_000


def bic(states, sizes, arcs):
    total = 0.0
    for child in range(len(sizes)):
        parents = [parent for parent, end in arcs if end == child]
        for sign, columns in ((1, [*parents, child]), (-1, parents)):
            shape = [sizes[at] for at in columns]
            cells = np.ravel_multi_index(states[:, columns].T, shape) if shape else [0] * CASES
            counts = np.unique(cells, return_counts=True)[1]
            total += sign * (counts @ np.log(counts) - math.prod(shape) * math.log(CASES) / 2)
    return total


def ours(network, cases):
    start = time.perf_counter()
    found = searched(ArcJudge(network, [cases]), ArcRules(), True, UNWATCHED).network
    return time.perf_counter() - start, [(found.index[p], found.index[c]) for p, c in found.arcs()]


def theirs(path, threads):
    learner = pyagrum.BNLearner(str(path))
    learner.useScoreBIC()
    learner.useNoPrior()
    learner.useGreedyHillClimbing()
    learner.setNumberOfThreads(threads)
    start = time.perf_counter()
    arcs = list(learner.learnDAG().arcs())
    return time.perf_counter() - start, arcs


def compare(name, seed, path):
    truth = jtdesk.load(SHARED / "networks" / f"{name}.bif.gz")
    cases, sizes = drawn(truth, CASES, seed=seed), [len(node.states) for node in truth.nodes]
    headings = ",".join(node.name for node in truth.nodes)
    np.savetxt(path, cases.states, "s%d", ",", header=headings, comments="")
    blank = (
        replace(n, parents=(), definition=Table.unfilled(1, len(n.states))) for n in truth.nodes
    )
    empty = replace(truth, nodes=tuple(blank))
    mine = min(ours(empty, cases) for _ in range(3))
    other = min(theirs(path, threads) for threads in (1, psutil.cpu_count()) for _ in range(3))
    ours_bic, theirs_bic = (bic(cases.states, sizes, arcs) for _, arcs in (mine, other))
    print(
        f"{name:7} sample {seed}: jtdesk {mine[0]:.3f} s, pyAgrum {other[0]:.3f} s, "
        f"{other[0] / mine[0]:.1f} times as fast; BIC {ours_bic:,.0f} against {theirs_bic:,.0f} "
        f"({ours_bic - theirs_bic:+,.0f})",
        flush=True,
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for name in ("alarm", "hepar2"):
            for seed in range(int(sys.argv[1]) if sys.argv[1:] else 3):
                compare(name, seed, Path(folder) / "cases.csv")
