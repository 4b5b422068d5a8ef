"""An exception in a method that Qt calls is logged and told. Left pending, it ends the process."""

import pytest

from jtdesk.files.app_folders import log_folder
from jtdesk.ui.canvas.canvas import Canvas
from jtdesk.ui.replies.colleagues_page import ColleaguesPage
from jtdesk.ui.widgets.events import Intercept
from tests.journeys.user import wait_until
from tests.networks import clinic


@pytest.mark.qt_no_exception_capture
def test_the_window_outlives_a_page_that_fails_as_it_opens(user, monkeypatch):
    user.start_with(clinic())
    page = user.window.get(ColleaguesPage)
    with monkeypatch.context() as patch:
        patch.setattr(page.watch, "want", lambda _: 1 / 0)
        user.window.menus["colleagues"].trigger()
    wait_until(lambda: "Your work is safe" in user.told)
    assert "in showEvent" in (log_folder() / "jtdesk.log").read_text("utf-8")
    user.press("Escape")
    assert user.canvas.hasFocus()


def test_methods_with_a_result_are_guarded_too_but_slots_keep_their_signature():
    assert Intercept.eventFilter.__wrapped__ and not hasattr(Canvas.update, "__wrapped__")
