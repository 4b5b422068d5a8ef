"""The three docks around the canvas. Each shows its panels under one strip of tabs."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QPoint, QSize, Qt
from PySide6.QtWidgets import (
    QDockWidget,
    QFrame,
    QHBoxLayout,
    QSizePolicy,
    QStackedWidget,
    QTabBar,
    QWidget,
)

from jtdesk.document.document import Update
from jtdesk.ui.panels.catalogue import PANELS
from jtdesk.ui.panels.panel import Panel, Side
from jtdesk.ui.settings import remember, setting
from jtdesk.ui.widgets.plain import IconButton, popup_menu

if TYPE_CHECKING:
    from jtdesk.ui.window import Window

_AREAS = {
    Side.LEFT: Qt.DockWidgetArea.LeftDockWidgetArea,
    Side.BOTTOM: Qt.DockWidgetArea.BottomDockWidgetArea,
    Side.RIGHT: Qt.DockWidgetArea.RightDockWidgetArea,
}
_Policy = QSizePolicy.Policy


class Dock(QDockWidget):
    """Drag the strip beside the tabs to move or float it."""

    def __init__(self, side: Side) -> None:
        super().__init__()
        self.setObjectName(side.value)
        features = QDockWidget.DockWidgetFeature
        self.setFeatures(features.DockWidgetMovable | features.DockWidgetFloatable)
        self.tabs = QTabBar(expanding=False)
        self.tabs.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.tabs.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.pages = QStackedWidget()
        self._covered: dict[Panel, QWidget | None] = {}
        """What was in front when a panel was asked for, and comes back once it is closed."""
        strip = QFrame()
        strip.setObjectName("strip")
        row = QHBoxLayout(strip)
        row.setContentsMargins(6, 0, 6, 0)
        row.addWidget(self.tabs)
        row.addStretch()
        self.setTitleBarWidget(strip)
        self.setWidget(self.pages)
        self.tabs.currentChanged.connect(self.pages.setCurrentIndex)
        # The tab in front is bold, and so wider.
        self.tabs.currentChanged.connect(self.tabs.updateGeometry)
        self.hide()

    def add(self, panel: Panel) -> None:
        self.pages.addWidget(panel)
        position = self.tabs.addTab(panel.tab_text)
        self.set_tab_visible(panel, panel.is_standing)
        if not (panel.is_standing or panel.field_counterpart):
            close = IconButton("close", f"Close {panel.title}", lambda: self.put_away(panel))
            close.setObjectName("closeTab")
            close.setFixedSize(18, 18)
            self.tabs.setTabButton(position, QTabBar.ButtonPosition.RightSide, close)

    def set_tab_visible(self, panel: Panel, is_visible: bool) -> None:
        position = self.pages.indexOf(panel)
        # Told what it knows already, Qt forgets that the tabs are due to be laid out.
        if self.tabs.isTabVisible(position) != is_visible:
            self.tabs.setTabVisible(position, is_visible)

    def bring_forward(self, panel: Panel) -> None:
        self.set_tab_visible(panel, True)
        if (front := self.pages.currentWidget()) is not panel:
            self._covered[panel] = front
            self.tabs.setCurrentIndex(self.pages.indexOf(panel))

    def put_away(self, panel: Panel) -> None:
        covered = self._covered.pop(panel, None)
        if covered is not None and self.pages.currentWidget() is panel:
            position = self.pages.indexOf(covered)
            if self.tabs.isTabVisible(position):
                self.tabs.setCurrentIndex(position)
        self.set_tab_visible(panel, False)
        self.setVisible(self.is_in_use)

    def fit_to_front(self) -> None:
        """Or a wide panel's least width would hold the dock open from behind."""
        for page in self.pages.findChildren(Panel):
            is_free = page.wanted_width and page is not self.pages.currentWidget()
            page.setSizePolicy(_Policy.Ignored if is_free else _Policy.Preferred, _Policy.Preferred)
        self.pages.updateGeometry()
        self.updateGeometry()

    @property
    def is_in_use(self) -> bool:
        return any(map(self.tabs.isTabVisible, range(self.tabs.count())))

    def remove(self, panel: Panel) -> None:
        position = self.pages.indexOf(panel)
        self.pages.removeWidget(panel)
        self.tabs.removeTab(position)
        self.pages.setCurrentIndex(self.tabs.currentIndex())


