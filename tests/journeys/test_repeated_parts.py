import pytest

import jtdesk
from jtdesk.document.editing.continuous import make_continuous
from jtdesk.model.edits.evidence import set_findings
from jtdesk.model.findings import Is
from jtdesk.ui.files.fragment_dialog import FragmentDialog
from tests import temporal


def torch(weather="Cold"):
    build = jtdesk.Builder()
    build.chance(weather, ["yes", "no"], table=[0.2, 0.8], position=(0, 0))
    if weather == "Cold":
        table = [[0.5, 0.5], [0.1, 0.9]]
        build.chance("Flat", ["yes", "no"], ["Cold"], table=table, position=(0, 150))
    return build.network()


def test_a_linked_copy_follows_until_it_is_unlinked(user):
    user.start_with(torch())
    user.select("Flat")
    user.press("Shift+L")
    user.fill_table("Flat_2", 100, 0)
    assert "20" in user.reads("Flat")
    assert "Shared with “Flat”" in user.panel("Table").shared.text
    user.menu("Network", "More", "Unlink")
    assert "unlinked" in user.told
    user.fill_table("Flat_2", 50, 0)
    assert "20" in user.reads("Flat") and "10" in user.reads("Flat_2")
    assert not user.panel("Table").shared.isVisible()


def test_an_edit_with_a_message_of_its_own_still_tells_of_the_link_that_it_ended(user):
    build = jtdesk.Builder(torch())
    build.chance("Frost", ["yes", "no"], table=[0.3, 0.7], position=(250, 0))
    build.linked("Spare", "Flat", ["Frost"], position=(250, 150))
    user.start_with(build.network())
    make_continuous(user.document, user.node("Frost").key)
    user.settle()
    assert "continuous number" in user.told and "unlinked “Flat” from “Spare”" in user.told


def test_a_fragment_goes_into_another_model_without_findings(user, tmp_path):
    path = tmp_path / "battery.jtfragment"
    user.start_with(set_findings(torch(), {1: Is(0)}))
    user.select("Flat")
    user.menu("Network", "More", "Save as a fragment…")
    user.choose_file(path)
    assert not jtdesk.load(path).findings
    user.start_with(torch("Winter"))
    user.menu("Network", "More", "Insert a fragment…")
    user.choose_file(path)
    dialog = user.dialog(FragmentDialog)
    user.press("Down")
    user.push("Insert", dialog)
    user.turn_to(user.window)
    assert "18" in user.reads("Flat")


def test_deleting_a_parent_weighs_the_first_step_and_the_later_ones(user):
    user.start_with(temporal.wear())
    user.select("Duty")
    user.press("Del")
    network = user.document.network
    first = network.table(network.by_name["Wear_first"].key).probabilities
    assert first[0] == pytest.approx(temporal.DUTY @ temporal.FIRST)
    joint = temporal.DUTY[:, None] * temporal.FIRST
    for _ in range(2):
        joint = (joint[:, :, None] * temporal.LATER).sum(axis=1)
    later = (joint[:, :, None] * temporal.LATER).sum(axis=0) / joint.sum(axis=0)[:, None]
    assert network.table(network.by_name["Wear"].key).probabilities == pytest.approx(later)
