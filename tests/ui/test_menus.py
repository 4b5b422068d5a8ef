import re
from pathlib import Path

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu, QToolButton

from jtdesk.model.recipes.logic import Logic
from jtdesk.ui.actions.catalogue import CONTEXT_MENUS
from jtdesk.ui.widgets.menus import with_mnemonics
from tests.networks import clinic

ROOM = 600
"""What a 1280x720 screen leaves below the title bar and menu bar, above a task bar."""
MANUAL = Path(__file__).parents[2] / "docs" / "manual"


@pytest.fixture
def window(user):
    user.start_with(clinic())
    user.select("Breath")
    return user.window


def plain(action):
    return action.text().partition("\t")[0].replace("&", "")


def filled(top):
    """A menu or the menu bar with all that it leads to, as they are once opened."""
    found = [top]
    for menu in found:
        if isinstance(menu, QMenu):
            menu.aboutToShow.emit()
        found += [QMenu.menuInAction(a) for a in menu.actions() if QMenu.menuInAction(a)]
    return found


def check(menu):
    texts = [each.text() for each in menu.actions() if not each.isSeparator()]
    letters = [found.lower() for text in texts for found in re.findall("&([^&])", text)]
    assert len(set(letters)) == len(letters), texts
    # Lists of files, cases and the like have none.
    assert len(letters) in (0, len(texts)), texts
    assert len(texts) <= 20 and menu.sizeHint().height() <= ROOM, texts


def test_every_menu_fits_a_small_screen_and_has_a_letter_for_each_entry(window):
    for menu in filled(window.menuBar()):
        check(menu)
    for context in CONTEXT_MENUS:
        window.menus.show_context(context, QPoint(9, 9))
        top = QApplication.activePopupWidget()
        for menu in filled(top):
            check(menu)
        assert 0 < len(in_sight(top)) <= 10 and all(each.isEnabled() for each in top.actions())
        top.close()


def in_sight(menu):
    menu.aboutToShow.emit()
    return [plain(each) for each in menu.actions() if each.isVisible() and each.text()]


def test_a_plain_model_meets_no_time_decisions_links_or_pooling_until_asked(window):
    bar = [each for each in window.menuBar().actions() if each.isVisible()]
    texts = [*map(plain, bar), *(text for each in bar for text in in_sight(each.menu()))]
    for context in ("node", "nodes", "arc", "canvas"):
        window.menus.show_context(context, QPoint(9, 9))
        top = QApplication.activePopupWidget()
        texts += [text for menu in filled(top) for text in in_sight(menu)]
        top.close()
    assert "Add node" in texts
    words = r"(?i)\b(time$|step|series|decision|utilit|link|unlink|pool)"
    assert not [text for text in texts if re.search(words, text) and "three steps" not in text]


def test_the_time_menu_comes_and_goes_with_time(user, window):
    user.menu("Network", "More", "Add time")
    user.type("6\n")
    user.menu("Time", "Next step")
    assert user.document.moment.step == 1
    user.press("Ctrl+Z")
    assert "Time" not in [plain(each) for each in window.menuBar().actions() if each.isVisible()]


def test_a_letter_that_is_taken_gives_way_to_another():
    titles = with_mnemonics(("&Save", "&Save as", "Close &all", "Quit"), ("", "", "", "F2"))
    assert titles == ["&Save", "Sa&ve as", "Close &all", "&Quit"]


def test_in_a_context_menu_a_letter_does_what_it_does_on_the_canvas(user, window):
    user.right_click(user.canvas, user.title_at("Xray"))
    user.press("C", "K")
    assert user.node("Xray").check and not QApplication.activePopupWidget()
    user.right_click(user.canvas, user.title_at("Xray"))
    user.press("D")
    assert user.panel("Diagnosis").queries.question.node == user.node("Xray").key


def test_letters_reach_a_choice_and_the_choice_is_ticked(user, window):
    user.press("Alt+A", "E", "M")
    user.pick("Exact: Variable")
    entries = filled(QMenu.menuInAction(window.menus["method"]))[0].actions()
    assert all(each.isCheckable() for each in entries)
    assert [plain(each) for each in entries if each.isChecked()] == ["Exact: Variable elimination"]


def test_the_toolbar_and_the_tabs_fit_a_small_screen(user, window):
    toolbar = window.menus.toolbar
    assert toolbar.sizeHint().width() <= 1280 and toolbar.find_box.isVisible()
    for dock in window.docks.sides.values():
        tabs = dock.tabs
        for position in filter(tabs.isTabVisible, range(tabs.count())):
            user.click(tabs, tabs.tabRect(position).center())
            assert tabs.currentIndex() == position and tabs.sizeHint().width() <= tabs.width()
            assert not any(each.isVisible() for each in tabs.findChildren(QToolButton))


def test_the_manual_names_menu_entries_that_exist(window):
    def is_in(menu, path):
        fitting = [a for a in menu.actions() if plain(a).startswith(path[0].rstrip("…"))]
        inner = [QMenu.menuInAction(each) for each in fitting]
        return any(not path[1:] or (each and is_in(each, path[1:])) for each in inner)

    filled(window.menuBar())
    texts = [page.read_text("utf-8") for page in MANUAL.glob("*.md")]
    texts = [" ".join(text.replace("›", "▸").split()) for text in texts]
    paths = [path for text in texts for path in re.findall(r"\*\*(\w+ ▸ [^*]+)\*\*", text)]
    assert paths
    assert [path for path in paths if not is_in(window.menuBar(), path.split(" ▸ "))] == []


def test_a_letter_in_an_open_menu_is_not_taken_by_the_canvas(user):
    user.start_with(clinic())
    user.canvas.setFocus()
    menu = user.window.menuBar().actions()[0].menu()
    menu.popup(user.window.pos())
    QTest.keyClick(user.window.windowHandle(), Qt.Key.Key_N)
    menu.close()
    assert len(user.window.workspace.windows) == 2
    assert len(user.window.workspace.windows[0].document.network.nodes) == 5


def test_finding_a_command_twice_does_not_undo_it(user):
    user.start_with(clinic())
    for label in ("Breath", "Cancer"):
        user.select(label)
        user.press("Ctrl+K")
        user.type("logic\n")
    assert sum(isinstance(node.definition, Logic) for node in user.document.network.nodes) == 2
