"""Netica's DNE."""

from collections import defaultdict
from collections.abc import Iterator

from jtdesk.files.formats.conventions import COLOUR_SET, FORMER_NAMES, GROUP_SET, SAVED_FINDINGS
from jtdesk.files.formats.unique_names import UniqueNames
from jtdesk.files.formats.writing.export import Dialect, Export
from jtdesk.files.formats.writing.identifiers import WORD, NameRule
from jtdesk.files.formats.writing.losses import Holds
from jtdesk.files.formats.writing.numeric_states import counts_of, levels_of
from jtdesk.files.formats.writing.positions import Pixel, pixel_positions
from jtdesk.files.formats.writing.text import nested, number_list, row_texts, string
from jtdesk.model.findings import Evidence, Finding, Is, state_weights
from jtdesk.model.node import Node, NodeKind
from jtdesk.model.recipes.deterministic import Deterministic
from jtdesk.text.phrases import quoted

_NAMES = NameRule(WORD, longest=30)
_LACKS = Holds.FACTORS | Holds.ROLES | Holds.CONTINUOUS
# One of Netica's two solvers needs every arc of no forgetting.
_LACKS |= Holds.COMBINED_UTILITIES | Holds.NO_FORGETTING
DIALECT = Dialect(~_LACKS, _NAMES, _NAMES)

_NodeSet = tuple[str, list[str], str | None]
"""A name, the members and a colour."""


def write(export: Export) -> Iterator[str]:
    network, positions = export.network, pixel_positions(export.network)
    sets = list(_node_sets(export))
    findings = _saved_findings(export)
    yield "// ~->[DNET-1]->~"
    yield f"bnet {_NAMES.nearest(network.title or 'unknown', 'net')[: _NAMES.longest]} {{"
    yield from _texts(export, title=network.title, comment=network.description)
    yield "visual V1 {\n  defdispform = BELIEFBARS;\n  nodelabeling = TITLE;"
    for name, _, colour in sets:
        if colour:
            yield f"  NodeSet {name} {{Color = 0x{colour[1:]};}};"
    yield "  };"
    for node in export.parents_before_children("Netica"):
        kind = "NATURE" if node.kind is NodeKind.CHANCE else node.kind.name
        yield f"node {node.name} {{\n  kind = {kind};"
        yield from _states(export, node)
        yield from _definition(export, node)
        yield from _texts(export, title=node.title, comment=node.description, units=node.unit)
        if node.key in findings:
            yield from _finding(node, findings[node.key])
        if former := export.former_names(node):
            yield f"  user U1 {{\n    {FORMER_NAMES} = {string(former)};\n    }};"
        yield from _closing(positions.nodes.get(node.key))
    namer = UniqueNames(network.by_name)
    for note in network.diagram.notes:
        yield f"node {namer.claim('TITLE')} {{\n  kind = CONSTANT;\n  discrete = FALSE;"
        yield "  parents = ();"
        yield from _texts(export, title=note.text)
        yield from _closing(positions.notes[note.key])
    for name, members, _ in sets:
        yield f"NodeSet {name} {{Nodes = ({', '.join(members)});}};"
    yield "};"


def _texts(export: Export, **texts: str) -> Iterator[str]:
    for name, text in texts.items():
        if text:
            yield f"  {name} = {_string(export, text)};"


def _string(export: Export, text: str) -> str:
    """A DNE file is ASCII. Netica spells out any other text as the bytes of marked UTF-16."""
    text = export.text(text)
    if text.isascii():
        return string(text)
    data = f"\ufeff{text}".encode("utf-16-le")
    spelt = (chr(byte) if bytes([byte]).isalnum() else f"\\{byte:02X}" for byte in data)
    return f'"{"".join(spelt)}"'


def _closing(centre: Pixel | None) -> Iterator[str]:
    if centre is not None:
        yield f"  visual V1 {{\n    center = {centre};\n    }};"
    yield "  };"


def _states(export: Export, node: Node) -> Iterator[str]:
    if node.kind is NodeKind.UTILITY:
        yield "  discrete = FALSE;"
        return
    levels = levels_of(node, export.notices, must_rise=False)
    yield f"  discrete = {'FALSE' if levels and levels.are_edges else 'TRUE'};"
    yield f"  states = ({', '.join(node.state_names)});"
    if any(state.title for state in node.states):
        titles = (_string(export, state.title) for state in node.states)
        yield f"  statetitles = ({', '.join(titles)});"
    if levels:
        yield f"  levels = ({number_list(levels.numbers, ', ').replace('inf', 'INFINITY')});"


def _definition(export: Export, node: Node) -> Iterator[str]:
    parents = export.parents(node)
    sizes = [len(parent.states) for parent in parents]
    yield f"  parents = ({', '.join(parent.name for parent in parents)});"
    if node.kind is NodeKind.DECISION:
        return
    if results := _results(export, node):
        yield "  chance = DETERMIN;"
        yield f"  functable = {nested(results, sizes or [1], ',', '    ')};"
        return
    rows = (f"({row})" for row in row_texts(export.rows(node), ", "))
    yield "  chance = CHANCE;"
    yield f"  probs = {nested(rows, sizes, ',', '    ')};"
    if (counts := counts_of(node)) is not None:
        yield f"  numcases = {nested(row_texts(counts), sizes, ',', '    ')};"


def _results(export: Export, node: Node) -> list[str]:
    """For each row, of a node that leaves nothing to chance."""
    if node.kind is NodeKind.UTILITY:
        return [text.replace("-inf", "@imposs") for text in row_texts(export.rows(node))]
    if isinstance(node.definition, Deterministic) and not node.definition.is_provisional:
        return [node.state(key).name for key in node.definition.states.tolist()]
    return []


def _saved_findings(export: Export) -> Evidence:
    """A DNE file holds one set of findings, which have no name."""
    findings: Evidence = {}
    for case in export.network.cases:
        if case.name == SAVED_FINDINGS:
            findings = export.kept_findings(case.findings, holds_values=True)
            if case.note:
                export.notices.add("The note on the saved findings was left out")
        else:
            export.notices.add("These cases were left out", quoted(case.name))
    return findings


def _finding(node: Node, finding: Finding) -> Iterator[str]:
    if isinstance(finding, Is):
        yield f"  evidence = {node.state(finding.state).name};"
        if finding.measured is not None:
            yield f"  value = {number_list([finding.measured])};"
    else:
        yield f"  likelihood = ({number_list(state_weights(finding, node), ', ')});"


def _node_sets(export: Export) -> Iterator[_NodeSet]:
    network = export.network
    namer = UniqueNames(room=_NAMES.longest)
    for group in network.diagram.groups:
        name = namer.claim(GROUP_SET + _NAMES.nearest(group.title, "g"))
        if name.removeprefix(GROUP_SET).replace("_", " ") != group.title:
            export.notices.add("Groups were renamed", f"{quoted(group.title)} to {quoted(name)}")
        yield name, [network.node(key).name for key in sorted(group.nodes)], group.colour
    by_colour = defaultdict(list)
    for key, colour in network.diagram.colours.items():
        by_colour[colour.lower()].append(network.node(key).name)
    for colour, members in by_colour.items():
        yield COLOUR_SET + colour[1:], members, colour
