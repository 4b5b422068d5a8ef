"""The titles, comments, positions, colours, text boxes and submodels of an XDSL file."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from jtdesk.files.formats.conventions import GENIE_NODE_COLOUR, GENIE_SUBMODEL_COLOUR, XDSL_APP
from jtdesk.files.formats.unique_names import UniqueNames
from jtdesk.files.formats.writing.export import Export
from jtdesk.files.formats.writing.identifiers import NameRule
from jtdesk.files.formats.writing.positions import Pixel, pixel_positions
from jtdesk.files.formats.writing.text import xml
from jtdesk.model.node import Node, NodeKey
from jtdesk.text.phrases import quoted

IDENTIFIERS = NameRule(r"[^\W\d_]\w*", is_ascii=False)

_FONT = '    <font color="000000" name="Arial" size="8" />'
_ESCAPES = str.maketrans({"\\": "\\\\", "\n": "\\n", "\t": "\\t"})
_NODE_REACH = (50, 24)
_LINE_REACH = 8
_BAND = 120
"""The width of the plate's bands for anchors and terminal nodes."""
_ROW = 70


def comment(export: Export, tag: str, text: str) -> Iterator[str]:
    if text:
        yield f"    <{tag}>{xml(export.text(text).translate(_ESCAPES))}</{tag}>"


def write_diagram(export: Export, places: Mapping[NodeKey, str]) -> Iterator[str]:
    network = export.network
    positions = pixel_positions(network, place_all=True)
    title = xml(export.text(network.title))
    yield f'<extensions>\n<genie version="1.0" app="{XDSL_APP}" name="{title}">'
    yield from comment(export, "comment", network.description)
    groups = [group for group in network.diagram.groups if group.nodes.isdisjoint(places)]
    for group in network.diagram.groups if places else ():
        if not group.nodes.isdisjoint(places):
            export.notices.add("Groups on GeNIe's plate were left out", quoted(group.title))
    if places:
        (left, top, right, bottom), centres = _plate(positions.nodes, places)
        positions = replace(positions, nodes=centres)
        bands = f'leftwidth="{_BAND}" rightwidth="{_BAND}"'
        yield f"  <plate {bands}>{left} {top} {right} {bottom}</plate>"
    grouped = {key for group in groups for key in group.nodes}
    for node in network.nodes:
        if node.key not in grouped:
            yield from _node(export, node, positions.nodes[node.key])
    namer = UniqueNames(network.by_name)
    for group in groups:
        members = sorted(group.nodes, key=network.index.__getitem__)
        xs, ys = zip(*([positions.nodes[key] for key in members] or [(0, 0)]), strict=True)
        centre = (min(xs) + max(xs)) // 2, (min(ys) + max(ys)) // 2
        yield f'  <submodel id="{namer.claim(IDENTIFIERS.nearest(group.title, "group"))}">'
        yield from _icon(export, group.title, group.colour or GENIE_SUBMODEL_COLOUR, centre)
        for key in members:
            yield from _node(export, network.node(key), positions.nodes[key])
        yield "  </submodel>"
    for note in network.diagram.notes:
        if note.text:
            reach = round(note.width / 2), _LINE_REACH * (note.text.count("\n") + 2)
            yield "  <textbox>"
            yield from comment(export, "caption", note.text)
            yield from (_FONT, _position(positions.notes[note.key], reach), "  </textbox>")
    yield "</genie>\n</extensions>"


def _plate(
    centres: Mapping[NodeKey, Pixel], places: Mapping[NodeKey, str]
) -> tuple[tuple[int, int, int, int], dict[NodeKey, Pixel]]:
    """Its edges, and the nodes' centres once each lies in the part that gives its type."""
    xs, ys = zip(*(at for key, at in centres.items() if places.get(key) == "plate"), strict=True)
    left, top, right = min(xs) - 2 * _BAND, min(ys) - _ROW, max(xs) + 2 * _BAND
    moved, bottom = dict(centres), max(ys) + _ROW
    for place, x in (("anchor", left + _BAND // 2), ("terminal", right - _BAND // 2)):
        for row, key in enumerate((key for key in centres if places.get(key) == place), 1):
            moved[key], bottom = (x, top + row * _ROW), max(bottom, top + (row + 1) * _ROW)
    wide, high = _NODE_REACH
    others = {key: at for key, at in centres.items() if key not in places}
    floor = max([bottom, *(y for _, y in others.values())]) + _ROW
    for key, (x, y) in others.items():
        if left - wide < x < right + wide and top - high < y < bottom + high:
            moved[key] = x, floor + y - top + _ROW
    across, down = max(-left, 0), max(-top, 0)
    edges = left + across, top + down, right + across, bottom + down
    return edges, {key: (x + across, y + down) for key, (x, y) in moved.items()}


def _node(export: Export, node: Node, centre: Pixel) -> Iterator[str]:
    colour = export.network.diagram.colours.get(node.key, GENIE_NODE_COLOUR)
    yield f'  <node id="{node.name}">'
    yield from _icon(export, node.label, colour, centre)
    yield from comment(export, "comment", node.description)
    yield from comment(export, "question", node.check.question if node.check else "")
    yield "  </node>"


def _icon(export: Export, title: str, colour: str, centre: Pixel) -> Iterator[str]:
    yield f"    <name>{xml(export.text(title))}</name>"
    yield f'    <interior color="{colour.lstrip("#")}" />\n    <outline color="000080" />'
    yield from (_FONT, _position(centre, _NODE_REACH))


def _position(centre: Pixel, reach: Pixel) -> str:
    (x, y), (across, down) = centre, reach
    return f"    <position>{x - across} {y - down} {x + across} {y + down}</position>"
