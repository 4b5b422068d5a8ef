"""Netica's DNE, also called DNET."""

import re
from collections import Counter
from collections.abc import Collection
from contextlib import suppress

import numpy as np

from jtdesk.files.formats.conventions import COLOUR_SET, FORMER_NAMES, GROUP_SET
from jtdesk.files.formats.expressions.importing import define_by_netica
from jtdesk.files.formats.expressions.terms import NAME, Term, literal
from jtdesk.files.formats.readers.dne_delays import add_first_steps, delayed_parents
from jtdesk.files.formats.readers.dne_text import entries_of, text_of
from jtdesk.files.formats.reading import tables
from jtdesk.files.formats.reading.draft_node import KINDS, DraftNode
from jtdesk.files.formats.reading.errors import ReadError, Unsupported, refuse
from jtdesk.files.formats.reading.network_builder import NetworkBuilder
from jtdesk.files.formats.reading.numbers import finite, numbers, point, whole
from jtdesk.files.formats.reading.numeric_states import (
    likelihood,
    set_numeric_states,
    state_finding,
)
from jtdesk.files.formats.reading.scanner import C_COMMENT, Scanner, items
from jtdesk.files.formats.reading.sections import Section, scan_sections
from jtdesk.model.arrays import Floats
from jtdesk.model.diagram_layout import Point
from jtdesk.model.edits.named_parameters import check_parameter
from jtdesk.model.errors import ModelError
from jtdesk.model.named_parameter import PERCENT, NamedParameter
from jtdesk.model.names import loose
from jtdesk.model.node import NodeKind
from jtdesk.model.recipes.deterministic import UNCHOSEN
from jtdesk.model.recipes.formula.tokens import name_text
from jtdesk.text.phrases import quoted

_UNDEFINED = re.compile(r"@undef|@imposs|\*")
_INDEX = re.compile(r"#\d+")
_COLOUR = re.compile(r"0x([0-9a-f]{1,8})", re.IGNORECASE)
_UNREAD = ("fading", "statecomments", "costs")
_CONSTANT = ("constant", "assume")
_ONE_OF = {"functable": "probs", "value": "evidence", "likelihood": "evidence"}
"""Attributes that say the same thing in different ways, and so are inherited together."""


def read(builder: NetworkBuilder) -> None:
    top = scan_sections(Scanner(builder.source, C_COMMENT, "/"))
    nets = list(top.within("bnet"))
    if len(nets) != 1:
        line = top.sections[-1].line if top.sections else 1
        raise ReadError(line, "Expected exactly one “bnet”.")
    net = nets[0]
    builder.set_title(text_of(builder.source, net, "title") or net.header)
    builder.description = text_of(builder.source, net, "comment")
    nodes = _nodes(builder, [*top.within("define"), *net.sections])
    refuse(Unsupported(node.line, node.header, kind) for node in nodes if (kind := _kind(node)))
    drafted, constants = [], {}
    for node in nodes:
        if node.text("kind").lower() in _CONSTANT:
            constants[node.header] = node
        else:
            drafted.append((_read_node(builder, node), node))
    parents = delayed_parents(builder, [node for _, node in drafted], constants)
    for _, node in drafted:
        builder.link(node.header, _parents(node, parents[node.header], constants), node.line)
    add_first_steps(builder, [draft for draft, _ in drafted])
    _read_tables(builder, drafted)
    _read_equations(builder, drafted, parents, _values(builder, constants))
    used = {name for draft, _ in drafted for name in draft.node().definition.free_names}
    builder.parameters = {name: each for name, each in builder.parameters.items() if name in used}
    for constant in constants.values():
        if loose(constant.header) not in builder.parameters:
            _read_constant(builder, constant)
    _read_node_sets(builder, net)