class Docks:
    def __init__(self, window: Window) -> None:
        self._window = window
        self.sides = {side: Dock(side) for side in Side}
        self.panels = {kind.title: kind(window) for kind in PANELS}
        self._places: dict[Panel, Side] = {}
        self._own_widths: dict[Dock, dict[Dock, int]] = {}
        """For a dock that has grown for the panel in front, the widths from before."""
        self._aside: dict[Dock, QSize] = {}
        """The docks that are out of the way for now, and their sizes."""
        window.setDockOptions(window.DockOption(0))
        window.setCorner(Qt.Corner.BottomLeftCorner, _AREAS[Side.LEFT])
        window.setCorner(Qt.Corner.BottomRightCorner, _AREAS[Side.RIGHT])
        for side, dock in self.sides.items():
            window.addDockWidget(_AREAS[side], dock)
            dock.tabs.customContextMenuRequested.connect(partial(self._offer_moves, side))
            dock.pages.currentChanged.connect(partial(self._make_room, dock))
        for panel in self.panels.values():
            self._put_where_it_was(panel)
        window.document.listen(self._follow)

    def open(self) -> None:
        """Show the docks as the user last left them."""
        is_restored = self._window.restoreState(setting("window/docks", QByteArray()))
        self._show_those_in_use()
        if not is_restored:
            self._size()

    def reset(self) -> None:
        for panel in self.panels.values():
            self._put(panel, panel.side)
        for side, dock in self.sides.items():
            dock.setFloating(False)
            self._window.addDockWidget(_AREAS[side], dock)
        self._show_those_in_use()
        self._size()

    def set_aside(self, *sides: Side) -> None:
        for dock in (self.sides[side] for side in sides):
            if dock.isVisible() and not dock.isFloating():
                self._aside[dock] = dock.size()
                dock.hide()

    def is_aside(self, side: Side) -> bool:
        return self.sides[side] in self._aside

    def bring_back(self, *sides: Side) -> None:
        """At their old sizes, which Qt forgets."""
        docks = [self.sides[side] for side in sides if self.is_aside(side)]
        for dock in docks:
            dock.show()
        for dock in docks:
            size = self._aside.pop(dock)
            if self._window.dockWidgetArea(dock) == _AREAS[Side.BOTTOM]:
                self._window.resizeDocks([dock], [size.height()], Qt.Orientation.Vertical)
            else:
                self._window.resizeDocks([dock], [size.width()], Qt.Orientation.Horizontal)

    def remember(self) -> None:
        self.bring_back(*Side)
        for dock in tuple(self._own_widths):
            self._give_room_back(dock)
        remember("window/docks", self._window.saveState())
        for panel, side in self._places.items():
            remember(f"panels/{panel.title}", side.value)

    def show(self, title: str) -> Panel:
        """Bring a panel to the front and give it the keyboard."""
        panel = self.panels[self._stand_ins().get(title, title)]
        dock = self.sides[self._places[panel]]
        self.bring_back(self._places[panel])
        dock.show()
        dock.bring_forward(panel)
        dock.activateWindow()
        # Asked directly, an editor that is disabled declines.
        (panel.focusProxy() or panel).setFocus(Qt.FocusReason.ShortcutFocusReason)
        return panel

    def show_kind(self, kind: type[Panel]) -> Panel:
        """`show` for a panel that is not in the catalogue, and is made when first asked for."""
        if kind.title not in self.panels:
            self.panels[kind.title] = kind(self._window)
            self._put_where_it_was(self.panels[kind.title])
        return self.show(kind.title)

    def set_tab_text(self, panel: Panel, text: str) -> None:
        panel.tab_text = text
        dock = self.sides[self._places[panel]]
        dock.tabs.setTabText(dock.pages.indexOf(panel), text)

    def _follow(self, update: Update) -> None:
        if Update.REPLACED in update and self._window.has_model:
            self._show_those_in_use()

    def _stand_ins(self) -> dict[str, str]:
        """For each panel that does not suit this kind of model, the one that does."""
        pairs = {p.field_counterpart: p.title for p in self.panels.values() if p.field_counterpart}
        is_field = self._window.document.network.is_undirected
        return pairs if is_field else {new: old for old, new in pairs.items()}

    def _swap_unsuited(self) -> None:
        for titles in self._stand_ins().items():
            old, new = (self.panels[title] for title in titles)
            old_dock, dock = self.sides[self._places[old]], self.sides[self._places[new]]
            dock.set_tab_visible(new, True)
            if dock.pages.currentWidget() is old:
                dock.tabs.setCurrentIndex(dock.pages.indexOf(new))
            old_dock.put_away(old)

    def _make_room(self, dock: Dock, _: int) -> None:
        panel, window = dock.pages.currentWidget(), self._window
        wanted = panel.wanted_width if isinstance(panel, Panel) else 0
        dock.fit_to_front()
        if not wanted:
            self._give_room_back(dock)
            return
        beside = (self.sides[Side.LEFT], self.sides[Side.RIGHT])
        widths = {each: each.width() for each in beside if each.isVisible()}
        # Once the canvas is at its narrowest, the far side gives way too.
        self._own_widths.setdefault(dock, widths)
        if (wanted := min(wanted, window.width() // 2)) > dock.width():
            window.resizeDocks([dock], [wanted], Qt.Orientation.Horizontal)

    def _give_room_back(self, dock: Dock) -> None:
        if widths := self._own_widths.pop(dock, None):
            self._window.resizeDocks([*widths], [*widths.values()], Qt.Orientation.Horizontal)

    def _put_where_it_was(self, panel: Panel) -> None:
        by_name = {side.value: side for side in Side}
        self._put(panel, by_name.get(setting(f"panels/{panel.title}", ""), panel.side))

    def _put(self, panel: Panel, side: Side) -> None:
        if panel in self._places:
            self.sides[self._places[panel]].remove(panel)
        self._places[panel] = side
        self.sides[side].add(panel)

    def _show_those_in_use(self) -> None:
        self.bring_back(*Side)
        self._swap_unsuited()
        for dock in self.sides.values():
            dock.setVisible(dock.is_in_use)

    def _size(self) -> None:
        window, sides = self._window, self.sides
        beside = [sides[Side.LEFT], sides[Side.RIGHT]]
        scale = max(window.font().pointSizeF() / 10, 1)
        widths = [min(round(width * scale), window.width() // 3) for width in (270, 340)]
        window.resizeDocks(beside, widths, Qt.Orientation.Horizontal)
        height = min(262, round(window.height() * 0.345))
        window.resizeDocks([sides[Side.BOTTOM]], [height], Qt.Orientation.Vertical)

    def _offer_moves(self, side: Side, point: QPoint) -> None:
        dock = self.sides[side]
        panel = dock.pages.widget(dock.tabs.tabAt(point))
        if isinstance(panel, Panel):
            moves = {
                f"Move to the {other.value}": partial(self._move, panel, other)
                for other in Side
                if other is not side
            }
            popup_menu(dock, dock.tabs.mapToGlobal(point), moves)

    def _move(self, panel: Panel, side: Side) -> None:
        self._put(panel, side)
        self._show_those_in_use()
        self.show(panel.title)
