"""GeNIe's XDSL: the model itself. Its picture is read by `xdsl_picture`."""

from collections.abc import Iterator

from jtdesk.formats.notices import quoted
from jtdesk.formats.readers.xdsl_picture import read_picture, unescaped
from jtdesk.formats.reading import markup, tables
from jtdesk.formats.reading.builder import Builder
from jtdesk.formats.reading.markup import Element
from jtdesk.formats.reading.numbers import finite, whole
from jtdesk.formats.reading.numeric import set_numeric_states
from jtdesk.formats.reading.sketch import Sketch
from jtdesk.formats.reading.source import Fault, Source
from jtdesk.formats.reading.unsupported import Unsupported, refuse
from jtdesk.model.findings import Finding, Is
from jtdesk.model.node import Check

_KIND_NAMES = {
    "equation": "equation (continuous)",
    "mau": "multi-attribute utility (mau)",
    "maux": "multi-attribute utility (maux)",
}


def read(source: Source, builder: Builder) -> None:
    root = markup.parse(source)
    nodes = root.only("nodes").children
    refuse(_unsupported(root, nodes))
    builder.set_title(root.get("id"))
    for node in nodes:
        _read_node(builder, node)
    for node in nodes:
        parents = node.only("parents")
        sketch = builder.link(node.get("id"), parents.content.split(), parents.line)
        _DEFINERS[node.tag](builder, sketch, node)
    _read_costs(builder, root)
    read_picture(builder, root.first("extensions").first("genie"))
    for sketch, node in zip(builder.sketches.values(), nodes, strict=True):
        for each in node.all("property"):
            sketch.describe_further(each.get("id"), each.content)
    for each in root.all("properties", "property"):
        builder.leave_out("Properties", quoted(each.get("id")))
    for case in root.all("cases", "case"):
        _read_case(builder, case)


def _unsupported(root: Element, nodes: list[Element]) -> Iterator[Unsupported]:
    for node in nodes:
        if node.tag not in _DEFINERS:
            yield Unsupported(node.line, node.get("id"), _KIND_NAMES.get(node.tag, node.tag))
        elif node.get("dynamic") not in ("", "contemporal"):
            yield Unsupported(node.line, node.get("id"), "temporal")
    for node in root.first("dynamic").children:
        yield Unsupported(node.line, node.get("id"), "temporal")


def _read_node(builder: Builder, node: Element) -> None:
    sketch = builder.add(node.get("id"), node.line)
    states = node.all("state")
    names = [state.get("id") for state in states]
    edges, values = node.first("intervals"), node.first("pointvalues")
    if edges.tag or values.tag:
        levels = (edges if edges.tag else values).numbers(sketch.name)
        set_numeric_states(builder, sketch, names, levels, are_edges=bool(edges.tag))
    else:
        builder.set_states(sketch, names)
    sketch.mark_causes({at for at, state in enumerate(states) if state.get("fault") == "true"})
    if node.get("diagtype") == "observation":
        sketch.check = Check()
    elif node.get("diagtype") in ("target", "fault"):
        builder.check_has_cause(sketch)


def _define_table(builder: Builder, sketch: Sketch, node: Element) -> None:
    table = node.only("probabilities")
    if table.tag:
        tables.set_flat_table(builder, sketch, table.numbers(sketch.name), table.line)


def _define_chosen(builder: Builder, sketch: Sketch, node: Element) -> None:
    results = node.only("resultingstates")
    if results.tag:
        states = [sketch.position(name, results.line) for name in results.content.split()]
        tables.set_chosen(builder, sketch, states, results.line)


def _define_noisy_max(builder: Builder, sketch: Sketch, node: Element) -> None:
    strengths, parameters = node.only("strengths"), node.only("parameters")
    indices = [whole(word) for word in strengths.content.split()]
    misfit = f"The strengths of {quoted(sketch.name)} do not list each parent's states once."
    causes: list[tuple[Sketch, int]] = []
    for parent in sketch.parents:
        block = indices[len(causes) : len(causes) + len(parent.states)]
        if set(block) != set(range(len(parent.states))):
            raise Fault(strengths.line, misfit)
        causes += [(parent, state) for state in block if state is not None]
    if len(causes) < len(indices):
        raise Fault(strengths.line, misfit)
    cells, needed = parameters.numbers(sketch.name), (len(causes) + 1) * len(sketch.states)
    if cells.size != needed:
        cause = f"The gate {quoted(sketch.name)} has {cells.size:,} numbers, but needs {needed:,}."
        raise Fault(parameters.line, cause)
    rows = cells.reshape(-1, len(sketch.states))
    tables.set_noisy_max(builder, sketch, rows, causes, parameters.line, absent_first=False)


_DEFINERS = {"cpt": _define_table, "deterministic": _define_chosen, "noisymax": _define_noisy_max}


def _read_costs(builder: Builder, root: Element) -> None:
    for node in root.all("observationcost", "node"):
        sketch, cost = builder.find(node.get("id"), node.line), finite(node.text("cost"))
        if sketch.check is not None and cost is not None and cost >= 0:
            sketch.check = Check(cost)
        elif cost != 0:
            heading = "Costs that are not one plain price of a check were left out of"
            builder.notices.add(heading, quoted(sketch.name))


def _read_case(builder: Builder, case: Element) -> None:
    findings: dict[int, Finding] = {}
    for evidence in case.all("evidence"):
        sketch = builder.sketches.get(evidence.get("node"))
        if sketch is not None and evidence.get("state") in sketch.positions:
            findings[sketch.key] = Is(sketch.positions[evidence.get("state")])
        else:
            builder.leave_out_finding(evidence.get("node"))
    builder.add_case(case.get("name"), findings, unescaped(case.first("comment").content))
