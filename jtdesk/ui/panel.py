"""The base class of the panels in the docks."""

from collections.abc import Callable
from enum import Enum
from typing import ClassVar

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedLayout, QWidget

from jtdesk.document.update import EVERYTHING, Update
from jtdesk.ui.context import Context
from jtdesk.ui.widgets.plain_text import centred_hint


class Side(Enum):
    LEFT = "left"
    BOTTOM = "bottom"
    RIGHT = "right"


class Panel(QWidget):
    """A subclass lays out `content` in `build`, and fills it in `refresh`.

    Neither is called while the panel is out of sight: it catches up when it is shown.
    """

    title: ClassVar[str]
    side: ClassVar[Side]
    follows: ClassVar[Update]
    shortcut: ClassVar[str] = ""
    has_permanent_tab: ClassVar[bool] = True
    """If not, it has no tab until it is asked for, and its tab can be closed."""
    is_closable: ClassVar[bool] = True
    """If not, a tab that is not permanent comes and goes only with the model."""
    wanted_width: ClassVar[int] = 0
    """A dock beside the canvas grows to this while the panel is in front."""
    replaces_in_markov_field: ClassVar[str] = ""
    """The title of the panel whose tab this one takes for a Markov random field."""
    needs_time: ClassVar[bool] = False

    tab_text_changed = Signal()
    hint_changed = Signal()
    close_requested = Signal()
    tab_requested = Signal()
    """It has something to show, but need not come to the front."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self.context = context
        self.tab_text = self.title
        self.document = context.document
        self.content = QWidget()
        self.placeholder = centred_hint(margin=16)
        self._pages = QStackedLayout(self)
        self._pages.addWidget(self.placeholder)
        self._pages.addWidget(self.content)
        self._is_built = False
        self._missed = EVERYTHING
        self.setAccessibleName(self.title)
        self.document.listen(self._follow)

    def build(self) -> None:
        raise NotImplementedError

    def refresh(self, update: Update) -> str | None:
        """Follow the document. With nothing to show, return a sentence on how to fill the panel."""
        raise NotImplementedError

    def offer_tab_while(self, applies: Callable[[], object]) -> None:
        applied = False

        def follow(update: Update) -> None:
            nonlocal applied
            if bool(applies()) != applied or (applied and Update.REPLACED in update):
                applied = bool(applies())
                (self.tab_requested if applied else self.close_requested).emit()

        self.document.listen(follow)

    def set_tab_text(self, text: str) -> None:
        if text != self.tab_text:
            self.tab_text = text
            self.tab_text_changed.emit()

    def _follow(self, update: Update) -> None:
        self._missed |= update & (self.follows | Update.REPLACED)
        if self._missed and self.isVisible():
            self._catch_up()

    def showEvent(self, event: QShowEvent) -> None:
        if self._missed:
            self._catch_up()

    def _catch_up(self) -> None:
        if not self._is_built:
            self._is_built = True
            self.build()
        missed, self._missed = self._missed, Update(0)
        hint, old_hint = self.refresh(missed) or "", self.placeholder.text()
        self.placeholder.setText(hint)
        # Or a shortcut could hand the keyboard to an editor that is out of sight.
        self.content.setEnabled(not hint)
        self._pages.setCurrentWidget(self.placeholder if hint else self.content)
        if hint != old_hint:
            self.hint_changed.emit()
