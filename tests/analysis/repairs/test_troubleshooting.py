import json
from dataclasses import replace

import numpy as np
import pytest
from click.testing import CliRunner

import jtdesk
from jtdesk.analysis.repairs import machine_states, planning, step_heuristic
from jtdesk.cli.main import jtdesk as command
from jtdesk.files.examples import EXAMPLES
from jtdesk.model.edits.nodes import remove_nodes
from jtdesk.model.findings import Is, repairs_in
from jtdesk.model.repairs import with_repair, without_repair
from tests.analysis.repairs.machines import KINDS, YES_NO, BruteForce, machine


@pytest.mark.parametrize(("seed", "kind"), list(enumerate(KINDS)))
def test_a_small_plan_is_the_optimum_and_costs_what_it_says(seed, kind):
    network = machine(seed, kind, 3, 1 if kind == "inner" else 2)
    engine, truth = jtdesk.compile(network, triangulation="quick"), BruteForce(network)
    found = jtdesk.troubleshoot(engine, {"Stops": "yes"})
    assert found["is_optimal"] and found["expected_cost"] == pytest.approx(truth.best())
    assert truth.followed(engine) == pytest.approx(found["expected_cost"])


@pytest.mark.parametrize("kind", KINDS)
def test_beliefs_with_readings_before_between_and_after_repairs(kind):
    network = machine(7, kind, 4, 3)
    truth, nodes, done = BruteForce(network), network.by_name, frozenset()
    joint, evidence = truth.start, dict(network.complaint)
    for name in ("K0", "C2", "K1", "K0", "C1", "K0", "K2"):
        axis, key = truth.axis(name), nodes[name].key
        if name.startswith("C"):
            joint, done = truth.failed(joint, axis, done), done | {axis}
            evidence = with_repair(network, evidence, key, is_fixed=False)
        elif key not in evidence:
            joint, evidence = truth.seen(joint, axis, 0), {**evidence, key: Is(0)}
    beliefs = jtdesk.compile(network, triangulation="quick").beliefs(evidence)
    assert {name: beliefs[name]["yes"] for name in beliefs} == {
        name: pytest.approx(truth.chance(joint, name)) for name in nodes
    }


@pytest.mark.parametrize("kind", ["any", "inner"])
def test_the_way_for_large_models_comes_close(kind, monkeypatch):
    engine = jtdesk.compile(machine(2, kind, 4, 2), triangulation="quick")
    best = jtdesk.troubleshoot(engine)["expected_cost"]
    monkeypatch.setattr(machine_states, "_MOST_WORLDS", 4096 if kind == "any" else 20)
    monkeypatch.setattr(planning, "_SEARCH_WORK", 0)
    found = jtdesk.troubleshoot(engine)
    assert not found["is_optimal"] and "about" in found["summary"]
    assert found["expected_cost"] == pytest.approx(best, rel=0.08)


def test_of_too_many_checks_the_most_telling_are_kept(monkeypatch):
    build = jtdesk.Builder(two_faults(repair_cost=30))
    build.chance("Idle", YES_NO, table=[0.5, 0.5], cost=9)
    build.chance("Sure", YES_NO, ["Leak"], table=[[1, 0], [0, 1]], cost=0.1)
    as_if_large(monkeypatch)
    steps = jtdesk.troubleshoot(jtdesk.compile(build.network()))["steps"]
    assert [step["node"] for step in steps] == ["Sure", "Jam", "Leak"]


def as_if_large(monkeypatch):
    monkeypatch.setattr(planning, "_MOST_CHECKS", 1)
    monkeypatch.setattr(planning, "_SEARCH_WORK", 0)
    monkeypatch.setattr(step_heuristic, "_MOST_WORK", 0)


def test_the_cost_of_a_large_plan_counts_on_checks_that_are_not_listed_yet(monkeypatch):
    build, faults = jtdesk.Builder(), [f"F{at}" for at in range(8)]
    for name in faults:
        build.chance(name, YES_NO, table=[1e-5, 1 - 1e-5], cause="yes", repair_cost=100)
        build.chance(f"{name}_shows", YES_NO, [name], table=[[1, 0], [0, 1]], cost=1)
    build.chance("Stops", YES_NO, faults, logic="any", complaint="yes")
    as_if_large(monkeypatch)
    found = jtdesk.troubleshoot(jtdesk.compile(build.network(), triangulation="quick"))
    assert [step["kind"] for step in found["steps"]].count("check") == 1
    # One repair, after 1 to 7 checks: the last fault needs none of its own.
    assert found["expected_cost"] == pytest.approx(100 + (sum(range(8)) + 7) / 8, abs=0.3)


def test_a_check_whose_result_is_certain_is_not_advised():
    pump = next(each for each in EXAMPLES if each.name == "pump").load()
    engine = jtdesk.compile(pump, triangulation="quick")
    steps = jtdesk.troubleshoot(engine, {"Flow": {"value": 50}})["steps"]
    assert steps and "Alarm" not in [step["node"] for step in steps]


def test_thirty_failed_repairs_behind_an_or_gate():
    build, names = jtdesk.Builder(), [f"C{at}" for at in range(32)]
    for name in names:
        build.chance(name, YES_NO, table=[0.1, 0.9], cause="yes", repair_cost=10)
    build.chance("Stops", YES_NO, names, logic="any", complaint="yes")
    found = jtdesk.troubleshoot(jtdesk.compile(build.network()), {}, names[2:])
    assert found["causes"][0]["probability"] == pytest.approx(0.1 / 0.19)
    assert found["expected_cost"] == pytest.approx(10 + 10 * 0.1 / 0.19)


