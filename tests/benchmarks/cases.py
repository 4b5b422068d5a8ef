"""Case files: each command on many cases, and batch and EM beside pyAgrum.

    uv run python -m tests.benchmarks.cases [large] [batch] [em]

All cases are simulated with 30% missing. Beside pyAgrum, both sides read the same CSV file, and
pyAgrum gets the best of its engines and thread counts. Its EM iteration is the difference between
runs of different lengths, so that reading the file is not held against it.
"""

import codecs
import csv
import gzip
import itertools
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import psutil
import pyagrum

import jtdesk
from jtdesk.analysis.data.cell_counts import IncompleteCases, TableCells, at_or_above_findings
from jtdesk.analysis.data.fitting.recipe_fit import RecipeFit
from jtdesk.analysis.data.fitting.unknowns import Unknowns
from jtdesk.analysis.data.learning import learn
from jtdesk.analysis.data.result_files import write_batch, write_cases
from jtdesk.analysis.data.simulation import simulate
from jtdesk.analysis.data.spool import spooling
from jtdesk.files.cases.reader import CaseFile
from jtdesk.model.case_rows import CaseRows
from jtdesk.model.progress import UNWATCHED
from tests.benchmarks.engine import RIVALS, seconds
from tests.shared_data import SHARED

TARGETS = {"alarm": "LVFAILURE", "hepar2": "Cirrhosis"}


def prepared(folder, name, count):
    model, cases = folder / f"{name}.bif", folder / f"{name}-{count}.csv"
    model.write_bytes(gzip.decompress((SHARED / "networks" / f"{name}.bif.gz").read_bytes()))
    network = jtdesk.load(model)
    write_cases(network, count, simulate(network, count, missing=0.3), cases)
    # pyAgrum would take the byte order mark for a part of the first name.
    cases.write_bytes(cases.read_bytes().removeprefix(codecs.BOM_UTF8))
    return network, model, cases


def command(*arguments):
    start, peak = time.perf_counter(), 0
    line = [sys.executable, "-m", "jtdesk", *map(str, arguments)]
    child = psutil.Popen(line, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    while child.poll() is None:
        peak = max(peak, child.memory_info().rss)
        time.sleep(0.02)
    assert child.returncode == 0
    return f"{arguments[0]} {time.perf_counter() - start:.1f} s, {peak / 1e6:.0f} MB"


def large(folder):
    """Learning is from complete cases here, since EM takes some tens of passes like a batch's."""
    _, model, _ = prepared(folder, "hepar2", 1)
    whole, gappy, out = (folder / name for name in ("whole.csv", "gappy.csv", "out.csv"))
    target = "--target", TARGETS["hepar2"]
    for count in (1000, 100_000, 1_000_000):
        command("simulate", model, "-n", count, "-o", whole)
        results = (
            command("simulate", model, "-n", count, "--missing", 0.3, "-o", gappy),
            command("batch", model, gappy, *target, "-o", out),
            command("validate", model, gappy, *target),
            command("learn", model, whole, "-o", folder / "out.jtdesk"),
        )
        print(f"{count:,} hepar2 cases: {'; '.join(results)}")


def their_batch(kind, threads, model, cases, target, count):
    engine = kind(pyagrum.loadBN(str(model)))
    engine.setNumberOfThreads(threads)
    engine.addTarget(target)
    start, beliefs = time.perf_counter(), []
    with cases.open(encoding="utf-8-sig", newline="") as file:
        for row in itertools.islice(csv.DictReader(file), count):
            engine.setEvidence({k: v for k, v in row.items() if v and k != target})
            engine.makeInference()
            beliefs.append(engine.posterior(target).tolist())
    return (time.perf_counter() - start) / count, beliefs


def batch(folder, count=20_000, sample=400):
    for name, target in TARGETS.items():
        network, model, cases = prepared(folder, name, count)
        keys, output = [network.by_name[target].key], folder / "out.csv"
        runs = (seconds(write_batch, CaseFile(cases, network), keys, output) for _ in range(3))
        ours = min(runs) / count
        theirs, beliefs = min(their_batch(*each, model, cases, target, sample) for each in RIVALS)
        with output.open(newline="") as file:
            rows = itertools.islice(csv.reader(file), 1, sample + 1)
            found = [list(map(float, row[len(network.nodes) : -1])) for row in rows]
        np.testing.assert_allclose(found, beliefs, atol=1e-5)
        print(
            f"batch, {name}: {ours * 1e6:.1f} µs a case; pyAgrum {theirs * 1e6:.0f} µs; "
            f"{theirs / ours:.0f} times"
        )


def their_em(model, cases, threads, iterations):
    known = pyagrum.loadBN(str(model))
    learner = pyagrum.BNLearner(str(cases), known, [""])
    learner.setNumberOfThreads(threads)
    learner.useSmoothingPrior(1e-3)
    learner.useEM(1e-12)
    learner.EMsetMaxIter(iterations)
    return seconds(learner.learnParameters, known), learner.EMnbrIterations()


def our_em(network, cases):
    cells = TableCells(network, {key: [key] for key in network.index})
    with spooling() as spool:
        no_recipes = RecipeFit(Unknowns(network, set()), {})
        gaps = IncompleteCases(cells, no_recipes, cells.keys, [], spool, None, UNWATCHED)
        gaps.add(cases, at_or_above_findings(network, cases))

        def iteration():
            cells.scaled(cells.old + gaps.expect(cells.old).counts)

        return np.median([seconds(iteration) for _ in range(11)])


def em(folder):
    for name, count in (("alarm", 500), ("hepar2", 100)):
        network, model, path = prepared(folder, name, count)
        cases = CaseRows.joined(CaseFile(path, network).cases())
        ours, rivals = our_em(network, cases), []
        for threads in (1, 2):
            (short, few), (long, more) = (their_em(model, path, threads, n) for n in (1, 2))
            rivals.append((long - short) / (more - few))
        print(
            f"EM iteration, {name}, {count:,} cases: {ours * 1e3:.1f} ms; "
            f"pyAgrum {min(rivals) * 1e3:.0f} ms; {min(rivals) / ours:.0f} times. "
            f"All of learning: {seconds(learn, network, [cases]):.2f} s"
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        for part in (large, batch, em):
            if part.__name__ in (sys.argv[1:] or [part.__name__]):
                part(Path(temporary))
