"""Making time, and moving through it."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QPoint

from jtdesk.document.editing.time import toggle_delay, toggle_static
from jtdesk.model.time_rules import definers
from jtdesk.ui.actions.action import Action, has_node, has_time, node_action, selected_nodes
from jtdesk.ui.context import Context
from jtdesk.ui.tables.panel import TablePanel
from jtdesk.ui.widgets.time_pickers import pick_delayed_arc, pick_steps, with_timeline

_TERMS = "time, temporal, dynamic Bayesian network, DBN, time slices"


def _from_before(context: Context) -> None:
    document, chosen = context.document, context.document.selection
    if chosen.node is not None:
        pick_delayed_arc(context.widget, context.canvas.below(chosen.node), document, chosen.node)
    else:
        at = context.canvas.below(chosen.arcs[0][1])
        with_timeline(context.widget, at, document, partial(toggle_delay, document, chosen.arcs[0]))


def _can_delay(context: Context) -> bool:
    document = context.document
    is_chosen = has_node(context) or len(document.selection.arcs) == 1
    return is_chosen and document.network.can_edit_arcs


def _is_delayed(context: Context) -> bool:
    network, chosen = context.document.network, context.document.selection
    return not chosen.nodes and any(network.node(parent).clone for parent, _ in chosen.arcs)


def _set_steps(context: Context) -> None:
    at = context.canvas.mapToGlobal(QPoint(context.canvas.width() // 3, 40))
    pick_steps(context.widget, at, context.document)


def _tables(context: Context) -> list[int]:
    network, key = context.document.network, context.document.selection.node
    return [] if key is None else [node.key for node in definers(network, network.node(key))]


def _show_other_table(context: Context) -> None:
    keys, shown = _tables(context), context.document.selection.table_node
    context.document.select([keys[keys.index(shown) - 1] if shown in keys else keys[0]])
    context.show_panel(TablePanel).setFocus()


def _turn(by: int, context: Context) -> None:
    moment = context.document.moment
    context.document.show(replace(moment, step=max(moment.step + by, 0)))


def _toggle_filter(context: Context) -> None:
    moment = context.document.moment
    context.document.show(replace(moment, is_filtered=not moment.is_filtered))


_time_action = partial(Action, is_enabled=has_time, on_canvas=True)

MAKING_TIME = (
    Action(
        "add_time",
        "Add time…",
        _set_steps,
        is_enabled=lambda c: c.document.network.can_edit_arcs and not has_time(c),
        is_occasional=True,
        terms=f"{_TERMS}, steps of time, years, months, weeks, days, seasons, horizon",
    ),
    node_action(
        "from_before",
        "From the step &before",
        _from_before,
        ("T",),
        is_enabled=_can_delay,
        is_checked=_is_delayed,
        in_context=has_time,
        terms=f"{_TERMS}, delayed arc, lag, feedback loop, previous year, month before",
    ),
)
TIME = (
    Action(
        "set_steps",
        "Number and name of &steps…",
        _set_steps,
        is_enabled=has_time,
        terms=f"{_TERMS}, steps of time, years, months, horizon, remove time",
    ),
    Action(
        "outside_time",
        "&Outside time",
        lambda c: toggle_static(c.document, c.document.selection.nodes),
        is_enabled=lambda c: has_time(c) and has_node(c),
        is_checked=lambda c: has_node(c) and all(node.is_static for node in selected_nodes(c)),
        in_context=has_time,
        terms="static, constant, fixed, once, contemporal",
    ),
    Action(
        "first_table",
        "&Table of the first or later steps",
        _show_other_table,
        is_enabled=lambda c: len(_tables(c)) > 1,
        terms="initial, transition",
    ),
    _time_action("next_step", "&Next step of time", partial(_turn, 1), (".",)),
    _time_action("previous_step", "&Previous step of time", partial(_turn, -1), (",",)),
    _time_action(
        "known_then",
        "As &known then",
        _toggle_filter,
        is_checked=lambda c: c.document.moment.is_filtered,
        terms="filtering, smoothing",
    ),
)
