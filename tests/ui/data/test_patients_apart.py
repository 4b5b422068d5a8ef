"""One patient's findings never update another's case, nor show as "was"."""

from dataclasses import replace

import pytest

from jtdesk.document.evidence import cases
from jtdesk.model.findings import Case, Is
from tests.networks import clinic
from tests.ui.data.test_data_page import click, opened, turn_to  # noqa: F401
from tests.ui.diagnosis.reader import Reader

FIRST, SECOND = Case("First", {0: Is(0), 4: Is(0)}), Case("Second", {3: Is(1)})


@pytest.fixture
def page(opened):  # noqa: F811
    return opened(network=replace(clinic(), cases=(FIRST, SECOND), findings=FIRST.findings))


def is_apart(user):
    document = user.document
    has_was = document.previous is not None or " was " in Reader(user).lines[1]
    return cases.left_behind(document) is None and not has_was


@pytest.mark.parametrize("tab", ["Batch", "Validate"])
def test_a_row_leaves_the_case_also_through_undo_and_redo(user, page, tab):
    document, tab = user.document, turn_to(user, page, tab)
    click(user, tab.grid, 1, 1) if tab.title == "Batch" else user.push("Enter as findings")
    assert document.findings == {0: Is(1), 4: Is(1)}
    assert document.current_case.position is None and is_apart(user)
    user.menu("Edit", "Undo")
    assert document.current_case.position == 0 and is_apart(user)
    user.menu("Edit", "Redo")
    assert document.current_case.position is None and is_apart(user)


def test_a_row_with_the_findings_of_a_case_is_not_that_case(user, page):
    click(user, turn_to(user, page, "Batch").grid, 0, 1)
    assert user.document.findings == FIRST.findings and user.document.current_case.position is None
    user.press("Escape")
    user.click_state("Breath", "yes")
    assert cases.left_behind(user.document) is None and " was " in Reader(user).lines[1]


def test_stepping_between_cases_keeps_each_with_its_own_findings(user, page):
    document = user.document
    user.press("Escape")
    user.click_state("Breath", "yes")
    assert cases.left_behind(document) == 0
    cases.switch(document, 1)
    user.settle()
    assert is_apart(user)
    user.click_state("Xray", "no")
    for by, position, has_was in ((-1, 1, True), (-1, 0, False), (1, 1, False), (1, 1, True)):
        document.go_in_findings(by)
        user.settle()
        assert (document.current_case.position, document.previous is not None) == (
            position,
            has_was,
        )


def test_new_findings_that_pass_through_a_case_do_not_update_it(user, page):
    user.press("Escape", "Ctrl+Shift+R")
    assert is_apart(user)
    user.click_state("Breath", "no")
    assert user.document.current_case.position == 1
    user.click_state("Smoker", "yes")
    assert user.document.current_case.position is None
