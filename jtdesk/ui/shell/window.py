"""One model's window. It only puts the parts together; each part follows the document itself."""

from collections.abc import Callable
from typing import cast

from PySide6.QtCore import QByteArray, QSize, Qt, QTimer, Signal
from PySide6.QtGui import (
    QAction,
    QCloseEvent,
    QDragEnterEvent,
    QDragMoveEvent,
    QDropEvent,
    QKeyEvent,
)
from PySide6.QtWidgets import QMainWindow, QMenu, QWidget

from jtdesk.document.background.scheduler import Post
from jtdesk.document.document import Document
from jtdesk.document.files.model_file import ModelFile
from jtdesk.document.live.diagnosis import watch_fit
from jtdesk.document.live.problems import ProblemWatch
from jtdesk.document.update import Update
from jtdesk.files.detection import is_reply
from jtdesk.ui.actions.context import OpenWindows
from jtdesk.ui.canvas.canvas import Canvas
from jtdesk.ui.canvas.diagram_page import DiagramPage
from jtdesk.ui.context import Context, View
from jtdesk.ui.diagnosis.panel import DiagnosisPanel
from jtdesk.ui.files.file_dialogs import dropped_files
from jtdesk.ui.files.saving import Saving
from jtdesk.ui.panel import Panel
from jtdesk.ui.panel_catalogue import PANELS
from jtdesk.ui.replies.comments_panel import CommentsPanel
from jtdesk.ui.settings import remember, setting
from jtdesk.ui.shell.dock_manager import DockManager
from jtdesk.ui.shell.menus import Menus
from jtdesk.ui.shell.message_banner import MessageBanner
from jtdesk.ui.shell.search_box import search
from jtdesk.ui.shell.stale_popups import StalePopups
from jtdesk.ui.shell.start_page import StartPage
from jtdesk.ui.shell.status_bar import StatusBar
from jtdesk.ui.tables.panel import TablePanel
from jtdesk.ui.widgets.layouts import stacked
from jtdesk.ui.widgets.text_fields import commit_typing

DIM_AFTER_MS = 100
_FIRST_SIZE = QSize(1440, 900)


