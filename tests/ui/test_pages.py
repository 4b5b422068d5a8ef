"""The pages that take the canvas's place, and the docks that make room for them."""

from jtdesk.ui.panel import Side
from tests.ui.diagnosis.reader import asia


def test_a_page_that_is_replaced_during_a_consultation_brings_the_docks_back_once(user):
    user.start_with(asia())
    user.window.docks.show("Compare")  # It is wide, and so cramps the page.
    user.settle()
    user.window.menus["simulate"].trigger()
    assert user.window.docks.is_aside(Side.LEFT)
    user.press("F5")
    user.window.docks.show("Diagnosis")  # Work that ends late can bring up a panel or a page.
    user.window.menus["colleagues"].trigger()
    user.push("Leave consultation")
    user.window.show_page(None)
    assert all(dock.isVisible() for dock in user.window.docks.sides.values())
