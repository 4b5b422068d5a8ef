"""Entering and retracting findings."""

from functools import partial

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication

from jtdesk.analysis.impossible_findings import Zero
from jtdesk.document.evidence.pasted_series import paste_series
from jtdesk.document.evidence.show_zeros import impossible_findings, lead_to_zero
from jtdesk.model.findings import Finding
from jtdesk.model.node import NodeKey, NodeKind
from jtdesk.ui.actions.action import (
    WITH_STATES,
    Action,
    Keys,
    has_nodes,
    has_time,
    network_action,
    node_action,
)
from jtdesk.ui.context import Context
from jtdesk.ui.findings.ask_finding import ask_finding, findings_on
from jtdesk.ui.findings.panel import EvidencePanel
from jtdesk.ui.tables.panel import TablePanel
from jtdesk.ui.widgets.finding_kinds import KINDS, ON_DECISIONS, kinds_for
from jtdesk.ui.widgets.picker import Choice, Picker

_TERMS = {
    "observe": "hard evidence, set evidence, observe, instantiate, condition on",
    "rule_out": "negative evidence, rule out, exclude",
    "report": "virtual evidence, likelihood evidence, uncertain evidence, likelihood ratio",
    "hold": "soft evidence, Jeffrey's rule, fixed probability, calibration",
    "force": "do-operator, do, intervention, intervene, causal effect",
}


def _node_kinds(kind: type[Finding]) -> tuple[NodeKind, ...]:
    return WITH_STATES if kind in ON_DECISIONS else (NodeKind.CHANCE,)


def _ask(kind: type[Finding], context: Context) -> None:
    document, canvas = context.document, context.canvas

    def about(key: NodeKey) -> None:
        if key not in document.selection.nodes:
            document.select([key])
        canvas.reveal(key)
        ask_finding(context.widget, canvas.below(key), document, key, kind)

    if document.selection.nodes:
        about(document.selection.nodes[-1])
    else:
        shown = document.network.originals
        nodes = [Choice(n.label, n.key) for n in shown if n.kind in _node_kinds(kind)]
        Picker(context.widget, canvas.mapToGlobal(QPoint(12, 12)), "Which node?", nodes, about)


def _entering(kind: type[Finding]) -> Action:
    named = KINDS[kind]
    return node_action(
        named.action,
        f"{named.menu_title}…",
        partial(_ask, kind),
        (named.key,),
        named.icon,
        kinds=_node_kinds(kind),
        terms=_TERMS.get(named.action, ""),
        is_enabled=lambda c: has_nodes(c) and kind in kinds_for(c.document.network),
    )


def _show_zero(context: Context, zero: Zero) -> None:
    context.show_panel(TablePanel).go_to(zero.node, *zero.cell or ())
    context.canvas.reveal(zero.node)


def _has_finding(context: Context) -> object:
    return context.document.shown_findings.keys() & context.document.selection.nodes


def _paste(context: Context, adds_steps: bool = False) -> None:
    paste_series(context.document, QApplication.clipboard().text(), adds_steps)


def _retract_series(context: Context) -> None:
    context.document.retract(findings_on(context.document, context.document.selection.nodes))


SERIES = (
    Action(
        "paste_series",
        "&Paste a series",
        _paste,
        ("Ctrl+Shift+V",),
        is_enabled=has_time,
        terms="time series, temporal evidence, measurements from a spreadsheet",
    ),
    Action(
        "paste_longer_series",
        "&Add steps and paste a series",
        partial(_paste, adds_steps=True),
        is_enabled=has_time,
    ),
    Action(
        "retract_series",
        "&Retract at every step",
        _retract_series,
        is_enabled=lambda c: has_time(c) and c.document.findings and c.document.selection.nodes,
    ),
)


TYPING = network_action(
    "type_finding",
    "&Type a finding",
    lambda c: c.show_panel(EvidencePanel),
    (Keys.Find,),
    terms="enter evidence",
)
ENTERING = tuple(map(_entering, KINDS))
RETRACTING = (
    node_action(
        "retract",
        "&Retract finding",
        lambda c: c.document.retract(c.document.selection.nodes),
        ("R",),
        kinds=WITH_STATES,
        is_enabled=_has_finding,
        terms="remove evidence, unobserve",
    ),
    Action(
        "clear_findings",
        "&Clear findings",
        lambda c: c.document.clear_findings(),
        ("Ctrl+Shift+R",),
        "eraser",
        "Clear findings",
        is_enabled=lambda c: c.document.findings,
        terms="clear evidence, reset evidence",
    ),
    Action(
        "findings_back",
        "Go &back in the findings",
        lambda c: c.document.go_in_findings(-1),
        ("Alt+Left",),
        is_enabled=lambda c: c.document.can_go_in_findings(-1),
    ),
    Action(
        "findings_forward",
        "Go f&orward in the findings",
        lambda c: c.document.go_in_findings(1),
        ("Alt+Right",),
        is_enabled=lambda c: c.document.can_go_in_findings(1),
    ),
    Action(
        "show_zero",
        "Show the &zero to blame",
        lambda c: lead_to_zero(c.document, partial(_show_zero, c)),
        is_enabled=lambda c: impossible_findings(c.document),
        terms="inconsistent evidence, impossible evidence",
        is_occasional=True,
    ),
)