class Window(QMainWindow):
    """Panels see it as a `Context`, and actions as an `ActionContext`."""

    closed = Signal()

    def __init__(self, workspace: OpenWindows, document: Document, post: Post) -> None:
        super().__init__()
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setAcceptDrops(True)
        self.workspace, self.document, self.post = workspace, document, post
        self.has_model = False
        """False while the start page shows."""
        self.file = ModelFile(document, post)
        self.problems = ProblemWatch(document)
        self.fit = watch_fit(document)
        self.saving = Saving(self)
        self.canvas = Canvas(document)
        self.docks = DockManager(self, document, self.canvas)
        self._views: dict[object, object] = {}
        for kind in PANELS:
            self.get(kind)
        self.menus = Menus(self)
        self.diagram = DiagramPage(self.canvas, self)
        self._pages = stacked(StartPage(self), self.diagram)
        self.setCentralWidget(self._pages)
        self.canvas.focus.listeners.append(self.menus.refresh)
        zoom_buttons = self.docks.lower.add_zoom_buttons(self.menus.actions)
        self._pages.currentChanged.connect(
            lambda _: zoom_buttons.setVisible(self._pages.currentWidget() is self.diagram)
        )
        self.docks.lower.folded.connect(self._leave_lower_dock)
        self.canvas.table_requested.connect(lambda: self.docks.reveal(TablePanel.title))
        self.canvas.node_added.connect(self._offer_table)
        self.canvas.menu_requested.connect(self.menus.show_context)
        self.banner = MessageBanner(self, self._pages)
        self.status = StatusBar(document, self.fit)
        self.setStatusBar(self.status)
        self.setWindowTitle("jtdesk")
        if not self.restoreGeometry(setting("window/geometry", QByteArray())):
            room = self.screen().availableGeometry()
            self.resize(_FIRST_SIZE.boundedTo(room.size() * 0.9))
            if self.size() != _FIRST_SIZE:
                self.setWindowState(Qt.WindowState.WindowMaximized)
        self._overdue = QTimer(self, singleShot=True, interval=DIM_AFTER_MS)
        self._overdue.timeout.connect(document.mark_overdue)
        document.listen(self._follow)
        document.listen(StalePopups(self, document).follow)

    @property
    def widget(self) -> QMainWindow:
        return self

    def action(self, name: str) -> QAction:
        return self.menus[name]

    def get(self, kind: Callable[[Context], View]) -> View:
        if kind not in self._views:
            self._views[kind] = view = kind(self)
            if isinstance(view, Panel):
                self.docks.add(view)
        return cast(View, self._views[kind])

    def show_panel(self, kind: Callable[[Context], View]) -> View:
        panel = self.get(kind)
        assert isinstance(panel, Panel)
        self.docks.show(panel.title)
        return panel

    def make_room(self, needs_width: bool) -> Callable[[], None]:
        return self.docks.set_aside_for_page(needs_width)

    def search(self) -> None:
        menus = self.menus
        search(self, menus.commands(), menus.unavailable_commands(), menus.toolbar.find_box)

    def show_page(self, page: QWidget | None) -> None:
        if page is not None and self._pages.indexOf(page) < 0:
            self._pages.addWidget(page)
        self._pages.setCurrentWidget(page or self.diagram)
        self.banner.raise_()
        (page or self.canvas).setFocus()

    def finish_typing(self) -> None:
        for holder in (self, *self.docks.sides.values()):
            commit_typing(holder.focusWidget())

    def _offer_table(self) -> None:
        """A new node has a table to fill, but someone who folded the dock is only drawing."""
        lower = self.docks.lower
        if not (lower.is_open or lower.was_folded):
            self.docks.reveal(TablePanel.title)

    def _leave_lower_dock(self) -> None:
        self.finish_typing()
        if (focus := self.focusWidget()) and self.docks.lower.isAncestorOf(focus):
            (self._pages.currentWidget() or self.canvas).setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        # An Escape that nothing else has a use for ends up here.
        if event.key() == Qt.Key.Key_Escape:
            self.docks.lower.fold()
        elif (event.text().isdecimal() or event.text() == "-") and self.canvas.hasFocus():
            self.get(TablePanel).start_typing(event)

    def _follow(self, update: Update) -> None:
        document = self.document
        if Update.REPLACED in update and not self.has_model:
            self.has_model = True
            self.menus.toolbar.show()
            self.docks.open()
        if Update.REPLACED in update:
            self.docks.show_those_in_use()
            self.docks.lower.reset()
            if self.get(DiagnosisPanel).queries.has_causes:
                self.docks.reveal(DiagnosisPanel.title)
            if any(each.is_open for each in document.network.comments):
                self.docks.reveal(CommentsPanel.title)
            self.show_page(None)
        if Update.FILE in update:
            mark = " *" if document.history.is_modified else ""
            self.setWindowTitle(f"{document.name}{mark} – jtdesk")
        if not document.is_answering:
            self._overdue.stop()
        elif not self._overdue.isActive():
            self._overdue.start()
        self.menus.follow(update)

    def createPopupMenu(self) -> QMenu:
        # Qt's own would offer to hide the toolbar and docks, with no way back.
        return QMenu(self)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        dropped_files(event)

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        dropped_files(event)

    def dropEvent(self, event: QDropEvent) -> None:
        # A reply needs its model to be open.
        for path in sorted(dropped_files(event), key=is_reply):
            self.workspace.open_file(self, path)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.finish_typing()
        if not self.saving.may_close():
            event.ignore()
        elif self in self.workspace.windows:
            remember("window/geometry", self.saveGeometry())
            if self.has_model:
                self.docks.remember()
            self._overdue.stop()
            self.file.close()
            self.document.close()
            self.closed.emit()
