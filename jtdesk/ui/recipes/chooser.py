"""The button that says what defines the selected node, and offers the other ways."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QPushButton

from jtdesk.document.document import Document
from jtdesk.document.update import EVERYTHING, Update
from jtdesk.model.node import Definition
from jtdesk.ui.context import Context
from jtdesk.ui.recipes.kinds import KINDS, becomes_number, choose, get_ready, selected_family
from jtdesk.ui.widgets.menus import Entry, offer


def kind_entries(document: Document, edit_recipe: Callable[[], None]) -> list[Entry]:
    family = selected_family(document)
    if family is None:
        return []

    def take(kind: type[Definition]) -> None:
        choose(document, kind)
        edit_recipe()

    get_ready(document)
    node = family.node
    return [
        (f"{kind.title(node)}: {each.purpose}", partial(take, kind), kind is type(node.definition))
        for kind, each in KINDS.items()
        if kind.suits(family) or kind is type(node.definition) or becomes_number(document, kind)
        if not node.is_continuous or kind.as_formula is not Definition.as_formula
    ]


class RecipeChooser(QPushButton):
    def __init__(self, context: Context, edit_recipe: Callable[[], None]) -> None:
        super().__init__(autoDefault=True)
        self._context, self._edit_recipe = context, edit_recipe
        self.setAccessibleName("Table or recipe")
        self.setToolTip("Type every number, or let a recipe work them out from a few.")
        self.clicked.connect(self._offer)
        context.document.listen(self._follow)
        self._follow(EVERYTHING)

    def _follow(self, update: Update) -> None:
        if update & (Update.MODEL | Update.SELECTION):
            family = selected_family(self._context.document)
            self.setEnabled(family is not None)
            self.setText(f"{family.node.definition.title(family.node) if family else 'Table'}  ▾")

    def _offer(self) -> None:
        self._context.finish_typing()
        offer(
            self, self.rect().bottomLeft(), kind_entries(self._context.document, self._edit_recipe)
        )
