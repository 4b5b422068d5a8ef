"""A user of the window: everything is done by mouse and key events, and read off the widgets."""

import time

from PySide6.QtCore import QEvent, QEventLoop, QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QKeySequence, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QFileDialog,
    QLabel,
    QMenu,
    QMessageBox,
    QPlainTextEdit,
)

from jtdesk.document.files import loading
from jtdesk.text.phrases import percent
from jtdesk.ui.shell.workspace import Workspace
from tests.document.bench import PATIENCE

LEFT = Qt.MouseButton.LeftButton
NO_KEYS = Qt.KeyboardModifier.NoModifier


def wait_until(is_done):
    deadline, wake = time.monotonic() + PATIENCE, QTimer(interval=20)
    wake.start()
    QApplication.processEvents()
    while not is_done():
        assert time.monotonic() < deadline, "The window never got there."
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
    wake.stop()
    QApplication.processEvents()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


class User:
    """Nodes and states go by their labels. Each step waits for the window, unless `is_hasty`."""

    def __init__(self, dispatcher, size=(1280, 720)):
        self.workspace = Workspace(dispatcher.post)
        self.is_hasty = False
        self._size = size
        self.launch()

    def launch(self):
        self.turn_to(self.workspace.new_window())

    def turn_to(self, window):
        self.window, self.document, self.canvas = window, window.document, window.canvas
        window.showNormal()
        window.resize(*self._size)
        window.activateWindow()
        wait_until(window.isActiveWindow)

    def leave(self):
        for widget in QApplication.topLevelWidgets():
            if widget not in self.workspace.windows and widget.isVisible():
                widget.close()
        for window in tuple(self.workspace.windows):
            window.finish_typing()
            window.document.history.saved_edition = window.document.history.current.edition
            window.document.history.saved_findings = {}
            window.close()
        wait_until(lambda: not self.workspace.windows)

    def settle(self):
        """Wait until no window has work left."""
        windows = self.workspace.windows
        wait_until(lambda: self.is_hasty or not any(each.document.jobs for each in windows))

    def start_with(self, network):
        """Skip the building, for a test that is about something else."""
        loading.show(self.document, loading.load_network(network, "Test"))
        self.settle()

    # The mouse and the keyboard

    def _mouse(self, act, widget, at, button=LEFT, modifiers=NO_KEYS):
        # Through the top-level window, so that Qt itself finds the widget and moves the focus.
        top = widget.window()
        point = widget.rect().center() if at is None else QPointF(at).toPoint()
        act(top.windowHandle(), button, modifiers, widget.mapTo(top, point))

    def click(self, widget, at=None, button=LEFT, modifiers=NO_KEYS):
        self._mouse(QTest.mouseClick, widget, at, button, modifiers)
        self.settle()

    def right_click(self, widget, at):
        self.click(widget, at, Qt.MouseButton.RightButton)

    def double_click(self, widget, at=None):
        self._mouse(QTest.mouseDClick, widget, at)
        self.settle()

    def hold(self, widget, at):
        self._mouse(QTest.mousePress, widget, at)

    def move(self, widget, at):
        top = widget.window()
        QTest.mouseMove(top.windowHandle(), widget.mapTo(top, QPointF(at).toPoint()))

    def let_go(self, widget, at):
        self._mouse(QTest.mouseRelease, widget, at)

    def drag(self, widget, start, end):
        self.hold(widget, start)
        self.move(widget, (start + end) / 2)
        self.move(widget, end)
        self.let_go(widget, end)
        self.settle()

    def scroll(self, at, notches, modifiers=NO_KEYS):
        turn, phase = QPoint(0, round(120 * notches)), Qt.ScrollPhase.NoScrollPhase
        event = QWheelEvent(
            at, at, QPoint(), turn, Qt.MouseButton.NoButton, modifiers, phase, False
        )
        QApplication.sendEvent(self.canvas, event)

    @property
    def _focus(self):
        if popup := QApplication.activePopupWidget():
            return popup.focusWidget() or popup
        return QApplication.focusWidget() or self.window

    def press(self, *shortcuts):
        """Keys such as "Return" or "Ctrl+Z"."""
        for shortcut in shortcuts:
            keys = QKeySequence(shortcut)[0]
            QTest.keyClick(self._focus, keys.key(), keys.keyboardModifiers())
            self.settle()

    def type(self, text):
        """A newline is Enter, and a tab is Tab."""
        for letter in text:
            if letter in "\n\t":
                self.press("Return" if letter == "\n" else "Tab")
            elif letter.isascii():
                QTest.keyClicks(self._focus, letter)
            else:
                event = QKeyEvent(QEvent.Type.KeyPress, 0, NO_KEYS, letter)
                QApplication.sendEvent(self._focus, event)

    def button(self, text, within=None):
        buttons = (within or self.window).findChildren(QAbstractButton)
        names = {b: (b.text().replace("&", "").strip(), b.accessibleName()) for b in buttons}
        return next((b for b in buttons if b.isVisible() and text in names[b]), None)

    def push(self, text, within=None):
        self.click(self.button(text, within))

    def pick(self, text):
        """Choose from the menu that is open, or else from one of its submenus."""

        def find(menu):
            shown = (a for a in menu.actions() if a.isVisible())
            return [a for a in shown if a.text().replace("&", "").startswith(text)]

        menu = QApplication.activePopupWidget()
        if not find(menu):
            holder = next(each for each in menu.findChildren(QMenu) if find(each))
            self.click(menu, menu.actionGeometry(holder.menuAction()).center())
            menu = holder
        self.click(menu, menu.actionGeometry(find(menu)[0]).center())

    def menu(self, title, *path):
        bar = self.window.menuBar()
        action = next(a for a in bar.actions() if a.text().replace("&", "") == title)
        self.click(bar, bar.actionGeometry(action).center())
        for text in path:
            self.pick(text)
        self.window.activateWindow()
        self.settle()

    def dialog(self, kind):
        return next((each for each in self.window.findChildren(kind) if each.isVisible()), None)

    def answer(self, text):
        """Answer the question that the window is asking."""
        self.push(text, self.dialog(QMessageBox))
        self._return()

    def choose_file(self, path):
        dialog = self.dialog(QFileDialog)
        dialog.activateWindow()
        wait_until(dialog.isActiveWindow)
        self.press("Ctrl+A")
        self.type(str(path))
        if popup := QApplication.activePopupWidget():
            popup.close()
        self.press("Return")
        self._return()

    def _return(self):
        if self.workspace.windows and not QApplication.activeModalWidget():
            self.turn_to(self.workspace.windows[-1])

    def open_file(self, path):
        self.press("Ctrl+O")
        self.choose_file(path)

    # The canvas

    def node(self, label):
        return next(node for node in self.document.network.nodes if node.label == label)

    def box(self, label):
        key = self.node(label).key
        return self.canvas.camera.rect(self.canvas.places.box(key))

    def title_at(self, label):
        """Where it is once any card that lay over it has closed."""
        self.move(self.canvas, QPointF(1, 1))
        box = self.box(label)
        return QPointF(box.center().x(), box.top() + box.height() / 4)

    def point_at(self, label):
        self.move(self.canvas, self.title_at(label))
        assert self.canvas.opened == self.node(label).key
        return self.canvas.open_card(self.canvas.opened)

    def row_at(self, label, row):
        return self.canvas.open_rect(self.point_at(label).rows[row]).center()

    def add_node(self, title, x, y):
        self.double_click(self.canvas, QPointF(x, y))
        self.type(f"{title}\n")

    def select(self, label):
        self.click(self.canvas, self.title_at(label))

    def draw_arc(self, parent, child):
        box = self.box(parent)
        self.drag(self.canvas, QPointF(box.center().x(), box.bottom()), self.title_at(child))

    def card(self, label):
        return self.canvas.cards[self.node(label).key]

    def click_state(self, label, state):
        self.click(self.canvas, self.row_at(label, self.card(label).face.labels.index(state)))
        self.move(self.canvas, QPointF(1, 1))

    def reads(self, label, state="yes"):
        """The belief of a state on the canvas, with its decimal, or None."""
        card = self.card(label)
        return card.beliefs and percent(card.beliefs[card.face.labels.index(state)], fine=True)

    # The panels

    def panel(self, title):
        for dock in self.window.docks.sides.values():
            for position in range(dock.tabs.count()):
                is_shown = dock.tabs.currentIndex() == position and not dock.pages.isHidden()
                if dock.pages.widget(position).title == title and not is_shown:
                    if dock.strip.more.isVisible():
                        self.click(dock.strip.more)
                        self.pick(title)
                    else:
                        self.click(dock.tabs, dock.tabs.tabRect(position).center())
        return self.window.docks.panels[title]

    def click_cell(self, row, position):
        view = self.panel("Table").view
        index = view.cells.index(row, view.cells.state_columns[position])
        self.click(view.viewport(), view.visualRect(index).center())

    def fill_table(self, label, *first_column):
        self.select(label)
        self.click_cell(0, 0)
        self.type("".join(f"{number}\n" for number in first_column))

    def table_row(self, row):
        cells = self.panel("Table").view.cells
        return [cells.text(row, column) for column in range(cells.columnCount())]

    def evidence_rows(self):
        return [row.text for row in self.panel("Evidence").list.rows]

    def click_evidence(self, label, position):
        view = self.panel("Evidence").list
        segment = view.segments(self.evidence_rows().index(label))[position]
        self.click(view.viewport(), segment.box.center())

    @property
    def told(self):
        """All that the messages over the canvas say."""
        banner = self.window.banner
        texts = [each.text() for each in banner.findChildren(QLabel) if each.isVisible()]
        texts += [e.toPlainText() for e in banner.findChildren(QPlainTextEdit) if e.isVisible()]
        return " ".join(filter(None, texts))

    @property
    def status(self):
        return f"{self.window.status.beliefs.text} {self.window.status.model.text}"