def _nodes(builder: NetworkBuilder, sections: list[Section]) -> list[Section]:
    """The nodes, each with its name for a header and with what it inherits from definitions."""
    defined: dict[str, Section] = {}
    nodes = []
    for section in sections:
        words = items(section.header)
        is_definition = section.kind == "define" and words[:1] == ["node"]
        if is_definition or section.kind in ("node", "param"):
            name, *bases = words[is_definition:] or [""]
            section.header = name
            _inherit(builder, section, bases, defined)
            if is_definition:
                defined[name] = section
            else:
                nodes.append(section)
        elif "node" in words[:-1]:
            raise ReadError(section.line, f"Expected a node, but found {quoted(section.kind)}.")
    return nodes


def _inherit(
    builder: NetworkBuilder, node: Section, bases: list[str], defined: dict[str, Section]
) -> None:
    """The node's own attributes count first, and then each base's in turn."""
    for base in bases:
        if base not in defined:
            raise ReadError(node.line, f"No kind of node called {quoted(base)} is defined.")
        given = {_ONE_OF.get(key, key) for key in node.attributes}
        builder.reserve(node.header, node.line, 20 * (len(given) + len(defined[base].attributes)))
        for key, value in defined[base].attributes.items():
            if _ONE_OF.get(key, key) not in given:
                builder.reserve(node.header, node.line, 4 * len(value[1]))
                node.attributes[key] = value


def _kind(node: Section) -> str:
    """Why jtdesk cannot model the node, if so."""
    kind = node.text("kind").lower() or "nature"
    return "" if kind in ("nature", *KINDS, *_CONSTANT) else kind


def _is_continuous(node: Section) -> bool:
    return node.text("discrete").upper() == "FALSE" and not node.items("levels")


def _has_table(node: Section) -> bool:
    return any(node.raw(name).strip("() \t\n") for name in ("probs", "functable"))


def _parents(node: Section, parents: list[str], constants: Collection[str]) -> list[str]:
    if node.text("equation") and not _has_table(node):
        return [parent for parent in parents if parent not in constants]
    if constant := next(filter(constants.__contains__, parents), None):
        cause = (
            f"{quoted(node.header)} has the constant {quoted(constant)} for a parent. "
            "In Netica, remove that link, and save the table that results."
        )
        raise ReadError(node.line_of("parents"), cause)
    return parents


def _centre(node: Section) -> Point | None:
    return next((point(visual.raw("center")) for visual in node.within("visual")), None)


def _values(builder: NetworkBuilder, constants: dict[str, Section]) -> dict[str, Term]:
    """Each becomes a named parameter or, if a formula could mistake its name, a plain number."""
    terms = {}
    taken = Counter(map(loose, constants))
    for draft in builder.drafts.values() if constants else ():
        states = (name for state in draft.states for name in (state.name, state.label))
        taken.update(map(loose, (draft.name, draft.title, *states)))
    for name, node in constants.items():
        if (value := finite(node.text("value") or node.text("evidence"))) is None:
            continue
        unit, *texts = (text_of(builder.source, node, x) for x in ("units", "title", "comment"))
        # Netica's 5 % is 5, where a parameter's is 0.05.
        unit = "percent" if unit == PERCENT else unit
        parameter = NamedParameter(name, value, unit, ": ".join(filter(None, texts)))
        terms[name] = literal(value)
        if taken[loose(name)] == 1:
            with suppress(ModelError):
                check_parameter(parameter, ())
                builder.parameters[loose(name)] = parameter
                terms[name] = Term(NAME, text=name_text(name))
    return terms


def _read_constant(builder: NetworkBuilder, node: Section) -> None:
    if "value" in node.attributes or "evidence" in node.attributes:
        builder.leave_out("Constants", quoted(node.header))
    else:
        texts = (text_of(builder.source, node, name) for name in ("title", "comment"))
        builder.add_note("\n\n".join(filter(None, texts)), _centre(node))


