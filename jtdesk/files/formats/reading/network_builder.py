"""Gathers what a reader finds into a valid network, the same way for every format."""

import re
from collections import Counter
from collections.abc import Container, Mapping, Sequence
from dataclasses import replace

from jtdesk.files.formats.conventions import SAVED_FINDINGS
from jtdesk.files.formats.no_forgetting import no_forgetting_arcs
from jtdesk.files.formats.reading.draft_node import DraftNode
from jtdesk.files.formats.reading.errors import ReadError, at_line
from jtdesk.files.formats.reading.former_names import with_former_names
from jtdesk.files.formats.reading.source import SourceText
from jtdesk.files.formats.unique_names import UniqueNames
from jtdesk.model import limits
from jtdesk.model.decisions.rules import check_arc
from jtdesk.model.decisions.utility import UTILITY_STATES
from jtdesk.model.diagram_layout import Diagram, Group, Note, Point
from jtdesk.model.edits.clones import clone_node
from jtdesk.model.errors import CycleError, LimitError, ModelError
from jtdesk.model.factor import Factor
from jtdesk.model.findings import Case, Finding
from jtdesk.model.links import is_shared
from jtdesk.model.named_parameter import NamedParameter
from jtdesk.model.network import Network
from jtdesk.model.node import Family, Node, NodeKey, NodeKind, State
from jtdesk.model.timeline import Timeline
from jtdesk.model.validation import validate
from jtdesk.text.phrases import quoted

_CELLS_PER_STATE = 20
"""A state takes as much memory as this many cells."""

_PLACEHOLDER_TITLE = re.compile(
    r"unknown|unnamed(bn)?|untitled|no_name|agrum_bn|bayesiannetwork|sub0|network\d+", re.IGNORECASE
)


