"""What a `Builder` has gathered, and its calls that add no node."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from numbers import Integral

from jtdesk.model import validation
from jtdesk.model.building.arguments import (
    as_flag,
    as_list,
    as_mapping,
    as_name,
    as_number,
    as_pair,
    as_text,
    wrong,
)
from jtdesk.model.diagram_layout import Diagram, Group, Note, Point, next_key
from jtdesk.model.edits.clones import with_clones_fitted
from jtdesk.model.edits.time import set_timeline
from jtdesk.model.errors import FindingError, ModelError
from jtdesk.model.expectations import Ahead, Expectation, Within
from jtdesk.model.findings import Case
from jtdesk.model.named_findings import NamedFindings, node_named, read_finding, state_named
from jtdesk.model.network import Network
from jtdesk.model.node import Check, Node, NodeKind
from jtdesk.model.timeline import Timeline
from jtdesk.model.unrolling import unroll


class NetworkParts:
    def __init__(
        self,
        network: Network | None = None,
        *,
        title: str | None = None,
        description: str | None = None,
        cost_unit: str | None = None,
        cost_rate: float | None = None,
        steps: int | None = None,
        step_name: str | None = None,
    ) -> None:
        start = Network() if network is None else network
        if not isinstance(start, Network):
            raise wrong("What a Builder starts from", "a network", network)
        start = start.template or start
        if steps is not None or step_name is not None:
            start = set_timeline(start, _timeline(start.timeline, steps, step_name))
        self._start = replace(
            start,
            title=as_text("title", start.title if title is None else title),
            description=as_text(
                "description", start.description if description is None else description
            ),
            cost_unit=as_text("cost_unit", start.cost_unit if cost_unit is None else cost_unit),
            cost_rate=start.cost_rate
            if cost_rate is None
            else as_number("cost_rate", cost_rate, 0),
        )
        self._nodes = dict(start.by_name)
        self._announced: dict[str, Node] = {}
        self._has_chosen_checks = any(node.check is not None for node in start.nodes)
        self._node_key = next(start.new_node_keys())
        self._cases = list(start.cases)
        self._case_positions = {case.name: at for at, case in enumerate(start.cases)}
        diagram = start.diagram
        self._positions, self._colours = dict(diagram.positions), dict(diagram.colours)
        self._compact = set(diagram.compact)
        self._notes, self._note_key = list(diagram.notes), next_key(diagram.notes)
        self._groups, self._group_key = list(diagram.groups), next_key(diagram.groups)
        self._group_of = dict(diagram.group_of)

    def group(
        self,
        title: str,
        nodes: Iterable[str],
        *,
        colour: str | None = None,
        collapsed: bool = False,
    ) -> None:
        """Draw nodes as belonging together. A node is in one group at most."""
        with naming("Group", title):
            if not (members := self._listed("nodes", nodes)):
                raise ModelError("A group needs at least one node.")
            for node in members:
                if other := self._group_of.get(node.key):
                    raise ModelError(f"“{node.name}” is already in “{other.title}”.")
            group = Group(
                self._group_key,
                as_name("Its title", title),
                frozenset(node.key for node in members),
                None if colour is None else as_text("colour", colour),
                as_flag("collapsed", collapsed),
            )
            validation.validate_diagram(Diagram(groups=(group,)))
        self._groups.append(group)
        self._group_key += 1
        self._group_of.update(dict.fromkeys(group.nodes, group))

    def note(self, text: str, position: Point, *, width: float = Note.width) -> None:
        """Put a text box on the canvas, centred at `position`."""
        centre = as_pair("A note's position", position)
        size = as_number("A note's width", width, 1)
        self._notes.append(Note(self._note_key, as_text("A note", text), centre, size))
        self._note_key += 1

    def case(self, name: str, findings: NamedFindings, *, note: str = "") -> None:
        """Keep findings, written as for `infer`, under a name."""
        with naming("Case", name):
            if (name := as_name("Its name", name)) in self._case_positions:
                raise ModelError(f"Another case is called “{name}”.")
            written = as_mapping("findings", findings)
            nodes = self._listed("findings", list(written))
            self._need_steps(nodes)
            evidence = {
                node.key: read_finding(node, each)
                for node, each in zip(nodes, written.values(), strict=True)
            }
            validation.validate_evidence(Network(nodes), evidence)
            case = Case(name, evidence, as_text("note", note))
        self._case_positions[name] = len(self._cases)
        self._cases.append(case)

    def expect(
        self,
        case: str,
        node: str,
        state: str,
        *,
        leads: bool = False,
        ahead_of: tuple[str, str] | None = None,
        between: tuple[float, float] | None = None,
    ) -> None:
        """Say what a case should yield for a state.

        It `leads` all other causes, is `ahead_of` a (node, state), or lies `between` two
        probabilities. Each of these that is given is one expectation.
        """
        with naming("Case", case):
            if (at := self._case_positions.get(as_text("Its name", case))) is None:
                raise ModelError(f"No case is called “{case}”.")
            nodes = [self._node(node)]
            subject = nodes[0].key, state_named(nodes[0], state)
            added: list[Expectation] = [Ahead(*subject)] if as_flag("leads", leads) else []
            if ahead_of is not None:
                if len(rival := as_list("ahead_of", ahead_of)) != 2:
                    raise wrong("ahead_of", "a node and a state", ahead_of)
                nodes.append(self._node(rival[0]))
                added.append(Ahead(*subject, (nodes[1].key, state_named(nodes[1], rival[1]))))
            if between is not None:
                added.append(Within(*subject, *as_pair("between", between)))
            if not added:
                raise ModelError(f"Say what is expected of “{node}”: leads, ahead_of or between.")
            self._need_steps(nodes)
            for expectation in added:
                validation.validate_expectation(Network(tuple(nodes)), expectation)
        old = self._cases[at]
        self._cases[at] = replace(old, expectations=(*old.expectations, *added))

    def network(self) -> Network:
        """What has been built so far. Later calls do not change it."""
        for name in self._announced:
            raise ModelError(f"“{name}” was announced, but not added.")
        diagram = replace(
            self._start.diagram,
            positions=dict(self._positions),
            colours=dict(self._colours),
            notes=tuple(self._notes),
            groups=tuple(self._groups),
            compact=frozenset(self._compact),
        )
        nodes, cases = tuple(self._nodes.values()), tuple(self._cases)
        if not self._has_chosen_checks and any(node.check is not None for node in nodes):
            nodes = tuple(map(_kept_in_ranking, nodes))
        return with_clones_fitted(replace(self._start, nodes=nodes, diagram=diagram, cases=cases))

    def _node(self, name: object, unrolled: Callable[[], Network] | None = None) -> Node:
        text = as_text("A node's identifier", name)
        if self._start.timeline is not None and "@" in text:
            return node_named(unrolled() if unrolled else unroll(self.network()), text)
        return self._nodes.get(text) or node_named(Network(tuple(self._nodes.values())), text)

    def _need_steps(self, nodes: Iterable[Node]) -> None:
        for node in nodes if self._start.timeline else ():
            if "@" not in node.name and not node.is_static:
                raise ModelError(f"“{node.name}” needs a step, as in “{node.name}@0”.")

    def _listed(self, what: str, names: object) -> tuple[Node, ...]:
        unrolled = cache(lambda: unroll(self.network()))  # Once for a long series.
        nodes = tuple(self._node(name, unrolled) for name in as_list(what, names))
        if (name := validation.repeated(node.name for node in nodes)) is not None:
            raise ModelError(f"Its {what} list “{name}” twice.")
        return nodes


@contextmanager
def naming(kind: str, name: object) -> Iterator[None]:
    """Any mistake becomes a ModelError that says what was being added."""
    try:
        yield
    except (ModelError, FindingError) as error:
        lead = "" if f"“{name}”" in str(error) else f"{kind} “{name}”: "
        raise ModelError(f"{lead}{error}") from None


def _timeline(old: Timeline | None, steps: object, name: object) -> Timeline:
    if steps is None and old is not None:
        steps = old.steps
    if isinstance(steps, bool) or not isinstance(steps, Integral):
        raise wrong("steps", "a whole number", steps)
    new = replace(old or Timeline(1), steps=int(steps))
    return new if name is None else replace(new, unit=as_name("step_name", name))


def _kept_in_ranking(node: Node) -> Node:
    """A cost marks its node as a check, which must not take the others out of the ranking."""
    if node.check or node.cause_states or node.kind is not NodeKind.CHANCE:
        return node
    return replace(node, check=Check())
