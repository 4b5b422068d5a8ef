from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication

from jtdesk.files.open_and_save import open_model
from jtdesk.model.network import Network
from tests.networks import build, yes_no
from tests.shared_data import SHARED, needs_shared

NAME, STATES, PRIOR, CAUSE, CHECK, COST = range(6)
CTRL = Qt.KeyboardModifier.ControlModifier


def opened(user, network=None):
    user.start_with(network or Network())
    user.press("Ctrl+Shift+I")
    return user.window.docks.panels["All nodes"]


def parts():
    return build(*(yes_no(name, [], 0.1) for name in "ABCD"), yes_no("E", ["A"], 0.9, 0.2))


def click(user, line, column, **how):
    view = user.window.docks.panels["All nodes"].view
    rect = view.visualRect(view.cells.index(line, column))
    assert view.viewport().rect().contains(rect.center())
    user.click(view.viewport(), QPoint(rect.left() + 18, rect.center().y()), **how)


def paste(user, text):
    QApplication.clipboard().setText(text)
    user.press("Ctrl+V")


def causes(user):
    nodes = user.document.network.nodes
    return {(node.label, state.label) for node in nodes for state in node.states if state.is_cause}


def first_priors(user):
    return [node.definition.probabilities[0, 0] for node in user.document.network.nodes]


@needs_shared
def test_nine_diseases_are_marked_in_eleven_actions(user):
    user.start_with(open_model(SHARED / "networks" / "hepar2.bif.gz").network)
    plain = ["THepatitis", "PBC", "fibrosis", "Steatosis", "Hyperbilirubinemia", "RHepatitis"]
    wanted = {(name, "present") for name in (*plain, "carcinoma")} | {
        ("ChHepatitis", "active"),
        ("ChHepatitis", "persistent"),
        ("Cirrhosis", "decompensate"),
        ("Cirrhosis", "compensate"),
    }
    actions = [
        lambda name=name: user.click(user.canvas, user.title_at(name), modifiers=CTRL)
        for name in sorted({name for name, _ in wanted})
    ]
    actions.append(lambda: user.panel("All nodes"))
    actions.append(lambda: click(user, 14, CAUSE))  # The row of fibrosis, picked last.
    for act in actions:
        act()
    assert causes(user) == wanted
    assert len(actions) == 11
    user.press("Ctrl+Z")
    assert not causes(user)


def test_rows_are_typed_as_in_a_spreadsheet(user):
    panel = opened(user)
    user.type("Pump\tok, failed\t1e-4\t \nWear\tnone; some; much\t70; 20; 10\nGauge\t\t\t\t\t2,5\n")
    pump, wear, gauge = user.document.network.nodes
    assert pump.state_names == ("ok", "failed")
    assert pump.definition.probabilities.tolist() == [[0.9999, 0.0001]]
    assert wear.definition.probabilities.tolist() == [[0.7, 0.2, 0.1]]
    assert causes(user) == {("Pump", "failed")}
    assert (pump.check, bool(wear.check), gauge.check.cost) == (None, True, 2.5)
    assert gauge.state_names == wear.state_names
    assert panel.view.cursor_cell == (3, NAME)
    user.type("pump\n")
    assert "already" in panel.footer.text and len(user.document.network.nodes) == 3


def test_an_open_prior_is_asked_about_once(user):
    panel = opened(user, parts())
    click(user, 0, PRIOR)
    user.type("0.5\n")
    assert first_priors(user)[0] == 0.1 and "two ways" in panel.footer.text
    user.push("Percentages")
    click(user, 1, PRIOR)
    user.type("0.25\n1e-3\n")
    assert first_priors(user)[:3] == [0.005, 0.0025, 0.001]


def test_edits_go_to_all_selected_rows_and_the_selection_is_the_canvases(user):
    panel = opened(user, parts())
    click(user, 0, NAME)
    click(user, 2, NAME, modifiers=CTRL)
    assert user.document.selection.nodes == (user.node("A").key, user.node("C").key)
    user.press("Right", "Right")
    user.type("3%\n")
    assert first_priors(user)[:4] == [0.03, 0.1, 0.03, 0.1]
    user.press("Ctrl+D")
    assert first_priors(user)[:4] == [0.03, 0.1, 0.03, 0.03]
    user.select("B")
    assert panel.view.cursor_cell == (1, PRIOR)
    click(user, 1, CHECK)
    user.press("Shift+Down", "Shift+Down", "Ctrl+D")
    assert [bool(n.check) for n in user.document.network.nodes] == [False, True, True, True, False]
    spoken = panel.view.cells.index(1, CHECK).data(Qt.ItemDataRole.AccessibleTextRole)
    assert spoken == "B, Check: ticked"


def test_refused_text_stays_to_be_mended(user):
    panel = opened(user, parts())
    click(user, 0, COST)
    user.type("cheap\n")
    assert "“cheap” is not a number" in user.told and panel.view.editors[0].text() == "cheap"
    user.type("4\n")
    assert user.node("A").check.cost == 4


def test_a_paste_is_one_step_or_nothing(user):
    panel = opened(user, parts())
    before = user.document.network
    paste(user, "Part\tPrior\nSeal\t2%\nA\tlots\n")
    assert "Row 3, column 2" in user.told and user.document.network is before
    paste(user, "Part\tPrior\tSupplier\nSeal\t0.02\tAcme\nA\t0.5\t\n")
    assert user.document.network is before
    user.press("Tab", "Space")
    assert first_priors(user)[::5] == [0.5, 0.02]
    assert panel.footer.text == "Added 1 node. Updated 1 node. Left out: “Supplier”."
    user.press("Ctrl+Z")
    assert user.document.network.nodes == before.nodes


def test_a_long_paste_can_be_copied_into_another_model(user):
    opened(user)
    rows = [f"=A{at}+1\tyes, no\t{at + 1}e-7\twhen no\tx\t{at}" for at in range(120)]
    paste(user, "\n".join(rows))
    made = user.document.network.nodes
    assert len(made) == 120 and made[7].label == "=A7+1"
    assert made[7].definition.probabilities[0, 1] == 8e-7
    user.press("Ctrl+A", "Ctrl+C")
    assert QApplication.clipboard().text().splitlines()[1].startswith("'=A0+1\t")
    opened(user)
    user.press("Ctrl+V")
    assert user.document.network.nodes == made


def test_delete_clears_cells_and_shift_delete_removes_nodes(user):
    opened(user, parts())
    click(user, 1, PRIOR)
    user.press("Del")
    assert user.node("B").definition.is_provisional
    user.press("Home", "Del")
    assert len(user.document.network.nodes) == 5
    user.press("Shift+Del")
    assert [node.label for node in user.document.network.nodes] == list("ACDE")


def test_merging_typed_states_weighs_the_rows_of_children(user):
    wear = "Wear", ("mild", "severe", "no"), [], [[0.3, 0.1, 0.6]]
    opened(user, build(wear, yes_no("Noise", ["Wear"], 0.4, 0.8, 0.1)))
    click(user, 0, STATES)
    user.type("yes, no\n")
    assert user.node("Noise").definition.probabilities[:, 0].round(12).tolist() == [0.5, 0.1]
    assert "derived" in user.told


def test_the_menu_bar_has_the_grids_commands(user):
    user.start_with(parts())
    QApplication.clipboard().setText("Part\nSeal\nValve")
    user.menu("Network", "More", "In the All nodes grid", "Paste (Ctrl+V)")
    assert [node.label for node in user.document.network.nodes] == [*"ABCDE", "Seal", "Valve"]
    assert user.window.docks.panels["All nodes"].view.hasFocus()
