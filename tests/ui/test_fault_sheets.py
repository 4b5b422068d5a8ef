import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QApplication, QDialog, QLineEdit

import jtdesk
from jtdesk.files.sheets.content import Role
from jtdesk.files.sheets.nodes import sheet_of
from jtdesk.ui.data.page import DataPage
from tests.journeys.user import wait_until
from tests.networks import clinic
from tests.ui.diagnosis.reader import Reader

SHEET = """Fault,Probability,Smoke,Noise
Belt worn,0.02,0.7,0.4
Seal split,0.01,,0.9
"""


def written(tmp_path, text):
    (path := tmp_path / "pump.csv").write_text(text)
    return path


def previewed(user):
    dialog = user.dialog(QDialog)
    dialog.activateWindow()
    wait_until(dialog.isActiveWindow)
    return dialog


def finish(user, dialog, text):
    user.push(text, dialog)
    user.turn_to(user.workspace.windows[-1])


def entries(user):
    return sheet_of(user.document.network).entries


def type_into(user, dialog, name, text):
    fields = dialog.settings.findChildren(QLineEdit)
    user.click(next(each for each in fields if each.accessibleName() == name))
    user.press("Ctrl+A")
    user.type(text)


def test_a_pasted_sheet_is_asked_about_and_then_becomes_a_model(user):
    rows = ["Fault\tλ\tWeight\tSmoke", "Belt worn\t20\t5\toften", "Seal split\t4\t9\tschwach"]
    QApplication.clipboard().setText("\n".join(rows))
    user.press("Ctrl+V")
    dialog = previewed(user)
    assert not user.button("Make the model", dialog).isEnabled()
    grid = dialog.grid
    user.click(grid.viewport(), grid.visualRect(grid.cells.index(0, 4)).center())
    user.pick("Repair cost")
    assert dialog.verdict.text().startswith("Row 3, column D (“Smoke”): “schwach” is not")
    user.push("Failure rate", dialog)
    user.pick("per million hours")
    dialog = previewed(user)
    type_into(user, dialog, "Mission time", "2 years\n")
    type_into(user, dialog, "schwach", "15\n")
    type_into(user, dialog, "often", "65%")
    finish(user, dialog, "Make the model")
    made = entries(user)
    assert made["Smoke"].strengths == {"Belt worn": 0.65, "Seal split": 0.15}
    assert made["Belt worn"].values[Role.REPAIR_COST] == 5
    belt = user.document.network.by_name["Belt worn"]
    prior = user.document.network.table(belt.key).probabilities[0, 0]
    assert prior == pytest.approx(0.295594, 1e-5)


def test_the_matrix_edits_and_a_revised_sheet_keeps_those_edits(user, tmp_path):
    user.open_file(path := written(tmp_path, SHEET))
    finish(user, previewed(user), "Make the model")
    assert len(user.document.network.diagram.positions) == 4
    user.menu("File", "Edit as a fault matrix")
    panel = user.window.docks.panels["All nodes"]
    user.click(panel.matrix.viewport(), panel.matrix.cell_rect(3, 2).center())
    user.type("1\n")
    assert "Add a % sign" in panel.footer.text
    user.type("30\n")
    user.type("Shaft bent\n")
    assert entries(user)["Smoke"].strengths == {"Belt worn": 0.7, "Seal split": 0.3}
    before = user.document.network

    path.write_text(SHEET.replace("0.7,0.4", "0.8,") + "Vane loose,0.03,,0.5\n")
    content = QMimeData()
    content.setUrls([QUrl.fromLocalFile(str(path))])
    plain = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    user.window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, content, *plain))
    user.settle()
    dialog = previewed(user)
    assert "2 cells changed; “Vane loose” added" in dialog.verdict.text()
    finish(user, dialog, "Update the model")
    now = entries(user)
    assert now["Smoke"].strengths == {"Belt worn": 0.8, "Seal split": 0.3}
    assert now["Noise"].strengths == {"Seal split": 0.9, "Vane loose": 0.5}
    assert "Shaft bent" in now

    user.menu("File", "Export as a fault sheet")
    user.choose_file(tmp_path / "out.xlsx")
    with pytest.warns(jtdesk.Notice):
        assert sheet_of(jtdesk.load(tmp_path / "out.xlsx")).entries == now
    user.press("Ctrl+Z")
    assert user.document.network == before


