"""Making a network in a program.

Edits copy the whole network, which is too slow for thousands of calls. So each call here checks
only what it adds, and `network` joins the parts.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from numpy.typing import ArrayLike

from jtdesk.model import limits, validation
from jtdesk.model.building.arguments import (
    as_flag,
    as_mapping,
    as_name,
    as_number,
    as_pair,
    as_text,
    as_word,
    one_or_more,
)
from jtdesk.model.building.definitions import parent_named
from jtdesk.model.building.expressions import defined
from jtdesk.model.building.parts import naming
from jtdesk.model.building.states import continuous_states, read_bounds, read_states
from jtdesk.model.building.time import TimedParts
from jtdesk.model.building.utilities import defined_utility
from jtdesk.model.decisions.decision import Decision
from jtdesk.model.decisions.rules import validate_kind
from jtdesk.model.decisions.utility import UTILITY_STATES, UtilityTable
from jtdesk.model.diagram_layout import Diagram, Point
from jtdesk.model.edits.causes_and_checks import with_complaint, with_repair_cost
from jtdesk.model.edits.clones import first_step_clones
from jtdesk.model.edits.named_parameters import add_parameter, change_parameter
from jtdesk.model.errors import ModelError
from jtdesk.model.links import can_share, defined_like
from jtdesk.model.named_findings import state_named
from jtdesk.model.named_parameter import NamedParameter
from jtdesk.model.network import Network
from jtdesk.model.node import Check, Definition, Family, Node, NodeKey, State
from jtdesk.model.table import Table
from jtdesk.model.trends import trend_of_more

_NOT_YET = Table.unfilled(1, 1)
"""Stands in for a node's definition until its family is known."""


class _Continuous(NamedTuple):
    """What `number` gives `chance` in the place of states."""

    states: tuple[State, ...]
    bounds: tuple[float, float] | None


