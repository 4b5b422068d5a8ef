"""What the Table panel's pages for a utility and for a decision share."""

from PySide6.QtWidgets import QWidget

from jtdesk.document.document import Document
from jtdesk.model.node import Family
from jtdesk.ui.widgets.plain_text import Line
from jtdesk.ui.widgets.text_fields import KeepingField


class NodePage(QWidget):
    """It has a heading, and beside that one field. `family` is None while it is out of use."""

    def __init__(self, document: Document, field_name: str) -> None:
        super().__init__()
        self.document = document
        self.family: Family | None = None
        self.heading = Line(colour="muted")
        self.field = KeepingField(field_name, self._enter_field)

    def follow(self, family: Family | None) -> None:
        old = self.family
        if not (old and family and old.node.key == family.node.key):
            # Half-typed text belongs to the node that it was typed for.
            self.field.commit()
            self.field.revert()
        self.family = family

    def _enter_field(self, text: str) -> bool:
        family = self.family
        is_there = family is not None and family.node.key in self.document.network.index
        return family is None or not is_there or self.enter(family, text)

    def enter(self, family: Family, text: str) -> bool:
        """Take the field's text."""
        raise NotImplementedError

    def go_to(self, position: int | None) -> None:
        """Take the keyboard, at one of the definition's `typed_numbers`."""
        self.setFocus()
