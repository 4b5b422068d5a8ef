"""The engineer's tutorial, followed in the window and on a phone with what its page gives."""

import re
from importlib.resources import files

from PySide6.QtWidgets import QApplication

from tests.page.conftest import PHONE
from tests.page.pages import settle
from tests.page.test_replies import press, record
from tests.ui.diagnosis.reader import Reader
from tests.ui.test_fault_sheets import finish, previewed

PAGE = (files("jtdesk.docs") / "manual" / "tutorial-engineer.md").read_text("utf-8")


def section(number):
    return PAGE.partition(f"\n## {number}. ")[2].partition("\n## ")[0]


def rows_in(number):
    lines = [line for line in section(number).splitlines() if line[:1] == "|" and "---" not in line]
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines]


def assert_quoted(number, shown):
    quotes = re.findall("“(.+?)”", " ".join(section(number).split()))
    assert quotes and not [each for each in quotes if each not in " ".join(shown.split())], shown


def test_the_engineers_tutorial_is_true(user, browser, tmp_path):
    QApplication.clipboard().setText("\n".join(map("\t".join, rows_in(1))))
    user.menu("File", "Fault sheet", "Paste a fault sheet")
    finish(user, previewed(user), "Make the model")
    diagnosis = Reader(user)
    diagnosis.click("Choose the complaint")
    user.press("Return")
    assert_quoted(2, diagnosis.text)

    user.menu("File", "Save a page")
    user.choose_file(page := tmp_path / "pump.html")
    browser.open(page.read_bytes(), PHONE)
    settle(browser)
    for asked, cause, chance, answer in rows_in(4)[1:]:
        assert browser.text(".question h3") == asked
        assert f"Most likely causes {cause} {chance}" in " ".join(browser.text().split())
        press(browser, answer)
    record(browser)
    press(browser, "Save 1 visit")
    visits = [browser.saved(".csv")]
    browser.open(page.read_bytes(), PHONE)
    settle(browser)
    for _ in range(3):
        press(browser, "yes")
        press(browser, "Repaired: fixed")
        record(browser)
        press(browser, "Close")
    press(browser, "Send back")
    press(browser, "Save 3 visits")
    visits.append(browser.saved(".csv"))

    user.press("Ctrl+O")
    user.choose_file(" ".join(f'"{path}"' for path in visits))
    user.push("Apply the changes")
    user.push("Next file of visits")
    user.push("Apply the changes")
    user.press("Escape")
    assert_quoted(6, diagnosis.text)
