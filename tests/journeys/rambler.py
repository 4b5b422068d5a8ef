"""Someone who does seeded random things to the whole application, faster than it answers."""

import random
from collections import Counter, deque
from unittest import mock

from PySide6.QtCore import QEvent, QPoint, QPointF, Qt, QThread, QTimer
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QApplication,
    QComboBox,
    QDialog,
    QFileDialog,
    QLineEdit,
    QMenu,
    QMessageBox,
    QPlainTextEdit,
    QTabBar,
    QWidget,
)
from shiboken6 import isValid

from jtdesk.document.examples import EXAMPLES
from jtdesk.document.files import save_model
from jtdesk.ui.actions.catalogue import ACTIONS
from tests.journeys.user import LEFT, NO_KEYS, User
from tests.networks import clinic, random_field, random_network
from tests.storage.samples import everything

MOST_WINDOWS = 3
_PLAIN_KEYS = """Del Backspace Escape Return Return Return Tab Shift+Tab Space Up Down Down Left
Right Home End PgDown Shift+Down Shift+Right Ctrl+Up Ctrl+Down Ctrl+A Ctrl+C Ctrl+V Ctrl+X F2 Ins"""
KEYS = _PLAIN_KEYS.split() + [k for each in ACTIONS for k in each.shortcuts if isinstance(k, str)]
TEXTS = (
    *("0", "1", "2", "5", "30", "100", "0.5", "1/3", "12%", "-1", "1e-300", "1e999", "nan", "0,5"),
    *("", " ", "a", "e", "yes", "no", "Smoker", "N1", "low, mid, high", "0, 10, 20", "N1 + 1"),
    *("<b>x</b> & y", "温度", "“it's”", "=1/0", "if(", "a long name " * 6),
)
_CONTROLS = (QAbstractButton, QAbstractSlider, QComboBox, QLineEdit, QPlainTextEdit, QTabBar)
_HELD = (*[NO_KEYS] * 6, Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.ControlModifier)


def lay_out_files(folder, large_nodes):
    """The models and cases that the rambler can open."""
    models = {
        "clinic.bif": clinic(),
        "everything.jtdesk": everything(),
        "zeros.jtdesk": random_network(1, 6, (1, 3), zeros=0.3),
        "field.jtdesk": random_field(2, zeros=0.1),
        "large.jtdesk": random_network(3, large_nodes, (2, 3), parents=2),
    }
    for name, network in models.items():
        save_model(network, folder / name)
    (folder / "broken.jtdesk").write_text("not a model")
    (folder / "cases.csv").write_text("Smoker,Xray,N1\n" + "yes,no,\nno,,s0\n,yes,s1\n" * 20)
    return [folder / name for name in models]


class _OutOfBounds(Exception):
    """A file dialog or another window came up in the middle of an action."""


