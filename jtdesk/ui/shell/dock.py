"""One dock: its panels under a strip of tabs."""

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtWidgets import QDockWidget, QFrame, QScrollArea, QStackedWidget, QTabBar, QWidget

from jtdesk.ui.panel import Panel, Side
from jtdesk.ui.widgets.events import Intercept
from jtdesk.ui.widgets.icons import icon_size
from jtdesk.ui.widgets.plain_text import IconButton
from jtdesk.ui.widgets.tabs import TabStrip

_SMALLEST, _LARGEST_MINIMUM = QSize(160, 80), QSize(300, 300)


class _PanelStack(QStackedWidget):
    """Only the panel in front decides the size."""

    def minimumSizeHint(self) -> QSize:
        front = self.currentWidget()
        if isinstance(front, Panel) and not front.content.isHidden():
            return front.minimumSizeHint()
        return QSize()

    def heightForWidth(self, width: int) -> int:
        # Or wrapped text would make the panel scroll until all its lists had their ideal height.
        return self.minimumSizeHint().height()


class _PanelScroller(QScrollArea):
    """A panel that needs much room scrolls, and never pushes the window off a small screen."""

    def __init__(self, pages: _PanelStack) -> None:
        super().__init__(widgetResizable=True)
        self._pages = pages
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setWidget(pages)
        pages.currentChanged.connect(pages.updateGeometry)
        Intercept(self.viewport(), QEvent.Type.LayoutRequest, lambda _: self.updateGeometry())

    def minimumSizeHint(self) -> QSize:
        return self._pages.minimumSizeHint().expandedTo(_SMALLEST).boundedTo(_LARGEST_MINIMUM)


class Dock(QDockWidget):
    """Drag the strip beside the tabs to move or float it."""

    def __init__(self, side: Side) -> None:
        super().__init__()
        self.side = side
        self.setObjectName(side.value)
        features = QDockWidget.DockWidgetFeature
        self.setFeatures(features.DockWidgetMovable | features.DockWidgetFloatable)
        areas = Qt.DockWidgetArea
        self.setAllowedAreas(areas.LeftDockWidgetArea | areas.RightDockWidgetArea)
        self.strip = TabStrip()
        self.tabs = self.strip.tabs
        self.tabs.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.pages = _PanelStack()
        self._covered: dict[Panel, QWidget | None] = {}
        """What was in front when a panel was asked for, and comes back once it is closed."""
        self.setTitleBarWidget(self.strip)
        self.scroller = _PanelScroller(self.pages)
        self.setWidget(self.scroller)
        self.tabs.currentChanged.connect(self.pages.setCurrentIndex)
        self.hide()

    def add(self, panel: Panel) -> None:
        self.pages.addWidget(panel)
        position = self.tabs.addTab(panel.tab_text)
        self.set_tab_visible(panel, panel.has_permanent_tab)
        if panel.is_closable and not panel.has_permanent_tab:
            close = IconButton("close", f"Close {panel.title}", lambda: self.close_panel(panel))
            close.setObjectName("closeTab")
            close.setFixedSize(icon_size())
            self.tabs.setTabButton(position, QTabBar.ButtonPosition.RightSide, close)

    def set_tab_visible(self, panel: Panel, is_visible: bool) -> None:
        position = self.pages.indexOf(panel)
        # Setting the value that it already has makes Qt drop a pending layout of the tabs.
        if self.tabs.isTabVisible(position) != is_visible:
            self.tabs.setTabVisible(position, is_visible)
            self.tabs.updateGeometry()

    def bring_forward(self, panel: Panel) -> None:
        self.set_tab_visible(panel, True)
        if (front := self.pages.currentWidget()) is not panel:
            self._covered[panel] = front
            self.tabs.setCurrentIndex(self.pages.indexOf(panel))

    def close_panel(self, panel: Panel) -> None:
        covered = self._covered.pop(panel, None)
        if covered is not None and self.pages.currentWidget() is panel:
            position = self.pages.indexOf(covered)
            if self.tabs.isTabVisible(position):
                self.tabs.setCurrentIndex(position)
        self.set_tab_visible(panel, False)
        self.setVisible(self.is_in_use)

    @property
    def is_in_use(self) -> bool:
        return any(map(self.tabs.isTabVisible, range(self.tabs.count())))

    def remove(self, panel: Panel) -> None:
        position = self.pages.indexOf(panel)
        self.pages.removeWidget(panel)
        self.tabs.removeTab(position)
        self.pages.setCurrentIndex(self.tabs.currentIndex())
