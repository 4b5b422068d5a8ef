"""Matching a fragment's inputs to the model's nodes."""

from collections.abc import Callable

from PySide6.QtWidgets import QComboBox, QFormLayout, QWidget

from jtdesk.model.edits.fragments import candidates, likely_match
from jtdesk.model.edits.pasting import inputs_of
from jtdesk.model.network import Network
from jtdesk.model.node import NodeKey
from jtdesk.text.phrases import first_few
from jtdesk.ui.context import Context
from jtdesk.ui.widgets.layouts import scrolling, vbox
from jtdesk.ui.widgets.plain_text import label
from jtdesk.ui.widgets.text_size import scaled
from jtdesk.ui.widgets.windows import Dialog

_HINT = (
    "The fragment depends on these inputs. Choose the node of this model that stands for each. "
    "Only nodes with matching states are offered."
)


class FragmentDialog(Dialog):
    def __init__(
        self, context: Context, fragment: Network, done: Callable[[dict[NodeKey, NodeKey]], object]
    ) -> None:
        super().__init__(context.widget, "Insert a fragment")
        self.choices: dict[NodeKey, QComboBox] = {}
        form = QFormLayout(rows := QWidget())
        form.setContentsMargins(0, 0, 0, 0)
        for wanted in inputs_of(fragment):
            offered = candidates(context.document.network, fragment, wanted)
            box = self.choices[wanted.key] = QComboBox()
            box.setAccessibleName(wanted.label)
            box.setSizeAdjustPolicy(
                QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
            )
            box.setMinimumContentsLength(22)
            box.addItem("Add it as a new node")
            for node in sorted(offered, key=lambda node: node.label.casefold()):
                box.addItem(node.label, node.key)
            if match := likely_match(wanted, offered):
                box.setCurrentIndex(box.findData(match.key))
            states = first_few([state.label for state in wanted.states], 4, ", ")
            kind = "a number" if wanted.is_continuous else states
            form.addRow(label(f"{wanted.label} ({kind})"[:60]), box)
        buttons = self.button_box("Insert", self.accept)
        self.accepted.connect(lambda: done(self._matched()))
        hint = label(_HINT, wraps=True)
        vbox(hint, (scrolling(rows), 1), buttons, on=self, margins=(16, 14, 16, 14), spacing=12)
        self.resize(scaled(520), scaled(130 + 38 * min(len(self.choices), 10)))
        next(iter(self.choices.values())).setFocus()

    def _matched(self) -> dict[NodeKey, NodeKey]:
        return {key: box.currentData() for key, box in self.choices.items() if box.currentIndex()}
