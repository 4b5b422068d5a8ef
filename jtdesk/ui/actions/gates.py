"""Adding a gate, or a plain child, below the selected nodes."""

from collections.abc import Callable, Collection
from dataclasses import replace
from functools import partial

from jtdesk.document.editing import nodes
from jtdesk.document.editing.kinds import new_utility
from jtdesk.model.node import Family, NodeKind
from jtdesk.model.recipes.logic import Logic, Rule
from jtdesk.model.recipes.noisy_max import NoisyMax
from jtdesk.ui.actions.action import WITH_STATES, Action, has_node, node_action
from jtdesk.ui.canvas.text_editors import name_new
from jtdesk.ui.context import Context
from jtdesk.ui.widgets.picker import Choice, Picker


def _add(title: str, make: nodes.MakeGate | None, context: Context) -> None:
    canvas, chosen = context.canvas, context.document.selection
    under = canvas.places.bounds(replace(chosen, notes=()))
    name_new(canvas, partial(nodes.add_below, context.document, under, chosen.nodes, title, make))


def _logic(rule: Rule, count: int = 2) -> nodes.MakeGate:
    return lambda family: replace(Logic.for_family(family, rule), count=count)


def _noisy_or(family: Family) -> NoisyMax:
    """By way of another gate, since a table over many inputs would be too large."""
    node = replace(family.node, definition=Logic.for_family(family))
    return NoisyMax.for_family(replace(family, node=node))


def _ask_count(context: Context) -> None:
    inputs = context.document.selection.nodes
    total = len(inputs)

    def offer(typed: str) -> list[Choice]:
        counts = [k for k in (*range(2, total + 1), 1) if str(k).startswith(typed.strip())]
        counts.sort(key=lambda k: str(k) != typed.strip())
        choices = [Choice(f"At least {k} of the {total}", k) for k in counts]
        return choices or [Choice(f"Type a number from 1 to {total}.", None)]

    def add(count: int) -> None:
        _add(f"{count} of {total} gate", _logic(Rule.AT_LEAST, count), context)

    Picker(context.widget, context.canvas.below(inputs[-1]), "How many must be true?", offer, add)


def _can_add(context: Context) -> bool:
    return has_node(context) and context.document.network.can_edit_arcs


def _action(
    name: str,
    title: str,
    run: Callable[[Context], None],
    key: str,
    kinds: Collection[NodeKind] = WITH_STATES,
) -> Action:
    return node_action(name, title, run, (key,), is_enabled=_can_add, kinds=kinds)


_AND = partial(_add, "AND gate", _logic(Rule.ALL))
_OR = partial(_add, "OR gate", _logic(Rule.ANY))
_NOISY_OR = partial(_add, "Noisy-OR", _noisy_or)
_UTILITY = partial(_add, "New utility", new_utility)

CHILDREN = (
    _action("add_effect", "New &child", partial(_add, "New node", None), "E"),
    _action("and_gate", "&AND gate: all of these", _AND, "Ctrl+Alt+A"),
    _action("or_gate", "&OR gate: any of these", _OR, "Ctrl+Alt+O"),
    _action("voting_gate", "&Voting gate: at least k of these n…", _ask_count, "Ctrl+Alt+V"),
    _action("noisy_gate", "&Noisy-OR: each of these may cause it", _NOISY_OR, "Ctrl+Alt+N"),
)
UTILITY_CHILD = replace(
    _action("utility_child", "Add a utility of t&hese nodes", _UTILITY, "Ctrl+Alt+U", ()),
    in_context=lambda c: any(n.kind is not NodeKind.CHANCE for n in c.document.network.nodes),
)
