"""The table of what the canvas paints, from the bottom up."""

from jtdesk.ui.canvas.paint_arcs import paint_arcs
from jtdesk.ui.canvas.paint_cards import paint_cards
from jtdesk.ui.canvas.paint_marks import paint_hint, paint_hover, paint_outlines
from jtdesk.ui.canvas.paint_spotlight import paint_spotlight

LAYERS = (
    paint_hint,
    paint_arcs,
    paint_cards,
    paint_spotlight,
    paint_outlines,
    paint_hover,
)
