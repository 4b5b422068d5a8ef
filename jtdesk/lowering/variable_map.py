"""The way between a model's nodes and states and its factor graph's variables and weights."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from jtdesk.inference.case_evidence import CaseEvidence
from jtdesk.inference.factor_graph import FactorGraph
from jtdesk.inference.solution import Solution
from jtdesk.lowering.beliefs import Beliefs, Layout
from jtdesk.lowering.decision_map import DecisionMap
from jtdesk.lowering.density import Density
from jtdesk.lowering.measured_tables import MEASURED_WEIGHT, MeasuredTables, Replaced
from jtdesk.model.arrays import Floats
from jtdesk.model.case_rows import Likelihoods, States
from jtdesk.model.errors import FindingError
from jtdesk.model.findings import Evidence, Force, Hold, measurement, state_weights
from jtdesk.model.named_findings import NamedFindings
from jtdesk.model.node import Node
from jtdesk.model.numeric_states import shares_within
from jtdesk.model.progress import UNWATCHED, Progress
from jtdesk.model.strategy import Strategy


class Encoded(NamedTuple):
    """Evidence as inference takes it."""

    weights: Floats
    """One for each state of each variable."""
    forced: dict[int, int]
    """The state to which each forced variable is set."""
    holds: dict[int, Floats]
    """The probabilities at which each held variable is to be."""
    replaced: Replaced
    """The tables that measurements change."""

    def applied(self, graph: FactorGraph) -> FactorGraph:
        """The same shapes, with the tables that go with these weights."""
        tables = list(graph.tables)
        for variable, table in self.replaced.items():
            tables[variable] = table.cells
        return replace(graph, tables=tables).forced(self.forced)

    def has_tables_of(self, other: "Encoded") -> bool:
        mine, theirs = self.replaced, other.replaced
        if self.forced != other.forced or len(mine) != len(theirs):
            return False
        return not mine or all(table is theirs.get(at) for at, table in mine.items())


class Origin(NamedTuple):
    """Where in the model a number of the graph comes from."""

    address: int
    cell: tuple[int, int] | None
    """The row and column of the node's table; None if its definition has several factors."""


