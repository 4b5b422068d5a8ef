from dataclasses import replace

import pytest

from jtdesk.document.editing.removal import delete, delete_state
from jtdesk.document.selection import Selection
from jtdesk.engine.engine import Engine
from jtdesk.model.errors import TooWideError
from jtdesk.model.expectation_text import describe
from jtdesk.model.expectations import Within
from jtdesk.model.findings import Case, Is
from tests.edits import set_rows
from tests.networks import build, clinic, yes_no

ARC = Selection(arcs=((0, 1),))


def pair():
    return build(yes_no("Parent", [], 0.9), yes_no("Child", ["Parent"], 0.2, 0.8))


@pytest.mark.parametrize("chosen", [ARC, Selection((0,))])
def test_the_child_keeps_its_prior_whatever_the_findings(bench, chosen):
    network = replace(pair(), findings={0: Is(1)})
    document = bench.open(network)
    delete(document, chosen)
    assert bench.settle().network.table(1).probabilities[0, 0] == pytest.approx(0.26)
    document.undo()
    assert document.network.nodes is network.nodes


def test_nodes_and_arcs_go_in_one_step(bench):
    document = bench.open(clinic())
    before = bench.belief("Xray")
    delete(document, Selection((1,), ((2, 3),)))
    bench.settle()
    assert document.undo_label == "Delete 1 node and 1 arc"
    assert document.network.node(3).parents == ()
    assert bench.belief("Xray") == pytest.approx(before)


def test_weights_from_before_a_later_edit_are_not_used(bench):
    document = bench.open(pair())
    delete(document, ARC)
    document.edit("", lambda network: set_rows(network, 0, {0: [0.5, 0.5]}))
    assert bench.settle().network.table(1).probabilities.tolist() == [pytest.approx([0.5, 0.5])]


def test_undo_stops_a_deletion_that_still_waits(bench):
    document = bench.open(pair())
    delete(document, ARC)
    assert document.undo_label is not None
    document.undo()
    assert bench.settle().network.node(1).parents == (0,)


def test_an_arc_can_be_deleted_from_a_network_too_wide_to_weigh(bench, monkeypatch):
    def refuse(*_):
        raise TooWideError("It needs 90 GB.")

    monkeypatch.setattr(Engine, "joint_table", refuse)
    delete(bench.open(pair()), ARC)
    assert bench.settle().network.node(1).parents == ()
    assert "equal weights" in bench.document.messages[0].text


def test_deleting_a_state_says_what_it_affected(bench):
    findings = {0: Is(0)}
    document = bench.open(replace(pair(), findings=findings, cases=(Case("Monday", findings),)))
    delete_state(document, 0, 0)
    text = bench.settle().messages[0].text
    assert all(part in text for part in ("1 row", "“Child”", "was retracted", "“Monday”"))


@pytest.mark.parametrize(
    "remove", [lambda d: delete(d, Selection((0,))), lambda d: delete_state(d, 0, 0)]
)
def test_deleting_names_the_expectations_that_go_too(bench, remove):
    case = Case("Monday", expectations=(Within(0, 0, 0.5), Within(1, 0, 0.1)))
    remove(bench.open(replace(pair(), cases=(case,))))
    text = bench.settle().messages[0].text
    assert f"no longer expected: “{describe(case.expectations[0], pair())}” in “Monday”." in text
    assert "taken out of the case" not in text
