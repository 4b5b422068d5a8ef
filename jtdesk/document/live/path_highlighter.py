"""Pointing out the paths of findings, or the most probable explanation, click after click."""

from typing import NamedTuple

from jtdesk.analysis.diagnosis.d_separation import ActivePaths
from jtdesk.analysis.diagnosis.full_diagnosis import Unavailable, most_probable
from jtdesk.document.background.scheduler import Priority
from jtdesk.document.beliefs.engine_cache import EngineWork
from jtdesk.document.document import Document
from jtdesk.document.highlight import Highlight
from jtdesk.document.live.query import LiveQuery, belief_query
from jtdesk.document.message import Message, Tone
from jtdesk.document.update import Update
from jtdesk.engine.engine import Engine
from jtdesk.model.network import Network
from jtdesk.model.node import NodeKey
from jtdesk.model.progress import Progress
from jtdesk.text.phrases import percent


class HighlightSubject(NamedTuple):
    target: NodeKey | None = None
    """The node that findings act on; None for the most probable explanation."""
    finding: NodeKey | None = None
    """None for all of them."""


EXPLANATION = HighlightSubject()


class PathHighlighter:
    """It goes on until it is toggled off, or something else takes the highlight or puts it out."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self.subject: HighlightSubject | None = None
        self._lit: Highlight | None = None
        document.listen(self._follow)
        self.query: LiveQuery[Highlight] = belief_query(
            document, lambda: self.subject, self._plan, Priority.SLOW_PANEL, "Looking…"
        )
        self.query.want(True)

    def toggle(self, subject: HighlightSubject) -> None:
        self.point_out(None if subject == self.subject else subject)

    def point_out(self, subject: HighlightSubject | None) -> None:
        self.subject = subject
        self.query.refresh()

    def show(self) -> None:
        """Bring the canvas in line with the query. A highlight that is overdue is put out."""
        value = None if self.query.is_overdue else self.query.value
        if isinstance(value, Unavailable):
            self.subject = None
            text = f"The most probable explanation cannot be shown. {value.reason}"
            self._document.tell(Message(text, Tone.WARNING))
            value = None
        old, self._lit = self._lit, value
        if value is not None or self._document.highlight == old:
            self._document.light(value)

    def _follow(self, update: Update) -> None:
        is_taken = Update.HIGHLIGHT in update and self._document.highlight != self._lit
        if self.subject is not None and (is_taken or Update.REPLACED in update):
            self._lit = None
            self.point_out(None)

    def _plan(self) -> EngineWork[Highlight] | None:
        network = self._document.unrolled
        if self.subject is None:
            return None
        target, finding = self.subject
        if target is None:
            return _explanation
        if target not in network.index or finding not in (None, *network.findings):
            self.subject = None
            return None
        return lambda _, network, progress: _paths(network, target, finding, progress)


def _explanation(engine: Engine, network: Network, progress: Progress) -> Highlight:
    states, probability = most_probable(engine, network.findings, list(network.index), progress)
    whole = Highlight(
        f"Most probable explanation ({percent(probability)})",
        frozenset(network.index),
        frozenset(network.arcs_or_edges()),
        states={node: state for node, state in states if state is not None},
    )
    return _on_the_model(whole, network)


def _paths(
    network: Network, target: NodeKey, finding: NodeKey | None, progress: Progress
) -> Highlight:
    paths, label = ActivePaths(network, network.findings, target), network.node(target).label
    acting = [key for key in network.findings if finding in (None, key) and paths.can_act(key)]
    arcs = set()
    for key in acting:
        progress.check()
        arcs |= paths.arcs(key)
    if finding is None:
        caption = f"How the findings act on {label}" if acting else f"No finding acts on {label}"
    else:
        name = network.node(finding).label
        caption = (
            f"How {name} acts on {label}" if acting else f"No open path from {name} to {label}"
        )
    ends = [target, *acting, *(() if finding is None else [finding])]
    return _on_the_model(Highlight(caption, frozenset(ends).union(*arcs), frozenset(arcs)), network)


def _on_the_model(lit: Highlight, network: Network) -> Highlight:
    """With time, the canvas has one card for all of a node's steps."""
    if (model := network.template) is None:
        return lit
    arcs = set()
    for parent, child in lit.arcs:
        key, step = model.locate(child)
        step = network.now if step is None else step
        arcs |= {(p, key) for p in model.node(key).parents if model.address(p, step) == parent}
    present = {node.key for node in network.present_nodes}
    states = {model.locate(at)[0]: state for at, state in lit.states.items() if at in present}
    nodes = frozenset(model.locate(each)[0] for each in lit.nodes)
    return Highlight(lit.caption, nodes, frozenset(arcs), states=states)
