"""Models with time: the cost of more steps, and a finding beside pyAgrum on the unrolled network.

    uv run python -m tests.benchmarks.steps

A click is as in `engine`, and pyAgrum gets the same unrolled network.
"""

import statistics
import time
import warnings

import numpy as np
import pyagrum

import jtdesk
from jtdesk.files.examples import EXAMPLES
from jtdesk.model.errors import TooManyStepsError
from tests.benchmarks.engine import RUNS, best_rival, draw_findings, our_click, their_click
from tests.shared_data import SHARED


def for_pyagrum(network):
    model = pyagrum.BayesNet()
    for node in network.nodes:
        model.add(pyagrum.LabelizedVariable(node.name, "", list(node.state_names)))
    for family in network.families():
        # Its first parent runs fastest.
        for parent in reversed(family.parents):
            model.addArc(parent.name, family.node.name)
        cells = network.table(family.node.key).probabilities.ravel()
        model.cpt(family.node.name).fillWith(cells.tolist())
    return model


def measure(name, network):
    """Print a line for each number of steps; return pyAgrum's time over ours at 100."""
    ratio = None
    for steps in (100, 1000):
        start = time.perf_counter()
        try:
            engine = jtdesk.compile(network, steps=steps)
        except TooManyStepsError as error:
            print(f"{name:<20} {steps:>5} | {time.perf_counter() - start:.2f} s | {error.summary}")
            continue
        compiling, flat = time.perf_counter() - start, engine.network
        runs = [draw_findings(flat, np.random.default_rng(seed)) for seed in range(RUNS)]
        click = our_click(engine, runs)
        line = f"{name:<20} {steps:>5} | compile {compiling:5.2f} s | click {click * 1e3:7.2f} ms"
        if steps == 100:
            theirs = _their_click(for_pyagrum(flat), runs, engine)
            line += f" | pyAgrum {theirs * 1e3:7.1f} ms ({(ratio := theirs / click):.0f}x)"
        print(line, flush=True)
    return ratio


def _their_click(model, runs, engine):
    return best_rival(
        lambda rival: their_click(model, *rival, [runs[0][:2]], engine),
        lambda rival: their_click(model, *rival, runs[:2], engine),
    )


def main():
    warnings.simplefilter("ignore")
    wear = next(each for each in EXAMPLES if each.name == "wear").load()
    jtdesk.compile(wear).infer()
    measure("the wear example", wear)
    models = {p.stem: jtdesk.load(p) for p in sorted((SHARED / "kinds" / "temporal").iterdir())}
    ratios = [
        measure(name, network)
        for name, network in models.items()
        if not any(node.is_continuous for node in network.nodes)
    ]
    ratios = list(filter(None, ratios))
    print(f"geometric mean {statistics.geometric_mean(ratios):.0f}x, least {min(ratios):.0f}x")


if __name__ == "__main__":
    main()
