"""The manual's window: the contents or a search's results, beside a page."""

from PySide6.QtCore import QSize, Qt, QUrl
from PySide6.QtGui import QDesktopServices, QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QFrame, QListWidget, QListWidgetItem

from jtdesk.ui.context import Context
from jtdesk.ui.help import pages
from jtdesk.ui.help.page_view import PageView
from jtdesk.ui.widgets.layouts import hbox, vbox
from jtdesk.ui.widgets.plain_text import IconButton, label
from jtdesk.ui.widgets.text_fields import SearchBox
from jtdesk.ui.widgets.windows import bring_to_front

_URL = Qt.ItemDataRole.UserRole
_Keys = QKeySequence.StandardKey


class Manual(QFrame):
    """A window of its own, so that it can be followed step by step beside the model."""

    def __init__(self, context: Context) -> None:
        super().__init__(context.widget, Qt.WindowType.Window)
        self.setObjectName("manual")
        self.setWindowTitle("Manual – jtdesk")
        self._history: list[tuple[QUrl, int]] = []
        """The pages visited before, and how far each was scrolled."""
        self.box = SearchBox("Search the manual", self._move_in_list)
        self.box.textChanged.connect(self._fill_list)
        self.list = QListWidget()
        self.list.setWordWrap(True)
        self.list.setAccessibleName("Contents")
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setTextElideMode(Qt.TextElideMode.ElideNone)
        self.list.currentItemChanged.connect(self._open_item)
        self.list.itemClicked.connect(self._open_item)
        self.page = PageView()
        self.page.anchorClicked.connect(self._follow_link)
        self._back = IconButton("arrow-left", "Back", self._go_back)
        self._nothing = label("Nothing found. Try fewer or shorter words.", "muted", wraps=True)
        self._lay_out()
        self._fill_list()
        for keys, run in (
            (_Keys.Find, self._start_search),
            (_Keys.Back, self._go_back),
            (_Keys.Close, self.close),
        ):
            QShortcut(keys, self).activated.connect(run)

    def _lay_out(self) -> None:
        line = self.fontMetrics().height()
        side = QFrame()
        side.setObjectName("manualSide")
        side.setFixedWidth(15 * line)
        vbox(hbox(self._back, self.box), self._nothing, self.list, on=side)
        hbox(side, self.page, on=self, margins=0, spacing=0)
        room = self.screen().availableGeometry().size() * 0.9
        self.resize(QSize(56 * line, 42 * line).boundedTo(room))

    def open_at(self, link: str) -> None:
        bring_to_front(self)
        self.box.clear()
        url = pages.url_of(link)
        self._go(url if pages.is_page(url) else pages.url_of(pages.CONTENTS))
        self.page.setFocus()

    def _go(self, url: QUrl) -> None:
        if not self.page.url.isEmpty() and url != self.page.url:
            self._history.append((self.page.url, self.page.verticalScrollBar().value()))
        self._show(url)

    def _go_back(self) -> None:
        if self._history:
            url, place = self._history.pop()
            self._show(url)
            self.page.verticalScrollBar().setValue(place)

    def _show(self, url: QUrl) -> None:
        self.page.show_page(url, self.box.text().split())
        self._back.setEnabled(bool(self._history))
        self._select_current_page()

    def _select_current_page(self) -> None:
        wanted = self.page.url.toString()
        if not self.box.text().strip():
            wanted = wanted.partition("#")[0]
        links = [self.list.item(row).data(_URL).toString() for row in range(self.list.count())]
        self.list.blockSignals(True)
        self.list.setCurrentRow(links.index(wanted) if wanted in links else -1)
        self.list.blockSignals(False)

    def _follow_link(self, link: QUrl) -> None:
        url = self.page.url.resolved(link)
        if url.isLocalFile():
            self._go(url)
        else:
            QDesktopServices.openUrl(url)

    def _open_item(self, item: QListWidgetItem | None) -> None:
        if item is not None:
            self._go(item.data(_URL))

    def _fill_list(self) -> None:
        if words := self.box.text().split():
            entries = [(each.title, each.url) for each in pages.search(words)]
        else:
            entries = pages.contents()
        self.list.setCurrentRow(-1)
        self.list.clear()
        for text, url in entries:
            QListWidgetItem(text, self.list).setData(_URL, url)
        self._nothing.setVisible(not entries)
        if not words:
            self.page.setExtraSelections([])
            self._select_current_page()

    def _start_search(self) -> None:
        self.box.setFocus()
        self.box.selectAll()

    def _move_in_list(self, event: QKeyEvent) -> None:
        step = -1 if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_PageUp) else 1
        if self.list.count():
            self.list.setCurrentRow((self.list.currentRow() + step) % self.list.count())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.close()
