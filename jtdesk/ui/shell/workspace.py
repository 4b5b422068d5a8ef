"""The open windows, one for each model, and the ways in which a model gets into one."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import partial
from pathlib import Path

from jtdesk.document.background.scheduler import Post, Priority
from jtdesk.document.document import Document
from jtdesk.document.files import loading
from jtdesk.document.files.loading import Loaded
from jtdesk.document.message import Message
from jtdesk.files.detection import SHEETS, is_reply
from jtdesk.files.examples import Example
from jtdesk.files.native.recovery import Abandoned
from jtdesk.model.errors import JtdeskError
from jtdesk.model.network import Network
from jtdesk.model.progress import Progress
from jtdesk.text.phrases import use_rare_style, use_whole_percents
from jtdesk.ui.actions.context import ActionContext
from jtdesk.ui.context import Context
from jtdesk.ui.files.recovery_offer import offer_recovery
from jtdesk.ui.help.context_help import ContextHelp
from jtdesk.ui.settings import chosen_rare_style, note_recent
from jtdesk.ui.shell.crash_handler import CrashHandler
from jtdesk.ui.shell.garbage_collection import free_soon
from jtdesk.ui.shell.window import Window
from jtdesk.ui.widgets.windows import bring_to_front


class Workspace:
    """Progress and errors show in a method's `origin`, whose own model is left alone."""

    def __init__(self, post: Post) -> None:
        use_rare_style(chosen_rare_style())
        use_whole_percents(True)
        self.post = post
        self.windows: list[Window] = []
        self._crash_handler = CrashHandler(self.windows, post)
        self._failures: dict[ActionContext, list[str]] = {}
        """Why files did not open, among those that each window was last given together."""

    def new_window(self) -> Window:
        window = Window(self, Document(self.post), self.post)
        window.closed.connect(partial(self._forget, window))
        if self.windows:
            corner = self.windows[-1].pos()
            window.move(corner.x() + 32, corner.y() + 32)
        else:
            self._crash_handler.log.start()
            offer_recovery(window, partial(self.recover, window))
        self.windows.append(window)
        window.show()
        window.get(ContextHelp)
        return window

    def _forget(self, window: Window) -> None:
        self.windows.remove(window)
        self._failures.pop(window, None)
        free_soon(window.document)
        if not self.windows:
            self._crash_handler.log.stop()

    def close_all(self) -> None:
        for window in tuple(self.windows):
            window.close()

    def new_model(self, origin: ActionContext) -> None:
        (self.new_window() if origin.has_model else origin).file.show(Loaded(Network(), "Untitled"))

    def open_example(
        self,
        origin: ActionContext,
        example: Example,
        then: Callable[[Context], object] = lambda _: None,
    ) -> None:
        """`then` is given the window that shows it."""

        def load(_: Progress) -> Loaded:
            return loading.load_network(example.load(), example.title)

        self._open(origin, example.title, load, example, then=then)

    def open_file(self, origin: ActionContext, path: Path) -> None:
        path = path.resolve()
        if is_reply(path):
            from jtdesk.ui.replies.inbox import Inbox

            origin.get(Inbox).open(path, self.windows)
        elif (window := self._window_of(path)) is not None:
            bring_to_front(window)
        else:
            self._open_path(origin, path)

    def reopen(self, origin: ActionContext, encoding: str) -> None:
        """Read an imported file again. Edits to the model as first read keep their window."""
        if (path := origin.document.source) is not None:
            self._open_path(origin, path, encoding)

    def _open_path(self, origin: ActionContext, path: Path, encoding: str | None = None) -> None:
        replaces = origin if encoding else None
        show = partial(self._open, origin, path.name, what=path, replaces=replaces)
        load = partial(loading.load_file, path, encoding=encoding)
        if path.suffix.lower() not in SHEETS:
            show(load)
            return
        from jtdesk.files.native.reply_file import holds_visits
        from jtdesk.files.sheets.cells import CaseFileError
        from jtdesk.ui.sheets.preview import preview_sheet

        def no_sheet(error: JtdeskError) -> None:
            if isinstance(error, CaseFileError) and origin.document.network.nodes:
                from jtdesk.ui.data.page import DataPage

                origin.get(DataPage).use(path)
            else:
                show(load)  # It may yet be a model, and otherwise gets the usual message.

        def route(is_visits: bool) -> None:
            if is_visits:
                _show_visits(origin, path)
            else:
                preview_sheet(origin, path, show, no_sheet, encoding)

        start = partial(origin.document.start, Priority.FILE, "", key=("visits", path))
        start(lambda _: holds_visits(path), route, lambda _: show(load))

    def paste_sheet(self, origin: ActionContext, text: str) -> None:
        from jtdesk.ui.sheets.preview import preview_sheet

        show = partial(self._open, origin, "the sheet", what=text)
        preview_sheet(origin, text, show, origin.document.report)

    def recover(self, origin: ActionContext, work: Abandoned) -> None:
        self._open(origin, loading.name_of(work), lambda _: loading.load_abandoned(work), work)

    def _open(
        self,
        origin: ActionContext,
        name: str,
        load: Callable[[Progress], Loaded],
        what: Hashable,
        replaces: ActionContext | None = None,
        then: Callable[[Context], object] = lambda _: None,
    ) -> None:
        document = origin.document
        if not document.scheduler.jobs(Priority.FILE, Priority.SAVE):
            self._failures[origin] = []
        failures = self._failures.setdefault(origin, [])

        def opened(loaded: Loaded) -> None:
            if isinstance(what, Path):
                note_recent(what)
            holder = replaces or self._window_of(loaded.source)
            if holder is not None and not (replaces or loaded.recovered_from):
                bring_to_front(holder.widget)
                return
            # A model would take the place of the message about a file that was opened with it.
            is_free = not failures and (not origin.has_model or _is_blank(document))
            window = _unedited(holder) or _unedited(origin if is_free else None)
            window = window or self.new_window()
            window.file.show(loaded)
            then(window)

        def failed(error: JtdeskError) -> None:
            if isinstance(what, Path) and not what.exists():
                note_recent(what, exists=False)
            failures.append(str(error))
            several = Message(f"{len(failures)} files did not open.", details=tuple(failures))
            message = several if len(failures) > 1 else Message(str(error))
            document.tell(replace(message, stays=True))

        document.start(Priority.FILE, f"Opening {name}…", load, opened, failed, key=what)

    def _window_of(self, path: Path | None) -> Window | None:
        return next((each for each in self.windows if path and each.document.path == path), None)


def _show_visits(window: ActionContext, path: Path) -> None:
    from jtdesk.ui.data.page import DataPage

    if window.document.network.nodes:
        window.get(DataPage).learn_from(path)
    else:
        text = f"“{path.name}” holds visits. Open their model first, and then this file."
        window.document.tell(Message(text, stays=True))


def _is_blank(document: Document) -> bool:
    """Whether nothing would be lost if another model took its window."""
    return len(document.history.steps) == 1 and not (document.network.nodes or document.source)


def _unedited(window: ActionContext | None) -> ActionContext | None:
    if window is None:
        return None
    window.finish_typing()
    # A save that ends later would give its file to the model that had taken the window.
    document = window.document
    is_busy = document.scheduler.jobs(Priority.SAVE) or document.waiting_edits
    return None if is_busy or document.history.is_modified else window
