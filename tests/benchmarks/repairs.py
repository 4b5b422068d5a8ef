"""Times repair advice and the design review, and measures how good the advice is.

    python -m tests.benchmarks.repairs

The gap compares following the advice, asked again after every step, with the optimum by brute
force. The saving is against repairing the likeliest cause first, without checks.
"""

import statistics
import tempfile
import time
import warnings
from dataclasses import replace
from pathlib import Path

import numpy as np

import jtdesk
from jtdesk.analysis.repairs.advice import troubleshoot
from jtdesk.analysis.repairs.machine_states import WorldMaker
from jtdesk.analysis.repairs.step_heuristic import Moves
from jtdesk.files.examples import EXAMPLES
from jtdesk.model.node import Check
from jtdesk.model.progress import UNWATCHED
from tests.analysis.repairs.machines import KINDS, BruteForce, machine
from tests.benchmarks.fault_sheets import write
from tests.shared_data import SHARED


def priced_sheet(path=SHARED / "sheets" / "fmea_matrix.csv"):
    """With seeded costs. Any fault stops the machine."""
    rng, sheet = np.random.default_rng(0), jtdesk.load(path)
    nodes = tuple(
        replace(node, repair_cost=float(rng.integers(20, 400)))
        if node.cause_states
        else replace(node, check=Check(float(rng.integers(1, 15))))
        for node in sheet.nodes
    )
    build = jtdesk.Builder(replace(sheet, nodes=nodes))
    faults = [node.name for node in sheet.cause_nodes]
    build.chance("Stops", ["yes", "no"], faults, logic="any", complaint="yes")
    return build.network()


def likeliest_first(engine):
    network, evidence = engine.network, engine.network.complaint
    repairs = [node for node in network.nodes if node.repair_cost is not None]
    worlds = WorldMaker(engine, evidence, repairs, [], UNWATCHED).make(engine.beliefs(evidence))
    moves, belief, left, cost = Moves(worlds), worlds.belief[None], np.ones(len(repairs), bool), 0
    while left.any() and belief[0] @ moves.can_run > 0:
        step = np.where(left, belief[0] @ worlds.faulty, -1).argmax()
        cost += belief.sum() * worlds.repair_costs[step]
        belief, left[step] = moves.repaired(belief, np.array([step])), False
    return cost


def milliseconds(work):
    times = []
    for _ in range(5):
        start = time.process_time()
        work()
        times.append(1000 * (time.process_time() - start))
    return statistics.median(times)


def small():
    gaps, savings = [], []
    for kind in KINDS:
        for seed, causes, checks in ((0, 3, 2), (1, 3, 2), (2, 3, 3), (3, 4, 2)):
            network = machine(seed, kind, causes, checks - (kind == "inner"))
            engine, truth = jtdesk.compile(network), BruteForce(network)
            followed = truth.followed(engine)
            gaps.append(followed / truth.best() - 1)
            savings.append(1 - followed / likeliest_first(engine))
    print(f"{len(gaps)} small models: worst gap to the optimum {max(gaps):.2%}, ", end="")
    print(f"mean saving {statistics.mean(savings):.0%}")


def large(name, network, cases):
    engine = jtdesk.compile(network, triangulation="quick")
    cost, plain = troubleshoot(engine, network.complaint).expected_cost, likeliest_first(engine)
    print(f"{name}: {cost:.0f} against {plain:.0f}, a saving of {1 - cost / plain:.0%}")
    for case, (findings, repaired) in cases.items():
        took = milliseconds(lambda f=findings, r=repaired: jtdesk.troubleshoot(engine, f, r))
        print(f"  {case}: {took:.0f} ms")


def main():
    warnings.simplefilter("ignore", jtdesk.Notice)
    sheet = priced_sheet()
    faults = [node.name for node in sheet.cause_nodes]
    signs = [sheet.node(key).name for key in sheet.children[sheet.cause_nodes[0].key][:3]]
    quiet = [node.name for node in sheet.nodes if node.cost and node.name not in signs]
    seen = dict.fromkeys(signs, "yes") | dict.fromkeys(quiet[:10], "no")
    cases = {
        "the complaint alone": ({}, []),
        "10 negative checks": (dict.fromkeys(quiet[:10], "no"), []),
        "and 3 positive ones": (seen, []),
        "and 2 failed repairs": (seen, faults[:2]),
        "12 positive ones, 3 failed repairs": (dict.fromkeys(quiet[::4][:12], "yes"), faults[:3]),
    }
    large("40 x 60 sheet", sheet, cases)
    with tempfile.TemporaryDirectory() as folder:
        sheet = priced_sheet(write(Path(folder) / "sheet.csv", 400, 600, 12, False))
    cases = {"the complaint alone": ({}, []), "a failed repair": ({"S0": "yes"}, ["F1"])}
    large("400 x 600 sheet", sheet, cases)
    pump = next(each for each in EXAMPLES if each.name == "pump").load()
    crackles = {"Noise_like_gravel": "yes"}
    cases = {"the complaint alone": ({}, []), "a failed repair": (crackles, ["Blocked_strainer"])}
    large("The pump", pump, cases)
    small()
    tree = jtdesk.load(SHARED / "faults" / "ft_3x200.jtdesk")
    took = milliseconds(lambda: jtdesk.importance(jtdesk.compile(tree, triangulation="quick")))
    print(f"Cut sets and importance of an AND of three 200-input ORs: {took:.0f} ms")


if __name__ == "__main__":
    main()
