from jtdesk.ui.panel import Side
from jtdesk.ui.widgets.theme import DARK
from tests.networks import build, clinic


def test_the_evidence_panel_works_by_keyboard_alone(user):
    user.start_with(clinic())
    user.press("Ctrl+F")
    user.type("xr y\n")
    assert user.reads("Cancer") == "9.7%"
    assert user.evidence_rows()[:4] == ["Entered (1)", "Xray", "Not yet known", "Smoker"]
    user.press("Down", "Down", "Right", "Return")
    assert user.reads("Smoker", "no") == "100%"
    user.press("Home", "Del")
    assert user.evidence_rows()[:2] == ["Entered (1)", "Smoker"]
    user.press("Ctrl+Shift+R")
    assert user.reads("Cancer") == "1.9%"


def test_a_node_found_without_a_state_offers_its_states(user):
    user.start_with(build(("Colour", [f"shade {k}" for k in range(10)], [], [[0.1] * 10])))
    user.press("Ctrl+F")
    user.type("col\n7\n")
    assert user.reads("Colour", "shade 7") == "100%"


def test_clear_all_is_one_step(user):
    user.start_with(clinic())
    user.click_evidence("Xray", 0)
    user.click_evidence("Smoker", 1)
    user.push("Clear findings")
    assert not user.document.findings
    user.press("Ctrl+Z")
    assert len(user.document.findings) == 2


def test_the_node_panel_edits_names_and_refuses_a_taken_identifier(user):
    user.start_with(clinic())
    user.select("Cancer")
    user.press("Ctrl+I")
    user.type("Lung cancer\tSmoker\n")
    assert "Another node" in user.told
    assert user.panel("Node").identifier.text() == "Smoker"
    user.press("Ctrl+A")
    user.type("LC\tAny kind")
    user.select("Smoker")
    node = user.node("Lung cancer")
    assert (node.name, node.description) == ("LC", "Any kind")
    assert user.panel("Node").description.toPlainText() == ""


def test_states_are_added_reordered_and_deleted_in_the_node_panel(user):
    user.start_with(clinic())
    user.select("Smoker")
    user.panel("Node")
    user.push("Add a state")
    user.type("no\n")
    assert "two states called “no”" in user.told
    user.type("former\n")
    user.press("Ctrl+Up", "Ctrl+Up")
    assert user.node("Smoker").state_names == ("former", "yes", "no")
    assert user.reads("Cancer") == "1.9%"
    user.press("Down", "Del")
    assert "“Tuberculosis” and “Cancer”" in user.told
    user.push("Undo", user.window.banner)
    assert user.reads("Smoker") == "10.0%"


def test_a_dock_without_panels_is_hidden_and_panels_remember_their_place(user):
    user.start_with(clinic())
    docks = user.window.docks.sides
    assert all(dock.isVisible() == (dock.tabs.count() > 0) for dock in docks.values())
    user.right_click(docks[Side.BOTTOM].tabs, docks[Side.BOTTOM].tabs.tabRect(0).center())
    user.pick("Move to the right")
    user.window.close()
    user.launch()
    user.start_with(clinic())
    assert user.window.docks.sides[Side.RIGHT].isAncestorOf(user.panel("Table"))
    user.menu("Panels", "Reset panels")
    assert user.window.docks.sides[Side.BOTTOM].isAncestorOf(user.panel("Table"))


def test_the_dark_theme_reaches_the_canvas_and_the_panels(user):
    user.start_with(clinic())
    user.menu("View", "Dark theme")
    canvas, panel = user.canvas.grab().toImage(), user.panel("Evidence").grab().toImage()
    user.menu("View", "System theme")
    assert canvas.pixelColor(2, 2) == DARK.canvas
    assert panel.pixelColor(2, panel.height() - 2) == DARK.surface
