from collections import Counter

from PySide6.QtWidgets import QProgressBar

from jtdesk.ui.actions.catalogue import ACTIONS
from tests.document.bench import PATIENCE
from tests.journeys.user import wait_until
from tests.networks import clinic


def test_no_two_actions_share_a_name_or_a_shortcut(user):
    keys = [key.toString() for each in ACTIONS for key in user.window.menus[each.name].shortcuts()]
    counts = Counter([*keys, *(each.name for each in ACTIONS)])
    assert [each for each, count in counts.items() if count > 1] == []


def test_the_context_menu_acts_on_the_node_under_the_pointer(user):
    user.start_with(clinic())
    user.right_click(user.canvas, user.title_at("Xray"))
    user.pick("Delete arc from")
    user.press("Return")
    assert user.node("Xray").parents == ()


def test_the_window_fits_a_small_screen(user):
    user.start_with(clinic())
    user.select("Breath")
    for title in user.window.docks.panels:
        user.panel(title)
    assert (user.window.width(), user.window.height()) == (1280, 720)
    assert user.canvas.height() >= 340


def test_long_work_shows_its_progress_and_can_be_cancelled(user):
    user.start_with(clinic())
    results = []

    def half_done(engine, network, progress):
        progress.advance(0.5)
        progress.cancel.wait(PATIENCE)

    job = user.document.analyse("Thinking…", half_done, results.append)
    wait_until(lambda: user.window.status.findChild(QProgressBar).value() == 50)
    assert user.window.status.work.text == "Thinking…"
    user.push("Cancel")
    assert job.stop.is_set() and results == [] and user.window.status.work.text == ""
