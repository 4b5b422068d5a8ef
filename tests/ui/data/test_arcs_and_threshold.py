from PySide6.QtWidgets import QLabel, QPushButton

from jtdesk.analysis.data.learned_model import with_version_before
from jtdesk.files.native.codec import encode
from jtdesk.ui.data.arc_rules import RulesDialog, kept_rules
from jtdesk.ui.versions.diff_page import ComparisonPage
from tests.analysis.structure.test_arcs import TRUTH, A, B, C, D, sampled, written
from tests.edits import set_rows
from tests.networks import build, yes_no
from tests.ui.data.test_data_page import click, opened, texts, turn_to  # noqa: F401

UNLINKED = build(*(yes_no(name, [], 0.5) for name in "ABCD"))


def test_an_arc_is_applied_as_one_step_and_the_search_keeps_to_the_rules(user, opened, tmp_path):  # noqa: F811
    page = opened(written(tmp_path, TRUTH, sampled(TRUTH, 600)).read_text(), UNLINKED)
    tab, before = turn_to(user, page, "Arcs"), user.document.network
    assert (tab.found.arcs[0].arc, tab.found.arcs[0].either_way) == ((C, D), True)
    user.click(next(each for each in tab.findChildren(QPushButton) if each.text() == "Apply"))
    after = user.document.network
    assert list(after.arcs()) == [(C, D)] and after.nodes[:3] == before.nodes[:3]
    assert abs(after.table(D).probabilities[:, 0] - [0.8, 0.2]).max() < 0.06
    assert "learned from the cases" in user.document.messages[0].text
    user.menu("Edit", "Undo")
    assert user.document.network.nodes == before.nodes

    user.push("Tiers and fixed arcs…")
    dialog = user.dialog(RulesDialog)
    for node, tier in ((A, 1), (B, 1), (C, 2)):
        click(user, dialog.tiers, node, tier + 1)
    user.push("Forbid another…", dialog)
    user.type("B\n")
    user.type("C\n")
    assert any("not saved with the model" in each.text() for each in dialog.findChildren(QLabel))
    user.push("Use these rules", dialog)
    assert user.button("Rules on this computer (4)…")
    assert kept_rules(before) == tab.rules and tab.rules.forbidden == {(B, C)}
    user.push("Search", tab)
    comparison = user.window.findChild(ComparisonPage)
    assert comparison.isVisible() and user.document.network.nodes == before.nodes
    user.push("Take all")
    arcs = set(user.document.network.arcs())
    assert arcs >= {(A, C), (C, D)} and arcs.isdisjoint({(B, C), (C, B)})
    user.menu("Edit", "Undo")
    assert user.document.network.nodes == before.nodes


def test_a_case_file_starts_a_model_in_an_empty_window(user, tmp_path):
    user.push("Start from a case file…")
    user.choose_file(written(tmp_path, TRUTH, sampled(TRUTH, 600)))
    user.settle()
    assert set(user.document.network.arcs()) == set(TRUTH.arcs()) and user.canvas.isVisible()
    assert "which way an arc points" in user.document.messages[0].details[0]
    assert user.document.history.is_modified


def test_the_threshold_is_dragged_and_a_miss_stays_out_of_the_report(user, opened, tmp_path):  # noqa: F811
    rows = ["yes,yes,yes", "no,yes,yes", "no,no,yes", "no,no,no", "yes,no,no", "no,no,no"]
    text = "MRN,A,D,C\n" + "".join(f"ZX90{at},{row}\n" for at, row in enumerate(rows))
    model = with_version_before(TRUTH, set_rows(TRUTH, D, {0: [0.5, 0.5], 1: [0.5, 0.5]}))
    tab = turn_to(user, opened(text, model), "Validate")
    view = tab.view
    assert view.headline.text().startswith("Missed 1 of 3 cases of “C = yes”. False alarms in 0")
    assert texts(view.cases, 0) == ["ZX902", "4", "8.7%", "no", "no"]
    user.drag(view.roc, *(view.roc.place(at).toPoint() for at in ((0, 0.66), (0.33, 0.66))))
    assert view.threshold.text() == "40" and texts(view.figures, 1)[1::2] == ["66.7%", "2 of 3"]
    user.press("Right")
    assert view.tabs.tabText(0) == "Missed (0)"
    assert view.found.confusion_table()[1] == ["yes", "3", "0"]
    user.push("Reset", tab)

    user.push("Model to compare with")
    user.type("Before\n")
    assert [text[:5] for text in texts(view.figures, 0)[1:]] == ["66.7%", "33.3%"]
    user.push("Columns to leave out")
    user.type("D\n")
    user.press("Escape", "Escape")
    assert view.headline.text().startswith("Missed 2 of 3") and "without “D”" in tab.news.text

    for name in ("report.html", "report.pdf"):
        user.push("Save a report…")
        user.choose_file(tmp_path / name)
        user.settle()
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "Missed 2 of 3" in page and "Before learning" in page
    assert "Accuracy at the threshold" in page and "most probable state" not in page
    assert (
        "ZX90" not in page
        and "ward.csv" not in page
        and b"ZX90" not in encode(user.document.network)
    )
    assert (tmp_path / "report.pdf").read_bytes().startswith(b"%PDF")
