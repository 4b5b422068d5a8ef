"""Someone who does seeded random things to the whole application, faster than it answers."""

from pathlib import Path
from unittest import mock
from weakref import WeakSet

from PySide6.QtCore import QEvent, QThread, QTimer
from PySide6.QtWidgets import (
    QApplication,
    QFileDialog,
    QLineEdit,
    QMenu,
    QMessageBox,
)
from shiboken6 import isValid

from jtdesk.files.examples import EXAMPLES
from jtdesk.files.open_and_save import save_model
from jtdesk.ui.actions.catalogue import ACTIONS
from tests.analysis.test_advice_over_time import managed
from tests.diagrams import random_diagram
from tests.files.native.samples import everything, with_time
from tests.journeys.aimed_hands import AimedHands
from tests.journeys.random_hands import OutOfBounds
from tests.networks import clinic, random_field, random_network

MOST_WINDOWS = 3


def lay_out_files(folder, large_nodes):
    """The models and cases that the rambler can open."""
    models = {
        "clinic.bif": clinic(),
        "everything.jtdesk": everything(),
        "zeros.jtdesk": random_network(1, 6, (1, 3), zeros=0.3),
        "field.jtdesk": random_field(2, zeros=0.1),
        "too wide.jtdesk": random_field(4, nodes=90, factors=900),
        "decisions.jtdesk": random_diagram(5, zeros=0.1),
        "past.jtdesk": with_time(),
        "managed.jtdesk": managed(4),
        "large.jtdesk": random_network(3, large_nodes, (2, 3), parents=2),
    }
    for name, network in models.items():
        save_model(network, folder / name)
    (folder / "broken.jtdesk").write_text("not a model")
    rows = "yes,no,no,,s0\nno,,yes,s0,s1\n,yes,maybe,s1,\n" * 20
    (folder / "cases.csv").write_text(f"Smoker,Xray,Tuberculosis,n1,n2\n{rows}")
    return [folder / name for name in models]


