"""GeNIe's XDSL: the model itself. Its picture is written by `xdsl_picture`."""

from collections.abc import Iterator
from dataclasses import replace

from jtdesk.formats.conventions import RANGE_PROPERTY, VALUE_PROPERTY
from jtdesk.formats.notices import Notices, quoted
from jtdesk.formats.writers.xdsl_picture import IDENTIFIERS, comment, write_picture
from jtdesk.formats.writing.export import Dialect, Export
from jtdesk.formats.writing.losses import Holds
from jtdesk.formats.writing.text import UNPRINTABLE, XML_DECLARATION, joined, row_texts, xml
from jtdesk.model.edits.families import with_nodes
from jtdesk.model.findings import Is
from jtdesk.model.network import Network
from jtdesk.model.node import FamilyChange, Node
from jtdesk.model.recipes.chosen import Chosen
from jtdesk.model.recipes.noisy_max import NoisyMax

_LACKS = Holds.FACTORS | Holds.STATE_TITLES | Holds.UNITS | Holds.WORTH
_DIALECT = Dialect(~_LACKS, IDENTIFIERS, IDENTIFIERS)


def write(network: Network, notices: Notices) -> Iterator[str]:
    export = Export(network, _DIALECT, notices)
    network = export.network = _with_gates_severest_first(export)
    identifier = IDENTIFIERS.nearest(network.title or "unknown", "net")
    yield XML_DECLARATION
    yield f'<smile version="1.0" id="{identifier}" numsamples="10000">\n<nodes>'
    for node in export.parents_before_children("GeNIe"):
        yield from _node(export, node)
    yield "</nodes>"
    yield from _costs(network)
    yield from _cases(export)
    yield from write_picture(export)
    yield "</smile>"


def _off_states(export: Export, node: Node) -> list[int] | None:
    """For a gate that GeNIe can hold: the position of a state of each parent that does nothing."""
    gate = node.definition
    if type(gate) is not NoisyMax:
        return None
    positions = []
    for parent in export.parents(node):
        effects = gate.effects.get(parent.key, {})
        idle = [at for at, key in enumerate(parent.state_keys) if not any(effects.get(key, ())[1:])]
        if not idle:
            return None
        positions.append(idle[-1])
    return positions


def _with_gates_severest_first(export: Export) -> Network:
    """GeNIe takes the order of a gate's states for their severity."""
    network, changed = export.network, []
    for node in network.nodes:
        gate = node.definition
        if not isinstance(gate, NoisyMax) or _off_states(export, node) is None:
            continue
        if gate.levels[::-1] != node.state_keys:
            changed.append(replace(node, states=tuple(map(node.state, gate.levels[::-1]))))
            heading = "States were reordered, the most severe first, in the gates"
            export.notices.add(heading, quoted(node.label))
    draft = with_nodes(network, changed)
    children = {child for node in changed for child in network.children[node.key]}
    changes = (FamilyChange(network.family(key), draft.family(key)) for key in children)
    return with_nodes(
        draft, (replace(c.new.node, definition=c.old.node.definition.follow(c)) for c in changes)
    )


def _node(export: Export, node: Node) -> Iterator[str]:
    definition, off_states = node.definition, _off_states(export, node)
    if isinstance(definition, NoisyMax) and off_states is not None:
        kind, body = "noisymax", _gate(definition, export.parents(node), off_states)
    elif isinstance(definition, Chosen) and not definition.is_provisional:
        results = " ".join(node.state(key).name for key in definition.states.tolist())
        kind, body = "deterministic", f"<resultingstates>{results}</resultingstates>"
    else:
        kind, body = (
            "cpt",
            f"<probabilities>{' '.join(row_texts(export.rows(node)))}</probabilities>",
        )
    yield f'  <{kind} id="{node.name}"{_role(export, node)}>'
    for state in node.states:
        fault = ' fault="true"' if state.is_cause else ""
        yield f'    <state id="{state.name}"{fault} />'
    if node.parents:
        yield f"    <parents>{' '.join(parent.name for parent in export.parents(node))}</parents>"
    yield f"    {body}"
    yield from _numeric_states(export, node)
    yield f"  </{kind}>"


def _numeric_states(export: Export, node: Node) -> Iterator[str]:
    """As user properties, which every version of GeNIe opens and keeps."""
    for state in node.states:
        value = None if state.value is None else (state.value,)
        for prefix, numbers in ((RANGE_PROPERTY, state.interval), (VALUE_PROPERTY, value)):
            if numbers:
                yield f'    <property id="{prefix}{state.name}">{joined(numbers)}</property>'
                heading = "GeNIe will show the numbers of states only as user properties of"
                export.notices.add(heading, quoted(node.label))


def _role(export: Export, node: Node) -> str:
    if not any(state.is_cause for state in node.states):
        return ' diagtype="observation" ranked="true"' if node.check else ""
    if node.check:
        export.notices.add(
            "A cause cannot also be a check in GeNIe, so these are not", quoted(node.label)
        )
    return ' diagtype="target" ranked="true"'


def _gate(gate: NoisyMax, parents: list[Node], off_states: list[int]) -> str:
    nothing = (1.0,) + (0.0,) * (len(gate.levels) - 1)
    strengths, rows = [], []
    for parent, off in zip(parents, off_states, strict=True):
        order = [*(at for at in range(len(parent.states)) if at != off), off]
        effects = gate.effects.get(parent.key, {})
        strengths += order
        rows += [effects.get(parent.state_keys[at], nothing) for at in order]
    parameters = " ".join(joined(row[::-1]) for row in (*rows, gate.leak))
    return (
        f"<strengths>{' '.join(map(str, strengths))}</strengths>\n"
        f"    <parameters>{parameters}</parameters>"
    )


def _costs(network: Network) -> Iterator[str]:
    costs = [
        f'  <node id="{node.name}"><cost>{joined([node.check.cost])}</cost></node>'
        for node in network.nodes
        if node.check and node.check.cost is not None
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
        yield f'  <case name="{xml(export.text(case.name, UNPRINTABLE))}">'
        yield from comment(export, "comment", case.note)
        for key, finding in case.findings.items():
            node = export.network.node(key)
            if isinstance(finding, Is):
                state = node.state(finding.state).name
                yield f'    <evidence node="{node.name}" state="{state}" />'
                if finding.measured is not None:
                    heading = "Measured numbers in cases were written as their states, on"
                    export.notices.add(heading, quoted(node.label))
            else:
                export.leave_out_finding(node)
        yield "  </case>"
    yield "</cases>"