class Builder(TimedParts):
    """Adds to an empty network, or to a given one. Nodes and states go by their identifiers.

    A mistake raises ModelError at the call that makes it, and that call adds nothing.
    """

    def chance(
        self,
        name: str,
        states: Iterable[str] | Mapping[str, str] | None = None,
        parents: Iterable[str] = (),
        *,
        table: ArrayLike | None = None,
        source: str | None = None,
        worth: float | None = None,
        chosen: ArrayLike | None = None,
        logic: str | int | Mapping[str, int] | None = None,
        when: Mapping[str, str | Sequence[str]] | None = None,
        noisy_or: Iterable[float | Mapping[str, float]] | None = None,
        noisy_max: Iterable[ArrayLike | Mapping[str, ArrayLike]] | None = None,
        leak: ArrayLike | None = None,
        includes_leak: bool | None = None,
        ranked: Iterable[float] | None = None,
        spread: float | None = None,
        blend: str | None = None,
        interpolated: Iterable[float] | None = None,
        best: ArrayLike | None = None,
        worst: ArrayLike | None = None,
        peaks: Mapping[str, str] | None = None,
        formula: str | None = None,
        test: Mapping[str, Any] | None = None,
        risk: Mapping[str, Any] | None = None,
        measurement: Mapping[str, Any] | None = None,
        failure: Mapping[str, Any] | None = None,
        first: ArrayLike | str | Mapping[str, Any] | None = None,
        static: bool = False,
        title: str = "",
        description: str = "",
        values: Iterable[float] | None = None,
        intervals: Iterable[float] | None = None,
        unit: str = "",
        cause: str | Iterable[str] | None = None,
        complaint: str | None = None,
        check: bool = False,
        cost: float | None = None,
        harm: float | None = None,
        repair_cost: float | None = None,
        question: str = "",
        trends: Mapping[str, str] | None = None,
        position: Point | None = None,
        colour: str | None = None,
        compact: bool = False,
    ) -> None:
        """Add a node after its parents, with at most one definition. With none, it is unfilled.

        A table has an axis for each parent, and the node's own last. In `logic` and the noisy
        gates, the first state is the true one. `cost`, `harm` or `question` makes it a check.
        With a parent such as "Wear@-1", `first` is a table, a formula or other such arguments for
        the first step.
        """
        with naming("Node", name):
            node = replace(
                self._new_node(name, _NOT_YET, title, description, static),
                states=states.states
                if isinstance(states, _Continuous)
                else read_states(states, values, intervals),
                unit=as_text("unit", unit),
                check=_check(check, cost, question, harm),
            )
            if isinstance(states, _Continuous):
                node = replace(node, is_continuous=True, bounds=states.bounds)
            validation.validate_names(node)
            if complaint is not None:
                node = self._with_complaint(node, complaint)
            node = _with_causes(node, cause)
            if repair_cost is not None:
                node = with_repair_cost(node, as_number("repair_cost", repair_cost, 0))
            family = _family(node, self._parents(node, parents), trends)
            validate_kind(family)
            node = defined(
                family,
                self._start.named_values,
                table=table,
                source=source,
                worth=worth,
                chosen=chosen,
                logic=logic,
                when=when,
                noisy_or=noisy_or,
                noisy_max=noisy_max,
                leak=leak,
                includes_leak=includes_leak,
                ranked=ranked,
                spread=spread,
                blend=blend,
                interpolated=interpolated,
                best=best,
                worst=worst,
                peaks=peaks,
                formula=formula,
                test=test,
                risk=risk,
                measurement=measurement,
                failure=failure,
            )
            if node.is_continuous:
                validation.validate_continuous(Family(node, family.parents))
            named = self._start.named_values
            start = (
                None
                if first is None
                else lambda own: defined(own, named, **_arguments(first, source))
            )
            clones = self._clones(Family(node, family.parents), start)
            self._add(node, position, colour, compact, clones)
        self._has_chosen_checks |= bool(check or question)

    def decision(
        self,
        name: str,
        options: Iterable[str] | Mapping[str, str] | None = None,
        parents: Iterable[str] = (),
        *,
        title: str = "",
        description: str = "",
        values: Iterable[float] | None = None,
        unit: str = "",
        static: bool = False,
        position: Point | None = None,
        colour: str | None = None,
        compact: bool = False,
    ) -> None:
        """Add a decision. Its parents are known when it is made."""
        with naming("Node", name):
            node = self._new_node(name, Decision(), title, description, static)
            states = read_states(options, values, None)
            node = replace(node, states=states, unit=as_text("unit", unit))
            validation.validate_names(node)
            family = _family(node, self._parents(node, parents), None)
            validate_kind(family)
            self._add(family.node, position, colour, compact, self._clones(family, None))

    def utility(
        self,
        name: str,
        parents: Iterable[str] = (),
        table: ArrayLike | None = None,
        *,
        formula: str | None = None,
        weights: Iterable[float | str] | None = None,
        first: ArrayLike | str | None = None,
        static: bool = False,
        source: str | None = None,
        title: str = "",
        description: str = "",
        unit: str = "",
        position: Point | None = None,
        colour: str | None = None,
        compact: bool = False,
    ) -> None:
        """Add a utility. Its table has an axis for each parent, and none of its own.

        Utilities add up, unless one has others as parents and gives `weights` or a `formula`.
        """
        with naming("Node", name):
            node = self._new_node(name, UtilityTable.unfilled(1), title, description, static)
            node = replace(node, states=UTILITY_STATES, unit=as_text("unit", unit))
            family = _family(node, self._parents(node, parents), None)
            named = self._start.named_values
            node = defined_utility(family, named, table, formula, weights, source)

            def start(own: Family) -> Node:
                given = _arguments(first, source)
                table, formula = given.get("table"), given.get("formula")
                return defined_utility(own, named, table, formula, None, source)

            clones = self._clones(Family(node, family.parents), None if first is None else start)
            self._add(node, position, colour, compact, clones)

    def number(
        self,
        name: str,
        formula: str | None = None,
        parents: Iterable[str] = (),
        *,
        cut_points: Iterable[float] = (),
        bounds: tuple[float, float] | None = None,
        **others: Any,
    ) -> None:
        """Add a continuous node. It takes `title`, `unit`, `cost` and the like as `chance` does.

        `cut_points` give the rows of children with plain tables. The number is certain to lie
        within `bounds`.
        """
        with naming("Node", name):
            states: Any = _Continuous(continuous_states(cut_points), read_bounds(bounds))
        self.chance(name, states, parents, formula=formula, **others)

    def linked(
        self,
        name: str,
        original: str,
        parents: Iterable[str] | None = None,
        *,
        title: str = "",
        description: str = "",
        position: Point | None = None,
    ) -> None:
        """Add a node that shares the original's states and definition, and copies its marks.

        `parents` take the places of the original's, in order and state by state.
        """
        with naming("Node", name):
            known = Network(tuple(self._nodes.values()), timeline=self._start.timeline)
            source = known.family(known.original(self._node(original).key))
            new = self._new_node(name, _NOT_YET, title, description, source.node.is_static)
            node = with_complaint(replace(source.node, key=new.key, name=new.name), None)
            node = replace(node, title=new.title, description=new.description)
            if parents is None:
                own = {source.node.key: new.name}
                parents = [
                    f"{own.get(p.clone.node) or known.node(p.clone.node).name}@-1"
                    if p.clone
                    else p.name
                    for p in source.parents
                ]
            family = _linked(source, _family(node, self._parents(node, parents), None))
            firsts = first_step_clones(known, source.node.key)

            def start(own: Family) -> Node:
                return _linked(known.family(firsts[0].key), own).node

            clones = self._clones(family, start if firsts else None)
            self._add(family.node, position, None, False, clones)
        pairs = [(source.node, family.node), *zip(firsts, clones[::-1], strict=False)]
        for one, other in pairs:
            link = self._node_key if one.link is None else one.link
            self._nodes.update({each.name: replace(each, link=link) for each in (one, other)})
            self._node_key += 1
        self._start = replace(self._start, next_key=self._node_key)

    def parameter(
        self, name: str, value: float, *, unit: str | None = None, source: str | None = None
    ) -> None:
        """Name a number, for formulas and for texts such as "2 * Prevalence" in place of numbers.

        A name that exists gets the new value, and all that uses it follows. With the unit "%",
        a value of 0.02 is shown as 2%.
        """
        with naming("Parameter", name):
            network = replace(self._start, nodes=tuple(self._nodes.values()))
            old = next((each for each in network.parameters if each.name == name), None)
            new = NamedParameter(
                as_name("Its name", name),
                as_number("value", value),
                as_text("unit", (old.unit if old else "") if unit is None else unit),
                as_text("source", (old.source if old else "") if source is None else source),
            )
            network = change_parameter(network, name, new) if old else add_parameter(network, new)
        self._start = replace(self._start, parameters=network.parameters)
        self._nodes = dict(network.by_name)

    def _new_node(
        self, name: str, definition: Definition, title: str, description: str, static: object
    ) -> Node:
        """It has no states yet."""
        if self._start.is_undirected:
            kind = definition.kind.value
            raise ModelError(f"A Markov random field has factors, and takes no {kind} node.")
        if (name := as_name("Its identifier", name)) in self._nodes:
            raise ModelError(f"Another node has the identifier “{name}”.")
        limits.check_node_count(len(self._nodes) + 1)
        title, description = as_text("title", title), as_text("description", description)
        if (is_static := as_flag("static", static)) and self._start.timeline is None:
            raise ModelError("Only a model with `steps` has nodes outside time.")
        if "@" in name and self._start.timeline is not None:
            raise ModelError("With time, “@” gives a step, so no identifier may hold it.")
        node = Node(self._key_for(name), name, (), definition, (), title, description)
        return replace(node, is_static=True) if is_static else node

    def _add(
        self, node: Node, position: object, colour: object, compact: object, clones: list[Node]
    ) -> None:
        drawn = Diagram(
            positions={} if position is None else {node.key: as_pair("position", position)},
            colours={} if colour is None else {node.key: as_text("colour", colour)},
            compact=frozenset([node.key] if as_flag("compact", compact) else []),
        )
        validation.validate_diagram(drawn)
        self._nodes[node.name] = node
        self._nodes.update({each.name: each for each in clones})
        self._announced.pop(node.name, None)
        self._node_key = 1 + max([self._node_key, *(each.key for each in clones)])
        self._positions.update(drawn.positions)
        self._colours.update(drawn.colours)
        self._compact.update(drawn.compact)

    def _with_complaint(self, node: Node, state: object) -> Node:
        for other in self._nodes.values():
            if any(each.is_complaint for each in other.states):
                raise ModelError(f"A model has one complaint, and “{other.name}” has it already.")
        return with_complaint(node, state_named(node, as_text("complaint", state)))


