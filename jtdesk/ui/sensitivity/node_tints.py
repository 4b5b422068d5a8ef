"""The nodes' tints and the beliefs' error bars, for as long as the panel is in sight."""

from collections.abc import Callable
from dataclasses import replace

from jtdesk.analysis.sensitivity.summary import SensitivitySummary
from jtdesk.document.document import Document
from jtdesk.document.highlight import Highlight
from jtdesk.document.live.query import LiveQuery
from jtdesk.document.update import Update
from jtdesk.layout.card_content import Span
from jtdesk.model.node import NodeKey, StateKey


class NodeTints:
    """The tints stay off once the user clears them, or another highlight replaces them."""

    def __init__(
        self, document: Document, query: LiveQuery[SensitivitySummary], changed: Callable[[], None]
    ) -> None:
        self._document, self._query, self._changed = document, query, changed
        self.is_on = True
        self._highlight: Highlight | None = None
        document.listen(self._follow)
        query.listeners.append(self._drop_old_intervals)

    def toggle(self) -> None:
        self.is_on = not self.is_on
        self._changed()

    def show(self) -> None:
        query, found, new = self._query, self._query.value, None
        is_due = self.is_on and query.is_wanted and not query.is_overdue
        if is_due and isinstance(found, SensitivitySummary) and found.tornado.shares:
            if not query.is_current:
                return
            model, tints = self._document.network, dict[NodeKey, float]()
            for address, share in found.tornado.shares.items():
                key = model.original(address)
                tints[key] = max(tints.get(key, 0), share)
            # No node is dimmed: one that does not matter yet may be the next finding.
            new = Highlight(
                f"Tinted by effect on {found.target.label(found.network)}",
                frozenset(model.index),
                tints=tints,
                intervals=_intervals(found),
            )
        old, self._highlight = self._highlight, new
        if new is not None or self._document.highlight == old:
            self._document.light(new)

    def _drop_old_intervals(self) -> None:
        """Tints may lag for a moment, but a new belief must not be shown with an old error bar."""
        if self._highlight is not None and self._highlight.intervals and not self._query.is_current:
            self._highlight = replace(self._highlight, intervals={})
            self._document.light(self._highlight)

    def _follow(self, update: Update) -> None:
        if Update.HIGHLIGHT in update and self._document.highlight != self._highlight:
            self._highlight = None
            # A change of structure clears every highlight, which is not the user's wish.
            if self._query.is_wanted and Update.MODEL not in update:
                self.is_on = False
                self._changed()


def _intervals(study: SensitivitySummary) -> dict[tuple[NodeKey, StateKey], Span]:
    found = {}
    for bar in study.error_bars:
        if bar.weakest:
            node, at = study.network.node(bar.target.node), bar.target.position(study.network)
            low, high = found[node.key, node.state_keys[at]] = bar.interval
            if len(node.states) == 2:
                found[node.key, node.state_keys[1 - at]] = 1 - high, 1 - low
    return found
