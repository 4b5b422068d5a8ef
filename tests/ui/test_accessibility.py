"""What the system asks of the window: names for a screen reader, and its light or dark scheme."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible, QStyleHints
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QComboBox,
    QHeaderView,
    QLineEdit,
    QScrollArea,
    QScrollBar,
    QTabBar,
    QWidget,
)

from jtdesk.ui.data.page import DataPage
from jtdesk.ui.theme import DARK, LIGHT

CONTROLS = (QAbstractButton, QAbstractItemView, QAbstractSlider, QComboBox, QLineEdit)
# Qt describes these by what they hold or belong to.
SELF_DESCRIBED = (QHeaderView, QScrollArea, QScrollBar, QTabBar)
MADE_OF_PARTS = (QAbstractSpinBox, QComboBox, QLineEdit, QTabBar)


def is_control(widget):
    takes_tab = widget.focusPolicy().value & Qt.FocusPolicy.TabFocus.value
    is_corner = widget.inherits("QTableCornerButton")
    is_part = isinstance(widget.parentWidget(), MADE_OF_PARTS) or is_corner
    is_own = isinstance(widget, CONTROLS) or (takes_tab and widget.focusProxy() is None)
    return is_own and not is_part and not isinstance(widget, SELF_DESCRIBED)


def name_of(widget):
    # On Linux, Qt gives a combo box's value for its name.
    if isinstance(widget, QComboBox):
        return widget.accessibleName()
    return QAccessible.queryAccessibleInterface(widget).text(QAccessible.Text.Name)


def place_of(widget):
    kinds = []
    while widget is not None:
        if not kinds or type(widget).__module__.startswith("jtdesk"):
            kinds.append(type(widget).__name__)
        widget = widget.parentWidget()
    return " in ".join(kinds)


def test_every_control_has_a_name(user, tmp_path):
    window, seen = user.window, {}

    def look():
        user.settle()
        for widget in filter(is_control, window.findChildren(QWidget)):
            if widget.isVisible():
                seen[place_of(widget), name_of(widget).strip()] = True

    look()
    user.push("Start the guide")
    look()
    user.click_state("Short of breath", "yes")
    user.window.menus["junction_tree"].trigger()
    for node in ("Lung cancer", "TB or cancer", "Abnormal X-ray"):
        user.document.select([user.node(node).key])
        for title in tuple(window.docks.panels):
            window.docks.show(title)
            look()
    window.menus["simulate"].trigger()
    page = window.findChild(DataPage)
    (tmp_path / "cases.csv").write_text("Smoker,Bronchitis\nyes,no\nno,no\n")
    page.use(tmp_path / "cases.csv")
    for position in range(page.bar.count()):
        page.bar.setCurrentIndex(position)
        look()
    for action in ("manual", "consultation"):
        window.menus[action].trigger()
        look()
    assert len(seen) > 80
    assert sorted(place for place, name in seen if not name) == []


@pytest.mark.parametrize(("chosen", "at_night"), [("System", DARK), ("Light", LIGHT)])
def test_the_theme_follows_the_system_unless_one_is_chosen(
    user, qapp, monkeypatch, chosen, at_night
):
    user.menu("View", f"{chosen} theme")
    for scheme, palette in ((Qt.ColorScheme.Dark, at_night), (Qt.ColorScheme.Light, LIGHT)):
        monkeypatch.setattr(QStyleHints, "colorScheme", lambda _, scheme=scheme: scheme)
        qapp.styleHints().colorSchemeChanged.emit(scheme)
        assert user.window.grab().toImage().pixelColor(5, 300) == palette.surface
