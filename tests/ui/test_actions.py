from collections import Counter

from jtdesk.ui.actions.catalogue import MENUS
from tests.networks import clinic

ACTIONS = [action for groups in MENUS.values() for group in groups for action in group]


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
