"""Larger text is served in a window of 1280 by 720."""

from dataclasses import replace

import pytest
from PySide6.QtCore import SIGNAL
from PySide6.QtWidgets import QApplication, QScrollBar, QToolButton

from jtdesk.document.message import Message
from jtdesk.model.findings import Case, Is
from jtdesk.ui.panel import Side
from jtdesk.ui.settings import remember
from jtdesk.ui.widgets.theme import apply_theme
from tests.networks import clinic
from tests.ui.diagnosis.reader import Reader, asia


@pytest.fixture(autouse=True)
def usual_size_afterwards(user):
    yield
    remember("text_size", "100")
    apply_theme()


@pytest.fixture
def large(user):
    remember("text_size", "175")
    apply_theme()
    user.window.close()
    user.launch()
    user.start_with(clinic())
    return user


def test_text_rows_and_icons_grow_and_go_back(user):
    def sizes():
        rows = user.panel("Evidence").list.verticalHeader().defaultSectionSize()
        icons = user.window.docks.lower.strip.more.iconSize().width()
        return user.window.status.beliefs.fontMetrics().height(), rows, icons

    user.start_with(clinic())
    usual, points = sizes(), QApplication.font().pointSizeF()
    user.menu("View", "Larger text")
    user.press("Ctrl+Alt+=")
    assert QApplication.font().pointSizeF() == pytest.approx(1.3 * points)
    assert all(now > before for now, before in zip(sizes(), usual, strict=True))
    user.menu("View", "Reset the text size")
    assert sizes() == usual


def test_qt_still_hears_of_each_styled_widgets_deletion(user):
    """That is when it drops the widget's style rules."""
    user.start_with(clinic())
    apply_theme()
    bars = user.window.findChildren(QScrollBar)
    assert all(bar.sizeHint() and bar.receivers(SIGNAL("destroyed(QObject*)")) for bar in bars)


def test_no_panel_pushes_the_window_off_the_screen(large):
    window, toolbar = large.window, large.window.menus.toolbar
    large.document.select([large.node("Breath").key])
    large.press("Ctrl+J")
    for title in window.docks.panels:
        window.docks.show(title)
        large.settle()
        assert window.size().toTuple() == (1280, 720), title
        assert window.docks.sides[Side.BOTTOM].width() >= 600, title
        assert window.docks.sides[Side.LEFT].width() >= 300, title
    hidden = [each for each in toolbar.findChildren(QToolButton) if each.isHidden()]
    assert toolbar.find_box.isVisible() and not any(each.defaultAction() for each in hidden)


def test_tabs_that_do_not_fit_are_listed(large):
    dock = large.window.docks.sides[Side.RIGHT]
    large.press("Ctrl+J", "Ctrl+Shift+D")
    for title in ("Sensitivity", "Diagnosis", "Junction tree"):
        large.push("All tabs", dock)
        large.pick(title)
        assert dock.pages.currentWidget().title == title
        assert dock.tabs.rect().contains(dock.tabs.tabRect(dock.tabs.currentIndex()))


def test_a_long_message_scrolls_and_can_be_dismissed(large):
    large.document.tell(Message("This went wrong. " * 40))
    large.settle()
    banner = large.window.banner
    assert large.canvas.rect().contains(banner.geometry()) and banner.verticalScrollBar().maximum()
    large.push("Dismiss", banner)
    assert not large.told


def test_the_overview_map_keeps_the_size_of_its_picture(user):
    user.start_with(asia())
    user.press("F11", "Ctrl+1", "Ctrl++", "Ctrl++", "Ctrl++")
    overview = user.canvas.overview
    size = overview.size()
    user.press("Ctrl+Alt+-")
    assert overview.isVisible() and overview.size() == size


def test_the_guide_shows_what_it_speaks_of(large):
    large.launch()
    large.push("Start the guide")
    large.settle()
    assert not large.canvas.overview.isVisible()
    large.click_state("Short of breath", "yes")
    large.settle()
    reader = Reader(large)
    reader.click("Lung cancer")
    large.settle()
    view, why = reader.list, reader.lines.index("Why Lung cancer is at 10%")
    assert 0 <= view.rowViewportPosition(why) < view.viewport().height() - view.rowHeight(why)


def test_a_low_cases_panel_gives_its_room_to_the_list(large):
    large.launch()
    large.start_with(replace(clinic(), cases=tuple(Case(name, {0: Is(0)}) for name in "ABC")))
    panel = large.panel("Cases")
    assert panel.list.isVisible() and not panel.status.isVisible()
