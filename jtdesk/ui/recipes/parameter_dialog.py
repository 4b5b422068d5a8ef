"""Defining a parameter at the place where its name was typed."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QApplication, QFormLayout, QLineEdit, QWidget

from jtdesk.document.document import Document
from jtdesk.model.edits.named_parameters import add_parameter
from jtdesk.model.errors import JtdeskError, ModelError
from jtdesk.model.recipes.formula.tokens import UnknownNameError
from jtdesk.text.typed_numbers import read_parameter
from jtdesk.ui.widgets.layouts import vbox
from jtdesk.ui.widgets.plain_text import label
from jtdesk.ui.widgets.text_fields import InlineEditor
from jtdesk.ui.widgets.text_size import scaled
from jtdesk.ui.widgets.windows import Dialog

DEFINE = "Define it as a parameter…"


class ParameterDialog(Dialog):
    """Without a name, it asks for that too. `then` is called once the parameter exists."""

    def __init__(
        self, owner: QWidget, document: Document, name: str, then: Callable[[], object]
    ) -> None:
        super().__init__(owner.window(), "Define a parameter")
        self._document, self._then = document, then
        self.name, self.value, self.unit, self.source = (QLineEdit() for _ in range(4))
        form = QFormLayout()
        for title, field, hint in (
            ("Name", self.name, "Mission time"),
            ("Value", self.value, "2%, 0.02, 1/50 or 720"),
            ("Unit", self.unit, "Optional, such as hours"),
            ("Source", self.source, "Optional: where the value comes from"),
        ):
            field.setAccessibleName(title)
            field.setPlaceholderText(hint)
            form.addRow(label(title, "muted"), field)
        self.name.setText(name)
        self.name.setReadOnly(bool(name))
        self.fault = label("", "mistake", wraps=True)
        self.fault.setContentsMargins(6, 3, 6, 3)
        self.fault.hide()
        buttons = self.button_box("Define", self._finish)
        lead = label("Every number that uses this name will follow its value.", "muted")
        vbox(lead, form, self.fault, buttons, on=self, margins=(16, 14, 16, 14), spacing=10)
        self.setMinimumWidth(scaled(400))
        (self.value if name else self.name).setFocus()

    def _finish(self) -> None:
        try:
            new = read_parameter(
                *(f.text() for f in (self.name, self.value, self.unit, self.source))
            )
            network = add_parameter(self._document.network, new)
        except ModelError as error:
            self.fault.setText(str(error))
            self.fault.show()
            self.adjustSize()
            return
        self.accept()
        self._document.edit(f"Define the parameter {new.name}", lambda _: network)
        self._then()


class ParameterOffer:
    """Offers to define a name that was typed. Entering the same text again takes the offer."""

    def __init__(self, owner: QWidget, document: Document) -> None:
        self._owner, self._document = owner, document
        self._refused: tuple[QWidget | None, str] | None = None

    def choices(
        self, error: JtdeskError | None, retry: Callable[[], object]
    ) -> dict[str, Callable[[], object]]:
        """For a footer. `retry` enters the text again."""
        if not isinstance(error, UnknownNameError):
            return {}
        define, box = partial(self._define, error.name, retry), QApplication.focusWidget()
        is_repeated, self._refused = self._refused == (box, error.name), (box, error.name)
        if is_repeated and isinstance(box, InlineEditor):
            define()
        return {DEFINE: define}

    def _define(self, name: str, retry: Callable[[], object]) -> None:
        for box in self._owner.findChildren(InlineEditor):
            box.dismiss()
        ParameterDialog(self._owner, self._document, name, retry).open()
