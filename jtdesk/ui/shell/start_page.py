"""What a window shows before it has a model: New, Open, the examples and recent files."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QGridLayout, QLabel, QPushButton, QWidget

from jtdesk.files.examples import EXAMPLES
from jtdesk.ui.actions.context import ActionContext
from jtdesk.ui.help.guide_offer import GuideOffer
from jtdesk.ui.settings import recent_files
from jtdesk.ui.widgets.events import Intercept
from jtdesk.ui.widgets.icons import application_icon
from jtdesk.ui.widgets.layouts import hbox, scrolling, vbox
from jtdesk.ui.widgets.plain_text import Line, button, label
from jtdesk.ui.widgets.text_size import scaled

_MOTTO = "Draw what causes what, enter what you see, and read what is likely."
_FIRST_EXAMPLES = 4
"""The rest, with decisions and time, are only in the File menu."""


class StartPage(QWidget):
    def __init__(self, context: ActionContext) -> None:
        super().__init__()
        workspace = context.workspace
        paste = QShortcut(QKeySequence.StandardKey.Paste, self)
        paste.activated.connect(context.action("paste_sheet").trigger)
        column = QWidget()
        column.setMaximumWidth(scaled(760))
        Intercept(self, QEvent.Type.StyleChange, lambda _: column.setMaximumWidth(scaled(760)))
        logo = QLabel()
        logo.setPixmap(application_icon().pixmap(scaled(44)))
        heading = hbox(logo, (label("jtdesk", "title"), 1))
        rows = vbox((None, 2), heading, label(_MOTTO, wraps=True), on=column, spacing=10)
        rows.addSpacing(6)
        new = button("New model", context.action("new").trigger, "primary")
        browse = button("Open…", context.action("open").trigger)
        cases = button("Start from a case file…", context.action("start_from_cases").trigger)
        rows.addLayout(
            hbox(new, browse, cases, (label("or drop a model or a fault sheet here", "muted"), 1))
        )
        rows.addSpacing(6)
        rows.addWidget(GuideOffer(context.action("guide").trigger))

        examples = [
            _tile(each.title, each.summary, partial(workspace.open_example, context, each), True)
            for each in EXAMPLES[:_FIRST_EXAMPLES]
        ]
        recent = [
            _tile(path.name, str(path.parent), partial(workspace.open_file, context, path), False)
            for path in recent_files()[:4]
        ]
        for title, tiles in (("Examples", examples), ("Recent", recent)):
            if tiles:
                rows.addSpacing(16)
                rows.addWidget(label(title, "heading"))
                grid = QGridLayout()
                for at, tile in enumerate(tiles):
                    grid.addWidget(tile, at // 2, at % 2)
                grid.setColumnStretch(0, 1)
                grid.setColumnStretch(1, 1)
                rows.addLayout(grid)
        rows.addStretch(3)
        holder = QWidget()
        hbox(column, on=holder)
        hbox(scrolling(holder), on=self, margins=0)


def _tile(title: str, text: str, run: Callable[[], None], wraps: bool) -> QPushButton:
    tile = button("", run, "tile")
    tile.setAccessibleName(title)
    tile.setCursor(Qt.CursorShape.PointingHandCursor)
    tile.setFixedHeight(tile.fontMetrics().height() * (3 if wraps else 2) + 28)
    lines = vbox(Line(title, is_strong=True), on=tile, margins=(14, 10, 14, 10), spacing=3)
    if wraps:
        summary = label(text, "muted", wraps=True)
        summary.setAlignment(Qt.AlignmentFlag.AlignTop)
        lines.addWidget(summary, 1)
    else:
        lines.addWidget(Line(text, "muted"))
    return tile
