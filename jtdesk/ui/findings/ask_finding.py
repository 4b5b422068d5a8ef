"""Opening the right popup for a finding of any kind."""

from collections.abc import Collection
from functools import partial

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QWidget

from jtdesk.document.document import Document
from jtdesk.document.editing.states import observe
from jtdesk.document.message import Message
from jtdesk.model.findings import Finding, Force, Is
from jtdesk.model.node import NodeKey, NodeKind
from jtdesk.ui.findings.form_popup import FindingForm
from jtdesk.ui.findings.forms import HoldForm, IsNotForm, ReportForm
from jtdesk.ui.widgets.finding_kinds import KINDS, ON_DECISIONS, kinds_for
from jtdesk.ui.widgets.menus import popup_menu
from jtdesk.ui.widgets.node_pickers import pick_state
from jtdesk.ui.widgets.picker import Choice, Picker

_FORMS: tuple[type[FindingForm], ...] = IsNotForm, ReportForm, HoldForm


def ask_finding(
    parent: QWidget, at: QPoint, document: Document, key: NodeKey, kind: type[Finding]
) -> None:
    """The popup is filled in with the node's finding, if that is of this kind."""
    node = document.network.node(key)
    if node.is_continuous and kind is not Is:
        text = f"“{node.label}” is continuous, so its finding is a value or a range."
        document.tell(Message(text))
    elif kind is Is:
        pick_state(parent, at, document, key)
    elif kind is Force:
        _pick_forced(parent, at, document, key)
    else:
        next(form for form in _FORMS if form.kind is kind)(parent, at, document, key)


def offer_kinds(parent: QWidget, at: QPoint, document: Document, key: NodeKey) -> None:
    ask = partial(ask_finding, parent, at, document, key)
    node = document.network.node(key)
    offered = [Is] if node.is_continuous else kinds_for(document.network)
    if node.kind is NodeKind.DECISION:
        offered = [*ON_DECISIONS]
    kinds = {f"{KINDS[kind].title}…": partial(ask, kind) for kind in offered}
    retract = partial(document.retract, [key]) if document.finding_on(key) else None
    entries = {**kinds, "Retract finding": retract}
    if document.network.is_timed(node):
        series = findings_on(document, [document.network.locate(key)[0]])
        entries["Retract at every step"] = partial(document.retract, series) if series else None
    popup_menu(parent, at, entries)


def findings_on(document: Document, keys: Collection[NodeKey]) -> list[NodeKey]:
    """The addresses of these nodes' findings."""
    return [at for at in document.findings if document.network.locate(at)[0] in keys]


def _pick_forced(parent: QWidget, at: QPoint, document: Document, key: NodeKey) -> None:
    node, old = document.network.node(key), document.finding_on(key)
    choices = [
        Choice(state.label, Force(state.key), icon=KINDS[Force].icon) for state in node.states
    ]
    current = node.state_positions[old.state] if isinstance(old, Force) else 0
    if isinstance(old, Force):
        choices[current] = choices[current]._replace(note="retract")

    def pick(finding: Force) -> None:
        if finding == old:
            document.retract([key])
        else:
            observe(document, key, finding)

    Picker(parent, at, f"{KINDS[Force].title}…", choices, pick, current)
