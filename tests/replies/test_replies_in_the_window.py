import gzip
from dataclasses import replace

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QDialog

import jtdesk
from jtdesk.document.editing import versions
from jtdesk.document.replies.form import form_page
from jtdesk.files.native.codec import encode
from jtdesk.files.native.reply_file import read_reply
from jtdesk.files.shared_copy import NOTHING, Private, shared_copy
from jtdesk.model.edits.merge_and_split import split_state
from jtdesk.model.edits.nodes import remove_nodes, retitle_node
from jtdesk.model.errors import FileError
from jtdesk.model.findings import Is
from jtdesk.ui.data.page import DataPage
from jtdesk.ui.replies.colleagues_page import ColleaguesPage
from tests.journeys.user import LEFT, NO_KEYS, wait_until
from tests.replies.samples import answered, chances, comments_file, surgery

COMMENTS = (
    ("<b>Too rare</b>", 0, None, None),
    ("Too high", 2, [[0, 1]], None),
    ("Should be flu", None, None, [[2, 0], [4, {"value": 39.5}]]),
)


def drop(user, *paths):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
    at, rest = QPointF(600, 300), (Qt.DropAction.CopyAction, data, LEFT, NO_KEYS)
    QApplication.sendEvent(user.window, QDragEnterEvent(at, *rest))
    QApplication.sendEvent(user.window, QDropEvent(at, *rest))
    user.settle()


def click_line(user, view, position):
    user.click(view.viewport(), view.row_rect(position).center())


def test_comments_land_after_a_rename_and_are_listed_until_dealt_with(user, tmp_path):
    path = comments_file(tmp_path / "a.jtreply", surgery(), *COMMENTS)
    user.start_with(retitle_node(surgery(), 0, "Influenza"))
    user.open_file(path)
    panel, document = user.window.docks.panels["Comments"], user.document
    assert [row.lead for row in panel.list.rows] == ["Influenza", "Fever, a row", "A case"]
    assert (panel.tab_text, panel.marks.keys) == ("Comments (3)", {0, 2})
    assert "<b>Too rare</b>" in panel.text.toPlainText()
    click_line(user, panel.list, 1)
    assert (document.selection.node, user.panel("Table").view.currentIndex().row()) == (2, 1)
    user.click(panel.answer)
    user.type("From a trial\n")
    click_line(user, panel.list, 2)
    assert document.findings == {2: Is(0), 4: Is(1, 39.5)}
    user.push("Close the comment")
    assert (panel.tab_text, panel.marks.keys) == ("Comments (1)", {0})
    before = document.network
    drop(user, path)
    assert document.network is before and "nothing new" in user.told
    assert [each.answer for each in before.comments] == ["", "From a trial", ""]
    user.press("Ctrl+Z")
    assert panel.tab_text == "Comments (2)"


def test_a_model_that_opens_with_comments_leaves_the_diagnosis_its_width(user, tmp_path):
    reply = read_reply(comments_file(tmp_path / "a.jtreply", surgery(), *COMMENTS))
    user.start_with(replace(surgery(), comments=reply.comments))
    panels = user.window.docks.panels
    assert panels["Comments"].isVisible() and panels["Diagnosis"].width() >= 300


def test_replies_that_do_not_fit_are_told_apart_and_lose_no_word(user, tmp_path):
    own = comments_file(tmp_path / "a.jtreply", surgery(), *COMMENTS, ("Old", 3, [[1, 7]], None))
    other = replace(surgery(), identity="other", title="Ward")
    foreign = comments_file(tmp_path / "b.jtreply", other, ("For the ward", 0, None, None))
    user.start_with(split_state(remove_nodes(surgery(), [0]), 2, 0, "high"))
    drop(user, own, foreign)
    assert all(part in user.told for part in ("“Ward”", "For the ward", "4 are about things"))
    panel = user.window.docks.panels["Comments"]
    assert [row.text.startswith("Changed since") for row in panel.list.rows] == [True] * 4
    click_line(user, panel.list, 2)
    assert user.document.findings == {} and "states of “Fever” have changed" in user.told


