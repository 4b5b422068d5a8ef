import pytest

from jtdesk.model.edits.numbers import define
from jtdesk.model.recipes.noisy_max import NoisyMax
from jtdesk.model.table import Table
from tests.inference.checks import grid
from tests.networks import clinic, random_field


def test_every_cell_is_listed_steepest_first(terminal, model):
    printed = terminal.json("sensitivity", model, "--target", "Cancer=yes")
    assert printed["belief"] == pytest.approx(0.019)
    slopes = [each["derivative"] for each in printed["parameters"]]
    assert slopes == pytest.approx([0.9, -0.9, 0.1, -0.1, 0.09, -0.09] + [0] * 16)
    assert printed["parameters"][0] == {
        "node": "Cancer",
        "state": "yes",
        "given": {"Smoker": "no"},
        "value": 0.01,
        "derivative": pytest.approx(0.9),
        "label": "Cancer = yes when Smoker = no",
    }
    top = terminal.json("sensitivity", model, "--target", "Cancer=yes", "--top", "3")
    assert top["parameters"] == printed["parameters"][:3]


def test_recipes_and_error_bars_are_told_in_words(terminal, saved):
    network = define(clinic(), 0, Table.of([0.1, 0.9], worth=20))
    path = saved(define(network, 4, NoisyMax.for_family(network.family(4))))
    asked = "sensitivity", path, "--target", "Smoker=yes", "-e", "Xray=yes"
    text = terminal.run(*asked).stdout
    assert "Findings: Xray = yes" in text
    assert "2%  Xray: yes with no cause (the leak)" in text
    assert "100% of the variance  “Smoker” (worth 20)" in text
    own = [each for each in terminal.json(*asked)["parameters"] if each["node"] == "Xray"]
    assert [(each["state"], each["given"]) for each in own] == [(None, {})] * 2


def test_refusals_name_their_cause(terminal, model, saved):
    assert "yes, no" in terminal.refusal("sensitivity", model, "--target", "Cancer=x")
    assert "NODE=STATE" in terminal.refusal("sensitivity", model, "--target", "Cancer")
    field = saved(random_field(0))
    assert "Markov random field" in terminal.refusal("sensitivity", field, "--target", "n0=s0")
    last = (wide := grid(22)).nodes[-1]
    asked = "--target", f"{last.name}={last.state_names[0]}", "--memory-mb", "1"
    assert "MB" in terminal.refusal("sensitivity", saved(wide), *asked)