def _read_node(builder: NetworkBuilder, node: Section) -> DraftNode:
    kind = KINDS.get(node.text("kind").lower(), NodeKind.CHANCE)
    draft = builder.add(node.header, node.line, kind)
    if kind is not NodeKind.UTILITY:
        _read_states(builder, draft, node)
    draft.title, draft.description, draft.unit = (
        text_of(builder.source, node, name) for name in ("title", "comment", "units")
    )
    draft.centre = _centre(node)
    draft.former_names = "".join(user.text(FORMER_NAMES) for user in node.within("user"))
    if kind is not NodeKind.UTILITY:
        _read_finding(builder, draft, node)
    unread = [name for name in _UNREAD if node.text(name)]
    for name in (*unread, *(name for user in node.within("user") for name in user.attributes)):
        if name != FORMER_NAMES:
            builder.leave_out("Properties", quoted(name))
    return draft


def _read_states(builder: NetworkBuilder, draft: DraftNode, node: Section) -> None:
    titles = entries_of(builder.source, node, "statetitles")
    names = entries_of(builder.source, node, "states") or titles
    levels = node.numbers("levels", draft.name, "(),")
    if _is_continuous(node):
        if names or _has_table(node):
            cause = (
                f"{quoted(draft.name)} is a continuous node with states or a table, but no levels."
            )
            raise ReadError(node.line, cause)
        if draft.kind is NodeKind.DECISION:
            refuse([Unsupported(node.line, draft.name, "continuous decision")])
        draft.make_continuous()
    elif levels is not None and levels.size:
        are_edges = node.text("discrete").upper() == "FALSE"
        set_numeric_states(builder, draft, names, levels, are_edges=are_edges)
    elif not names and (count := whole(node.text("numstates"))):
        builder.set_numbered_states({draft: count})
    else:
        builder.set_states(draft, names)
    if any(titles):
        draft.amend_states("title", titles)


def _read_equations(
    builder: NetworkBuilder,
    drafted: list[tuple[DraftNode, Section]],
    parents: dict[str, list[str]],
    constants: dict[str, Term],
) -> None:
    for draft, node in drafted:
        text = text_of(builder.source, node, "equation")
        if not text.strip() or draft.kind is NodeKind.DECISION:
            continue
        if _has_table(node):
            builder.report(draft, "Netica's equations were left out, and its tables used, in")
        else:
            inputs = entries_of(builder.source, node, "inputs")
            own = parents[draft.name]
            # A delayed parent goes by its plain name too, unless that is taken.
            plain = zip(node.items("parents"), own, strict=True)
            links = {name: to for name, to in plain if name not in (draft.name, *own)}
            links |= zip(inputs, own, strict=False)
            define_by_netica(builder, draft, text, links, constants)


def _position(draft: DraftNode, word: str, line: int) -> int:
    """A state is given by its name, by # and its index, or by a number that it stands for."""
    index = whole(word[1:]) if word.startswith("#") else None
    if index is not None and index < len(draft.states):
        return index
    number = None if word in draft.positions else finite(word)
    if number is not None and (position := draft.position_holding(number)) is not None:
        return position
    return draft.position(word, line)


def _read_finding(builder: NetworkBuilder, draft: DraftNode, node: Section) -> None:
    state, measured = node.text("evidence"), finite(node.text("value"))
    weights = node.numbers("likelihood", draft.name, "(),")
    position = None
    if state not in draft.positions and finite(state) is not None:
        measured = finite(state)
    elif state and not _UNDEFINED.fullmatch(state):
        position = _position(draft, state, node.line_of("evidence"))
    if finding := state_finding(draft, position, measured):
        builder.findings[draft.key] = finding
    elif weights is not None:
        if (soft := likelihood(draft, weights)) is None:
            cause = f"The likelihood of {quoted(draft.name)} does not fit its states."
            raise ReadError(node.line_of("likelihood"), cause)
        builder.findings[draft.key] = soft
    elif measured is not None:
        builder.leave_out_finding(draft.name)


