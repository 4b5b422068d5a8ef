import json

from jtdesk.model.edits.numbers import set_rows
from tests.networks import build, clinic, yes_no


def test_a_sound_model(terminal, model):
    assert terminal.run("check", model).stdout == "No problems found.\n"


def test_an_error_exits_1_and_names_its_place(terminal, saved):
    path = saved(set_rows(clinic(), 4, {1: (0.5, 0.4)}))
    assert (
        "Xray: The row given Breath = no sums to 90%."
        in terminal.run("check", path, status=1).stdout
    )
    result = json.loads(terminal.run("check", path, "--json", status=1).stdout)
    [problem] = result["problems"]
    assert (result["errors"], result["advice"]) == (1, 0)
    assert (problem["kind"], problem["node"], problem["given"]) == (
        "invalid",
        "Xray",
        {"Breath": "no"},
    )


def test_advice_exits_0_and_finds_a_state_that_parents_rule_out_together(terminal, saved):
    network = build(
        yes_no("A", [], 0.5),
        yes_no("Copy", ["A"], 1, 0),
        yes_no("Differ", ["A", "Copy"], 0, 1, 1, 0),
    )
    problems = terminal.json("check", saved(network))["problems"]
    dead = [
        (each["node"], each["state"]) for each in problems if each["kind"] == "impossible-state"
    ]
    assert dead == [("Differ", "yes")]


def test_much_advice_is_cut_short_unless_all_is_asked_for(terminal, saved):
    path = saved(build(*(yes_no(f"n{at}", [], 0.5) for at in range(25))))
    assert "and 15 more" in terminal.run("check", path).stdout
    assert terminal.run("check", path, "--all").stdout.count("No arc leads") == 25


def test_a_file_that_cannot_be_read_exits_2(terminal, tmp_path):
    assert "lost.bif" in terminal.refusal("check", tmp_path / "lost.bif")