def test_replies_outlast_a_restore_and_stay_out_of_copies(user, tmp_path):
    user.start_with(answered(surgery(), "Expert B", Fever=chances(0.8, 0.1)))
    document = user.document
    versions.save_version(document, "Draft", "")
    drop(user, comments_file(tmp_path / "a.jtreply", surgery(), *COMMENTS))
    versions.restore(document, document.network.versions[0])
    user.settle()

    def names(kept):
        copy = shared_copy(document.network, kept)
        data = encode(copy) + b"".join(gzip.decompress(each.packed) for each in copy.versions)
        return b"Reviewer A" in data, b"Expert B" in data

    assert names(NOTHING) == names(~(Private.COMMENTS | Private.COLLEAGUES)) == (False, False)
    assert (names(Private.COMMENTS), names(Private.COLLEAGUES)) == ((True, False), (False, True))
    user.push("Share")
    user.push("Include colleagues' names and answers (1)", user.dialog(QDialog))
    user.push("Save the copy…", user.dialog(QDialog))
    user.choose_file(tmp_path / "copy.jtdesk")
    copy = jtdesk.load(tmp_path / "copy.jtdesk")
    assert (copy.comments, copy.questionnaires) == ((), document.network.questionnaires)


def test_pasting_weighing_and_pooling(user):
    user.start_with(answered(surgery(), "A", Cough=[(0.1, 0.1, 0.8), None]))
    user.select("Fever")
    QApplication.clipboard().setText("Flu\tA\tB\nyes\t80\t0.6\nno\t5\t0.5\n")
    user.menu("Table", "Paste a column")
    assert not user.button("Add the answers", user.dialog(QDialog)).isEnabled()
    user.push("Probabilities: 0.8 is 80%", user.dialog(QDialog))
    user.push("Add the answers", user.dialog(QDialog))
    user.turn_to(user.window)
    page, before = user.window.get(ColleaguesPage), user.document.network
    wait_until(lambda: page.watch.consequences.result)
    assert page.list.rows[0][:2] == (
        "Fever, given Flu = no",
        "B's numbers put Cold ahead of Flu, with only the complaint.",
    )
    user.click(page.weights["B"], QPointF(8, 8))
    user.press("Ctrl+A")
    user.type("3\t")
    user.click(page.pool_button)
    user.pick("All questions on Fever")
    network = user.document.network
    assert network.table(2).probabilities[:, 0] == pytest.approx([0.65, 0.3875])
    assert network.node(3) is before.node(3) and len(network.questionnaires) == 3
    user.push("Undo")
    assert user.document.network.nodes == before.nodes
    user.push("Delete this person's answers")
    assert [*page.weights] == ["B"]


def test_asking_writes_a_form_for_the_ticked_nodes(user, tmp_path):
    user.start_with(surgery())
    user.select("Cough")
    user.menu("Table", "Ask colleagues")
    dialog = user.dialog(QDialog)
    click_line(user, dialog.list, [row.lead for row in dialog.list.rows].index("Fever"))
    assert dialog.status.text() == "4 questions on 2 nodes."
    user.push("Save the form…", dialog)
    user.choose_file(tmp_path / "form.html")
    assert (tmp_path / "form.html").read_bytes() == form_page(surgery(), "Test", [2, 3])


def test_enter_ticks_what_was_searched_for_and_then_saves_the_form(user, tmp_path):
    user.start_with(surgery())
    user.select("Cough")
    user.menu("Table", "Ask colleagues")
    dialog = user.dialog(QDialog)
    dialog.activateWindow()
    wait_until(dialog.search.hasFocus)
    user.type("cou\nfev\n\n")
    user.choose_file(tmp_path / "form.html")
    assert (tmp_path / "form.html").read_bytes() == form_page(surgery(), "Test", [2, 3])


def test_a_node_that_goes_while_asking_is_left_out_of_the_form(user, tmp_path):
    user.start_with(surgery())
    user.document.select([2, 3])
    user.menu("Table", "Ask colleagues")
    user.document.edit("Delete", lambda network: remove_nodes(network, [3]))
    user.push("Save the form…", user.dialog(QDialog))
    user.choose_file(tmp_path / "form.html")
    assert (tmp_path / "form.html").read_bytes() == form_page(user.document.network, "Test", [2])


def test_visits_go_to_the_data_page(user, tmp_path):
    path = tmp_path / "visits.csv"
    path.write_text("Fever;jtdesk model\r\nyes;5eed\r\n", "utf-8-sig")
    drop(user, path)
    assert "holds visits" in user.told
    user.start_with(surgery())
    drop(user, path)
    assert user.window.get(DataPage).source.reading.path == path


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"comments": [', "", "cut short"),
        ('"comments", "model"', '"votes", "model"', "newer jtdesk"),
        ("[[0, 1]]", "[[70, 1]]", "does not describe"),
        ("39.5", "NaN", "comment in it"),
        ('"node": 2', '"node": null', "does not say which"),
        ("2020-03-02", "0001-01-01", "time"),
    ],
)
def test_a_damaged_reply_is_refused_with_its_cause(old, new, cause, tmp_path):
    path = comments_file(tmp_path / "a.jtreply", surgery(), *COMMENTS)
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(FileError, match=cause):
        read_reply(path)
