"""The way between an influence diagram's nodes and its solution."""

import math
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from copy import copy
from dataclasses import replace
from functools import partial, reduce
from itertools import filterfalse
from operator import or_
from typing import Self, TypeVar

import numpy as np

from jtdesk.inference.decisions.decider import Decided
from jtdesk.inference.decisions.diagram import Diagram
from jtdesk.inference.decisions.solved import Solved
from jtdesk.inference.decisions.utility_parts import are_best, split, total
from jtdesk.model.arrays import Floats
from jtdesk.model.decisions.order import UndecidedError
from jtdesk.model.errors import FindingError
from jtdesk.model.findings import Evidence, Force, Hold, Is, Likelihood, measurement, state_weights
from jtdesk.model.network import Network
from jtdesk.model.node import Node, NodeKey
from jtdesk.model.strategy import Options, Policy, PolicyRows, Strategy

_Value = TypeVar("_Value")


class DecisionMap:
    def __init__(
        self,
        network: Network,
        diagram: Diagram,
        utilities: Mapping[NodeKey, list[tuple[int, Floats]]],
        history: list[NodeKey],
        turns_above: Mapping[NodeKey, int],
    ) -> None:
        """`utilities` has each node's terms, each with its place among the diagram's scopes.

        Their sums replace the diagram's own terms.
        `history` has the decisions and what they observe, in the order in which they are known.
        """
        self._network, self._utilities = network, utilities
        self.diagram = self._valued(diagram)
        self._history, self._above = history, turns_above
        self._places = {key: at for at, key in enumerate(history)}
        self.order = tuple([network.nodes[variable].key for variable in diagram.decisions])
        self._turns = {key: turn for turn, key in enumerate(self.order)}
        self._parents = [tuple([network.nodes[v].key for v in f[:-1]]) for f in diagram.families]
        self._bounded = {node.key for node in network.nodes if node.bounds}
        """Bounds act as a finding."""
        self._without_choice = {node.key for node in network.decisions if len(node.states) == 1}
        self._unrestricted = {
            n.name for n in network.nodes if not turns_above[n.key] and n.key not in utilities
        }
        uncut = (n.key for n in network.nodes if n.is_continuous and len(n.states) == 1)
        self._uncut = [key for key in uncut if key in self._places]

    def _valued(self, diagram: Diagram) -> Diagram:
        final = [term for n in self._network.final_utilities for term in self._utilities[n.key]]
        parts, has_forbidden = split([values for _, values in final])
        terms = [np.zeros((len(term), parts[0].shape[1] if parts else 1)) for term in diagram.terms]
        for (place, _), each in zip(final, parts, strict=True):
            terms[place] += each
        return replace(diagram, terms=terms, has_forbidden=has_forbidden)

    def with_utility(self, nodes: Iterable[Node], row: int, value: float) -> Self:
        """With another finite value in one row of these tables, which no utility combines."""
        twin, network, utilities = copy(self), self._network, dict(self._utilities)
        for node in nodes:
            (place, values), *forbidden = utilities[node.key]
            rows = np.arange(len(values)).reshape(network.family(node.key).parent_sizes)
            axes = sorted(range(rows.ndim), key=lambda at: network.index[node.parents[at]])
            values = np.where(rows.transpose(axes).ravel() == row, value, values)
            utilities[node.key] = [(place, values), *forbidden]
        twin._utilities = utilities
        twin.diagram = twin._valued(self.diagram)
        return twin

    def consequences(self, decisions: Iterable[NodeKey]) -> set[NodeKey]:
        """These decisions, and the chance nodes that one of them bears on directly."""
        bits = self._bits(decisions)
        return {key for key, own in self._above.items() if own & bits}

    def _bits(self, keys: Iterable[NodeKey]) -> int:
        return reduce(or_, map(self._above.__getitem__, keys), 0)

    def checked(self, evidence: Evidence) -> Evidence:
        """With a force on a decision as the option taken. Refuses what has no sound meaning."""
        network, plain = self._network, dict(evidence)
        for key, finding in evidence.items():
            if key in self._utilities:
                label = network.node(key).label
                raise FindingError(f"“{label}” is a utility, so it cannot have a finding.")
            if key in self._turns and isinstance(finding, Likelihood | Hold):
                raise FindingError(
                    f"“{network.node(key).label}” is a decision, so its finding must be the option "
                    "taken, or options that are ruled out."
                )
            if key in self._turns and isinstance(finding, Force):
                plain[key] = Is(finding.state)
        found = self._bounded.union(k for k, each in plain.items() if not isinstance(each, Force))
        taken = self.settled(plain)
        undecided = [key for key in self.order if key not in taken]
        self._refuse_consequences(undecided, found.difference(self.order))
        for key in undecided:
            self._refuse_uncut(self._turns[key], plain)
        return plain

    def _refuse_consequences(self, undecided: list[NodeKey], found: set[NodeKey]) -> None:
        bits = self._bits(found)
        if needed := [key for key in undecided if bits & self._above[key]]:
            node = self._network.node(min(found & self.consequences(needed[:1])))
            label = self._network.node(needed[0]).label
            what = "have bounds" if node.bounds else "be known"
            message = (
                f"“{node.label}” depends on the decision “{label}”, so it cannot {what} before "
                f"that is taken. Choose an option of “{label}” first."
            )
            raise UndecidedError(message, node.key, needed)

    def _refuse_uncut(self, turn: int, evidence: Evidence) -> None:
        places, end = self._places, self._places[self.order[turn]]
        for node in (self._network.node(k) for k in self._uncut if places[k] < end):
            known = node.key in evidence and measurement(evidence[node.key])
            if not (known and known.is_value):
                label = self._network.node(self.order[turn]).label
                raise FindingError(
                    f"The decision “{label}” observes the continuous node “{node.label}”. "
                    "Enter its value, or give it cut-points for the policy to go by."
                )

    def settled(self, evidence: Evidence) -> set[NodeKey]:
        """The nodes that the findings leave one state, and the decisions that have but one."""
        node = self._network.node
        weights = ((key, state_weights(finding, node(key))) for key, finding in evidence.items())
        settled = {key for key, each in weights if len(each) - each.count(0) == 1}
        return settled | self._without_choice

    def settled_by_states(self, names: Collection[str]) -> set[NodeKey] | None:
        """A quicker `settled` where each finding names a state. None if `checked` would refuse."""
        by_name = self._network.by_name
        keys = {by_name[name].key for name in names}
        if not self._unrestricted.issuperset(names):
            is_early = self._bits(keys) & ~self._bits(self._turns.keys() & keys)
            if is_early or not keys.isdisjoint(self._utilities):
                return None
        return keys | self._without_choice

    def strategy(
        self, decided: Decided, settled: set[NodeKey], found: Collection[NodeKey], exact: bool
    ) -> Strategy:
        """`found` are the nodes that have findings other than forces."""
        solved = decided.solved
        parts = solved.expected.tolist()
        expected = -math.inf if self.diagram.has_forbidden and parts[0] else math.fsum(parts)
        upcoming = next(filterfalse(settled.__contains__, self.order), None)
        return Strategy(
            expected,
            self.order,
            upcoming,
            _Lazy(self._turns, partial(self._policy, solved, settled)),
            _Lazy(self._turns, partial(self._options, solved, settled, found, upcoming)),
            _Lazy(self._utilities, partial(self._expectation, decided.joint)),
            exact,
        )

    def _policy(self, solved: Solved, settled: set[NodeKey], key: NodeKey) -> Policy:
        turn = self._turns[key]
        rows = partial(self._rows, solved, settled, turn)
        return Policy(key, self._parents[turn], solved.best(turn), rows)

    def _rows(self, solved: Solved, settled: set[NodeKey], turn: int) -> PolicyRows:
        (chances, final), (possible, trial) = solved.rows(turn), solved.rows(turn, False)
        if settled.union(self._parents[turn]).issuperset(self.order[:turn]):
            final = np.where(np.isnan(final), trial, final)
        utilities = total(final, self.diagram.has_forbidden)
        return PolicyRows(possible > 0, chances, are_best(trial), utilities)

    def _options(
        self,
        solved: Solved,
        settled: set[NodeKey],
        found: Collection[NodeKey],
        upcoming: NodeKey | None,
        key: NodeKey,
    ) -> Options:
        turn = self._turns[key]
        span = solved.span(turn)
        allowed = np.flatnonzero(solved.weights[span]).tolist()
        taken = allowed[0] if key in settled else None
        if self._network.template is None:
            known: Collection[NodeKey] = self._history[: self._places[key]]
        else:
            # A survey that was missed years ago is no obstacle once it cannot matter.
            known = dict.fromkeys([*self._parents[turn], *self._network.node(key).parents])
        unknown = tuple(filterfalse(settled.__contains__, known))
        if key != upcoming and taken is None and self._network.template is not None:
            # A solution for each option of each step would make the work quadratic in the steps.
            chances, means = solved.rows(turn)
            always = np.flatnonzero(are_best(means[chances > 0]).all(axis=0)).tolist()
            return Options((None,) * means.shape[1], tuple(always), None, unknown)
        if key == upcoming:
            parts = solved.options(turn)
        else:
            parts = np.full((span.stop - span.start, self.diagram.part_count), np.nan)
            if taken is not None and not self._above[key] & self._bits(
                {*found, *self._bounded} - {key}
            ):
                allowed = list(range(len(parts)))
            for option in allowed:
                weights = solved.weights.copy()
                weights[span] = np.arange(len(parts)) == option
                own = solved if option == taken else solved.loaded.solve(weights)
                parts[option] = own.expected
        values = total(parts, self.diagram.has_forbidden).tolist()
        is_compared = len(allowed) > 1 or len(parts) == 1 or taken is None
        return Options(
            tuple([None if math.isnan(value) else value for value in values]),
            tuple(np.flatnonzero(are_best(parts)).tolist()) if is_compared else (),
            taken,
            unknown,
        )

    def _expectation(self, joint: Callable[[int], Floats], key: NodeKey) -> float:
        sums = []
        for place, values in self._utilities[key]:
            chances = joint(place)
            sums += (chances[chances > 0] * values[chances > 0]).tolist()
        return math.fsum(sums)


class _Lazy(Mapping[NodeKey, _Value]):
    __slots__ = "_keys", "_make", "_values"

    def __init__(self, keys: Collection[NodeKey], make: Callable[[NodeKey], _Value]) -> None:
        self._keys, self._make = keys, make
        self._values: dict[NodeKey, _Value] = {}

    def __getitem__(self, key: NodeKey) -> _Value:
        if key not in self._values:
            self._values[key] = self._make(key)
        return self._values[key]

    def __iter__(self) -> Iterator[NodeKey]:
        return iter(self._keys)

    def __len__(self) -> int:
        return len(self._keys)