class VariableMap:
    """The first variables are `nodes`. Each later one is a helper in some node's definition."""

    def __init__(
        self,
        graph: FactorGraph,
        variables: Mapping[int, int],
        nodes: Sequence[Node],
        owners: Sequence[int],
    ) -> None:
        self.nodes = nodes
        self.owners = owners
        """For each variable, the one among `nodes` that it is or helps to define."""
        self.decisions: DecisionMap | None = None
        """Of an influence diagram."""
        self._graph, self._variables = graph, variables
        self.measured = MeasuredTables(variables, nodes)
        self._no_findings = graph.no_findings()
        starts = graph.state_starts
        spans = list(map(slice, starts, starts[1 : len(nodes) + 1]))
        self._layout = Layout(
            {node.name: (node.state_names, span) for node, span in zip(nodes, spans, strict=True)},
            dict(zip(variables, spans, strict=True)),
            nodes,
            {},
        )
        self._certain: dict[tuple[str, str], tuple[slice, memoryview]] = {}
        """The weights of the findings that `encode_states` has met, and their place."""

    def variable(self, address: int) -> int:
        return self._variables[address]

    def variables(self, addresses: Iterable[int]) -> list[int]:
        return [self._variables[address] for address in addresses]

    def address(self, variable: int) -> int:
        """That of the node which the variable is, or helps to define."""
        return self._addresses[self.owners[variable]]

    def node(self, address: int) -> Node:
        return self.nodes[self._variables[address]]

    def span(self, address: int) -> slice:
        """Where the node's states lie among weights, and in a solution."""
        return self._layout.by_address[address]

    def factors(self, address: int) -> list[int]:
        """The factors of a node's definition in the order that it gave them, so its own is last."""
        variable = self._variables[address]
        return [*self._helpers.get(variable, ()), variable]

    def origin(self, factor: int, cell: int) -> Origin:
        owner = self.owners[factor]
        place = None if owner in self._helpers else divmod(cell, self._graph.sizes[owner])
        return Origin(self.address(factor), place)

    @cached_property
    def _addresses(self) -> list[int]:
        return list(self._variables)

    @cached_property
    def _helpers(self) -> dict[int, list[int]]:
        helpers: dict[int, list[int]] = {}
        for variable in range(max(len(self.nodes), 1), len(self.owners)):
            helpers.setdefault(self.owners[variable], []).append(variable)
        return helpers

    @cached_property
    def _lone_one(self) -> memoryview:
        """Zeros around a 1: the weights of any certain finding are a slice of it."""
        most = max(self._graph.sizes)
        return np.eye(1, 2 * most, most).ravel().data

    def encode(self, evidence: Evidence, progress: Progress = UNWATCHED) -> Encoded:
        measurements = {}
        weights, forced, holds = self._no_findings.copy(), {}, {}
        for address, finding in evidence.items():
            variable, span = self._variables[address], self._layout.by_address[address]
            weights[span] = state_weights(finding, self.nodes[variable])
            if isinstance(finding, Force):
                if finding.repair is not None:
                    name = self.nodes[variable].label
                    raise FindingError(f"This cannot be worked out after the repair of “{name}”.")
                forced[variable] = self.nodes[variable].state_positions[finding.state]
            elif isinstance(finding, Hold):
                holds[variable] = weights[span].copy()
            elif (known := measurement(finding)) is not None:
                measurements[address] = known
        if forced and not self._graph.is_directed:
            raise FindingError(
                "A Markov random field has no arcs to cut, so nothing can be forced."
            )
        replaced = self.measured.given(measurements, forced, progress) if measurements else {}
        for address, known in measurements.items():
            variable, span = self._variables[address], self._layout.by_address[address]
            if variable in replaced and replaced[variable].weighs_own:
                weights[span] *= MEASURED_WEIGHT
            elif not known.is_value:
                weights[span] = shares_within(self.nodes[variable], known)
        return Encoded(weights, forced, holds, replaced)

    def encode_states(self, findings: NamedFindings) -> Floats | None:
        """A quicker way to the weights where each finding just names a state; otherwise None."""
        weights, known = self._no_findings.copy(), self._certain
        cells = weights.data  # Slices of it are set in a third of NumPy's time.
        for name, state in findings.items():
            if type(state) is not str:
                return None
            if (found := known.get((name, state))) is None:
                states, span = self._layout.by_name.get(name, ((), slice(0)))
                if state not in states:
                    return None
                start = len(self._lone_one) // 2 - states.index(state)
                found = known[name, state] = span, self._lone_one[start : start + len(states)]
            cells[found[0]] = found[1]
        return weights

    def encode_cases(self, states: States, likelihoods: Likelihoods | None = None) -> CaseEvidence:
        """`states` has a column for each of `nodes`."""
        likelihoods = likelihoods or {}
        positions = np.r_[np.zeros(0, np.int64), *map(self.span, likelihoods)]
        factors = np.hstack([np.ones((len(states), 0)), *likelihoods.values()])
        return CaseEvidence(np.ascontiguousarray(states, np.int16), positions, factors)

    def decode(
        self,
        solution: Solution,
        addresses: Iterable[int] | None = None,
        is_density: bool = False,
        densities: Mapping[int, Density] | None = None,
        strategy: Strategy | None = None,
    ) -> Beliefs:
        """The beliefs of these nodes, or of all."""
        if addresses is None:
            if self._graph.gates:
                # Their helpers can have a hundred times the states of the nodes.
                end = self._graph.state_starts[len(self.nodes)]
                solution = solution._replace(marginals=solution.marginals[:end])
            return Beliefs(self._layout, solution, is_density, densities, strategy)
        spans = {address: self.span(address) for address in addresses}
        # `Beliefs` copies every number that it is given.
        end = max([span.stop for span in spans.values()], default=0)
        solution = solution._replace(marginals=solution.marginals[:end])
        nodes = [self.node(address) for address in spans]
        by_name = {node.name: self._layout.by_name[node.name] for node in nodes}
        return Beliefs(Layout(by_name, spans, nodes), solution, is_density, densities, strategy)
