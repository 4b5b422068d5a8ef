"""The table of what the canvas paints, from the bottom up."""

from jtdesk.ui.canvas.paint_arcs import paint_arc_labels, paint_arcs, paint_crossings
from jtdesk.ui.canvas.paint_cards import paint_cards
from jtdesk.ui.canvas.paint_groups_and_notes import (
    paint_group_titles,
    paint_notes,
    paint_open_groups,
)
from jtdesk.ui.canvas.paint_guides import (
    paint_grid,
    paint_handles,
    paint_highlight,
    paint_hint,
    paint_outlines,
)
from jtdesk.ui.canvas.paint_open_card import paint_open_card

BACKDROP = paint_grid, paint_hint, paint_open_groups, paint_notes, paint_arcs, paint_arc_labels
"""These show no beliefs, and no findings but forced ones, so their picture outlasts a click."""
LAYERS = (
    paint_group_titles,
    paint_cards,
    paint_crossings,
    paint_highlight,
    paint_outlines,
    paint_open_card,
    paint_handles,
)
