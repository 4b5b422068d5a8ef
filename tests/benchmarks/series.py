"""The time of a series over all steps, with a finding on each."""

import time

import numpy as np

from jtdesk.analysis.diagnosis.causes import Cause
from jtdesk.analysis.diagnosis.why import explain_belief
from jtdesk.analysis.time_series import filtered_series, happened_by, read_series
from jtdesk.engine.engine import compile_network
from jtdesk.model.named_findings import read_findings
from jtdesk.model.progress import UNWATCHED
from jtdesk.model.unrolling import unroll
from tests.temporal import wear


def seconds(work, *arguments):
    start = time.process_time()
    work(*arguments)
    return f"{time.process_time() - start:.3f}"


def main():
    print("steps, then CPU seconds: reading, as known then, happened by, both, why")
    for steps in (400, 100, 1_000, 10_000):  # The first loads the kernels.
        model = wear(steps)
        flat, node = unroll(model), model.by_name["Wear"]
        signs = np.random.default_rng(0).choice(["yes", "no"], steps).tolist()
        evidence = read_findings(flat, {f"Sign@{at}": sign for at, sign in enumerate(signs)})
        engine = compile_network(flat, triangulation="quick")
        cause = Cause(node.key, node.state_keys[0])
        last = Cause(flat.by_name[f"Wear@{steps - 1}"].key, cause.state)
        print(
            steps,
            seconds(read_series, flat, engine.beliefs(evidence)),
            seconds(filtered_series, engine, evidence),
            seconds(happened_by, engine, cause, evidence),
            seconds(happened_by, engine, cause, evidence, True),
            seconds(explain_belief, engine, flat, evidence, last, UNWATCHED),
        )


if __name__ == "__main__":
    main()
