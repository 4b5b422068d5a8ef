"""What the system asks of the window: names for a screen reader, its scheme, and contrast."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible, QStyleHints
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QCheckBox,
    QComboBox,
    QDialog,
    QHeaderView,
    QLineEdit,
    QScrollArea,
    QScrollBar,
    QTabBar,
    QWidget,
)

import jtdesk
from jtdesk.ui.actions.versions import compare_with
from jtdesk.ui.data.page import DataPage
from jtdesk.ui.widgets.theme import DARK, LIGHT
from tests.files.native.samples import everything
from tests.networks import clinic, random_field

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


@pytest.fixture
def look(user):
    """Call it to require a name on every control in sight."""

    def look():
        user.settle()
        controls = [w for w in user.window.findChildren(QWidget) if w.isVisible() and is_control(w)]
        assert controls
        assert [place_of(each) for each in controls if not name_of(each).strip()] == []

    return look


def look_at_panels(user, look):
    for title in tuple(user.window.docks.panels):
        user.window.docks.show(title)
        look()


def test_the_controls_of_panels_have_names(user, look):
    look()
    user.push("Start the guide")
    user.click_state("Short of breath", "yes")
    user.window.menus["junction_tree"].trigger()
    look_at_panels(user, look)
    for network in (everything(), random_field(0)):
        user.start_with(network)
        for title in ("Node", "Table"):
            user.window.docks.show(title)
            for node in network.nodes:
                user.document.select([node.key])
                look()
        look_at_panels(user, look)


def test_the_controls_of_pages_and_dialogs_have_names(user, look, tmp_path):
    window = user.window
    user.push("Asia")
    window.menus["simulate"].trigger()
    page = window.findChild(DataPage)
    (tmp_path / "cases.csv").write_text("Smoker,Bronchitis\nyes,no\nno,no\n")
    page.use(tmp_path / "cases.csv")
    for position in range(page.bar.count()):
        page.bar.setCurrentIndex(position)
        look()
    jtdesk.save(clinic(), tmp_path / "other.jtdesk")
    compare_with(window, tmp_path / "other.jtdesk")
    look()
    for action in (
        "share",
        "model_report",
        "case_report",
        "save_version",
        "manual",
        "consultation",
    ):
        window.menus[action].trigger()
        look()
        if dialog := user.dialog(QDialog):
            dialog.reject()


@pytest.mark.parametrize(("chosen", "at_night"), [("System", DARK), ("Light", LIGHT)])
def test_the_theme_follows_the_system_unless_one_is_chosen(
    user, qapp, monkeypatch, chosen, at_night
):
    user.menu("View", f"{chosen} theme")
    for scheme, palette in ((Qt.ColorScheme.Dark, at_night), (Qt.ColorScheme.Light, LIGHT)):
        monkeypatch.setattr(QStyleHints, "colorScheme", lambda _, scheme=scheme: scheme)
        qapp.styleHints().colorSchemeChanged.emit(scheme)
        assert user.window.grab().toImage().pixelColor(5, 300) == palette.surface


def test_a_ticked_box_keeps_its_frame_in_the_dark(user):
    user.menu("View", "Dark theme")
    box = QCheckBox(user.window)

    def pixels(is_checked):
        box.setChecked(is_checked)
        image = box.grab().toImage()
        return [image.pixelColor(x, y) for x in range(image.width()) for y in range(image.height())]

    empty, ticked = pixels(False), pixels(True)
    assert ticked != empty and ticked.count(DARK.muted) >= 0.9 * empty.count(DARK.muted) > 0


def contrast(*colours):
    """By WCAG 2's definition."""

    def luminance(colour):
        shares = colour.getRgbF()[:3]
        linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in shares]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]

    darker, lighter = sorted(map(luminance, colours))
    return (lighter + 0.05) / (darker + 0.05)


@pytest.mark.parametrize("palette", [LIGHT, DARK])
def test_every_text_colour_meets_wcag_aa_on_every_ground(palette):
    strong = ("accent", "finding", "cause", "warning", "error")
    grounds = ("surface", "canvas", "track", "accent_soft", "warning_soft", "error_soft")
    pairs = [(text, ground) for text in ("text", "muted", *strong) for ground in grounds]
    pairs += [("on_colour", ground) for ground in strong]
    named = vars(palette)
    assert [pair for pair in pairs if contrast(*map(named.get, pair)) < 4.5] == []


@pytest.mark.parametrize("palette", [LIGHT, DARK])
def test_arcs_meet_wcag_aa_for_graphics(palette):
    assert min(contrast(palette.arc, ground) for ground in (palette.canvas, palette.surface)) >= 3
