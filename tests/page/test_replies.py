"""Visits and comments, from the page's buttons to the readers of their files."""

import csv
import re

import pytest
from selenium.webdriver import Keys

import jtdesk
from jtdesk.files.native.reply_file import read_reply
from jtdesk.model.edits.nodes import retitle_node
from jtdesk.model.replies import applicability
from tests.page.conftest import PHONE
from tests.page.pages import YES_NO, page_of, settle

pytestmark = pytest.mark.filterwarnings("ignore::jtdesk.Notice")


def machine(title="Machine"):
    build = jtdesk.Builder(title=title)
    for name, chance in (("Leak", 0.2), ("Jam", 0.1)):
        build.chance(name, YES_NO, table=[chance, 1 - chance], cause="yes", repair_cost=50)
    build.chance("Stops", YES_NO, ["Leak", "Jam"], logic="any", complaint="yes")
    build.chance("Floor", ["=wet", "1-2, dry"], ["Leak"], table=[[0.9, 0.1], [0.1, 0.9]], cost=1)
    curves = {"mean_sd": [(9, 2), (5, 2)]}
    build.chance("Current", parents=["Jam"], intervals=[0, 7, 20], measurement=curves, cost=2)
    return build.network()


def press(browser, text, within=""):
    browser.press(text, within)
    settle(browser)


@pytest.fixture
def phone(browser):
    browser.open(page_of(machine()), PHONE)
    settle(browser)
    yield browser
    browser.run("localStorage.clear()")


def record(browser):
    press(browser, "End the visit")
    press(browser, "Record the visit")


def test_visits_come_back_as_cases_from_before_any_repair(phone):
    press(phone, "=wet")
    press(phone, "Repaired: still fails")
    press(phone, "Findings")
    phone.find(".findings input", "Current").send_keys("11,5", Keys.ENTER)
    press(phone, "1-2, dry", ".findings")
    press(phone, "Consult")
    press(phone, "Repaired: fixed")
    press(phone, "End the visit")
    phone.find(".tick", "Leak").click()
    press(phone, "Record the visit")
    press(phone, "Close")
    press(phone, "1-2, dry")
    record(phone)
    press(phone, "Save 2 visits")
    path = phone.saved(".csv")
    first, second = csv.DictReader(path.read_text("utf-8-sig").splitlines())
    assert (first["Floor"], first["Current"], first["Fault found"]) == (
        "'=wet",
        "11.5",
        "Leak + Jam",
    )
    assert (second["Floor"], second["Current"], second["Fault found"]) == ("1-2, dry", "", "")

    assert (first["Repairs that failed"], first["After a repair"]) == ("Leak", "Floor: 1-2, dry")
    assert (first["Repair that fixed it"], second["Repair that fixed it"]) == ("Jam", "")
    # No spreadsheet takes this for a time, and two visits of one second still differ.
    codes = {re.fullmatch(r"[-\d]+ [:\d]+ #(\w+)", each["Visit"])[1] for each in (first, second)}
    assert len(codes) == 2

    learned = jtdesk.learn(machine(), path, prior_weight=1)
    assert (learned["cases"], learned["selected"]) == (2, {"Stops": "yes"})
    assert learned.network.table(3).probabilities[0, 0] > 0.9
    with pytest.raises(jtdesk.JtdeskError, match="another model"):
        jtdesk.learn(machine("Another"), path)


def test_checks_without_costs_come_before_repairs_until_a_cause_is_clear(browser):
    build = jtdesk.Builder()
    for name in ("Leak", "Jam"):
        build.chance(name, YES_NO, table=[0.1, 0.9], cause="yes", repair_cost=50)
    for name in ("Wet", "Drips"):
        build.chance(name, YES_NO, ["Leak"], table=[[0.9, 0.1], [0.01, 0.99]], check=True)
    build.chance("Stops", YES_NO, ["Leak", "Jam"], logic="any", complaint="yes")
    browser.open(page_of(build.network()), PHONE)
    settle(browser)
    assert browser.text(".question h3").startswith("Check: ")
    press(browser, "yes")
    assert browser.text(".question h3") == "Repair: Leak"


def test_visits_survive_a_reload_only_if_they_are_kept(phone):
    record(phone)
    assert phone.run("return localStorage.length") == 0
    phone.driver.refresh()
    settle(phone)
    assert "Send back" not in phone.text()
    record(phone)
    phone.find(".tick", "Keep them").click()
    phone.driver.refresh()
    press(phone, "Send back 1 visit")
    phone.find(".tick", "Keep them").click()
    assert phone.run("return localStorage.length") == 0
    assert "Save 1 visit" in phone.text()


def test_comments_land_on_their_node_row_and_case_after_a_rename(browser):
    network = machine()
    browser.open(page_of(network))

    def write(text):
        browser.driver.switch_to.active_element.send_keys(text)
        browser.press("Add the comment")

    browser.find(".card", "Floor").click()
    browser.press("Comment on this node")
    browser.driver.switch_to.active_element.send_keys("<b>Too", Keys.ESCAPE)
    browser.press("Comment on this node")
    browser.find("input[autocomplete=name]").send_keys("Reviewer Å")
    browser.find("textarea").click()
    write(" sure</b>")
    browser.find("summary").click()
    browser.wait(lambda: "Comment" in browser.text(".numbers"))
    browser.find("tr:last-child button").click()
    write("Condensation")
    browser.press("=wet", "dialog")
    browser.find(".findings input", "Current").send_keys("8", Keys.ENTER)
    browser.press("Comment", "header")
    write("I would expect a jam")
    browser.press("Send back 3 comments")
    browser.press("Save 3 comments")

    renamed = retitle_node(network, 3, "Ground")
    on_node, on_row, on_case = read_reply(browser.saved(".jtreply")).comments
    assert (on_node.author, on_node.text) == ("Reviewer Å", "<b>Too sure</b>")
    assert [applicability.change_under(renamed, each) for each in (on_node, on_row, on_case)] == [
        ""
    ] * 3
    assert applicability.node_of(renamed, on_node) == 3
    assert applicability.row_of(renamed, 3, on_row.row) == 1
    findings = applicability.findings_of(renamed, on_case.case)
    assert (findings[3].state, findings[4].measured) == (0, 8)


def test_a_repair_confirms_no_cause_where_the_complaint_can_go_by_chance(browser):
    build = jtdesk.Builder()
    build.chance("Leak", YES_NO, table=[0.2, 0.8], cause="yes", repair_cost=50)
    build.chance("Stops", YES_NO, ["Leak"], noisy_or=[0.6], leak=0.1, complaint="yes")
    browser.open(page_of(build.network()), PHONE)
    settle(browser)
    press(browser, "Repaired: fixed")
    record(browser)
    press(browser, "Save 1 visit")
    (visit,) = csv.DictReader(browser.saved(".csv").read_text("utf-8-sig").splitlines())
    assert (visit["Fault found"], visit["Repair that fixed it"]) == ("", "Leak")
