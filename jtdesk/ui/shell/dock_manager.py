"""The three docks around the canvas: which panel is in which, and how they share the window."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QByteArray, QPoint, QSize, Qt
from PySide6.QtWidgets import QMainWindow

from jtdesk.document.document import Document
from jtdesk.ui.canvas.viewport import Viewport
from jtdesk.ui.panel import Panel, Side
from jtdesk.ui.settings import remember_all, setting
from jtdesk.ui.shell.dock import Dock
from jtdesk.ui.shell.lower_dock import LowerDock
from jtdesk.ui.widgets.menus import offer
from jtdesk.ui.widgets.text_size import scaled, text_scale

_AREAS = {
    Side.LEFT: Qt.DockWidgetArea.LeftDockWidgetArea,
    Side.BOTTOM: Qt.DockWidgetArea.BottomDockWidgetArea,
    Side.RIGHT: Qt.DockWidgetArea.RightDockWidgetArea,
}
_CORNERS = {Side.LEFT: Qt.Corner.BottomLeftCorner, Side.RIGHT: Qt.Corner.BottomRightCorner}
_WIDTHS = {Side.LEFT: (218, 270), Side.RIGHT: (310, 380)}
"""With the usual font: on a laptop, and at most."""
_LAPTOP_WIDTH = 1366
_MIDDLE_WIDTH = 490
"""What the panels under the canvas need."""
_LAYOUT_VERSION = 2
"""Qt ignores a layout that was remembered under another number."""


class DockManager:
    def __init__(self, window: QMainWindow, document: Document, canvas: Viewport) -> None:
        self._window, self._document = window, document
        self.lower = LowerDock(window, canvas)
        self.sides = {side: self.lower if side is Side.BOTTOM else Dock(side) for side in Side}
        self.panels: dict[str, Panel] = {}
        self._docks: dict[Panel, Dock] = {}
        self._normal_widths: dict[Dock, int] = {}
        """For a dock that has grown for the panel in front, its width from before."""
        self._aside: dict[Dock, QSize] = {}
        """The docks that are hidden for now, and their sizes."""
        window.setDockOptions(window.DockOption(0))
        for side, corner in _CORNERS.items():
            window.setCorner(corner, _AREAS[side])
        for side, dock in self.sides.items():
            window.addDockWidget(_AREAS[side], dock)
            dock.tabs.customContextMenuRequested.connect(partial(self._offer_moves, side))
            dock.pages.currentChanged.connect(lambda _, dock=dock: self._widen_for_panel(dock))

    def add(self, panel: Panel) -> None:
        """Put a panel on the side where the user last had it."""
        self.panels[panel.title] = panel
        by_name = {side.value: side for side in Side}
        self._put(panel, by_name.get(setting(f"panels/{panel.title}", ""), panel.side))
        panel.tab_text_changed.connect(partial(self._show_tab_text, panel))
        panel.close_requested.connect(partial(self._close, panel))
        panel.tab_requested.connect(lambda: self._docks[panel].set_tab_visible(panel, True))

    def open(self) -> None:
        """Show the docks as the user last left them."""
        state = setting("window/docks", QByteArray())
        is_restored = self._window.restoreState(state, _LAYOUT_VERSION)
        self.lower.set_open_height(self._lower_height())
        self.show_those_in_use()
        if not is_restored:
            self.fit_to_text()

    def reset(self) -> None:
        for panel in self.panels.values():
            self._put(panel, panel.side)
        for side, dock in self.sides.items():
            dock.setFloating(False)
            self._window.addDockWidget(_AREAS[side], dock)
        self.lower.reset()
        self.show_those_in_use()
        self.fit_to_text()

    def set_aside(self, *sides: Side) -> None:
        for dock in (self.sides[side] for side in sides):
            if dock.isVisible() and not dock.isFloating():
                self._aside[dock] = dock.size()
                dock.hide()

    def is_aside(self, side: Side) -> bool:
        return self.sides[side] in self._aside

    def bring_back(self, *sides: Side) -> None:
        """Show hidden docks at their old sizes, which Qt forgets."""
        docks = [self.sides[side] for side in sides if self.is_aside(side)]
        for dock in docks:
            dock.show()
        for dock in docks:
            size = self._aside.pop(dock)
            if dock is self.lower:
                self._window.resizeDocks([dock], [size.height()], Qt.Orientation.Vertical)
            else:
                self._window.resizeDocks([dock], [size.width()], Qt.Orientation.Horizontal)

    @property
    def are_hidden(self) -> bool:
        return self.is_aside(Side.LEFT) or self.is_aside(Side.RIGHT)

    def toggle(self) -> None:
        if self.are_hidden:
            self.bring_back(*Side)
        else:
            self.set_aside(*Side)

    def set_aside_for_page(self, needs_width: bool) -> Callable[[], None]:
        """The result brings back the docks that this hid."""
        wanted = (Side.BOTTOM, Side.LEFT) if needs_width else (Side.BOTTOM,)
        sides = [side for side in wanted if not self.is_aside(side)]
        self.set_aside(*sides)

        def restore() -> None:
            # The right side goes and comes too, or it would pay for the left one's return.
            if Side.LEFT in sides and not self.is_aside(Side.RIGHT):
                self.set_aside(Side.RIGHT)
                sides.append(Side.RIGHT)
            self.bring_back(*sides)
            sides.clear()  # A page that is out of sight already gets a second hide event.

        return restore

    def remember(self) -> None:
        self.bring_back(*Side)
        for dock in tuple(self._normal_widths):
            self._restore_width(dock)
        sides = {f"panels/{panel.title}": dock.side.value for panel, dock in self._docks.items()}
        remember_all({"window/docks": self._window.saveState(_LAYOUT_VERSION), **sides})

    def show(self, title: str) -> Panel:
        """Bring a panel to the front and give it the keyboard."""
        panel = self.panels[self._substitutes().get(title, title)]
        dock = self._docks[panel]
        self.bring_back(dock.side)
        dock.show()
        dock.bring_forward(panel)
        dock.activateWindow()
        # Through the panel, even a disabled editor would take the focus.
        (panel.focusProxy() or panel).setFocus(Qt.FocusReason.ShortcutFocusReason)
        return panel

    def reveal(self, title: str) -> None:
        """Bring a panel to the front without the keyboard, unless its dock is hidden."""
        panel = self.panels[self._substitutes().get(title, title)]
        if (dock := self._docks[panel]).isVisible():
            # Docks that have only just been shown do not know their widths yet.
            if panel.wanted_width and (layout := self._window.layout()):
                layout.activate()
            dock.bring_forward(panel)

    def _close(self, panel: Panel) -> None:
        self._docks[panel].close_panel(panel)

    def fit_to_text(self) -> None:
        """Give the docks the sizes that suit this window and font."""
        whole = self._window.width()
        growth = max(text_scale() ** 0.75, whole / _LAPTOP_WIDTH)
        self._normal_widths.clear()
        widths = {
            self.sides[side]: min(round(usual * growth), scaled(most), round(whole * 0.3))
            for side, (usual, most) in _WIDTHS.items()
        }
        self._set_widths(widths)
        self.lower.set_open_height(self._lower_height())
        for dock in widths:
            self._widen_for_panel(dock, widths)

    def _lower_height(self) -> int:
        share = min(0.335 * (1 + text_scale()) / 2, 0.38)
        return min(scaled(262), round(self._window.height() * share))

    def _show_tab_text(self, panel: Panel) -> None:
        dock = self._docks[panel]
        dock.tabs.setTabText(dock.pages.indexOf(panel), panel.tab_text)

    def _substitutes(self) -> dict[str, str]:
        """For each panel that does not suit this kind of model, the one that does."""
        pairs = {
            p.replaces_in_markov_field: p.title
            for p in self.panels.values()
            if p.replaces_in_markov_field
        }
        is_field = self._document.network.is_undirected
        return pairs if is_field else {new: old for old, new in pairs.items()}

    def _swap_in_substitutes(self) -> None:
        for titles in self._substitutes().items():
            old, new = (self.panels[title] for title in titles)
            dock = self._docks[new]
            dock.set_tab_visible(new, True)
            if dock.pages.currentWidget() is old:
                dock.tabs.setCurrentIndex(dock.pages.indexOf(new))
            self._close(old)

    def _widen_for_panel(self, dock: Dock, widths: dict[Dock, int] | None = None) -> None:
        """Widen a dock for the panel in front, at the cost of the canvas alone."""
        panel, whole = dock.pages.currentWidget(), self._window.width()
        beside = self._widths()
        if not (isinstance(panel, Panel) and panel.wanted_width and dock in beside):
            self._restore_width(dock)
            return
        widths = widths or beside
        self._normal_widths.setdefault(dock, widths[dock])
        others = sum(widths[each] for each in beside if each is not dock)
        ideal = round(panel.wanted_width * text_scale() ** 0.5)
        wanted = min(ideal, whole // 2, whole * 3 // 4 - others)
        if wanted > widths[dock]:
            self._set_widths({**widths, dock: wanted})

    def _restore_width(self, dock: Dock) -> None:
        if width := self._normal_widths.pop(dock, None):
            self._set_widths({**self._widths(), dock: width})

    def _widths(self) -> dict[Dock, int]:
        docks = (self.sides[side] for side in _WIDTHS)
        return {dock: dock.width() for dock in docks if dock.isVisible() and not dock.isFloating()}

    def _set_widths(self, widths: dict[Dock, int]) -> None:
        """If too little is left between them, the bottom dock runs on under the narrower one."""
        window = self._window
        is_tight = window.width() - sum(widths.values()) < scaled(_MIDDLE_WIDTH)
        for side, corner in _CORNERS.items():
            gives_way = is_tight and self.sides[side] is min(widths, key=widths.__getitem__)
            window.setCorner(corner, _AREAS[Side.BOTTOM if gives_way else side])
        window.resizeDocks([*widths], [*widths.values()], Qt.Orientation.Horizontal)

    def _put(self, panel: Panel, side: Side) -> None:
        if panel in self._docks:
            self._docks[panel].remove(panel)
        self._docks[panel] = self.sides[side]
        self.sides[side].add(panel)
        # Qt shows a new close button even if its tab is hidden.
        tabs = self.sides[side].tabs
        if close := tabs.tabButton(tabs.count() - 1, tabs.ButtonPosition.RightSide):
            close.hide()

    def show_those_in_use(self) -> None:
        self.bring_back(*Side)
        self._swap_in_substitutes()
        for dock in self.sides.values():
            dock.setVisible(dock.is_in_use)

    def _offer_moves(self, side: Side, point: QPoint) -> None:
        dock = self.sides[side]
        panel = dock.pages.widget(dock.tabs.tabAt(point))
        if isinstance(panel, Panel):
            others = (each for each in Side if each is not side)
            moves = [(f"Move to the {to.value}", partial(self._move, panel, to)) for to in others]
            offer(dock.tabs, point, moves)

    def _move(self, panel: Panel, side: Side) -> None:
        self._put(panel, side)
        self.show_those_in_use()
        self.show(panel.title)