class Rambler(User):
    """Use it in a `with`, which keeps it from the printer and the web browser.

    No random key or click reaches a file dialog, so files stay in `folder`.
    """

    def __init__(self, relay, seed, folder, large_nodes=60):
        self._rng, self._folder = random.Random(seed), folder
        self._models = lay_out_files(folder, large_nodes)
        self.trail, self.tally = deque(maxlen=12), Counter()
        self._known, self._haunt, self._stay, self._touched = 0, None, 0, Counter()
        self._fences = [
            mock.patch("jtdesk.ui.report.deliveries.print_out", lambda *_: None),
            mock.patch("jtdesk.ui.help.manual.QDesktopServices"),
        ]
        self._rescue = QTimer(interval=50)
        self._rescue.timeout.connect(self._leave_nested_loop)
        super().__init__(relay)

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
        except _OutOfBounds:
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
            self._use_canvas: 30,
            self._use_any_widget: 12,
            self._keys: 12,
            self._observe: 5,
            self._retrace: 5,
            self._show_panel: 3,
            self._move_in: 5,
            self._pause: 4,
            self._switch: 1,
            self._open: 1.5,
            self._close: 1,
        }
        return rng.choices(list(weights), list(weights.values()))[0]

    def _note(self, kind, detail=""):
        self.tally[kind] += 1
        self.trail.append(f"{kind} {detail}")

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
            window.document.recalculate(window.document.approach)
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

    def _file_dialog(self):
        shown = (each for each in QApplication.topLevelWidgets() if each.isVisible())
        return next((each for each in shown if isinstance(each, QFileDialog)), None)

    def _answer_file_dialog(self, dialog):
        rng, is_saving = self._rng, dialog.acceptMode() == QFileDialog.AcceptMode.AcceptSave
        if is_saving:
            path = self._folder / f"saved{rng.randrange(3)}.{dialog.defaultSuffix()}"
        else:
            suffixes = dialog.nameFilters()[0] if rng.random() < 0.9 else ""
            paths = sorted(each for each in self._folder.iterdir() if each.name[0] != ".")
            paths = [each for each in paths if each.suffix and each.is_file()]
            path = rng.choice([each for each in paths if each.suffix in suffixes] or paths)
        self._note("file dialog", f"{dialog.windowTitle()}: {path.name}")
        if rng.random() < 0.8:
            dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
            dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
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

    # Commands and keys

    def _command(self):
        """Any enabled action, and then any of its entries."""
        menus = self.window.menus
        menus.commands()  # As opening a menu does, this brings what is enabled up to date.
        enabled = [each for each in ACTIONS if menus[each.name].isEnabled()]
        # Those that are seldom enabled get their turn when they are.
        weights = [(1 + self.tally[f"action {each.name}"]) ** -2 for each in enabled]
        action = self._rng.choices(enabled, weights)[0]
        self.tally[f"action {action.name}"] += 1
        if action.entries is None:
            self._note("command", action.name)
            menus[action.name].trigger()
        elif entries := list(action.entries(self.window)):
            text, run, *_ = self._rng.choice(entries)
            self._note("command", f"{action.name}: {text}")
            run()
        if isValid(self.canvas) and self.window.has_model and not self.canvas.isVisible():
            self._haunt, self._stay = self.window.centralWidget(), self._rng.randint(0, 40)

    def _observe(self):
        """A finding sets the engine and every analysis that follows it to work."""
        if nodes := self.document.network.nodes:
            node = self._rng.choice(nodes)
            self._note("observe", node.label)
            self.document.select([node.key])
            self.document.toggle(node.key, self._rng.choice(node.state_keys))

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

    def _keys(self):
        rng = self._rng
        if rng.random() < 0.5:
            self._write()
        else:
            keys = rng.choices(KEYS, k=rng.randint(1, 3))
            self._note("keys", keys)
            self.press(*keys)

    def _paste(self):
        rng, width = self._rng, self._rng.randint(1, 3)
        rows = ["\t".join(rng.choices(TEXTS[:18], k=width)) for _ in range(rng.randint(1, 4))]
        self._note("paste", rows)
        QApplication.clipboard().setText("\n".join(rows))
        self.press("Ctrl+V")

    def _write(self):
        text = self._rng.choice(TEXTS + TEXTS[:9] * 2) + self._rng.choice(["\n", "\n", "\t", ""])
        self._note("type", repr(text))
        if self._rng.random() < 0.5 and isinstance(self._focus, QLineEdit):
            self.press("Ctrl+A")
        self.type(text)

    @property
    def _focus(self):
        self._check_bounds()
        return super()._focus

    def _check_bounds(self):
        if self.window not in self.workspace.windows or self._file_dialog():
            raise _OutOfBounds

    # The mouse

    def _mouse(self, act, widget, *rest):
        self._check_bounds()
        if not isValid(widget) or widget.window().windowHandle() is None:
            raise _OutOfBounds
        super()._mouse(act, widget, *rest)

    def move(self, widget, at):
        if isValid(widget):
            super().move(widget, at)

    def _use_canvas(self):
        canvas, nodes, rng = self.canvas, self.document.network.nodes, self._rng
        if not canvas.isVisible():
            self._use_widget_in(self.window.centralWidget())
            return

        def near_a_node():
            if nodes and rng.random() < 0.85:
                box = canvas.camera.rect(canvas.places.box(rng.choice(nodes).key))
                point = self._point_in(box.adjusted(-6, -6, 6, 6))
                if canvas.rect().contains(point.toPoint()):
                    return point
            return self._point_in(canvas.rect())

        self._gesture(canvas, near_a_node(), near_a_node())

    def _use_any_widget(self):
        window = self.window
        others = [each for each in window.findChildren(QDialog) if each.isVisible()]
        places = [each for each in window.docks.sides.values() if each.isVisible()] * 2
        places += [window, *others, *[window.centralWidget()] * (4 - 3 * self.canvas.isVisible())]
        self._use_widget_in(self._rng.choice(places))

    def _use_widget_in(self, holder):
        shown = [holder, *holder.findChildren(QWidget)]
        shown = [each for each in shown if each.isEnabled() and not each.visibleRegion().isEmpty()]
        if not shown:
            self._keys()
            return
        appeals = [_appeal(each) / (1 + self._touched[_name(each)]) ** 0.5 for each in shown]
        widget = self._rng.choices(shown, appeals)[0]
        self._touched[_name(widget)] += isinstance(widget, _CONTROLS)
        area = widget.visibleRegion().boundingRect()
        if isinstance(view := widget.parentWidget(), QAbstractItemView):
            points = [self._point_in(area) for _ in range(8)]
            points.sort(key=lambda point: not view.indexAt(point.toPoint()).isValid())
        else:
            points = [self._point_in(area) for _ in range(2)]
        self._gesture(widget, *points[:2])

    def _point_in(self, box):
        across, down = self._rng.random() * box.width(), self._rng.random() * box.height()
        return QPointF(box.left() + across, box.top() + down)

    def _gesture(self, widget, start, end):
        rng = self._rng
        kinds = {"click": 12, "double click": 2, "drag": 3, "right click": 1, "scroll": 1}
        kind = rng.choices(list(kinds), list(kinds.values()))[0]
        self._note(kind, _name(widget))
        if kind == "click":
            self.click(widget, start, LEFT, rng.choice(_HELD))
        elif kind == "double click":
            self.double_click(widget, start)
        elif kind == "right click":
            self.right_click(widget, start)
        elif kind == "scroll":
            turn, phase = QPoint(0, 120 * rng.randint(-3, 3)), Qt.ScrollPhase.NoScrollPhase
            held = Qt.MouseButton.NoButton, rng.choice(_HELD)
            QApplication.sendEvent(
                widget, QWheelEvent(start, start, QPoint(), turn, *held, phase, False)
            )
        else:
            self._drag(widget, start, end)
        is_field = isinstance(self._focus, QLineEdit | QPlainTextEdit)
        if rng.random() < 0.7 * is_field:
            self._write()
        elif rng.random() < 0.4:
            self._keys()

    def _drag(self, widget, start, end):
        """Results arrive in the middle of it, and now and then a key is pressed there."""
        self.hold(widget, start)
        self.move(widget, (start + end) / 2)
        self.press(*self._rng.choices(["Escape", "Ctrl+Z", "Del"], k=self._rng.random() < 0.15))
        self.settle()
        self.move(widget, end)
        self.let_go(widget, end)


def _name(widget):
    name = widget.text() if isinstance(widget, QAbstractButton) else ""
    name = name or widget.accessibleName() or widget.objectName()
    return f"{type(widget).__name__} {name} in {type(widget.parent()).__name__}"


def _appeal(widget):
    """Controls and the ends of the widget tree are what people aim at."""
    if isinstance(widget.parentWidget(), QAbstractItemView) and widget.height() > 60:
        return 20
    if isinstance(widget, _CONTROLS):
        return 6
    return 6 if widget.focusPolicy() != Qt.FocusPolicy.NoFocus or widget.hasMouseTracking() else 0.5
