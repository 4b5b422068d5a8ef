"""Processor time for the panel's advice on a decision: python -m tests.benchmarks.what_to_do"""

import statistics
import time

import numpy as np

import jtdesk
from jtdesk.analysis.decisions.adviser import what_to_do
from jtdesk.analysis.diagnosis.question import Question
from jtdesk.files.examples import EXAMPLES
from jtdesk.model.progress import UNWATCHED

YES_NO = ["yes", "no"]


def with_many_checks(count, causes):
    rng, build = np.random.default_rng(0), jtdesk.Builder()
    for at in range(causes):
        build.chance(f"C{at}", YES_NO, table=[0.1, 0.9], cause="yes")
    for at in range(count):
        parents = [f"C{each}" for each in rng.choice(causes, 3, replace=False)]
        strengths = rng.uniform(0.2, 0.9, 3).tolist()
        build.chance(f"T{at}", YES_NO, parents, noisy_or=strengths, leak=0.02, cost=rng.random())
    build.decision("Act", ["treat", "wait"])
    build.utility("Outcome", ["Act", "C0"], [[90, 95], [50, 100]])
    return build.network()


def main():
    chest = next(each for each in EXAMPLES if each.name == "chest").load()
    for name, network in {
        "chest": chest,
        "8 causes, 100 checks": with_many_checks(100, 8),
        "100 causes, 1,000 checks": with_many_checks(1000, 100),
    }.items():
        engine, times = jtdesk.compile(network, triangulation="quick"), []
        for evidence in [{}, *([case.findings for case in network.cases] or [{}] * 2)]:
            start = time.process_time()
            what_to_do(engine, network, evidence, Question(detailed=4), UNWATCHED)
            times.append(time.process_time() - start)
        print(f"{name}: {1000 * statistics.median(times[1:]):.0f} ms")


if __name__ == "__main__":
    main()
