"""GeNIe's XDSL: the model itself. `xdsl_diagram` writes the rest."""

from collections.abc import Iterator
from dataclasses import replace

from jtdesk.files.formats.conventions import (
    FORMER_NAMES,
    RANGE_PROPERTY,
    STEP_PROPERTY,
    VALUE_PROPERTY,
)
from jtdesk.files.formats.expressions.exporting import genie_combination, genie_equation
from jtdesk.files.formats.writers.xdsl_diagram import IDENTIFIERS, comment, write_diagram
from jtdesk.files.formats.writers.xdsl_gates import gate_text, with_genies_definitions
from jtdesk.files.formats.writers.xdsl_plate import by_order, obstacle, places_of, temporal_parents
from jtdesk.files.formats.writing.export import Dialect, Export, has_named_states
from jtdesk.files.formats.writing.losses import Holds
from jtdesk.files.formats.writing.text import XML_DECLARATION, number_list, row_texts, xml
from jtdesk.model.decisions.utility import UtilityTable
from jtdesk.model.errors import FileError
from jtdesk.model.findings import Is, state_weights
from jtdesk.model.network import Network
from jtdesk.model.node import Node, NodeKey, NodeKind
from jtdesk.model.numeric_states import WHOLE_LINE, has_cut_points, reaches
from jtdesk.model.recipes.deterministic import Deterministic
from jtdesk.model.recipes.noisy_max import NoisyMax
from jtdesk.model.timeline import Timeline
from jtdesk.text.phrases import quoted

_LACKS = Holds.FACTORS | Holds.STATE_TITLES | Holds.UNITS | Holds.WORTH | Holds.FORBIDDEN
DIALECT = Dialect(~_LACKS, IDENTIFIERS, IDENTIFIERS, why_unrolled=obstacle)


def write(export: Export) -> Iterator[str]:
    network = export.network = with_genies_definitions(export)
    identifier = IDENTIFIERS.nearest(network.title or "unknown", "net")
    yield XML_DECLARATION
    rejects = any(node.bounds for node in network.nodes)
    outliers = ' rejectoutliers="true"' if rejects else ""
    yield f'<smile version="1.0" id="{identifier}" numsamples="10000"{outliers}>'
    places: dict[NodeKey, str] = {}
    dynamic = []
    if timeline := network.timeline:
        unit = f'<property id="{STEP_PROPERTY}">{xml(export.text(timeline.unit))}</property>'
        if timeline.unit != Timeline.unit:
            yield f"<properties>{unit}</properties>"
        places, (network, later) = places_of(network), by_order(network)
        tables = (line for order, node in later for line in _temporal(export, node, order))
        dynamic = [f'<dynamic numslices="{timeline.steps}">', *tables, "</dynamic>"]
        shown = network.originals
        diagram = network.diagram.without({node.key for node in network.clones.values()})
        network = export.network = replace(network, nodes=shown, diagram=diagram)
    yield "<nodes>"
    for node in export.parents_before_children("GeNIe"):
        if node.is_continuous:
            yield from _equation(export, node, rejects)
        else:
            yield from _node(export, node, places.get(node.key, ""))
    yield from ("</nodes>", *dynamic)
    yield from _costs(network)
    yield from _cases(export)
    yield from write_diagram(export, places)
    yield "</smile>"


def _kind_and_numbers(export: Export, node: Node) -> tuple[str, str]:
    definition = node.definition
    if node.kind is NodeKind.DECISION:
        kind, body = "decision", ""
    elif node.kind is NodeKind.UTILITY:
        kind, body = _utility(export, node)
    elif isinstance(definition, NoisyMax):
        kind, body = "noisymax", gate_text(definition, export.parents(node))
    elif isinstance(definition, Deterministic):
        results = " ".join(node.state(key).name for key in definition.states.tolist())
        kind, body = "deterministic", f"<resultingstates>{results}</resultingstates>"
    else:
        cells = " ".join(row_texts(export.rows(node)))
        kind, body = "cpt", f"<probabilities>{cells}</probabilities>"
    return kind, body


def _temporal(export: Export, node: Node, order: int) -> Iterator[str]:
    kind, body = _kind_and_numbers(export, node)
    yield f'  <{kind} id="{node.name}" order="{order}">'
    if parents := temporal_parents(export.network, node, order):
        yield f"    <parents>{' '.join(parent.name for parent in parents)}</parents>"
    yield f"    {body}\n  </{kind}>"


