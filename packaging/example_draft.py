"""A short way to write an example model. Nodes go by title, and probabilities are in percent."""

import itertools
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from jtdesk.document.layout.cards import card_size
from jtdesk.model.diagram import Diagram, Group, Note, Point
from jtdesk.model.expectations import Ahead, Within
from jtdesk.model.findings import Case
from jtdesk.model.named_findings import read_finding, state_named
from jtdesk.model.names import identifier_for
from jtdesk.model.network import Network
from jtdesk.model.node import Check, Definition, Family, Node, State
from jtdesk.model.numeric import numbers_text
from jtdesk.model.recipes.formula.formula import Formula
from jtdesk.model.recipes.logic import Logic, Rule
from jtdesk.model.recipes.noisy_max import NoisyMax
from jtdesk.model.recipes.ranked import Blend, Ranked
from jtdesk.model.table import Table
from jtdesk.model.validation import validate

YES, NO = 0, 1
_COLUMN = 250

Percents = float | Sequence[float]
"""For every state but one, which has the rest."""


def intervals(*edges: float) -> list[State]:
    states = (State(at, "", interval=ends) for at, ends in enumerate(itertools.pairwise(edges)))
    return [replace(state, name=numbers_text(state)) for state in states]


class Draft:
    """`node` adds a node, and one of the methods that follow it then gives it its numbers."""

    def __init__(self, title: str, description: str) -> None:
        self._about = Network(title=title, description=description)
        self._nodes: dict[str, Node] = {}
        self._positions: dict[int, Point] = {}
        self._groups: list[Group] = []
        self._notes: list[Note] = []
        self._cases: list[Case] = []

    def group(self, title: str, colour: str) -> None:
        """It holds the nodes that are added from here on."""
        self._groups.append(Group(len(self._groups), title, frozenset(), colour))

    def node(
        self,
        title: str,
        column: float,
        top: float,
        states: Sequence[str | State] = ("yes", "no"),
        *,
        unit: str = "",
        ask: tuple[float, str] | None = None,
        is_cause: bool = False,
        about: str = "",
    ) -> "Draft":
        """`ask` is a check's cost and question. A cause is the node's first state."""
        made = [State(at, s) if isinstance(s, str) else s for at, s in enumerate(states)]
        made[0] = replace(made[0], is_cause=is_cause)
        key, blank = len(self._nodes), Table.unfilled(1, len(made))
        check = Check(float(ask[0]), ask[1]) if ask else None
        node = Node(key, identifier_for(title), (*made,), blank, (), title, about, unit, check)
        self._nodes[title] = self._last = node
        self._positions[key] = round(column * _COLUMN), top + card_size(node)[1] / 2
        self._groups[-1] = replace(self._groups[-1], nodes=self._groups[-1].nodes | {key})
        return self

    def table(self, *rows: Percents, given: Sequence[str] = ()) -> None:
        """Each row leaves out its last state."""
        shares = [[*(p / 100 for p in _listed(row)), _rest(row)] for row in rows]
        self._define(self._family(given), Table.of(shares, sources="Illustrative"))

    def noisy(self, leak: Percents, strengths: Mapping[str, Percents]) -> None:
        """Each parent acts in its first state. The node's states run from the worst to none."""
        family = self._family([*strengths])

        def effect(row: Percents) -> tuple[float, ...]:
            return _rest(row), *(p / 100 for p in reversed(_listed(row)))

        effects = {self._nodes[name].key: {0: effect(row)} for name, row in strengths.items()}
        self._define(family, NoisyMax(family.node.state_keys[::-1], effect(leak), effects))

    def any_of(self, inputs: Mapping[str, Sequence[str]]) -> None:
        """Yes if any parent is in one of the states that are listed for it."""
        family = self._family([*inputs])
        counting = {
            parent.key: tuple(state_named(parent, state) for state in inputs[parent.title])
            for parent in family.parents
        }
        self._define(family, Logic(Rule.ANY, 2, counting, YES, NO))

    def ranked(self, weights: Mapping[str, float], spread: float) -> None:
        family = self._family([*weights])
        by_key = {parent.key: float(weights[parent.title]) for parent in family.parents}
        recipe = replace(Ranked.for_family(family), blend=Blend.MEAN, spread=spread)
        self._define(family, replace(recipe, weights=by_key).accepted())

    def formula(self, text: str) -> None:
        """Its parents are the nodes whose identifiers it names."""
        words = re.findall(r"\w+", re.sub('"[^"]*"', "", text))
        family = self._family([title for title, node in self._nodes.items() if node.name in words])
        self._define(family, Formula.written(text, family))

    def note(self, column: float, middle: float, width: float, text: str) -> None:
        self._notes.append(Note(len(self._notes), text, (column * _COLUMN, middle), width))

    def case(
        self,
        name: str,
        note: str,
        findings: Mapping[str, object],
        leading: str = "",
        within: Mapping[str, tuple[float, float]] | None = None,
    ) -> None:
        """A finding is as for `infer`, or a measured number. Expectations are of first states."""
        nodes = self._nodes
        evidence = {
            nodes[title].key: read_finding(
                nodes[title], {"value": each} if isinstance(each, int | float) else each
            )
            for title, each in findings.items()
        }
        ahead = [Ahead(nodes[leading].key, YES)] if leading else []
        ranges = [
            Within(nodes[title].key, YES, low / 100, high / 100)
            for title, (low, high) in (within or {}).items()
        ]
        self._cases.append(Case(name, evidence, note, (*ahead, *ranges)))

    def network(self) -> Network:
        diagram = Diagram(self._positions, notes=(*self._notes,), groups=(*self._groups,))
        nodes, cases = tuple(self._nodes.values()), tuple(self._cases)
        return validate(replace(self._about, nodes=nodes, diagram=diagram, cases=cases))

    def _family(self, titles: Sequence[str]) -> Family:
        parents = tuple(self._nodes[title] for title in titles)
        return Family(replace(self._last, parents=tuple(each.key for each in parents)), parents)

    def _define(self, family: Family, definition: Definition) -> None:
        if definition.problem is not None:
            raise ValueError(f"{family.node.title}: {definition.problem}")
        self._nodes[family.node.title] = replace(family.node, definition=definition)


def _listed(row: Percents) -> Sequence[float]:
    return row if isinstance(row, Sequence) else [row]


def _rest(row: Percents) -> float:
    return (100 - sum(_listed(row))) / 100
