"""Whoever never opens the formula editor is told too."""

import pytest

from jtdesk.analysis.problems.catalogue import ModelChecker
from jtdesk.reports.report_kinds import ModelReport
from tests.model.recipes.families import CHILD, YES_NO, formula, intervals
from tests.ui.report.samples import made


@pytest.mark.usefixtures("dispatcher")
@pytest.mark.parametrize(("text", "is_told"), [("a > 0.3", False), ("sin(900*a*b) > c", True)])
def test_problems_and_the_report_say_how_far_a_table_can_be_off(text, is_told):
    network = formula(text, YES_NO, **dict.fromkeys("abc", intervals(0, 1)))
    problems = ModelChecker().review(network).problems
    told = [each for each in problems if each.kind.name == "approximate-formula"]
    report = made(ModelReport, network, ".html").decode()
    assert [each.node for each in told] == [CHILD] * is_told
    assert ("can be off by" in report) == is_told
    for problem in told:
        error = network.node(CHILD).definition.worked(network.family(CHILD)).error
        assert float(problem.text.split()[-1].rstrip("%.")) / 100 == pytest.approx(error, rel=0.5)
        assert problem.text in report and not problem.kind.is_error
