"""The open windows, one for each model."""

from collections.abc import Callable
from pathlib import Path

from jtdesk.document import filing
from jtdesk.document.document import Document
from jtdesk.document.examples import Example
from jtdesk.document.filing import Loaded
from jtdesk.document.lane import Post
from jtdesk.document.message import Message
from jtdesk.model.errors import JtdeskError
from jtdesk.model.network import Network
from jtdesk.model.progress import Progress
from jtdesk.ui.settings import note_recent
from jtdesk.ui.window import Window


class Workspace:
    def __init__(self, post: Post) -> None:
        self._post = post
        self.windows: list[Window] = []

    def new_window(self) -> Window:
        window = Window(self, Document(self._post))
        if self.windows:
            corner = self.windows[-1].pos()
            window.move(corner.x() + 32, corner.y() + 32)
        self.windows.append(window)
        window.show()
        return window

    def close_all(self) -> None:
        for window in tuple(self.windows):
            window.close()

    def new_model(self, origin: Window) -> None:
        self._show(origin, Loaded(Network(), "Untitled"))

    def open_example(self, origin: Window, example: Example) -> None:
        title = example.title
        self._open(origin, title, lambda _: filing.load_network(example.load(), title))

    def open_file(self, origin: Window, path: Path) -> None:
        """Progress and errors show in `origin`, whose own model is left alone."""
        path = path.resolve()
        if not self._raise_window_of(path):
            self._open(origin, path.name, lambda progress: filing.load_file(path, progress), path)

    def _open(
        self,
        origin: Window,
        name: str,
        load: Callable[[Progress], Loaded],
        path: Path | None = None,
    ) -> None:
        def opened(loaded: Loaded) -> None:
            if path is not None:
                note_recent(path)
            self._show(origin, loaded)

        def failed(error: JtdeskError) -> None:
            if path is not None and not path.exists():
                note_recent(path, exists=False)
            origin.document.tell(Message(str(error), stays=True))

        origin.document.files.start(f"Opening {name}…", load, opened, failed, key=path or name)

    def _raise_window_of(self, path: Path) -> bool:
        for window in self.windows:
            if window.document.path == path:
                window.raise_()
                window.activateWindow()
                return True
        return False

    def _show(self, origin: Window, loaded: Loaded) -> None:
        takes_it = not origin.has_model or (loaded.network.nodes and origin.is_blank)
        filing.show((origin if takes_it else self.new_window()).document, loaded)