def _read_tables(builder: NetworkBuilder, drafted: list[tuple[DraftNode, Section]]) -> None:
    listed = []
    for draft, node in drafted:
        if draft.kind is NodeKind.DECISION:
            continue  # Its table is only the solution that Netica last found.
        if draft.kind is NodeKind.UTILITY:
            _read_utilities(builder, draft, node)
        elif node.raw("probs").strip("() \t\n"):
            line, text = node.attributes["probs"]
            # Minus infinity keeps an undefined cell apart from a NaN in the file.
            text = _UNDEFINED.sub("-inf", text) if "@" in text or "*" in text else text
            text = _with_certain_rows(builder, draft, text, line)
            flat = text.replace("(", " ").replace(")", " ").replace(",", " ")
            listed.append((draft, node, numbers(flat, line, draft.name)))
        elif words := node.items("functable"):
            line = node.line_of("functable")
            positions = {
                word: UNCHOSEN if _UNDEFINED.fullmatch(word) else _position(draft, word, line)
                for word in dict.fromkeys(words)
            }
            tables.set_deterministic(builder, draft, [positions[word] for word in words], line)
    # Old files omit each row's last number. Where only some tables do, those are damaged.
    is_old = all(
        cells.size == draft.row_count * (len(draft.states) - 1) for draft, _, cells in listed
    )
    for draft, node, cells in listed:
        _set_table(builder, draft, node, cells, is_old)


def _read_utilities(builder: NetworkBuilder, draft: DraftNode, node: Section) -> None:
    if words := node.items("functable"):
        line, missing = node.line_of("functable"), np.isin(words, ("@undef", "*"))
        cells = numbers(_UNDEFINED.sub("-inf", " ".join(words)), line, draft.name)
        tables.set_utilities(builder, draft, cells, line, missing)


def _with_certain_rows(builder: NetworkBuilder, draft: DraftNode, text: str, line: int) -> str:
    """A row may be given as # and the index of its one possible state."""
    size = len(draft.states)
    builder.reserve(draft.name, line, text.count("#") * size)

    def row(found: re.Match[str]) -> str:
        position = _position(draft, found[0], line)
        return " 0" * position + " 1" + " 0" * (size - position - 1)

    return _INDEX.sub(row, text)


def _set_table(
    builder: NetworkBuilder, draft: DraftNode, node: Section, cells: Floats, is_old: bool
) -> None:
    line = node.line_of("probs")
    if is_old:
        builder.notices.add("The file omits each row's last number, so it was worked out")
        rows = cells.reshape(draft.row_count, -1)
        with np.errstate(all="ignore"):
            rest = 1 - rows.sum(axis=1)
        rest[(rest < 1e-15) & (rest > -tables.SILENT_GAP)] = 0
        cells = np.column_stack([rows, rest]).ravel()
    rows = tables.as_rows(draft, cells, line)
    has_only_marks = "-inf" not in node.raw("probs").lower()
    missing = rows.min(axis=1) == -np.inf if has_only_marks else None
    counts = _UNDEFINED.sub("0", node.raw("numcases")).strip()
    worth = numbers(" ".join(items(counts)), node.line_of("numcases"), draft.name)
    if worth.size == 1:
        worth = worth.repeat(len(rows))
    tables.set_table(builder, draft, rows, lambda _: line, missing, worth if counts else None)


def _read_node_sets(builder: NetworkBuilder, net: Section) -> None:
    """A set's members are listed in the net, and its colour in the view. Later colours win."""
    members = {
        each.header: [builder.drafts[n] for n in each.items("nodes") if n in builder.drafts]
        for each in net.within("nodeset")
    }
    colours = {
        each.header: f"#{int(found[1], 16) & 0xFFFFFF:06x}"
        for visual in net.within("visual")
        for each in visual.within("nodeset")
        if not each.text("disabled").strip("0") and (found := _COLOUR.fullmatch(each.text("color")))
    }
    for name, colour in colours.items():
        if not name.startswith(GROUP_SET):
            for draft in members.get(name, ()):
                draft.colour = colour
    for name, drafts in members.items():
        if name.startswith(GROUP_SET):
            title = name.removeprefix(GROUP_SET).replace("_", " ")
            builder.add_group(title, drafts, colours.get(name))
        elif not name.startswith(COLOUR_SET):
            builder.notices.add("Node sets were left out, apart from their colours", quoted(name))
