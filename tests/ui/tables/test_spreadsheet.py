import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtWidgets import QApplication

from jtdesk.model.table import RowStatus, Table
from jtdesk.ui.tables.painting import bar_track
from tests.document.sheets.samples import ROWS, pump
from tests.networks import build, clinic, enumerate_beliefs


def opened(user, network, label="Flow"):
    user.start_with(network)
    user.select(label)
    user.click_cell(0, 0)
    return user.panel("Table")


def table(user, label="Flow"):
    return user.node(label).definition


def on_bar(view, line, position, share):
    track = bar_track(view.cell_rect(line, view.cells.state_columns[position]))
    return QPointF(track.left() + share * track.width(), track.center().y())


def test_a_dragged_range_is_copied_and_pasted_elsewhere(user):
    view = opened(user, pump(ROWS)).view
    user.drag(view.viewport(), view.cell_rect(0, 2).center(), view.cell_rect(1, 4).center())
    user.press("Ctrl+C")
    assert QApplication.clipboard().text() == "20%\t30%\t50%\n10%\t25%\t65%\n"
    user.press("Down", "Down", "Ctrl+V")
    assert table(user).probabilities.tolist() == ROWS[:2] * 2
    assert len(user.document.network.nodes) == 3
    user.press("Ctrl+Z")
    assert table(user).probabilities.tolist() == ROWS


def test_a_bad_paste_changes_nothing(user):
    panel = opened(user, pump(ROWS))
    QApplication.clipboard().setText("1\t0\t0\r\n0\t<b>\t1\r\n")
    user.press("Ctrl+V")
    assert "Row 2, column 2" in panel.footer.text and user.document.undo_label is None


def test_an_ambiguous_paste_asks(user):
    opened(user, clinic(), "Cancer")
    QApplication.clipboard().setText("0.3\n0.4\n")
    user.press("Ctrl+V")
    assert user.document.undo_label is None
    user.push("Paste as probabilities")
    assert table(user, "Cancer").probabilities.tolist() == [[0.3, 0.7], [0.4, 0.6]]


def test_a_large_table_goes_through_the_clipboard_in_the_background(user):
    parents = [(f"p{at}", "0123456789", [], [[0.1] * 10]) for at in range(3)]
    numbers = np.random.default_rng(0).dirichlet([1, 1, 1], 1000)
    user.start_with(build(*parents, ("Flow", "xyz", ["p0", "p1", "p2"], numbers)))
    user.press("Ctrl+PgUp", "Ctrl+T", "Ctrl+A", "Ctrl+X")
    assert len(table(user).unfilled_rows) == 1000
    user.press("Ctrl+V")
    assert table(user) == Table.of(numbers)


def test_fill_down_complement_and_clear(user):
    opened(user, pump())
    user.type("20\t30\t=")
    user.press("Home", "Shift+End", "Ctrl+Shift+Down", "Ctrl+D")
    assert table(user).probabilities.tolist() == [ROWS[0]] * 4
    user.press("Down", "Shift+Space", "Del")
    assert table(user).unfilled_rows.tolist() == [1] and len(user.document.network.nodes) == 3


def test_dragging_a_bar_moves_beliefs_live_as_one_step(user):
    view = opened(user, pump(ROWS)).view
    user.hold(view.viewport(), on_bar(view, 0, 0, 0.2))
    user.move(view.viewport(), on_bar(view, 0, 0, 1.2))
    user.settle()
    assert user.reads("Flow", "low") == "83.4%"  # .54 + .06 × .1 + .36 × .7 + .04 × .9
    user.move(view.viewport(), on_bar(view, 0, 0, 0.6))
    user.let_go(view.viewport(), on_bar(view, 0, 0, 0.6))
    assert table(user).probabilities[0] == pytest.approx([0.6, 0.15, 0.25], abs=0.011)
    user.press("Ctrl+Z")
    assert table(user).probabilities.tolist() == ROWS and user.document.undo_label is None


def test_escape_calls_a_drag_off(user):
    view = opened(user, pump(ROWS)).view
    user.hold(view.viewport(), on_bar(view, 0, 0, 0.2))
    user.move(view.viewport(), on_bar(view, 0, 0, 0.6))
    assert table(user).probabilities[0, 0] > 0.5
    user.press("Escape")
    user.let_go(view.viewport(), on_bar(view, 0, 0, 0.6))
    assert table(user).probabilities.tolist() == ROWS


