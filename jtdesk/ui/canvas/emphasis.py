"""Which cards and arcs are selected, highlighted or dimmed."""

from functools import cached_property

import numpy as np

from jtdesk.document.document import Document
from jtdesk.layout.geometry import Geometry
from jtdesk.model.arrays import Flags


class Emphasis:
    """Valid until the document changes. Flags are in the order of the geometry's cards or arcs."""

    def __init__(self, document: Document, places: Geometry) -> None:
        self._document, self._places = document, places

    @cached_property
    def selected(self) -> Flags:
        return self._places.mask(self._document.selection.nodes)

    @cached_property
    def observed(self) -> Flags:
        return self._places.mask(self._document.shown_findings)

    @cached_property
    def lit(self) -> Flags:
        highlight = self._document.highlight
        return self._places.mask(highlight.lit if highlight else ())

    @cached_property
    def dimmed(self) -> Flags:
        return ~self.lit & self.lit.any()

    @cached_property
    def selected_arcs(self) -> Flags:
        return self._places.arc_mask(self._document.selection.arcs)

    @cached_property
    def lit_arcs(self) -> Flags:
        highlight = self._document.highlight
        return self._places.arc_mask(highlight.arcs if highlight else ())

    @cached_property
    def dimmed_arcs(self) -> Flags:
        """If the highlight names no arcs, those between its nodes are not dimmed."""
        if self.lit_arcs.any():
            return ~self.lit_arcs
        return np.asarray(self.dimmed[self._places.ends].any(axis=1))

    @cached_property
    def dashed_arcs(self) -> Flags:
        return self._places.dashed_arcs()

    @cached_property
    def cut_arcs(self) -> Flags:
        return self._places.cut_arcs(self._document.shown_findings)
