"""The clinician's tutorial, step by step. Its figures are worked out here by Bayes' rule."""

import re
from pathlib import Path
from statistics import NormalDist
from textwrap import dedent

import pytest
from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QApplication, QDialog

from jtdesk.layout.validation_plots import calibration_plot
from jtdesk.ui.data.page import DataPage
from jtdesk.ui.replies.colleagues_page import ColleaguesPage
from tests.replies.samples import comments_file
from tests.replies.test_replies_in_the_window import drop
from tests.ui.data.test_data_page import texts, turn_to
from tests.ui.diagnosis.reader import Reader

PAGE = (Path(__file__).parents[2] / "docs/manual/tutorial-clinician.md").read_text("utf-8")
NODES = re.findall(r"\| ([^|]+) \| ([^|]+) \| ([^|]+) \| (\d[\d, ]+) \|", PAGE)
COLUMNS, RECORDS = map(dedent, re.findall(r"```\w+\n(.*?) *```", PAGE, re.DOTALL))
PLACES = (400, 170), (220, 290), (400, 290), (580, 290)


def patient(ct_ratio=1.0):
    quartile = NormalDist().inv_cdf(0.75)
    pulse = NormalDist(100, 12 / quartile).pdf(104) / NormalDist(85, 10 / quartile).pdf(104)
    odds = 12 / 88 * 95 / 55 * pulse * ct_ratio
    return odds / (1 + odds)


def enter_the_paper(user):
    user.push("New model")
    user.add_node("Surgery", 400, 50)
    user.click_cell(0, 0)
    user.type("10\n")
    for (name, parent, recipe, numbers), place in zip(NODES, PLACES, strict=True):
        box = user.box(parent)
        user.drag(user.canvas, QPointF(box.center().x(), box.bottom()), QPointF(*place))
        user.type(f"{name}\n")
        user.push("Table or recipe")
        user.pick(recipe)
        user.turn_to(user.window)
        user.type(numbers.replace(", ", "\n") + "\n")
    assert user.reads("Embolism") == f"{0.9 * 0.12 + 0.1 * 36 / 124:.1%}"
    assert user.status.startswith("Exact")


def find_the_thresholds(user):
    user.menu("Analyse", "Harms and benefits")
    form = user.dialog(QDialog)
    form.activateWindow()
    user.settle()
    user.type("90\t96\t70\t100")
    assert f"Embolism is below {4 / 24:.0%}" in form.sentence.text()
    user.push("A check itself does harm…")
    user.type("CT\n0.3\n")
    user.turn_to(user.window)
    user.press("Ctrl+F")
    user.type("surgery no\nheart 104\ndimer yes\n")
    user.settle()
    # Pauker and Kassirer's thresholds, for a benefit of 20, a harm of 4 and a test's risk of 0.3.
    test, treat = (0.04 * 4 + 0.3) / (0.04 * 4 + 0.9 * 20), (0.96 * 4 - 0.3) / (0.96 * 4 + 0.1 * 20)
    figures = f"{patient():.0%}", f"{test:.1%}", f"{treat:.0%}"
    figures += f"{patient(90 / 4):.0%}", f"{patient(10 / 96):.1%}"
    assert all(f"**{each}**" in PAGE and each in Reader(user).text for each in figures)


def pool(user):
    user.push("Clear findings")
    user.select("Embolism")
    user.press("E")
    user.type("Leg swelling\n")
    QApplication.clipboard().setText(COLUMNS)
    user.menu("Table", "Paste a column")
    user.push("Add the answers", user.dialog(QDialog))
    user.turn_to(user.window)
    user.settle()
    assert user.window.get(ColleaguesPage).summary.text().startswith("Enter findings or save")
    user.push("Pool into the model…")
    user.pick("All questions")
    user.turn_to(user.window)
    table = user.document.network.table(user.node("Leg swelling").key)
    assert table.probabilities[:, 0] == pytest.approx([0.4, 0.1])
    assert user.node("Leg swelling").check


def validate(user, path):
    path.write_text(RECORDS)
    user.menu("Analyse", "Validate on cases")
    user.push("Open a case file…")
    user.choose_file(path)
    user.push("Confirm the proposals")
    page = user.window.get(DataPage)
    view = turn_to(user, page, "Validate").view
    headline = "Missed 1 of 4 cases of “Embolism = yes”. False alarms in 1 of 6 other cases."
    assert view.headline.text() == headline
    assert texts(view.figures, 0)[1:3] == ["75.0%", "30.1% to 95.4%"]
    assert calibration_plot(view.found).lines == [[]], "No line joins bins of a few cases."


def test_the_tutorial(user, tmp_path):
    enter_the_paper(user)
    find_the_thresholds(user)
    pool(user)
    validate(user, tmp_path / "records.csv")
    user.press("Ctrl+S")
    user.choose_file(tmp_path / "embolism.jtdesk")
    user.push("Share")
    user.push("A page that works in any browser…", user.dialog(QDialog))
    user.choose_file(tmp_path / "page.html")
    assert "Leg swelling" in (tmp_path / "page.html").read_text("utf-8")
    remark = "Too specific", user.node("CT").key, None, None
    drop(user, comments_file(tmp_path / "review.jtreply", user.document.network, remark))
    comments = user.window.docks.panels["Comments"]
    assert "Too specific" in comments.text.toPlainText() and comments.marks.keys == {remark[1]}