def test_a_locked_cell_takes_no_typing_and_gives_nothing(user):
    panel = opened(user, pump(ROWS))
    user.press("Right")
    user.push("Change the selected cells")
    user.pick("Lock")
    user.type("5")
    assert "locked" in panel.footer.text
    user.press("Left", "Alt+Right", "Alt+Right")
    assert table(user).probabilities[0].tolist() == [0.22, 0.3, 0.48]


def test_source_status_and_worth_are_set_for_many_rows(user):
    opened(user, pump(ROWS))
    user.press("Down", "Shift+Down", "Shift+F2")
    user.type("Log & <b>\n")
    user.press("Up", "Shift+Down", "Shift+Down")
    user.menu("Table", "Selected cells", "Set status")
    user.pick("Measured")
    user.menu("Table", "Selected cells", "Set how many")
    user.type("50\n")
    assert list(table(user).sources) == ["", "Log & <b>", "Log & <b>", ""]
    assert table(user).status.tolist() == [2, 4, 4, 4]
    assert table(user).worth[1:].tolist() == [50] * 3


def test_derived_rows_are_accepted_singly_or_together(user):
    view = opened(user, pump(Table.of(ROWS, RowStatus.DERIVED))).view
    user.click(view.viewport(), view.link(1).center())
    assert table(user).status.tolist() == [1, 3, 1, 1]
    user.push("Accept all")
    assert set(table(user).status) == {RowStatus.REVIEWED}


def test_a_filter_limits_edits_and_gives_way_to_go_to(user):
    panel = opened(user, pump(ROWS))
    user.push("Filter rows")
    user.pick("Power")
    user.pick("Only no")
    assert "2 of 4 rows: Power = no" in panel.footer.text
    user.press("Shift+End", "Shift+Down", "Ctrl+D")
    assert table(user).probabilities.tolist() == [*ROWS[:3], ROWS[1]]
    panel.go_to(2, 3, 1)
    assert panel.view.cursor_cell == (1, 3)
    panel.go_to(2, 2, 1)
    assert panel.view.cursor_cell == (2, 3) and panel.view.cells.rowCount() == 4


def test_a_filter_that_leaves_no_row_takes_any_key(user):
    panel = opened(user, pump(ROWS))
    user.push("Filter rows")
    user.pick("Rows to review")
    user.press("Down", "Tab", "Ctrl+T", "5", "Ctrl+V", "Del", "Ctrl+Shift+T")
    assert panel.view.cells.rowCount() == 0 and user.document.undo_label is None


def test_go_to_brings_a_hidden_panel_and_a_far_row_into_sight(user):
    user.start_with(
        build(("P", list(map(str, range(50))), [], [[0.02] * 50]), ("A", "xy", "P", [[1, 0]] * 50))
    )
    user.panel("Node")
    panel = user.window.docks.panels["Table"]
    panel.go_to(1, 40, 1)
    user.settle()
    assert panel.view.viewport().rect().contains(panel.view.cell_rect(40, 2).toRect())
    assert panel.view.hasFocus()


def test_the_rows_that_match_the_findings_are_marked(user):
    cells = opened(user, pump(ROWS)).view.cells
    user.click_state("Valve", "shut")
    user.select("Flow")
    assert [cells.matches_findings(line) for line in range(4)] == [False, False, True, True]


def test_dragging_a_parent_reorders_the_rows_and_moves_no_belief(user):
    header = opened(user, pump(ROWS)).view.header
    user.drag(header.viewport(), QPointF(20, 10), QPointF(header.sectionPosition(1) + 30, 10))
    assert user.table_row(1)[:3] == ["yes", "shut", "70%"]
    assert enumerate_beliefs(user.document.network, {}) == enumerate_beliefs(pump(ROWS), {})


def test_a_heading_selects_its_column(user):
    view = opened(user, pump(ROWS)).view
    user.click(view.header.viewport(), QPointF(view.header.sectionPosition(2) + 30, 10))
    user.click(
        view.viewport(), view.cell_rect(2, 3).center(), modifiers=Qt.KeyboardModifier.ShiftModifier
    )
    user.press("Ctrl+Shift+C")
    assert QApplication.clipboard().text().splitlines()[::3] == [
        "Valve\tPower\tlow\tmid",
        "shut\tyes\t70%\t12.5%",
    ]
