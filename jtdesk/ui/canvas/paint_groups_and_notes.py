"""Painting groups and notes."""

from collections.abc import Iterable, Iterator

from PySide6.QtGui import QPainter, QTransform

from jtdesk.layout.card_sizes import GROUP_HEADER
from jtdesk.layout.geometry import meeting
from jtdesk.layout.group_and_note_shapes import (
    group_frame,
    group_header,
    group_title,
    note_frame,
    note_text,
)
from jtdesk.layout.movable_items import Box, size_of
from jtdesk.layout.shapes import Shape
from jtdesk.model.diagram_layout import Group, Note
from jtdesk.ui.canvas.diagram_view import DiagramView
from jtdesk.ui.canvas.paint_distant_cards import DIMMED
from jtdesk.ui.canvas.paint_shapes import paint_shapes, text_width
from jtdesk.ui.widgets.theme import colours

_LEAST_TITLED_PIXELS = 40
_OUT_OF_SIGHT = 60
"""Frames are cut this far beyond the canvas, since very large shapes are slow to draw."""


def paint_open_groups(painter: QPainter, canvas: DiagramView) -> None:
    for group, box in _groups_in_sight(canvas, is_collapsed=False):
        right, bottom = canvas.width() + _OUT_OF_SIGHT, canvas.height() + _OUT_OF_SIGHT
        left, top = max(box[0], -_OUT_OF_SIGHT), max(box[1], -_OUT_OF_SIGHT)
        inside = left, top, min(box[2], right), min(box[3], bottom)
        is_selected = group.key in canvas.document.selection.groups
        # A smooth fill of so large a shape is slow, and so faint a one needs none.
        for shape in group_frame(group, inside, canvas.camera.scale, is_selected):
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, shape.fill is None)
            paint_shapes(painter, [shape], colours())
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)


def paint_group_titles(painter: QPainter, canvas: DiagramView) -> None:
    """Those of open groups, and then the collapsed groups whole. They lie over the arcs."""
    for group, box in _groups_in_sight(canvas, is_collapsed=False):
        _paint_title(painter, canvas, group, box)
    for group, box in _groups_in_sight(canvas, is_collapsed=True):
        is_dimmed = canvas.emphasis.dimmed[canvas.places.positions(group.nodes)].all()
        painter.setOpacity(DIMMED if is_dimmed else 1)
        paint_shapes(painter, group_frame(group, box, canvas.camera.scale), colours())
        _paint_title(painter, canvas, group, box)
    painter.setOpacity(1)


def _groups_in_sight(canvas: DiagramView, is_collapsed: bool) -> Iterator[tuple[Group, Box]]:
    """With their boxes in the widget."""
    places = canvas.places
    for key in meeting(places.groups, canvas.in_sight()):
        group = places.network.diagram.groups_by_key[key]
        if group.collapsed == is_collapsed:
            yield group, canvas.camera.screen_box(places.groups[key])


def _paint_title(painter: QPainter, canvas: DiagramView, group: Group, box: Box) -> None:
    """When zoomed out, the title stands above the group at a size that can be read."""
    camera, width = canvas.camera, size_of(box)[0]
    if camera.is_near:
        network, findings = canvas.places.network, canvas.document.shown_findings
        header = group_header(group, width / camera.text_scale, network, findings, text_width)
        # Text that is held at a legible size grows away from the cards.
        rise = 0 if group.collapsed else (camera.text_scale - camera.scale) * GROUP_HEADER
        _paint_within(painter, (box[0], box[1] - rise, *box[2:]), camera.text_scale, header)
    elif width >= _LEAST_TITLED_PIXELS:
        scale = camera.text_scale
        title = group_title(group, (0, -19, width / scale, -1), text_width)
        _paint_within(painter, box, scale, title)


def paint_notes(painter: QPainter, canvas: DiagramView) -> None:
    places = canvas.places
    for key in meeting(places.notes, canvas.in_sight()):
        paint_note(painter, canvas, places.network.diagram.notes_by_key[key], places.notes[key])


def paint_note(painter: QPainter, canvas: DiagramView, note: Note, place: Box) -> None:
    camera, is_selected = canvas.camera, note.key in canvas.document.selection.notes
    box = camera.screen_box(place)
    paint_shapes(painter, [note_frame(box, camera.scale, is_selected)], colours())
    if camera.is_near:
        _paint_within(painter, box, camera.scale, note_text(note))


def _paint_within(painter: QPainter, box: Box, scale: float, shapes: Iterable[Shape]) -> None:
    painter.setTransform(QTransform(scale, 0, 0, scale, *box[:2]))
    paint_shapes(painter, shapes, colours())
    painter.resetTransform()
