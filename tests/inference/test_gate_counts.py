import numpy as np
import pytest

import jtdesk
from jtdesk.analysis.data.cell_counts import at_or_above_findings
from jtdesk.engine import case_runner
from jtdesk.engine.case_runner import CaseRunner
from jtdesk.inference.compiler import Compiler
from jtdesk.inference.methods.gate_sweeps import GateSweeps
from jtdesk.inference.methods.relevant_trees import RelevantTrees
from jtdesk.inference.queries.case_by_case import CaseByCase
from tests.analysis.data.samples import drawn, joint_given

YES_NO = "yes", "no"


def gates(strength=0.6):
    build = jtdesk.Builder()
    build.chance("A", YES_NO, table=[0.3, 0.7])
    build.chance("B", list("xyz"), table=[0.2, 0.3, 0.5])
    build.chance("C", YES_NO, ["A"], noisy_or=[1], leak=0.2)
    effects = [[0.3, 0.3, 0.4], {"x": [0.1, strength, 0.9 - strength], "z": [0.2, 0, 0.8]}]
    build.chance("Pain", list("smn"), ["C", "B"], noisy_max=effects, leak=[0.05, 0.1, 0.85])
    build.chance("All", YES_NO, ["C", "A"], logic="all")
    build.chance("Two", YES_NO, ["A", "C", "All"], logic=2)
    build.chance("Sign", YES_NO, ["Pain"], table=[[0.9, 0.1], [0.5, 0.5], [0.1, 0.9]])
    return build.network()


@pytest.mark.parametrize("method", ["enumeration", "tree", GateSweeps, RelevantTrees])
def test_every_method_counts_a_gates_levels_as_the_slope_of_the_likelihood_says(
    method, monkeypatch
):
    network = gates()
    cases, runner = drawn(network, 25, missing=0.4), CaseRunner(network, True)
    if method != "enumeration":
        monkeypatch.setattr(case_runner, "_MOST_ENUMERATED", (1, 1))
    if not isinstance(method, str):
        runner.method = CaseByCase(method(runner._graph, Compiler("quick", 1e8), 0))
    is_informed = at_or_above_findings(network, cases)
    found = runner.count(cases.states, cases.weights, is_informed)

    def logs(strength):
        varied = gates(strength)
        return np.log([joint_given(varied, case).sum() for case in cases.states])

    np.testing.assert_allclose(found.log_evidence, logs(0.6), atol=1e-12)
    none, mild, _ = found.counts[3][3]
    slope = (logs(0.6 + 1e-6) - logs(0.6 - 1e-6)).sum() / 2e-6
    assert mild / 0.6 - none / 0.3 == pytest.approx(slope, abs=1e-6)
    joints = [joint_given(network, case) for case in cases.states[is_informed[:, 1]]]
    states = sum(np.einsum(each / each.sum(), range(7), [1]) for each in joints)
    np.testing.assert_allclose(found.counts[1][0], states)
    runner.reload(gates(0.2))
    again = runner.count(cases.states, cases.weights, is_informed)
    np.testing.assert_allclose(again.log_evidence, logs(0.2), atol=1e-12)
