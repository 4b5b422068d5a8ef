"""The canvas has the room, and the lower dock takes some only when it is asked for."""

import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QFontDatabase

from jtdesk.files.examples import EXAMPLES
from jtdesk.text.phrases import RareStyle
from jtdesk.ui.canvas.tooltips import tip_for
from jtdesk.ui.panel import Side
from jtdesk.ui.settings import chosen_rare_style, remember
from tests.networks import build, clinic, yes_no


def view(user):
    return user.canvas.size(), user.box("Smoker")


def table(user):
    return user.window.docks.panels["Table"]


def test_the_canvas_has_half_of_a_laptops_window_whatever_release_1_remembered(user):
    if not QFontDatabase.hasFamily("Inter"):
        pytest.skip("the heights of the bars depend on the font, and Inter is absent")
    user.start_with(clinic())
    sides = [user.window.docks.sides[side] for side in (Side.LEFT, Side.RIGHT)]
    user.window.resizeDocks(sides, [400, 400], Qt.Orientation.Horizontal)
    user.press("Ctrl+T")
    remember("window/docks", user.window.saveState())
    user.launch()
    user.window.resize(1366, 768)
    user.start_with(next(each for each in EXAMPLES if each.name == "chest").load())
    panels = user.window.docks.panels
    assert panels["Evidence"].isVisible() and panels["Diagnosis"].isVisible()
    assert user.canvas.width() * user.canvas.height() >= 1366 * 768 / 2


def test_looking_and_entering_findings_leave_the_diagram_alone(user):
    user.start_with(clinic())
    before = view(user)
    user.select("Cancer")
    user.click_state("Smoker", "yes")
    user.click(user.canvas, QPointF(3, 3))
    assert view(user) == before and not table(user).isVisible()


def click_tab(user):
    tabs = user.window.docks.lower.tabs
    user.click(tabs, tabs.tabRect(0).center())


OPENERS = {
    "tab": click_tab,
    "arrow": lambda user: user.push("Open the panel"),
    "enter": lambda user: user.press("Return"),
}
FOLDERS = {
    "tab": click_tab,
    "arrow": lambda user: user.push("Fold the panel"),
    "enter": lambda user: user.press("Esc"),
}


@pytest.mark.parametrize("way", OPENERS)
def test_one_action_opens_a_table_and_one_puts_the_diagram_back(user, way):
    user.start_with(clinic())
    user.select("Cancer")
    before = view(user)
    OPENERS[way](user)
    assert table(user).view.isVisible() and table(user).height() > 150
    user.select("Smoker")
    if way == "enter":
        user.press("Return")
    FOLDERS[way](user)
    assert view(user) == before and user.canvas.hasFocus()


def test_an_empty_table_panel_gives_its_room_back_and_returns_for_the_next_node(user):
    user.start_with(clinic())
    user.double_click(user.canvas, user.title_at("Cancer"))
    user.press("F6")
    size, box = view(user)
    assert table(user).view.isVisible()
    user.click(user.canvas, QPointF(3, 3))
    assert user.canvas.height() > size.height() + 120 and user.box("Smoker") == box
    user.select("Smoker")
    assert view(user) == (size, box) and table(user).view.isVisible()


def test_a_new_node_gets_its_table_unless_the_dock_was_folded(user):
    user.press("Ctrl+N")
    user.add_node("Flu", 200, 100)
    assert table(user).view.isVisible() and user.node("Flu")
    user.press("Esc")
    user.add_node("Fever", 500, 100)
    assert not table(user).isVisible() and user.node("Fever")


def test_it_opens_after_the_text_size_was_changed_while_it_was_folded(user):
    user.start_with(clinic())
    user.select("Cancer")
    user.press("Ctrl+Alt+=", "Return")
    assert table(user).view.isVisible() and user.window.docks.lower.height() > 200


def test_the_strips_buttons_zoom(user):
    user.start_with(clinic())
    user.push("Fit")
    fitted = user.box("Smoker").width()
    user.push("−")
    smaller = user.box("Smoker").width()
    user.push("+")
    assert smaller < user.box("Smoker").width()
    user.push("Fit")
    assert user.box("Smoker").width() == fitted > smaller


def test_the_form_of_rare_beliefs_is_followed_at_once_and_remembered(user):
    network = build(yes_no("Leak", [], 1.2e-8), yes_no("Alarm", ["Leak"], 0.9, 0.1))
    user.start_with(network)
    user.select("Leak")
    user.menu("Analyse", "Diagnose this node")
    rows = user.panel("Diagnosis").overview.list

    def shown():
        return " ".join([*user.card("Leak").figures, *(row.text for row in rows.rows)])

    assert shown().count("1 in 83 million") >= 2 and "e-" not in shown()
    user.move(user.canvas, user.title_at("Leak"))
    tip = tip_for(user.canvas, user.canvas.hit_at(user.row_at("Leak", 0)))
    assert "1 in 83 million, a probability of 1.2e-08" in tip
    user.menu("View", "Rare beliefs as 1.2e-8")
    assert shown().count("1.2e-8") >= 2 and "1 in " not in shown()
    assert chosen_rare_style() is RareStyle.SCIENTIFIC


def test_a_card_and_the_diagnosis_give_a_belief_alike(user):
    user.start_with(build(yes_no("Leak", [], 0.121)))
    user.select("Leak")
    user.menu("Analyse", "Diagnose this node")
    texts = [row.text for row in user.panel("Diagnosis").overview.list.rows]
    assert user.card("Leak").headline.figure == user.card("Leak").figures[0] == "12%"
    assert "Leak 12%" in texts