def _node(export: Export, node: Node, place: str) -> Iterator[str]:
    kind, body = _kind_and_numbers(export, node)
    dynamic = f' dynamic="{place}"' if place else ""
    yield f'  <{kind} id="{node.name}"{_role(export, node)}{dynamic}>'
    for state in () if node.kind is NodeKind.UTILITY else node.states:
        fault = ' fault="true"' if state.is_cause else ""
        yield f'    <state id="{state.name}"{fault} />'
    if node.parents:
        yield f"    <parents>{' '.join(parent.name for parent in export.parents(node))}</parents>"
    if body:
        yield f"    {body}"
    yield from _numeric_states(export, node)
    yield from _closing(export, node, kind)


def _utility(export: Export, node: Node) -> tuple[str, str]:
    if isinstance(node.definition, UtilityTable):
        return "utility", f"<utilities>{number_list(node.definition.values)}</utilities>"
    combination = genie_combination(export.network.family(node.key))
    if isinstance(combination, str):
        return "maux", f"<expression>{xml(combination)}</expression>"
    assert combination is not None
    return "mau", f"<weights>{number_list(combination)}</weights>"


def _closing(export: Export, node: Node, kind: str) -> Iterator[str]:
    if former := export.former_names(node):
        yield f'    <property id="{FORMER_NAMES}">{xml(former)}</property>'
    yield f"  </{kind}>"


def _equation(export: Export, node: Node, rejects: bool) -> Iterator[str]:
    """The limits end the outer intervals. If the file rejects outliers, they also bind the node."""
    text, parents = genie_equation(export.network.family(node.key))
    if len(parents) < len(node.parents):
        export.notices.add("Arcs that a formula does not use were left out of", quoted(node.label))
    if node.check or node.cause_states:
        export.notices.add("In GeNIe, these equations are not causes or checks", quoted(node.label))
    intervals = [state.interval or WHOLE_LINE for state in node.states]
    outer = WHOLE_LINE if rejects else (intervals[0][0], intervals[-1][1])
    lower, upper = node.bounds or outer
    cuts = [high for _, high in reaches(node).values()][:-1]
    if not all(lower < cut < upper for cut in cuts):
        raise FileError(f"GeNIe needs the cut-points of {quoted(node.label)} within its bounds.")
    yield f'  <equation id="{node.name}">'
    if parents:
        yield f"    <parents>{' '.join(parent.name for parent in parents)}</parents>"
    limits = f'lower="{number_list([lower])}" upper="{number_list([upper])}"'
    yield f"    <definition {limits}>{xml(text)}</definition>"
    if has_cut_points(node):
        yield "    <discretization>"
        for state, end in zip(node.states, (*cuts, upper), strict=True):
            label = f'label="{state.name}" ' if has_named_states(node) else ""
            yield f'      <interval {label}upper="{number_list([end])}" />'
        yield "    </discretization>"
    yield from _closing(export, node, "equation")


def _numeric_states(export: Export, node: Node) -> Iterator[str]:
    """As user properties, which every version of GeNIe opens and keeps."""
    for state in node.states:
        value = None if state.value is None else (state.value,)
        for prefix, numbers in ((RANGE_PROPERTY, state.interval), (VALUE_PROPERTY, value)):
            if numbers:
                yield f'    <property id="{prefix}{state.name}">{number_list(numbers)}</property>'
                heading = "GeNIe will show the numbers of states only as user properties of"
                export.notices.add(heading, quoted(node.label))


def _role(export: Export, node: Node) -> str:
    if not node.cause_states:
        return ' diagtype="observation" ranked="true"' if node.check else ""
    if node.check:
        export.notices.add(
            "A cause cannot also be a check in GeNIe, so these are not", quoted(node.label)
        )
    return ' diagtype="target" ranked="true"'


def _costs(network: Network) -> Iterator[str]:
    costs = [
        f'  <node id="{node.name}"><cost>{number_list([node.cost])}</cost></node>'
        for node in network.nodes
        if node.cost is not None and not node.is_continuous
    ]
    if costs:
        yield from ("<observationcost>", *costs, "</observationcost>")


def _cases(export: Export) -> Iterator[str]:
    if not export.network.cases:
        return
    yield "<cases>"
    for case in export.network.cases:
        heading = "The file includes cases that may describe real people"
        export.notices.add(heading, quoted(case.name))
        yield f'  <case name="{xml(export.text(case.name))}">'
        yield from comment(export, "description", case.note)
        soft = []
        for key, finding in export.kept_findings(case.findings, holds_values=False).items():
            node = export.network.node(key)
            if isinstance(finding, Is):
                state = node.state(finding.state).name
                yield f'    <evidence node="{node.name}" state="{state}" />'
            else:
                weights = number_list(state_weights(finding, node))
                soft.append(f'    <softevidence node="{node.name}">{weights}</softevidence>')
        yield from soft
        yield "  </case>"
    yield "</cases>"
