"""HUGIN NET, also as SamIam, GeNIe, bnlearn, aGrUM and UnBBayes write it."""

import re

from jtdesk.files.formats.conventions import FORMER_NAMES
from jtdesk.files.formats.expressions.importing import define_by_hugin
from jtdesk.files.formats.readers.net_classes import main_class, read_with_instances, scan_net
from jtdesk.files.formats.reading import tables
from jtdesk.files.formats.reading.draft_node import DraftNode
from jtdesk.files.formats.reading.errors import ReadError, Unsupported, refuse
from jtdesk.files.formats.reading.network_builder import NetworkBuilder
from jtdesk.files.formats.reading.numbers import point, whole
from jtdesk.files.formats.reading.numeric_states import set_numeric_states
from jtdesk.files.formats.reading.scanner import names
from jtdesk.files.formats.reading.sections import Section
from jtdesk.files.formats.reading.steps import begin_time, clone_of
from jtdesk.model.node import Check, NodeKind
from jtdesk.text.phrases import quoted

_OTHER_SECTIONS = "potential", "instance", "temporal"
_NODE_KINDS = {
    **dict.fromkeys(("node", "discrete node", "continuous node"), NodeKind.CHANCE),
    **dict.fromkeys(("decision", "discrete decision"), NodeKind.DECISION),
    "utility": NodeKind.UTILITY,
}
_FAULT_STATES = "dslxextra_definitionxfault_states"
_READ_OR_SETTING = re.compile(
    r"label|position|states|subtype|state_values|state_title_\d+|id|diagnosistype|ismapvariable"
    r"|excludepolicy|hr_(?!groups_groupnames$).*|hruntime_.*|dslx.*|.*generator.*|unbbayes_.*|name|node_size|inputs"
    r"|outputs|software|tree|data|experience|model_nodes|model_data|samples_per_interval"
    rf"|{FORMER_NAMES}"
)


def read(builder: NetworkBuilder) -> None:
    top = scan_net(builder.source)
    body = main_class(builder, top)
    settings = next(body.within("net"), body)
    builder.set_title(settings.text("label") or settings.text("name") or body.header)
    builder.description = settings.text("hr_desc")
    if any(body.within("instance")):
        read_with_instances(builder, top, body, _read_body)
    else:
        _read_body(builder, body)
    if any(draft.clone for draft in builder.drafts.values()):
        # HUGIN stores 1 until someone sets the number.
        steps = whole(settings.text("hr_dbn_num_slices")) or 1
        line = settings.line_of("hr_dbn_num_slices")
        begin_time(builder, steps if steps > 1 else None, line, has_past=True)
    builder.report_remembering("HUGIN")
    _turn_upright(list(builder.drafts.values()))


def _read_body(builder: NetworkBuilder, body: Section) -> None:
    settings = next(body.within("net"), body)
    _report_unread(builder, settings)
    for section in body.sections:
        words = names(f"{section.kind} {section.header}")
        if kind := _NODE_KINDS.get(" ".join(words[:-1])):
            _read_node(builder, builder.add(words[-1], section.line, kind), section)
        elif section.kind not in _OTHER_SECTIONS and section is not settings:
            if "function" in words[:-1]:
                refuse([Unsupported(section.line, words[-1], "function")])
            cause = f"Expected a node or a potential, but found {quoted(' '.join(words))}."
            raise ReadError(section.line, cause)
        if section.sections:
            raise ReadError(section.sections[0].line, "Expected “}” before this line.")
    for section in body.within("temporal"):
        name, _, master = (each.strip() for each in section.header.partition(":"))
        if not name or not master:
            raise ReadError(section.line, "Expected “temporal Clone : Node”.")
        original = builder.find(master, section.line)
        if original.kind is not NodeKind.CHANCE:
            refuse([Unsupported(section.line, name, f"temporal {original.kind.value}")])
        clone_of(builder, original, -1, name).line = section.line
    for section in body.within("potential"):
        _read_potential(builder, section)


def _report_unread(builder: NetworkBuilder, section: Section) -> None:
    for name in section.attributes:
        if not _READ_OR_SETTING.fullmatch(name) and section.text(name) not in ("", "0"):
            builder.leave_out("Properties", quoted(name))


def _read_node(builder: NetworkBuilder, draft: DraftNode, section: Section) -> None:
    states = section.items("states")
    values = section.numbers("state_values", draft.name)
    if draft.kind is NodeKind.UTILITY:
        pass
    elif section.kind == "continuous":
        if states:
            raise ReadError(section.line, f"{quoted(draft.name)} is continuous, but lists states.")
        draft.make_continuous()
    elif values is not None and values.size:
        are_edges = section.text("subtype") == "interval"
        set_numeric_states(builder, draft, states, values, are_edges=are_edges)
    else:
        builder.set_states(draft, states)
    draft.title = section.text("label")
    draft.description = section.text("hr_desc")
    draft.former_names = section.text(FORMER_NAMES)
    draft.centre = point(section.raw("position"))
    titles = [section.text(f"state_title_{at}") for at in range(len(draft.states))]
    if any(titles):
        draft.amend_states("title", titles)
    for at, state in enumerate(draft.states):
        draft.describe_further(state.label, section.text(f"hr_state_{at}"))
    role = section.text("diagnosistype").lower()
    if role == "observation":
        draft.check = Check()
    elif role == "target":
        flags = section.items(_FAULT_STATES)
        draft.mark_causes({at for at, flag in enumerate(flags) if flag == "1"})
        builder.check_has_cause(draft)
    _report_unread(builder, section)


def _read_potential(builder: NetworkBuilder, section: Section) -> None:
    family = names(section.header)
    if not family or family[1:2] not in ([], ["|"]):
        raise ReadError(section.line, "A potential must name one node before its “|”.")
    draft = builder.link(family[0], family[2:], section.line)
    discrete = [parent.name for parent in draft.parents if not parent.is_continuous]
    if draft.is_continuous:
        if section.items("data"):
            define_by_hugin(builder, draft, section.raw("data"), discrete)
    elif len(discrete) < len(draft.parents):
        what = "is a utility and has" if draft.kind is NodeKind.UTILITY else "has states and"
        cause = f"{quoted(draft.name)} {what} a continuous parent, which NET does not allow."
        raise ReadError(section.line, cause)
    elif draft.kind is NodeKind.DECISION:
        pass  # Its numbers are only the policy from which HUGIN starts.
    elif (cells := section.numbers("data", draft.name)) is not None and cells.size:
        worth = section.numbers("experience", draft.name)
        tables.set_flat_table(builder, draft, cells, section.line_of("data"), worth)
        if section.items("model_data"):
            builder.report(draft, "HUGIN's expressions were left out, and its tables used, in")
    elif section.items("model_data"):
        define_by_hugin(builder, draft, section.raw("model_data"), section.items("model_nodes"))
    _report_unread(builder, section)


def _turn_upright(drafts: list[DraftNode]) -> None:
    """HUGIN's y grows upward. The picture is mirrored within its own bounds."""
    heights = [draft.centre[1] for draft in drafts if draft.centre]
    span = min(heights, default=0) + max(heights, default=0)
    for draft in drafts:
        if draft.centre:
            draft.centre = draft.centre[0], span - draft.centre[1]