def test_a_continuous_check_is_planned_with_and_its_reading_is_kept():
    build = jtdesk.Builder(two_faults(repair_cost=30))
    build.number("Flow", 'normal(if Leak = "yes" then 60 else 100, 4)', ["Leak"], cost=0.5)
    engine = jtdesk.compile(build.network())
    found = jtdesk.troubleshoot(engine)
    assert found["steps"][0]["node"] == "Flow"
    assert found["expected_cost"] == pytest.approx(0.5 + (0.3 + 0.2) / 0.0298, rel=1e-3)
    assert not found["is_optimal"]
    found = jtdesk.troubleshoot(engine, {"Flow": {"value": 61}})
    assert found["steps"][0] == {"kind": "repair", "node": "Leak", "label": "Leak", "cost": 30}


def two_faults(**more):
    build = jtdesk.Builder(cost_unit="€")
    build.chance("Leak", YES_NO, table=[0.01, 0.99], cause="yes", **more)
    build.chance("Jam", YES_NO, table=[0.02, 0.98], cause="yes", repair_cost=10)
    build.chance("Drip", YES_NO, ["Leak"], table=[[0.9, 0.1], [0.05, 0.95]], cost=1)
    build.chance("Stops", YES_NO, ["Leak", "Jam"], logic="any", complaint="yes")
    return build.network()


def test_a_cause_without_a_repair_cost_can_leave_the_complaint():
    engine = jtdesk.compile(two_faults())
    found = jtdesk.troubleshoot(engine)
    assert found["complaint_stays"] == pytest.approx(0.01 / (1 - 0.99 * 0.98))
    assert found["expected_cost"] == 10 and found["notes"] == ["Causes with no repair cost: Leak."]
    found = jtdesk.troubleshoot(engine, {}, ["Jam"])
    assert (found["steps"], found["expected_cost"], found["complaint_stays"]) == ([], 0, 1)


def test_a_repair_is_taken_back_and_follows_edits():
    network = two_faults(repair_cost=30)
    before = {**network.complaint, **{n.key: Is(0) for n in network.nodes if n.cost}}
    once = with_repair(network, before, 0, is_fixed=False)
    twice = with_repair(network, once, 1, is_fixed=True)
    assert without_repair(twice, 1) == once and without_repair(once, 0) == before
    reading = next(key for key in repairs_in(once)[0].earlier if network.node(key).cost)
    edited = remove_nodes(replace(network, findings=once), [reading])
    assert reading not in repairs_in(edited.findings)[0].earlier


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["--repaired", "Drip"], "“Drip” is not a cause"),
        (["--repaired", "Jan"], "Did you mean “Jam”"),
        (["--repaired", "Jam", "--repaired", "Jam"], "already been repaired"),
        (["--repaired", "Jam", "--repaired", "Leak"], "Stops = yes after repairing Jam and Leak"),
        (["-e", "Stops=no", "--repaired", "Jam"], "the complaint is absent"),
    ],
)
def test_the_command_names_a_mistake(tmp_path, words, said):
    jtdesk.save(two_faults(repair_cost=30), path := str(tmp_path / "m.jtdesk"))
    result = CliRunner().invoke(command, ["troubleshoot", path, *words])
    assert result.exit_code == 2 and said in result.stderr


def test_the_command_prints_what_the_function_returns(tmp_path):
    jtdesk.save(network := two_faults(repair_cost=30), path := str(tmp_path / "m.jtdesk"))
    words = ["troubleshoot", path, "-e", "Drip=yes", "--repaired", "Leak"]
    found = jtdesk.troubleshoot(jtdesk.compile(network), {"Drip": "yes"}, ["Leak"])
    printed = json.loads(CliRunner().invoke(command, [*words, "--json"]).stdout)
    assert printed == {**found, "notices": []}
    assert np.allclose([each["probability"] for each in found["causes"]], [1, 0])
    assert "repair  Jam · €10" in CliRunner().invoke(command, words).stdout


@pytest.mark.parametrize("more", [{"cause": "yes", "repair_cost": -1}, {"repair_cost": 1}])
def test_a_repair_cost_needs_a_cause_and_cannot_be_negative(more):
    with pytest.raises(jtdesk.ModelError, match="repair"):
        jtdesk.Builder().chance("Leak", YES_NO, **more)


def test_a_thinned_sample_without_old_tries_gives_nearly_the_exact_cost(monkeypatch):
    engine = jtdesk.compile(machine(3, "noisy", 11, 0), triangulation="quick")
    repaired = ["C0", "C1", "C2", "C3"]
    exact = jtdesk.troubleshoot(engine, {}, repaired)
    assert exact["is_optimal"]
    monkeypatch.setattr(machine_states, "_FEW_WORLDS", 30)
    monkeypatch.setattr(machine_states, "_WORLDS_PER_REPAIR", 0)
    monkeypatch.setattr(machine_states, "_MOST_WORLDS", 127)
    found = jtdesk.troubleshoot(engine, {}, repaired)
    assert not found["is_optimal"]
    assert found["expected_cost"] == pytest.approx(exact["expected_cost"], rel=0.05)
