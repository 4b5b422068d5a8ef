"""The page that takes the canvas's place for work on many cases."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QEvent, QLocale, Qt
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QHideEvent, QKeyEvent, QShowEvent
from PySide6.QtWidgets import QFileDialog, QFrame, QSizePolicy, QStackedWidget, QWidget

from jtdesk.document.background.scheduler import Priority
from jtdesk.document.document import Document
from jtdesk.document.message import Message
from jtdesk.document.update import Update
from jtdesk.files.cases.writers import SUFFIXES
from jtdesk.text.phrases import joined
from jtdesk.ui.context import Context
from jtdesk.ui.data.arcs import ArcsTab
from jtdesk.ui.data.batch import BatchTab
from jtdesk.ui.data.case_source import CaseSource
from jtdesk.ui.data.learn import LearnTab
from jtdesk.ui.data.matching import MatchingTab
from jtdesk.ui.data.simulate import SimulateTab
from jtdesk.ui.data.tab import DataTab
from jtdesk.ui.data.validate import ValidateTab
from jtdesk.ui.files.file_dialogs import ask_for_target, dropped_files, file_dialog
from jtdesk.ui.widgets.layouts import hbox, tab_bar, vbox
from jtdesk.ui.widgets.plain_text import RIGHT, IconButton, Line
from jtdesk.ui.widgets.text_size import scaled

_TABS: dict[str, type[DataTab]] = {
    kind.title: kind
    for kind in (MatchingTab, BatchTab, LearnTab, ArcsTab, ValidateTab, SimulateTab)
}
_Policy = QSizePolicy.Policy
_LEAST_WIDTH = 615
_WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
READABLE = (*SUFFIXES, *_WORKBOOKS[1:])


def case_filter(suffixes: tuple[str, ...]) -> str:
    return f"Case files ({' '.join(f'*{suffix}' for suffix in suffixes)})"


class DataPage(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__(context.widget)
        self.hide()
        self.context = context
        self.document: Document = context.document
        self.source: CaseSource = CaseSource(self._refresh)
        self.setAccessibleName("Data")
        self.setAcceptDrops(True)
        self.tabs: dict[str, DataTab] = {}
        """Each is made when it is first shown."""
        self.bar = tab_bar(_TABS, self._refresh)
        self._file = Line("", "muted", RIGHT)
        head = QFrame()
        head.setObjectName("strip")
        close = IconButton("close", "Back to the network", self.leave)
        hbox(self.bar, (self._file, 1), close, on=head, margins=(6, 0, 6, 0), spacing=8)
        self._views = QStackedWidget()
        vbox(head, (self._views, 1), on=self, margins=0, spacing=0)
        self._restore_docks: Callable[[], None] = lambda: None
        self.document.listen(self._follow)

    @property
    def tab(self) -> DataTab:
        title = self.bar.tabText(self.bar.currentIndex())
        if title not in self.tabs:
            self.tabs[title] = _TABS[title](self)
            self._views.addWidget(self.tabs[title])
        return self.tabs[title]

    def turn_to(self, title: str) -> None:
        self.bar.setCurrentIndex(list(_TABS).index(title))
        self.context.show_page(self)
        self._refresh()
        self.tab.take_focus()

    def leave(self) -> None:
        self.context.show_page(None)

    def choose_file(self) -> None:
        dialog = self._dialog("Open a case file", case_filter(READABLE), "All files (*)")
        dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
        dialog.fileSelected.connect(lambda name: self.use(Path(name)))
        dialog.open()

    def use(self, path: Path) -> None:
        """Show how the file's columns match the nodes before any result is based on it."""
        self.bar.setCurrentIndex(0)
        self.source.use(path)
        self.turn_to(MatchingTab.title)

    def learn_from(self, visits: Path) -> None:
        """They need no matching."""
        self.source.visits[visits] = None
        self.source.use(visits)
        self.turn_to(LearnTab.title)

    def choose_output(self, what: str, write: Callable[[Path], None]) -> None:
        reading = self.source.reading
        is_workbook = reading is not None and reading.path.suffix.lower() in _WORKBOOKS
        # Where decimals take a comma, a spreadsheet misreads the columns and numbers of a .csv.
        usual = ".xlsx" if is_workbook or QLocale().decimalPoint() == "," else ".csv"
        dialog = self._dialog(f"Save the {what}", case_filter(SUFFIXES))
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.selectFile(what + usual)
        ask_for_target(self.context, dialog, (usual, *SUFFIXES), write)

    def _dialog(self, title: str, *filters: str) -> QFileDialog:
        dialog = file_dialog(self.context, title, filters)
        if self.source.reading is not None:
            dialog.setDirectory(str(self.source.reading.path.parent))
        return dialog

    def _refresh(self) -> None:
        if self.isVisible():
            self._file.set(self.source.reading.path.name if self.source.reading else "")
            self._views.setCurrentWidget(self.tab)
            self.tab.refresh()

    def _follow(self, update: Update) -> None:
        if Update.REPLACED in update:
            self.source.clear()
            for tab in self.tabs.values():
                tab.clear()
        elif update & (Update.MODEL | Update.FINDINGS):
            self._refresh()

    def showEvent(self, event: QShowEvent) -> None:
        if not event.spontaneous():
            is_cramped = (self.parentWidget() or self).width() < scaled(_LEAST_WIDTH)
            self._restore_docks = self.context.make_room(is_cramped)
        self.setSizePolicy(_Policy.Preferred, _Policy.Preferred)
        self.source.reload_if_changed()
        self._refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        # Or the canvas would keep this page's least size.
        self.setSizePolicy(_Policy.Ignored, _Policy.Ignored)
        if not event.spontaneous():
            self._restore_docks()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow():
            self.source.reload_if_changed()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.leave()
        else:
            super().keyPressEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(map(_is_readable, dropped_files(event))))

    def dropEvent(self, event: QDropEvent) -> None:
        from jtdesk.files.native.reply_file import holds_visits

        paths = dropped_files(event)
        readable = [*filter(_is_readable, paths)]

        def take(visits: list[Path]) -> None:
            for path in visits:
                self.learn_from(path)
            if not visits:
                self.use(readable[0])
            if rest := [f"“{p.name}”" for p in paths if p not in (visits or readable[:1])]:
                why = "Only files of visits can be opened together."
                self.document.tell(Message(f"Not opened: {joined(rest, 4)}. {why}", stays=True))

        if readable:
            self.document.start(
                Priority.FILE, "", lambda _: [*filter(holds_visits, readable)], take
            )


def _is_readable(path: Path) -> bool:
    return path.suffix.lower() in READABLE
