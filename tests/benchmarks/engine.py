"""jtdesk beside pyAgrum, through each one's public Python interface.

    uv run python -m tests.benchmarks.engine [--leaves] [--seed=N] [NAME or BIF file ...]

A click enters one more finding and reads every posterior. Each run draws a fresh case from the
network and enters ten of its nodes one by one, inner nodes and leaves in turn. pyAgrum works
incrementally, and gets the best median of its two engines on one and on two threads.
With --leaves, the cases are others and only leaves are entered, which cut no clique.
Another seed draws other cases.
"""

import gzip
import itertools
import resource
import statistics
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pyagrum

import jtdesk
from jtdesk.model.validation import parents_first
from tests.shared_data import SHARED

NAMES = "alarm insurance water barley hailfinder hepar2 pathfinder andes diabetes pigs munin2 munin"
BEYOND_PYAGRUM = ["link", "munin1"]
RIVALS = list(itertools.product([pyagrum.LazyPropagation, pyagrum.ShaferShenoyInference], [1, 2]))
FINDINGS, RUNS = 10, 5
OPTIONS = dict(each.partition("=")[::2] for each in sys.argv[1:] if each.startswith("--"))
LEAVES = "--leaves" in OPTIONS
SEED = int(OPTIONS.get("--seed", 100 * LEAVES))


def seconds(work, *arguments):
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def draw_findings(network, rng):
    states = {}
    for key in parents_first(network):
        family = network.family(key)
        given = [states[parent.key] for parent in family.parents]
        row = np.ravel_multi_index(given, family.parent_sizes) if given else 0
        states[key] = rng.choice(len(family.node.states), p=network.table(key).probabilities[row])
    shuffled = [network.nodes[at] for at in rng.permutation(len(network.nodes))]
    inner = [node for node in shuffled if network.children[node.key] and not LEAVES]
    leaves = [node for node in shuffled if not network.children[node.key]]
    in_turn = filter(None, itertools.chain(*itertools.zip_longest(inner, leaves)))
    return [(n.name, n.state_names[states[n.key]]) for n in itertools.islice(in_turn, FINDINGS)]


def our_beliefs(engine, findings):
    beliefs = engine.infer(findings)
    return [beliefs[name] for name in beliefs]


def our_click(engine, runs):
    times = []
    for run in runs:
        engine.infer({})
        times += [seconds(our_beliefs, engine, dict(run[: at + 1])) for at in range(len(run))]
    return statistics.median(times)


def their_engine(model, kind, threads):
    engine = kind(model)
    engine.setNumberOfThreads(threads)
    return engine


def their_beliefs(engine, nodes, *finding):
    if finding:
        engine.addEvidence(*finding)
    engine.makeInference()
    return [engine.posterior(node) for node in nodes]


def their_click(model, kind, threads, runs, ours):
    engine, nodes, times = their_engine(model, kind, threads), sorted(model.nodes()), []
    for run in runs:
        engine.eraseAllEvidence()
        their_beliefs(engine, nodes)
        times += [seconds(their_beliefs, engine, nodes, *finding) for finding in run]
    for name, belief in ours.infer(dict(runs[-1])).items():
        # pyAgrum reads BIF numbers in single precision.
        np.testing.assert_allclose(engine.posterior(name).tolist(), [*belief.values()], atol=1e-4)
    return statistics.median(times)


def our_first(path):
    network = jtdesk.load(path)
    return seconds(lambda: our_beliefs(jtdesk.compile(network, triangulation="quick"), {}))


def their_first(model, kind, threads):
    return seconds(lambda: their_beliefs(their_engine(model, kind, threads), model.nodes()))


def best_rival(short_trial, full_trial):
    """A short trial drops the set-ups that are far behind."""
    times = {rival: short_trial(rival) for rival in RIVALS}
    return min(full_trial(rival) for rival in RIVALS if times[rival] < 2 * min(times.values()))


def measure(path, with_rival):
    """Print one line; return pyAgrum's time over ours for a click and for the first beliefs."""
    network = jtdesk.load(path)
    runs = [draw_findings(network, np.random.default_rng(SEED + seed)) for seed in range(RUNS)]
    start = time.perf_counter()
    engine = jtdesk.compile(network)
    compiling = time.perf_counter() - start
    click, first = our_click(engine, runs), statistics.median(our_first(path) for _ in range(3))
    line = (
        f"{path.stem:<11} {engine.tree.entries:>11,.0f} entries, best tree in {compiling:5.2f} s"
        f" | click {click * 1e3:7.3f} ms | first {first * 1e3:7.2f} ms"
    )
    if not with_rival:
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e3
        print(f"{line} | peak {peak:.0f} MB", flush=True)
        return None
    model = pyagrum.loadBN(str(path))
    theirs = best_rival(
        lambda rival: their_click(model, *rival, [runs[0][:3]], engine),
        lambda rival: their_click(model, *rival, runs, engine),
    )
    their = best_rival(
        lambda rival: their_first(model, *rival),
        lambda rival: statistics.median(their_first(model, *rival) for _ in range(3)),
    )
    print(
        f"{line} | pyAgrum {theirs * 1e3:7.2f} ms ({theirs / click:5.1f}x),"
        f" {their * 1e3:7.1f} ms ({their / first:4.1f}x)",
        flush=True,
    )
    return theirs / click, their / first


def main(names):
    warm_up = jtdesk.compile(jtdesk.load(SHARED / "networks" / "asia.bif.gz"))
    warm_up.infer({})
    ratios = []
    with tempfile.TemporaryDirectory() as folder:
        for name in names:
            path = Path(name)
            if not path.is_file():
                path = Path(folder, f"{name}.bif")
                packed = SHARED / "networks" / f"{name}.bif.gz"
                path.write_bytes(gzip.decompress(packed.read_bytes()))
            ratios.append(measure(path, name not in BEYOND_PYAGRUM))
    for label, column in zip(
        ("click", "first"), zip(*filter(None, ratios), strict=True), strict=False
    ):
        mean = statistics.geometric_mean(column)
        print(f"{label}: geometric mean {mean:.1f}x, least {min(column):.1f}x")


if __name__ == "__main__":
    main(sys.argv[1 + len(OPTIONS) :] or [*BEYOND_PYAGRUM, *NAMES.split()])
