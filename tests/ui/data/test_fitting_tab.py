import pytest

import jtdesk
from jtdesk.files.native.version_content import unpack
from jtdesk.ui.data.page import DataPage
from tests.analysis.data.test_fitting import checked, machine, numbers, pump
from tests.ui.data.test_data_page import click, texts, turn_to


def learn_tab(user, tmp_path, network, text):
    user.start_with(network)
    (tmp_path / "cases.csv").write_text(text)
    user.menu("Analyse", "Open a case file")
    user.choose_file(tmp_path / "cases.csv")
    user.settle()
    return turn_to(user, user.window.findChild(DataPage), "Learn")


def test_a_recipe_is_shown_in_its_own_terms_and_the_old_model_is_kept(user, tmp_path):
    network = checked({"counts": [(45, 5), (20, 80)]})
    tab = learn_tab(user, tmp_path, network, "Ill,Test\n" + "yes,no\nno,yes\n" * 10)
    user.click(tab.base_rates)
    assert not tab.learned.fitted and tab.nodes.cells.row_count == 1
    user.click(tab.base_rates)
    assert texts(tab.nodes, 0)[1:] == ["Test", "Negatives, Ill = yes", "5 → 15"]
    assert texts(tab.rows, 1) == ["Negatives, Ill = yes", "10", "5 → 15"]
    user.push("Apply the changes")
    (version,) = user.document.network.versions
    assert version.name == "Before learning" and unpack(version).nodes == network.nodes
    assert numbers(user.document.network, "Test") == pytest.approx([45, 15, 30, 80], abs=0.1)
    user.menu("Edit", "Undo")
    assert user.document.network.nodes == network.nodes and not user.document.network.versions


def test_a_parameter_can_be_unticked(user, tmp_path):
    tab = learn_tab(user, tmp_path, machine(), "Motor,Lamp\n" + "no,yes\nno,no\nyes,yes\n" * 9)
    row = [texts(tab.nodes, at)[1] for at in range(8)].index("False alarm (parameter)")
    assert texts(tab.nodes, row)[3].startswith("10% → 3")
    click(user, tab.nodes, row, 0)
    user.push("Apply the changes")
    assert user.document.network.parameters == machine().parameters


def test_the_number_of_demands_is_asked_of_a_file_of_failures(user, tmp_path):
    tab = learn_tab(user, tmp_path, pump(), "Seal,Motor,Stops\n" + "no,yes,yes\n" * 40)
    user.click(tab.demands)
    user.type("10\n")
    assert "only 10 demands" in tab.hint.text() and tab.demands.isVisible()
    user.press("Ctrl+A")
    user.type("1,000\n")
    assert tab.source.settings().demands == 1000
    user.push("Apply the changes")
    assert numbers(user.document.network, "Motor")[0] == pytest.approx(4e-5, rel=0.05)


def test_a_rare_fault_leads_the_list_and_validation_starts_on_the_commonest(user, tmp_path):
    build = jtdesk.Builder()
    for name, chance in (("Belt", 0.3), ("Seal", 0.002)):
        build.chance(name, ("yes", "no"), table=[chance, 1 - chance], cause="yes")
    build.chance("Noise", ("yes", "no"), ["Belt", "Seal"], noisy_or=[0.9, 0.9], leak=0.1)
    rows = "1,,yes,Seal\n" * 3 + "2,,no,Belt\n"
    tab = learn_tab(
        user, tmp_path, build.network(), "Visit,jtdesk model,Noise,Fault found\n" + rows
    )
    seal = texts(tab.nodes, 0)
    assert seal[1:3] == ["Seal", "Chance of “yes”"] and seal[3].startswith("0.2% → ")

    tab = turn_to(user, tab.page, "Validate")
    assert tab.view.headline.text().startswith("Missed 3 of 3 cases of “Seal = yes”")
    user.push("Enter as findings")
    assert tab.reminder.isVisible() and "row 2 are now findings" in tab.reminder.text()
    user.push("Clear the findings", tab)
    assert not user.document.network.findings and not tab.reminder.isVisible()
