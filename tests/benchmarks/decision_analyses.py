"""What would change a decision, and a batch that gives the best action, in CPU time."""

import numpy as np

import jtdesk
from jtdesk.analysis.data.decision_cases import batch_inference
from jtdesk.analysis.data.simulation import simulate
from jtdesk.analysis.sensitivity.decision_switches import decision_switches
from jtdesk.files.examples import EXAMPLES
from jtdesk.model.case_rows import MISSING
from jtdesk.model.named_findings import read_findings
from jtdesk.model.progress import UNWATCHED
from tests.benchmarks.parameters import milliseconds
from tests.diagrams import maintenance, oil_wildcatter, random_diagram


def switches(name, network, evidence):
    engine = jtdesk.compile(network)
    taken = milliseconds(lambda: decision_switches(engine, evidence, 6))
    print(f"The six nearest switches, {name}: {taken:.0f} ms")


def batch(network, count):
    cases = np.vstack([block.states for block in simulate(network, count)])
    known = [node.key for node in network.nodes[::3] if node not in network.decisions]
    known = [
        key for key in known if key not in network.with_descendants([network.decisions[0].key])
    ]
    known += network.decisions[0].parents
    cases[:, [at for at, node in enumerate(network.nodes) if node.key not in known]] = MISSING
    for with_action in (False, True):
        runner = batch_inference(network, [1], known, None, UNWATCHED, with_action)
        taken = milliseconds(lambda runner=runner: runner.answer(cases))
        print(f"{count:,} cases {'with' if with_action else 'without'} the action: {taken:.0f} ms")


if __name__ == "__main__":
    switches("oil wildcatter", oil_wildcatter(), {})
    chest = next(each for each in EXAMPLES if each.name == "chest").load()
    for case in chest.cases[:3]:
        switches(f"chest, {case.name}", chest, case.findings)
    wear = maintenance(8, 3, is_hidden=False)
    switches("8 decisions and utilities", wear, read_findings(wear, {"Wear0": "s0"}))
    batch(random_diagram(1, nodes=60, decisions=1), 20_000)
