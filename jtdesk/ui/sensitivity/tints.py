"""Tinting the nodes by how much they matter, for as long as the panel is in sight."""

from collections.abc import Callable

from jtdesk.analysis.sensitivity.study import Study
from jtdesk.document.document import Document, Update
from jtdesk.document.part import Part
from jtdesk.document.spotlight import Spotlight


class Tints:
    """Once the user puts them out, or something else takes the spotlight, they stay off."""

    def __init__(self, document: Document, part: Part[Study], changed: Callable[[], None]) -> None:
        self._document, self._part, self._changed = document, part, changed
        self.is_on = True
        self._lit: Spotlight | None = None
        document.listen(self._follow)

    def toggle(self) -> None:
        self.is_on = not self.is_on
        self._changed()

    def show(self) -> None:
        part, found, new = self._part, self._part.value, None
        is_due = self.is_on and part.is_wanted and not part.is_overdue
        if is_due and isinstance(found, Study) and found.tornado.shares:
            if not part.is_current:
                return
            network = found.network
            # No node is dimmed: one that does not matter yet may be the next finding.
            new = Spotlight(
                f"Tinted by effect on {found.target.label(network)}",
                frozenset(network.index),
                tints=found.tornado.shares,
            )
        old, self._lit = self._lit, new
        if new is not None or self._document.spotlight == old:
            self._document.light(new)

    def _follow(self, update: Update) -> None:
        if Update.SPOTLIGHT in update and self._document.spotlight != self._lit:
            self._lit = None
            # A change of structure puts out every spotlight, which is not the user's wish.
            if self._part.is_wanted and Update.MODEL not in update:
                self.is_on = False
                self._changed()
