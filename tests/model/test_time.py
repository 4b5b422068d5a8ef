import itertools
from dataclasses import replace

import numpy as np
import pytest

import jtdesk
from jtdesk.model.address import address_of
from jtdesk.model.edits.arcs import add_arc
from jtdesk.model.edits.clones import with_clones_fitted
from jtdesk.model.edits.nodes import remove_nodes, retitle_node
from jtdesk.model.edits.states import add_state, move_state
from jtdesk.model.edits.time import add_delayed_arc, set_static, set_steps, set_timeline
from jtdesk.model.errors import LimitError, ModelError
from jtdesk.model.findings import Is
from jtdesk.model.node import Clone
from jtdesk.model.step_copies import source_of
from jtdesk.model.timeline import Timeline
from jtdesk.model.unrolling import unroll
from jtdesk.model.validation import validate
from tests.temporal import DUTY, FIRST, LATER, SIGN, forward_backward, wear


def edited(network, edit, *arguments):
    return validate(with_clones_fitted(edit(network, *arguments), network))


@pytest.mark.parametrize("steps", [1, 2, 7, 300])
def test_beliefs_are_those_of_forward_backward(steps):
    signs = {step: step % 3 % 2 for step in range(0, steps, 2)}
    findings = {f"Sign@{step}": ["yes", "no"][state] for step, state in signs.items()}
    beliefs = jtdesk.compile(wear(), steps=steps).infer(findings)
    duty, worn = forward_backward(steps, signs)
    assert list(beliefs["Duty"].values()) == pytest.approx(duty, rel=1e-9)
    for step in range(steps):
        assert list(beliefs[f"Wear@{step}"].values()) == pytest.approx(worn[step], rel=1e-9)


def test_two_nodes_can_each_follow_the_other():
    build = jtdesk.Builder(steps=3)
    build.announce("B", ["yes", "no"])
    to_a, to_b = np.array([[0.9, 0.1], [0.2, 0.8]]), np.array([[0.3, 0.7], [0.6, 0.4]])
    build.chance("A", ["yes", "no"], ["B@-1"], table=to_a, first=[1, 0])
    build.chance("B", ["yes", "no"], ["A@-1"], table=to_b, first=[0, 1])
    beliefs = jtdesk.compile(validate(build.network())).infer()
    assert beliefs["A@2"]["yes"] == pytest.approx((to_b[0] @ to_a)[0])
    assert beliefs["B@2"]["yes"] == pytest.approx((to_a[1] @ to_b)[0])


def test_a_number_can_drift():
    build = jtdesk.Builder(steps=5)
    build.number("Level", "normal(Level_before + 2, 1)", ["Level@-1"], first="normal(10, 3)")
    moments = jtdesk.compile(validate(build.network())).infer().moments
    assert moments["Level@4"] == pytest.approx((18, 13**0.5))


def test_a_parent_from_the_step_before_needs_a_first_table():
    with pytest.raises(ModelError, match="`first`"):
        jtdesk.Builder(steps=2).chance("A", ["yes", "no"], ["A@-1"], table=np.eye(2))


def test_the_unrolled_network_is_sound_and_marks_one_step():
    flat = validate(unroll(wear(5), now=2))
    assert [node.name for node in flat.cause_nodes] == ["Wear@2"]
    links = [flat.by_name[f"Wear@{step}"].link for step in range(5)]
    assert len(set(links[1:])) == 1 and links[0] != links[1]


def test_a_delayed_arc_keeps_the_table_for_the_first_step_and_moves_no_belief():
    old = wear(3)
    sign = old.by_name["Sign"].key
    new = validate(add_delayed_arc(old, sign, sign))
    assert np.allclose(new.table(new.clones[Clone(sign, 0)].key).probabilities, SIGN)
    before, after = (jtdesk.compile(each).infer({"Sign@0": "yes"}) for each in (old, new))
    assert after["Sign@2"] == pytest.approx(before["Sign@2"])


