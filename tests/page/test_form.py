from dataclasses import replace

import pytest
from selenium.webdriver import Keys

from jtdesk.analysis.colleagues.pooling import gather
from jtdesk.document.replies.form import form_page
from jtdesk.files.native.reply_file import read_reply
from jtdesk.model.edits.nodes import describe_node, retitle_node
from jtdesk.model.edits.numbers import set_table
from jtdesk.model.findings import Is
from jtdesk.model.replies.applicability import change_under, findings_of, under_labels
from jtdesk.model.table import Table
from tests.page.conftest import PHONE
from tests.page.pages import page_of, settle
from tests.replies.samples import surgery

MARKUP = "</script><img src=x>"


def test_the_form_is_the_same_whatever_our_numbers_are():
    other = set_table(surgery(), 2, Table.of([[0.3, 0.7], [0, 1]], sources="A trial"))
    other = describe_node(other, 2, "Seen in 30%")
    assert form_page(other, "", [2, 3, 4]) == form_page(surgery(), "", [2, 3, 4])
    assert b"Seen in 30%" in form_page(other, "", [2], describes=True)


def test_answers_given_on_a_phone_come_back_to_their_rows(browser):
    network = retitle_node(surgery(), 0, MARKUP)
    browser.open(form_page(network, "", [2, 3, 4], MARKUP), PHONE, "dark")
    assert f"Of 100 cases where {MARKUP} is yes, in how many is Fever yes?" in browser.text()
    assert browser.run("return document.documentElement.scrollWidth") <= PHONE[0]
    fields = browser.run("return [...document.querySelectorAll('label input')]")
    browser.press("often (75)")
    fields[2].send_keys("1 in 2,000", Keys.TAB, "A guess")
    fields[3].send_keys("70", Keys.TAB, "40")
    fields[9].send_keys("37", Keys.TAB, "36,5", Keys.TAB, "37.5")
    fields[14].send_keys(Keys.TAB, "Never measured")
    browser.press("Save")
    assert "question 3" in browser.text("footer") and "add up to 110" in browser.text()
    fields[4].send_keys(Keys.BACKSPACE * 2, "20")
    browser.press("Save")
    assert "Give your name" in browser.text("footer")
    browser.driver.switch_to.active_element.send_keys("Expert Å")
    browser.press("Save")
    reply = read_reply(browser.saved(".jtreply"))
    polls, aside = gather(replace(network, questionnaires=reply.questionnaires))
    assert [(poll.question.given[0].state, poll.opinions["Expert Å"][:2]) for poll in polls] == [
        (0, ((0.75, 0.25), "")),
        (1, ((0.0005, 0.9995), "A guess")),
        (0, (pytest.approx((0.7, 0.2, 0.1)), "")),
        (1, ((37, 36.5, 37.5), "")),
    ]
    assert (reply.identity, aside) == (network.identity, [])
    assert [(each.text, each.node) for each in reply.comments] == [("Never measured", 4)]


def test_a_comment_from_the_live_page_brings_its_case(browser):
    network = retitle_node(surgery(), 2, "High fever")
    browser.open(page_of(network))
    browser.press("no", '.findings [aria-label="High fever"]')
    settle(browser)
    browser.press("Comment")
    browser.find("dialog textarea").send_keys(MARKUP)
    for text in ("Add the comment", "Send back", "Save 1 comment"):
        browser.press(text)
    (comment,) = read_reply(browser.saved(".jtreply")).comments
    comment = replace(comment, seen=under_labels(network, comment.seen))
    assert (comment.text, comment.seen[2].name) == (MARKUP, "High fever")
    assert (change_under(network, comment), findings_of(network, comment.case)) == ("", {2: Is(1)})
