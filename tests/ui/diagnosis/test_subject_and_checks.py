"""What a diagnosis follows, and which checks it offers."""

import pytest

import jtdesk
from jtdesk.model.edits.causes_and_checks import mark_cause, set_check
from jtdesk.model.node import Check
from tests.networks import build, clinic, enumerate_beliefs, yes_no
from tests.ui.diagnosis.reader import Reader


def illness(states, ill):
    def ordered(pair):
        return pair if states[0] == ill else pair[::-1]

    return build(
        ("Illness", states, [], [ordered([0.1, 0.9])]),
        yes_no("Test", ["Illness"], *ordered([0.8, 0.2])),
    )


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("yes", "no"),
        ("Present", "ABSENT"),
        ("True", "False"),
        ("1", "0"),
        ("leaking", "ok"),
        ("failed", "running"),
        ("infected", "not_infected"),
        ("tumour", "no tumour"),
        ("bad", "good"),
        ("ja", "nein"),
    ],
)
def test_a_yes_no_node_is_followed_in_its_present_state(one, other):
    for states in ((one, other), (other, one)):
        found = jtdesk.diagnose(jtdesk.compile(illness(states, one)), {}, "Illness")
        results = found["next_checks"][0]["results"]
        assert [each["after"] for each in results] == pytest.approx([8 / 26, 2 / 74])
        assert (found["why"]["state"], found["why"]["belief"]) == (one, pytest.approx(0.1))
        assert [each["state"] for each in found["causes"]] == [other, one]
        assert [each["shift"]["state"] for each in results] == [one, one]


def test_a_marked_or_named_state_comes_before_the_present_one():
    network = illness(("yes", "no"), "no")
    for each, cause in ((mark_cause(network, 0, 1, True), "Illness"), (network, ("Illness", "no"))):
        found = jtdesk.diagnose(jtdesk.compile(each), {}, cause)
        assert found["why"]["state"] == "no" and found["advice"]["followed"] == "Illness: no"


def test_two_rival_states_follow_the_leading_one():
    found = jtdesk.diagnose(jtdesk.compile(illness(("valve", "pump"), "valve")), {}, "Illness")
    assert found["why"]["state"] == "pump"


def test_diagnosing_a_disease_shows_the_chances_of_having_it(user):
    user.start_with(clinic())
    user.select("Cancer")
    user.press("D")
    panel = Reader(user)
    after = enumerate_beliefs(clinic(), {"Breath": "yes"})[0]["Cancer"]["yes"]
    assert panel.lines[:3] == ["Probability of Cancer", "Cancer 1.9%", "What to check next"]
    assert f"Breath. yes: raises Cancer to {after:.0%}" in panel.text
    assert "Cancer: no" not in panel.text
    user.select("Tuberculosis")
    user.press("Y")
    assert "Why Tuberculosis is at 1.4%" in panel.lines


def offered(user):
    return {each.label for each in user.panel("Diagnosis").queries.advice.value.checks}


def test_a_cost_for_one_check_leaves_the_others_ranked(user):
    user.start_with(mark_cause(clinic(), 2, 0, True))
    user.select("Xray")
    user.click(user.panel("Node").check.cost)
    user.type("40\n")
    assert "marked" in user.told
    assert offered(user) == {"Smoker", "Tuberculosis", "Breath", "Xray"}
    user.menu("Edit", "Undo")
    assert not any(node.check for node in user.document.network.nodes)


def test_checks_that_were_chosen_stay_the_only_ones(user):
    user.start_with(mark_cause(clinic(), 2, 0, True))
    user.select("Breath")
    user.press("K")
    assert "Only marked checks" in user.told
    user.select("Xray")
    user.click(user.panel("Node").check.cost)
    user.type("40\n")
    assert offered(user) == {"Breath", "Xray"}


def test_nothing_is_left_only_when_nothing_is():
    def verdict(network, **findings):
        return jtdesk.diagnose(jtdesk.compile(network), findings)["advice"]["verdict"]

    network = set_check(mark_cause(clinic(), 2, 0, True), 4, Check(40))
    others = {"Smoker": "no", "Tuberculosis": "no", "Breath": "yes"}
    assert verdict(network, Xray="yes", **others) == "Nothing is left to check."
    assert verdict(network, Xray="yes").endswith("checks: Smoker, Tuberculosis and Breath.")
    assert verdict(network, Xray=[0.6, 0.4], **others).endswith("Still uncertain: Xray.")
    assert verdict(set_check(network, 2, Check()), Xray="yes", **others).endswith(": Cancer.")


def test_a_consultation_owns_up_to_what_was_skipped(user):
    user.start_with(mark_cause(illness(("yes", "no"), "yes"), 0, 0, True))
    user.press("F5", "0")
    card = user.panel("Diagnosis").consultation.card
    assert card.remark.text() == "No further check is suggested. Skipped: Test."


def test_diseases_with_unlike_states_are_marked_together(user):
    grades = ("Liver", ["mild", "severe", "absent"], [], [[0.1, 0.1, 0.8]])
    user.start_with(build(yes_no("Flu", [], 0.1), grades))
    user.select("Flu")
    user.press("Ctrl+A", "C", "Return")
    marked = [s.label for node in user.document.network.nodes for s in node.states if s.is_cause]
    assert marked == ["yes", "mild", "severe"]