class Rambler(AimedHands):
    """Use it in a `with`, which keeps it from the printer and the web browser.

    No random key or click reaches a file dialog, so files stay in `folder`.
    """

    def __init__(self, dispatcher, seed, folder, large_nodes=60):
        self._folder = folder
        self.documents = WeakSet()
        self._models = lay_out_files(folder, large_nodes)
        self._known, self._haunt, self._stay = 0, None, 0
        self._fences = [
            mock.patch.dict("jtdesk.ui.report.dialogs._BUTTONS", {"&Print…": lambda *_: None}),
            mock.patch("jtdesk.ui.help.manual.QDesktopServices"),
        ]
        self._rescue = QTimer(interval=50)
        self._rescue.timeout.connect(self._leave_nested_loop)
        super().__init__(dispatcher, seed)

    def __enter__(self):
        for fence in self._fences:
            fence.start()
        self._rescue.start()
        return self

    def __exit__(self, *_):
        self.leave()
        self._rescue.stop()
        for fence in self._fences:
            fence.stop()

    def leave(self):
        super().leave()
        self.window = self.document = self.canvas = self._haunt = None

    def act(self):
        self.is_hasty = True
        try:
            self._choose()()
        except OutOfBounds:
            pass
        finally:
            self.is_hasty = False
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def _choose(self):
        windows, rng = self.workspace.windows, self._rng
        if not windows:
            return self.launch
        if self.window not in windows or (len(windows) > self._known and rng.random() < 0.8):
            self._face(windows[-1])
        self._known = len(windows)
        self.documents.update(each.document for each in windows)
        if dialog := self._file_dialog():
            return lambda: self._answer_file_dialog(dialog)
        if popup := QApplication.activePopupWidget():
            return lambda: self._use_popup(popup)
        if dialog := QApplication.activeModalWidget():
            return lambda: self._use_dialog(dialog)
        if len(windows) > MOST_WINDOWS:
            return self._close
        if not self.document.network.nodes and rng.random() < 0.3:
            return self._pause if self.document.jobs else self._open
        if self._stay > 0 and isValid(self._haunt) and self._haunt.isVisible():
            return self._linger
        weights = {
            self._command: 40,
            self._aim: 35,
            self._use_canvas: 25,
            self._use_any_widget: 12,
            self._keys: 12,
            self._observe: 5,
            self._retrace: 5,
            self._cancel: 2,
            self._show_panel: 3,
            self._move_in: 5,
            self._pause: 4,
            self._switch: 1,
            self._open: 1.5,
            self._close: 1,
        }
        return rng.choices(list(weights), list(weights.values()))[0]

    def _move_in(self):
        """Stay with one panel or page for a while, which is what reaches its depths."""
        window, rng = self.window, self._rng
        title = rng.choice([*window.docks.panels, *["Table"] * 4])
        self._note("move in", title)
        if window.has_model:
            if nodes := self.document.network.nodes:
                self.document.select([rng.choice(nodes).key])
            self._haunt, self._stay = window.docks.show(title), rng.randint(5, 30)

    def _linger(self):
        self._stay -= 1
        weights = {self._keys: 4, self._paste: 1, self._pause: 2, self._retrace: 0.7}
        weights |= {self._observe: 0.7, lambda: self._use_widget_in(self._haunt): 12}
        self._rng.choices(list(weights), list(weights.values()))[0]()

    # Windows and dialogs

    def _face(self, window):
        self.window, self.document, self.canvas = window, window.document, window.canvas
        window.showNormal()
        window.resize(*self._size)
        window.activateWindow()

    def _switch(self):
        self._note("switch")
        self._face(self._rng.choice(self.workspace.windows))

    def _open(self):
        model = self._rng.choice([*EXAMPLES, *self._models])
        self._note("open", model.name)
        opener = self.workspace.open_example if model in EXAMPLES else self.workspace.open_file
        opener(self.window, model)

    def _close(self):
        window = self._rng.choice(self.workspace.windows)
        if self._rng.random() < 0.5:
            window.document.recalculate(window.document.settings)
        self._note("close mid-job" if window.document.jobs else "close")
        window.close()

    def _pause(self):
        """Let results arrive, as they do between a person's actions."""
        self._note("pause")
        if self._rng.random() < 0.5:
            self.is_hasty = False
            self.settle()
        for _ in range(10):
            QThread.msleep(3)
            QApplication.processEvents()

    def _answer_file_dialog(self, dialog):
        rng, is_saving = self._rng, dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave
        name = dialog.findChild(QLineEdit, "fileNameEdit")
        if is_saving:
            suffix = rng.choice(["", Path(name.text()).suffix])
            path = self._folder / f"saved{rng.randrange(3)}{suffix}"
        else:
            suffixes = dialog.nameFilters()[0] if rng.random() < 0.9 else ""
            paths = sorted(each for each in self._folder.iterdir() if each.name[0] != ".")
            paths = [each for each in paths if each.suffix and each.is_file()]
            path = rng.choice([each for each in paths if each.suffix in suffixes] or paths)
        self._note("file dialog", f"{dialog.windowTitle()}: {path.name}")
        if rng.random() < 0.8:
            dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
            name.setText(str(path))
            dialog.accept()
        if dialog.isVisible():
            dialog.reject()

    def _use_dialog(self, dialog):
        roll = self._rng.random()
        if isinstance(dialog, QMessageBox):
            button = self._rng.choice(dialog.buttons())
            self._note("answer", button.text())
            self.click(button)
        elif roll < 0.75:
            self._use_widget_in(dialog)
        else:
            self._note("dialog", dialog.windowTitle())
            dialog.activateWindow()
            QApplication.processEvents()
            self.press("Return" if roll < 0.93 else "Escape")

    def _use_popup(self, popup):
        rng = self._rng
        if rng.random() < 0.15:
            self._note("dismiss")
            popup.close()
        elif isinstance(popup, QMenu) and popup.actions():
            action = rng.choice(popup.actions())
            self._note("menu", action.text())
            self.click(popup, popup.actionGeometry(action).center())
        else:
            self._use_widget_in(popup)

    def _leave_nested_loop(self):
        """A tool button's menu does not return until it is closed."""
        if QThread.currentThread().loopLevel() and (popup := QApplication.activePopupWidget()):
            self._use_popup(popup)

    # Commands

    def _command(self):
        """Any enabled action, and then any of its entries."""
        menus = self.window.menus
        menus.commands()  # As opening a menu does, this brings what is enabled up to date.
        enabled = [each for each in ACTIONS if menus[each.name].isEnabled()]
        # Those that are seldom enabled get their turn when they are.
        weights = [(1 + self.tally[f"action {each.name}"]) ** -2 for each in enabled]
        self._run(self._rng.choices(enabled, weights)[0].name)
        if self.window in self.workspace.windows and self.window.has_model:
            self._follow_the_keyboard()

    def _follow_the_keyboard(self):
        """Stay with the page, or the panel without a standing tab, that a command brought up."""
        panels = (each for each in self.window.docks.panels.values() if not each.has_permanent_tab)
        places = [each for each in panels if each.isAncestorOf(self.window.focusWidget())]
        if not self.canvas.isVisible():
            places.append(self.window.centralWidget())
        if places and self._rng.random() < 0.6:
            self._haunt, self._stay = places[-1], self._rng.randint(10, 50)

    def _observe(self):
        """A finding sets the engine and every analysis that follows it to work."""
        if nodes := self.document.network.nodes:
            node = self._rng.choice(nodes)
            self._note("observe", node.label)
            self.document.select([node.key])
            self.document.toggle(node.key, self._rng.choice(node.state_keys))

    def _cancel(self):
        """As the status bar's button does."""
        self._rng.choice([self._observe, self._retrace, self._command])()
        self.document.mark_overdue()
        if jobs := [each for each in self.document.jobs if each.label]:
            job = self._rng.choice(jobs)
            self._note("cancel", job.label)
            self.document.cancel(job)

    def _retrace(self):
        names = self._rng.choices(["undo", "undo", "redo"], k=self._rng.randint(1, 4))
        self._note("retrace", names)
        for name in names:
            self.window.menus[name].trigger()

    def _show_panel(self):
        dock = self._rng.choice(list(self.window.docks.sides.values()))
        if dock.isVisible():
            position = self._rng.randrange(dock.tabs.count())
            self._note("tab", dock.tabs.tabText(position))
            self.click(dock.tabs, dock.tabs.tabRect(position).center())