def _linked(source: Family, family: Family) -> Family:
    if not can_share(source, family):
        sizes = ", ".join(map(str, source.parent_sizes))
        needs = f"parents like its own, with {sizes} states" if sizes else "no parents"
        raise ModelError(f"To be linked to “{source.node.name}”, it needs {needs}.")
    return replace(family, node=defined_like(source, family))


def _arguments(first: object, source: str | None) -> dict[str, Any]:
    if isinstance(first, Mapping):
        return dict(first)
    return {"formula": first} if isinstance(first, str) else {"table": first, "source": source}


def _check(check: object, cost: object, question: object, harm: object) -> Check | None:
    made = Check(
        None if cost is None else as_number("cost", cost, 0),
        as_text("question", question),
        None if harm is None else as_number("harm", harm, 0),
    )
    return made if as_flag("check", check) or made != Check() else None


def _with_causes(node: Node, cause: object) -> Node:
    if cause is None:
        return node
    keys = {state_named(node, name) for name in one_or_more("cause", cause)}
    return replace(node, states=tuple(replace(s, is_cause=s.key in keys) for s in node.states))


def _family(node: Node, parents: tuple[Node, ...], trends: object) -> Family:
    ways: dict[NodeKey, int] = {}
    for name, word in as_mapping("trends", {} if trends is None else trends).items():
        parent = parent_named(Family(node, parents), name)
        is_more = as_word("A trend", word, ["more", "less"]) == "more"
        ways[parent.key] = trend_of_more(parent, node) * (1 if is_more else -1)
    return Family(replace(node, parents=tuple(p.key for p in parents), trends=ways), parents)
