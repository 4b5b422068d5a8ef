"""The table of gestures. The first that takes a press gets it."""

from jtdesk.ui.canvas.gestures.add_node import AddNode
from jtdesk.ui.canvas.gestures.collapse_group import Fold
from jtdesk.ui.canvas.gestures.draw_arc import DrawArc
from jtdesk.ui.canvas.gestures.gesture import Gesture
from jtdesk.ui.canvas.gestures.move import Move
from jtdesk.ui.canvas.gestures.move_arc import MoveArc
from jtdesk.ui.canvas.gestures.observe import Observe
from jtdesk.ui.canvas.gestures.pan import Pan
from jtdesk.ui.canvas.gestures.rename import Rename
from jtdesk.ui.canvas.gestures.rubber_band import RubberBand
from jtdesk.ui.canvas.gestures.widen_note import WidenNote

GESTURES: tuple[type[Gesture], ...] = (
    Pan,
    AddNode,
    Rename,
    DrawArc,
    MoveArc,
    Observe,
    Fold,
    WidenNote,
    Move,
    RubberBand,
)
