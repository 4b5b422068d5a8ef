from PySide6.QtWidgets import QFileDialog, QMessageBox

from jtdesk.document.files import open_model, save_model
from tests.networks import build, clinic

BIF = """network x {}
variable A { type discrete [ 2 ] { yes, no }; }
probability ( A ) { table 0.5, 0.4; }
"""


def opened(user, tmp_path, network=None):
    path = tmp_path / "model.jtdesk"
    save_model(network or clinic(), path)
    user.open_file(path)
    return path


def test_an_example_opens_from_the_start_page(user):
    user.push("Asia")
    user.click_evidence("Smoker", 0)
    user.click_evidence("Short of breath", 0)
    assert user.reads("Bronchitis") == "88.0%"
    assert "P(findings) 0.276" in user.status


def test_layout_and_findings_leave_nothing_to_save(user, tmp_path):
    opened(user, tmp_path)
    user.click_state("Xray", "yes")
    assert user.status.endswith("Saved")
    user.press("Right")
    assert "*" in user.window.windowTitle()
    user.press("Ctrl+Z")
    user.press("Ctrl+W")
    assert not user.workspace.windows


def test_closing_asks_and_takes_in_what_is_still_being_typed(user, tmp_path):
    path = opened(user, tmp_path)
    user.select("Smoker")
    user.click_cell(0, 0)
    user.type("35")
    user.press("Ctrl+W")
    user.answer("Cancel")
    assert user.reads("Smoker") == "35.0%"
    user.click(user.panel("Node").description)
    user.type("Daily")
    user.press("Ctrl+W")
    user.answer("Save")
    assert not user.workspace.windows
    network = open_model(path).network
    assert (network.node(0).description, network.table(0).probabilities[0, 0]) == ("Daily", 0.35)


def test_discarding_leaves_the_file_alone(user, tmp_path):
    path = opened(user, tmp_path)
    content = path.read_bytes()
    user.fill_table("Smoker", 50)
    user.press("Ctrl+Q")
    user.answer("Discard")
    assert not user.workspace.windows
    assert path.read_bytes() == content


def test_a_failed_save_keeps_the_window_and_the_work(user, tmp_path):
    folder = tmp_path / "stick"
    folder.mkdir()
    path = opened(user, folder)
    user.fill_table("Smoker", 50)
    path.unlink()
    folder.rmdir()
    user.press("Ctrl+W")
    user.answer("Save")
    assert "Not saved" in user.told and "Not saved" in user.status
    user.push("Save as")
    user.choose_file(tmp_path / "rescued")
    assert open_model(tmp_path / "rescued.jtdesk").network.table(0).probabilities[0, 0] == 0.5


def test_a_foreign_file_shows_its_notices_and_is_never_overwritten(user, tmp_path):
    path = tmp_path / "theirs.bif"
    path.write_text(BIF)
    user.open_file(path)
    assert "“A”" in user.told and user.status.endswith("Imported")
    user.press("Ctrl+S")
    assert user.dialog(QFileDialog).selectedFiles() == [(tmp_path / "theirs.jtdesk").as_posix()]
    user.choose_file(tmp_path / "ours.bif")
    assert path.read_text() == BIF
    assert open_model(tmp_path / "ours.bif.jtdesk").is_native


def test_an_added_suffix_overwrites_nothing_unasked(user, tmp_path):
    other = tmp_path / "pump v1.2.jtdesk"
    other.write_text("precious")
    user.start_with(clinic())
    user.press("Ctrl+S")
    user.choose_file(tmp_path / "pump v1.2")
    assert "already exists" in user.dialog(QMessageBox).text()
    user.answer("Cancel")
    assert other.read_text() == "precious"


def test_a_broken_file_leaves_the_open_model_alone(user, tmp_path):
    opened(user, tmp_path)
    (tmp_path / "broken.bif").write_text(BIF[:45])
    user.open_file(tmp_path / "broken.bif")
    assert "broken.bif, line" in user.told
    assert user.reads("Smoker") == "10.0%" and len(user.workspace.windows) == 1


def test_each_model_has_one_window(user, tmp_path):
    path = opened(user, tmp_path)
    user.menu("File", "Open example", "Asia")
    user.turn_to(user.workspace.windows[-1])
    user.open_file(path)
    assert [each.document.name for each in user.workspace.windows] == ["model", "Asia"]


def test_a_draft_row_is_saved_as_one_and_saving_says_so(user, tmp_path):
    path = opened(user, tmp_path, build(("A", "xyz", [], [[0.2, 0.3, 0.5]])))
    user.fill_table("A", 40)
    user.press("Ctrl+S")
    assert "1 row of “A” does not sum to 1" in user.told
    table = open_model(path).network.table(0)
    assert table.drafts == {0: (0.4, 0.3, 0.5)} and table.probabilities[0, 0] == 0.2
