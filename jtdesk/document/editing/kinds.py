"""Changing a node's kind, and how a utility is defined."""

from dataclasses import replace

from jtdesk.document.document import Document
from jtdesk.document.editing.effect_messages import has_numbers
from jtdesk.document.editing.reworking import expectation_effects
from jtdesk.document.message import Message, Tone
from jtdesk.model.decisions.terms import utility_rows
from jtdesk.model.decisions.utility import UTILITY_STATES, UtilityTable
from jtdesk.model.decisions.utility_formula import UtilityFormula
from jtdesk.model.edits.kinds import change_kind
from jtdesk.model.edits.numbers import define
from jtdesk.model.network import Network
from jtdesk.model.node import Definition, Family, NodeKey, NodeKind
from jtdesk.text.phrases import joined

_NEXT = {
    NodeKind.CHANCE: "a chance node. Fill in its table.",
    NodeKind.DECISION: "a decision. Its parents are known when it is made.",
    NodeKind.UTILITY: "a utility. Type how good each outcome is in the Table panel.",
}


def new_utility(family: Family) -> Definition:
    """The sum of its parents if they are utilities, or else a table to fill in."""
    if not any(parent.kind is NodeKind.UTILITY for parent in family.parents):
        family.check_size()
        return UtilityTable.unfilled(family.row_count)
    family = replace(family, node=replace(family.node, states=UTILITY_STATES))
    return UtilityFormula.weighted([1] * len(family.parents), family)


def set_kind(document: Document, key: NodeKey, kind: NodeKind) -> None:
    old, node = document.network, document.network.node(key)
    label = f"Make {node.label} a {kind.value} node"
    if kind is node.kind or not document.edit(label, lambda now: change_kind(now, key, kind)):
        return
    new = document.network
    losses = {
        "its numbers": has_numbers(node),
        "its finding": key in old.findings and key not in new.findings,
        "its mark as a check": node.check is not None,
        "its mark as a cause": bool(node.cause_states),
    }
    lost = joined([what for what, is_lost in losses.items() if is_lost])
    notes = [f"It lost {lost}."] if lost else []
    notes += [f"{each[0].upper()}{each[1:]}." for each in expectation_effects(old, new)]
    text = " ".join([f"“{node.label}” is now {_NEXT[kind]}", *notes])
    document.tell(Message(text, Tone.NOTE, remedy="undo"))


def redefine_utility(document: Document, key: NodeKey) -> None:
    """A formula becomes its table, and a table makes way for a formula."""
    node = document.network.node(key)
    is_table = isinstance(node.definition, UtilityTable)

    def redefined(network: Network) -> Network:
        family = network.family(key)
        if is_table:
            return define(network, key, UtilityFormula.written("", family))
        family.check_size()
        result = define(network, key, UtilityTable.unfilled(family.row_count))
        if node.definition.problem is not None:
            return result
        return define(network, key, UtilityTable.of(utility_rows(network, key)))

    what = "a formula" if is_table else "a table"
    if (
        document.edit(f"Define {node.label} by {what}", redefined)
        and is_table
        and has_numbers(node)
    ):
        text = f"“{node.label}” now needs a formula, in place of its table."
        document.tell(Message(text, Tone.NOTE, remedy="undo"))
