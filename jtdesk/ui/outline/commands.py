"""What each key does to the outline's current row."""

from collections.abc import Callable, Hashable
from functools import partial
from typing import NamedTuple

from jtdesk.document.editing import nodes, states
from jtdesk.document.editing.removal import delete, delete_state
from jtdesk.document.editing.reworking import reverse
from jtdesk.document.outline import OutlineItem, OutlineItemKind
from jtdesk.document.selection import Selection
from jtdesk.layout.movable_items import middle
from jtdesk.model.node import NodeKind
from jtdesk.ui.context import Context
from jtdesk.ui.findings.ask_finding import offer_kinds
from jtdesk.ui.outline.outline_list import INDENT, TEXT_LEFT, OutlineList
from jtdesk.ui.tables.panel import TablePanel
from jtdesk.ui.widgets.node_pickers import pick_new_arc, pick_preset, pick_split, pick_state
from jtdesk.ui.widgets.text_fields import InlineEditor
from jtdesk.ui.widgets.time_pickers import pick_delayed_arc


class KeyCommand(NamedTuple):
    key: str
    title: str
    run: Callable[[], object]


class OutlineCommands:
    def __init__(self, view: OutlineList, context: Context) -> None:
        self._list, self._context, self._document = view, context, context.document

    def of(self, item: OutlineItem | None) -> list[KeyCommand]:
        """The row's own commands first, then those of its node."""
        adding = [KeyCommand("N", "New node", self.add_node)]
        if item is None:
            return adding
        document, key = self._document, item.node
        shared = [
            KeyCommand("O", "Observe", self._popup(pick_state, key)),
            KeyCommand("F", "Other finding", self._popup(offer_kinds, key)),
            KeyCommand("S", "New state", partial(self._add_state, item)),
            KeyCommand("P", "Preset states", self._popup(pick_preset, key)),
        ]
        if document.network.node(key).is_continuous:
            del shared[1:]
        elif document.network.node(key).kind is NodeKind.UTILITY:
            shared.clear()
        if document.network.can_edit_arcs:
            shared[:0] = [
                KeyCommand("A", "Arc from", self._popup(pick_new_arc, key, True)),
                KeyCommand("C", "Arc to", self._popup(pick_new_arc, key, False)),
                KeyCommand("T", "Table", partial(self._open_table, item)),
            ]
        if document.network.timeline is not None:
            shared.append(
                KeyCommand("B", "From the step before", self._popup(pick_delayed_arc, key))
            )
        if key in document.shown_findings:
            shared.append(KeyCommand("R", "Retract", lambda: document.retract([key])))
        if item.kind is OutlineItemKind.NODE:
            return [*adding, *shared, *self._own(item)]
        return [*self._own(item), *adding, *shared]

    def _own(self, item: OutlineItem) -> list[KeyCommand]:
        document, key, other = self._document, item.node, item.other
        if item.kind is OutlineItemKind.NODE:
            return [
                KeyCommand("F2", "Rename", partial(self._rename, item)),
                KeyCommand("Del", "Delete", lambda: delete(document, Selection((key,)))),
                KeyCommand("Return", "Open or close", lambda: self._list.toggle(key)),
            ]
        if item.kind is OutlineItemKind.NUMBER:
            return [KeyCommand("Return", "Enter a value", self._popup(pick_state, key))]
        if item.kind is OutlineItemKind.TABLE:
            return [KeyCommand("Return", "Edit", partial(self._open_table, item))]
        if item.kind is not OutlineItemKind.STATE:
            other = document.network.original(other)
            return [
                KeyCommand(
                    "Return",
                    "Go there",
                    lambda: self._list.reveal(OutlineItem(OutlineItemKind.NODE, other)),
                ),
                KeyCommand("V", "Reverse", lambda: reverse(document, *item.arc)),
                KeyCommand("Del", "Delete", lambda: delete(document, Selection((), (item.arc,)))),
            ]
        node = document.network.node(key)
        position = node.state_positions[other]
        commands = [
            KeyCommand("Return", "Observe", lambda: document.toggle(key, other)),
            KeyCommand("F2", "Rename", partial(self._rename, item)),
            KeyCommand("Del", "Delete", lambda: delete_state(document, key, other)),
        ]
        if node.kind is NodeKind.CHANCE:
            commands += [
                KeyCommand("X", "Cause", lambda: states.toggle_cause(document, key, other)),
                KeyCommand("D", "Split", self._popup(pick_split, key, other)),
            ]
        move = partial(states.move, document, key, other)
        if position:
            commands.append(KeyCommand("Ctrl+Up", "Move up", partial(move, -1)))
        if len(pair := node.state_keys[position : position + 2]) == 2:
            commands += [
                KeyCommand("Ctrl+Down", "Move down", partial(move, 1)),
                KeyCommand("M", "Merge with next", lambda: states.merge(document, key, pair)),
            ]
        return commands

    def _popup(self, show: Callable[..., None], *details: object) -> Callable[[], None]:
        """A command that opens a popup below the current row."""
        return lambda: show(self._list, self._list.below_current(), self._document, *details)

    def add_node(self) -> None:
        """Adding the node and typing its first title are one undo step."""
        near = middle(self._context.canvas.in_sight())
        if (step := nodes.add(self._document, near)) is not None:
            self._rename(
                OutlineItem(OutlineItemKind.NODE, self._document.network.nodes[-1].key), step
            )

    def _add_state(self, item: OutlineItem) -> None:
        if (step := states.add(self._document, item.node)) is not None:
            state = self._document.network.node(item.node).state_keys[-1]
            self._rename(OutlineItem(OutlineItemKind.STATE, item.node, state), step)

    def _open_table(self, item: OutlineItem) -> None:
        self._document.select([item.own if item.kind is OutlineItemKind.TABLE else item.node])
        self._context.show_panel(TablePanel)

    def _rename(self, item: OutlineItem, step: Hashable = None) -> None:
        document, key, view = self._document, item.node, self._list
        view.reveal(item)
        view.setFocus()
        node, rect = document.network.node(key), view.row_rect(view.current_row)
        rect.adjust(TEXT_LEFT - 8, 0, -7, 0)
        if item.kind is OutlineItemKind.STATE:
            rect.adjust(INDENT, 0, 0, 0)
            name, rename = (
                node.state(item.other).label,
                partial(states.rename, document, key, item.other),
            )
        else:
            name, rename = node.label, partial(nodes.rename, document, key)
        InlineEditor(view.viewport(), rect, name, lambda text: rename(text, step))
