"""Places, colours, notes and groups."""

from jtdesk.files.native import schema
from jtdesk.files.native.database import Records, by_owner
from jtdesk.model.diagram_layout import Diagram, Group, Note
from jtdesk.model.network import Network


def write(network: Network) -> Records:
    diagram = network.diagram
    # A layout that was under way may have placed a node that has since been deleted.
    grouped = (key for group in diagram.groups for key in group.nodes)
    if (
        deleted := {*diagram.positions, *diagram.colours, *grouped, *diagram.compact}
        - network.index.keys()
    ):
        diagram = diagram.without(deleted)
    groups = list(enumerate(diagram.groups))
    return {
        schema.place: [(key, *point) for key, point in diagram.positions.items()],
        schema.node_colour: list(diagram.colours.items()),
        schema.compact_node: [(key,) for key in sorted(diagram.compact)],
        schema.note: [
            (at, note.key, note.text, *note.centre, note.width)
            for at, note in enumerate(diagram.notes)
        ],
        schema.node_group: [(at, g.key, g.title, g.colour, g.collapsed) for at, g in groups],
        schema.group_member: [(at, key) for at, group in groups for key in sorted(group.nodes)],
    }


def read(records: Records) -> Diagram:
    members = by_owner(records[schema.group_member])
    return Diagram(
        positions={key: (x, y) for key, x, y in records[schema.place]},
        colours=dict(records[schema.node_colour]),
        compact=frozenset(key for (key,) in records[schema.compact_node]),
        notes=tuple(
            Note(key, text, (x, y), width) for _, key, text, x, y, width in records[schema.note]
        ),
        groups=tuple(
            Group(key, title, frozenset(node for (node,) in members[at]), colour, collapsed)
            for at, key, title, colour, collapsed in records[schema.node_group]
        ),
    )