class NetworkBuilder:
    def __init__(self, source: SourceText) -> None:
        self.notices = source.notices
        self.title = ""
        self.description = ""
        self.drafts: dict[str, DraftNode] = {}
        self.factors: list[Factor] | None = None
        self.findings: dict[NodeKey, Finding] = {}
        self.parameters: dict[str, NamedParameter] = {}
        """By their `loose` names."""
        self.timeline: Timeline | None = None
        self.linked: list[list[DraftNode]] = []
        """Each list holds copies of one definition."""
        self.source = source
        self._whole: NetworkBuilder | None = None
        self._cases: list[Case] = []
        self._case_names = UniqueNames(separator=" ")
        self._notes: list[Note] = []
        self._groups: list[Group] = []
        self._state_lists: dict[tuple[str, ...], tuple[tuple[State, ...], dict[str, int]]] = {}
        self._grouped: set[NodeKey] = set()
        self._linked = 0
        self._reserved = 0

    def part(self) -> "NetworkBuilder":
        """For drafts that will be copied into this one. The two share their limits."""
        part = NetworkBuilder(self.source)
        part._whole = self
        return part

    def set_title(self, name: str) -> None:
        """Title the model, unless the name is only a tool's placeholder."""
        self.title = "" if _PLACEHOLDER_TITLE.fullmatch(name) else name

    def add(self, name: str, line: int, kind: NodeKind = NodeKind.CHANCE) -> DraftNode:
        """A utility has its one state from the start."""
        if not name:
            raise ReadError(line, "A node has no name.")
        if name in self.drafts:
            first = self.drafts[name].line
            raise ReadError(line, f"The node {quoted(name)} is declared again; see line {first}.")
        at_line(line, limits.check_node_count, len(self.drafts) + 1)
        draft = self.drafts[name] = DraftNode(len(self.drafts), name, line, kind)
        if kind is NodeKind.UTILITY:
            draft.states = UTILITY_STATES
        return draft

    def set_states(self, draft: DraftNode, names: Sequence[str]) -> None:
        """Empty and repeated names are replaced, with a notice."""
        if not names:
            raise ReadError(draft.line, f"{quoted(draft.name)} has no states.")
        at_line(draft.line, limits.check_state_count, draft.name, len(names))
        listed = tuple(names)
        if listed not in self._state_lists:
            self._state_lists[listed] = _states(listed)
        draft.states, draft.positions = self._state_lists[listed]
        if len(draft.positions) < len(listed):
            self.report(draft, "States with an empty or repeated name were renamed in")

    def set_numbered_states(self, counts: Mapping[DraftNode, int]) -> None:
        """States named "0", "1" and so on, for nodes of which the file gives only the count."""
        for draft, count in counts.items():
            at_line(draft.line, limits.check_state_count, draft.name, count)
            self.reserve(draft.name, draft.line, count * _CELLS_PER_STATE)
        for draft, count in counts.items():
            self.set_states(draft, [str(state) for state in range(count)])

    def check_has_cause(self, draft: DraftNode) -> None:
        """For a node that the file marks as a target of diagnosis."""
        if not any(state.is_cause for state in draft.states):
            heading = "These targets of diagnosis have no faulty state, so they are not causes"
            self.report(draft, heading)

    def find(self, name: str, line: int) -> DraftNode:
        if name not in self.drafts:
            raise ReadError(line, f"No node called {quoted(name)} is declared.")
        return self.drafts[name]

    def link(self, child: str, parents: Sequence[str], line: int) -> DraftNode:
        """Give a node its parents, which all have their states by now, and return it."""
        draft = self.find(child, line)
        if draft.is_linked:
            raise ReadError(line, f"{quoted(child)} has a second table; see line {draft.line}.")
        for parent in parents:
            if parent not in self.drafts:
                cause = f"The parent {quoted(parent)} of {quoted(child)} is not declared."
                raise ReadError(line, cause)
        if len(set(parents)) < len(parents):
            parent = Counter(parents).most_common(1)[0][0]
            raise ReadError(line, f"{quoted(child)} lists its parent {quoted(parent)} twice.")
        draft.parents = [self.drafts[parent] for parent in parents]
        for each in draft.parents:
            if each.kind is NodeKind.UTILITY and draft.kind is not NodeKind.UTILITY:
                at_line(line, check_arc, each.node(), draft.node())
        draft.is_linked, draft.line = True, line
        self._linked += 1
        self.source.advance(0.4 + 0.5 * self._linked / len(self.drafts))
        return draft

    def reserve(self, node: str, line: int, cells: int) -> None:
        """Account for cells that the file does not spell out, so a tiny file cannot fill memory."""
        whole = self._whole or self
        whole._reserved += cells
        if whole._reserved > limits.CELLS:
            raise ReadError(
                line,
                f"With {quoted(node)}, the file declares more than {limits.CELLS:,} cells "
                "that it does not list, which is the limit.",
                LimitError,
            )

    def reserve_table(self, draft: DraftNode) -> None:
        self.reserve(draft.name, draft.line, draft.checked_cell_count())

    def report(self, draft: DraftNode, heading: str) -> None:
        """List the node in the notice with this heading."""
        self.notices.add(heading, quoted(draft.name))

    def lacking_arcs(self, decisions: Sequence[DraftNode]) -> dict[DraftNode, list[DraftNode]]:
        """What each decision knows only because nothing is forgotten."""
        if len(decisions) < 2:
            return {}
        drafts = list(self.drafts.values())
        parents = {draft.key: [parent.key for parent in draft.parents] for draft in drafts}
        arcs = no_forgetting_arcs(parents, [draft.key for draft in decisions])
        return {drafts[key]: [drafts[each] for each in keys] for key, keys in arcs.items()}

    def report_remembering(self, program: str) -> None:
        """For a format whose own program takes a decision to know only its parents."""
        decisions = [draft for draft in self.drafts.values() if draft.kind is NodeKind.DECISION]
        for draft in self.lacking_arcs(decisions):
            self.report(
                draft,
                f"These decisions know all that was known or decided before. In {program} they "
                "may know only their parents, so its expected utility can be lower",
            )

    def leave_out(self, things: str, item: str) -> None:
        self.notices.add(f"{things} that jtdesk has no use for were left out", item)

    def leave_out_finding(self, node: str) -> None:
        self.notices.add("Saved findings that fit no state were left out, on", quoted(node))

    def add_case(self, name: str, findings: dict[NodeKey, Finding], note: str = "") -> None:
        drafts = list(self.drafts.values()) if self.timeline else []
        for draft in (drafts[key] for key in findings if drafts and not drafts[key].is_static):
            self.report(draft, "Saved findings on nodes that have steps of time were left out, on")
        findings = {key: x for key, x in findings.items() if not drafts or drafts[key].is_static}
        name = self._case_names.claim(name or SAVED_FINDINGS)
        self._cases.append(Case(name, findings, note))
        if findings:
            heading = "Findings in the file were not entered, but kept as a case"
            self.notices.add(heading, quoted(name))

    def add_note(self, text: str, centre: Point | None, width: float = 0.0) -> None:
        if text.strip():
            key = len(self._notes)
            self._notes.append(Note(key, text, centre or (0.0, 0.0), width or Note.width))

    def add_group(
        self, title: str, members: Sequence[DraftNode], colour: str | None = None
    ) -> None:
        """A node stays in the first group that has it."""
        if keys := frozenset(draft.key for draft in members) - self._grouped:
            self._grouped |= keys
            self._groups.append(Group(len(self._groups), title, keys, colour))

    def finish(self) -> Network:
        drafts = list(self.drafts.values())
        if not drafts:
            self.notices.add("The file holds no nodes")
        is_idle = self.timeline is not None and not self.timeline.has_past
        self.leave_rest_unfilled(
            {x.name for x in drafts if is_idle and x.clone and x.clone.step < 0}
        )
        if self.findings:
            self.add_case("", self.findings)
        network = Network(
            self._nodes(drafts),
            None if self.factors is None else tuple(self.factors),
            self.title,
            self.description,
            Diagram(
                {draft.key: draft.centre for draft in drafts if draft.centre},
                {draft.key: draft.colour for draft in drafts if draft.colour},
                tuple(self._notes),
                tuple(self._groups),
            ),
            cases=tuple(self._cases),
            parameters=tuple(self.parameters.values()),
            next_key=len(drafts) + len(self.linked) if self.linked else 0,
            timeline=self.timeline,
        )
        try:
            validate(network)
        except CycleError as error:
            raise ReadError(max(drafts[key].line for key in error.cycle), str(error)) from None
        except ModelError as error:
            raise ReadError(0, str(error)) from None
        self.source.advance(1.0)
        return network

    def _nodes(self, drafts: list[DraftNode]) -> tuple[Node, ...]:
        former = (draft.former_names for draft in drafts)
        nodes = list(with_former_names(map(DraftNode.node, drafts), former))
        for link, copies in enumerate(self.linked, len(drafts)):
            families = [
                Family(nodes[x.key], tuple(nodes[p.key] for p in x.parents)) for x in copies
            ]
            shared = [each.node for each in families if is_shared(families[0], each)]
            for node in shared if shared[1:] else ():
                nodes[node.key] = replace(node, link=link)
        taken = {nodes[draft.key].name for draft in drafts if not draft.clone}
        for draft in drafts:
            if self.timeline and (clone := draft.clone):
                node = clone_node(self.timeline, nodes[clone.node], clone, draft.key, taken)
                if clone.step >= 0 or self.timeline.has_past:
                    own = nodes[draft.key]
                    node = replace(node, parents=own.parents, definition=own.definition)
                nodes[draft.key] = node
                taken.add(node.name)
        return tuple(nodes)

    def leave_rest_unfilled(self, skipped: Container[str]) -> None:
        drafts = [
            draft
            for name, draft in self.drafts.items()
            if draft.definition is None and draft.kind is not NodeKind.DECISION
            if name not in skipped
        ]
        for draft in drafts:
            self.reserve_table(draft)
        for draft in drafts:
            draft.leave_unfilled()
            if self.factors is None:
                heading = "The file has no numbers for these nodes, so their rows are unfilled"
                self.report(draft, heading)


def _states(names: tuple[str, ...]) -> tuple[tuple[State, ...], dict[str, int]]:
    counts = Counter(names)
    positions = {name: at for at, name in enumerate(names) if name and counts[name] == 1}
    namer = UniqueNames(positions)
    unique = (
        name if name in positions else namer.claim(name or f"state{at}")
        for at, name in enumerate(names)
    )
    return tuple(State(at, name) for at, name in enumerate(unique)), positions