def test_an_arc_of_two_steps_has_a_table_for_each_early_step():
    old = wear(4)
    key = old.by_name["Wear"].key
    new = validate(add_delayed_arc(old, key, key, lag=2))
    sources = [source_of(new, address_of(key, step)).name for step in range(4)]
    assert sources == ["Wear_first", "Wear_from_1", "Wear", "Wear"]
    assert jtdesk.compile(new).infer()["Wear@3"] == pytest.approx(
        jtdesk.compile(old).infer()["Wear@3"]
    )


def test_clones_follow_their_node():
    network = wear(3)
    key = network.by_name["Wear"].key
    findings = {address_of(key, 1): Is(0)}
    network = edited(replace(network, findings=findings), move_state, key, 0, 1)
    assert network.findings == findings
    assert jtdesk.compile(network).infer()["Wear@2"]["yes"] == pytest.approx(
        forward_backward(3, {})[1][2][0]
    )
    network = edited(edited(network, add_state, key, "ruined"), retitle_node, key, "Damage")
    assert [node.label for node in network.clones.values()] == [
        "Damage (month before)",
        "Damage (first month)",
    ]
    gone = edited(network, remove_nodes, [key])
    assert not gone.clones and not gone.findings


def test_the_first_table_gains_and_loses_parents_with_the_node():
    build = jtdesk.Builder(wear(3))
    build.chance("Load", ["yes", "no"], table=[0.5, 0.5])
    network = build.network()
    key, load, duty = (network.by_name[name].key for name in ("Wear", "Load", "Duty"))
    network = edited(network, add_arc, load, key)
    assert network.clones[Clone(key, 0)].parents == (duty, load)
    network = edited(network, remove_nodes, [duty])
    assert network.clones[Clone(key, 0)].parents == (load,)


def test_findings_move_with_the_steps():
    network = wear(3)
    sign, duty = network.by_name["Sign"].key, network.by_name["Duty"].key
    findings = {address_of(sign, 0): Is(0), address_of(sign, 2): Is(1), duty: Is(0)}
    network = replace(network, findings=findings)
    assert list(set_steps(network, 2).findings) == [address_of(sign, 0), duty]
    still = validate(set_timeline(network, None))
    assert still.findings == {sign: Is(0), duty: Is(0)} and len(still.nodes) == 3
    again = validate(set_timeline(still, Timeline(2)))
    assert list(again.findings) == [address_of(sign, 0), address_of(duty, 0)]


def test_a_node_outside_time_reads_the_last_step_and_cannot_act_on_the_steps():
    network = wear(4)
    sign, key = network.by_name["Sign"].key, network.by_name["Wear"].key
    flat = unroll(validate(set_static(network, [sign], True)))
    assert flat.by_name["Sign"].parents == (address_of(key, 3),)
    build = jtdesk.Builder(set_static(network, [sign], True))
    build.chance("Alarm", ["yes", "no"], ["Sign"])
    with pytest.raises(ModelError, match="cannot both follow"):
        build.network()


def test_too_many_steps_are_refused():
    with pytest.raises(LimitError, match="10,000 steps"):
        jtdesk.compile(wear(), steps=10_001)
    build = jtdesk.Builder(steps=10_000)
    for at in range(20):
        build.chance(f"N{at}", ["yes", "no"], table=[0.5, 0.5])
    with pytest.raises(LimitError, match="5,000 steps fit"):
        unroll(build.network())


def test_the_oracle_agrees_with_enumeration():
    total, worn = 0.0, 0.0
    for duty, a, b in itertools.product(range(2), repeat=3):
        weight = DUTY[duty] * FIRST[duty, a] * LATER[duty, a, b] * SIGN[b, 0]
        total, worn = total + weight, worn + weight * (a == 0)
    assert forward_backward(2, {1: 0})[1][0][0] == pytest.approx(worn / total)


def test_turning_to_another_step_leaves_no_node_of_the_old_one_behind():
    network = wear(5)
    for step in (1, 4, 0):
        flat = unroll(network, step)
        assert list(flat.by_name.values()) == list(flat.nodes)
        assert [node.name for node in flat.cause_nodes] == [f"Wear@{step}"]