def test_cells_are_pasted_cleared_and_copied_in_the_matrix(user, tmp_path):
    with pytest.warns(jtdesk.Notice):
        user.start_with(jtdesk.load(written(tmp_path, SHEET)))
    user.menu("File", "Edit as a fault matrix")
    panel = user.window.docks.panels["All nodes"]
    user.click(panel.matrix.viewport(), panel.matrix.cell_rect(2, 2).center())
    QApplication.clipboard().setText("10%\t20%\n30%\tsoon\n")
    user.press("Ctrl+V")
    assert panel.footer.text.startswith("Seal split, Noise: “soon” is not a number")
    QApplication.clipboard().setText("10%\t20%\n30%\toften\n")
    user.press("Ctrl+V", "Del")
    assert entries(user)["Smoke"].strengths == {"Seal split": 0.3}
    assert entries(user)["Noise"].strengths == {"Belt worn": 0.2, "Seal split": 0.6}
    user.click(panel.matrix.verticalHeader().viewport(), QPointF(20, 10))
    user.type("2%\n")
    assert [entries(user)[name].values[Role.LEAK] for name in ("Smoke", "Noise")] == [0.02, 0.02]
    user.press("Ctrl+A", "Ctrl+C", "Ctrl+V")
    assert previewed(user).verdict.text().endswith("nothing changed.")


def test_a_case_file_is_called_one(user, tmp_path):
    user.open_file(written(tmp_path, "Patient,Cough,Fever\n1,yes,no\n2,no,no\n"))
    assert "looks like a file of cases" in user.told


def test_a_case_file_opens_on_the_data_page_of_the_open_model(user, tmp_path):
    user.start_with(clinic())
    user.press("Ctrl+O")
    user.choose_file(path := written(tmp_path, "Patient,Smoker,Fever\n1,yes,no\n2,no,no\n"))
    page = user.window.get(DataPage)
    wait_until(lambda: page.source.reading is not None)
    assert page.isVisible() and page.source.reading.path == path


def test_a_list_of_links_pasted_into_all_nodes_is_previewed(user):
    user.start_with(jtdesk.Builder().network())
    user.press("Ctrl+Shift+I")
    QApplication.clipboard().setText("Disease\tSign\tFrequency\nFlu\tFever\t90%\n")
    user.press("Ctrl+V")
    finish(user, previewed(user), "Make the model")
    assert entries(user)["Fever"].strengths == {"Flu": 0.9}


def test_example_leaks_are_not_called_unfinished_rows(tmp_path):
    with pytest.warns(jtdesk.Notice) as notices:
        jtdesk.compile(jtdesk.load(written(tmp_path, SHEET)))
    assert str(notices[-1].message).endswith("example numbers are left in “Smoke”, “Noise”.")


def test_a_sheet_without_a_complaint_leads_to_one_and_to_a_plan(user, tmp_path):
    sheet = "Fault,Probability,Repair cost,Smoke\nBelt worn,0.02,10,0.7\nSeal split,0.01,50,0.2\n"
    with pytest.warns(jtdesk.Notice):
        user.start_with(jtdesk.load(written(tmp_path, sheet)))
    reader = Reader(user)
    reader.click("Choose the complaint, to plan repairs")
    user.type("any\n")
    # The belt first, and then the seal if that is split.
    cost = 10 + 50 * 0.01 / (1 - 0.98 * 0.99)
    assert f"{cost:.1f}." in reader.text and "Repair: Belt worn" in reader.text
    assert reader.lines.index("What to check next") < reader.lines.index("What to do")
    user.press("Ctrl+Z", "Ctrl+Z")
    reader.click("Choose the complaint")
    user.type("smoke\n")
    assert (
        [*user.document.findings] == [*user.document.network.complaint] == [user.node("Smoke").key]
    )
    assert len(user.document.network.nodes) == 3
