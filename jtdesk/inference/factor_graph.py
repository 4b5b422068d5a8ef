"""A network as the engine sees it: numbered variables, and flat tables over them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate

import numpy as np

from jtdesk.inference.ragged import Ragged
from jtdesk.model.arrays import Floats, Integers
from jtdesk.model.network import Network, reachable
from jtdesk.model.node import Node, NodeKey
from jtdesk.model.progress import UNWATCHED, Progress
from jtdesk.model.recipes.gate import Gate
from jtdesk.model.table import Table

Scope = tuple[int, ...]


@dataclass(frozen=True, eq=False)
class FactorGraph:
    """Every variable is in at least one table, and tables run with their last variable fastest."""

    sizes: list[int]
    scopes: list[Scope]
    tables: list[Floats]
    nodes: list[int]
    """For each variable, the position of the node that it is, or whose gate it is part of."""
    is_directed: bool = False
    """If so, table i is the distribution of variable i, which is last in its scope."""

    @cached_property
    def size_array(self) -> Integers:
        return np.array(self.sizes, np.int64)

    @cached_property
    def scope_rows(self) -> Ragged:
        return Ragged.of(self.scopes)

    @cached_property
    def state_starts(self) -> list[int]:
        """Where each variable begins in an array of all the variables' states."""
        return [0, *accumulate(self.sizes)]

    @cached_property
    def holders(self) -> list[list[int]]:
        """For each variable, the tables that it is in."""
        holders: list[list[int]] = [[] for _ in self.sizes]
        for table, scope in enumerate(self.scopes):
            for variable in scope:
                holders[variable].append(table)
        return holders

    def span(self, variable: int) -> slice:
        return slice(self.state_starts[variable], self.state_starts[variable + 1])

    def shaped(self, table: int) -> Floats:
        return self.tables[table].reshape([self.sizes[v] for v in self.scopes[table]])

    def no_findings(self) -> Floats:
        """A weight of 1 for every state."""
        return np.ones(self.state_starts[-1])

    def observed(self, weights: Floats) -> list[int]:
        """The variables that these weights say something about."""
        has_finding = np.logical_or.reduceat(weights != 1, self.state_starts[:-1])
        return [int(variable) for variable in np.flatnonzero(has_finding)]

    def with_ancestors(self, variables: Iterable[int]) -> set[int]:
        return reachable(variables, self.scopes.__getitem__)

    def part(self, tables: Iterable[int]) -> tuple[FactorGraph, dict[int, int]]:
        """These tables alone, and the new number of each variable that they have."""
        numbers: dict[int, int] = {}
        chosen = list(tables)
        scopes = [
            tuple([numbers.setdefault(v, len(numbers)) for v in self.scopes[t]]) for t in chosen
        ]
        sizes, nodes = [self.sizes[v] for v in numbers], [self.nodes[v] for v in numbers]
        return FactorGraph(sizes, scopes, [self.tables[t] for t in chosen], nodes), numbers

    def forced(self, states: Mapping[int, int]) -> FactorGraph:
        """The same shapes, with each of these variables in its state whatever its parents."""
        tables = list(self.tables)
        for variable, state in states.items():
            tables[variable] = np.zeros(len(tables[variable]))
            tables[variable][state :: self.sizes[variable]] = 1
        return replace(self, tables=tables)


def factor_graph(network: Network, progress: Progress = UNWATCHED) -> FactorGraph:
    """The first variables are the nodes, in order; the running results of gates follow."""
    if not network.nodes:
        # Kernels need a variable.
        return FactorGraph([1], [(0,)], [np.ones(1)], [0], is_directed=True)
    sizes = [len(node.states) for node in network.nodes]
    index = network.index
    nodes = list(range(len(sizes)))

    def varying(keys: tuple[int, ...]) -> Scope:
        # A node of one state moves no cell, and would only widen cliques.
        return tuple([index[key] for key in keys if sizes[index[key]] > 1])

    if network.factors is not None:
        scopes = [varying(factor.nodes) for factor in network.factors]
        lone = sorted(set(nodes).difference(*scopes))
        tables = [factor.values for factor in network.factors] + [np.ones(sizes[v]) for v in lone]
        return FactorGraph(sizes, scopes + [(v,) for v in lone], tables, nodes)

    scopes, tables = [], []
    stage_scopes: list[Scope] = []
    stage_tables: list[Floats] = []
    for variable, node in enumerate(network.nodes):
        *stages, last = node_tables(network, node.key, progress)
        before: Scope = ()
        for parent, stage in zip(node.parents, stages, strict=False):
            stage_scopes.append((*before, *varying((parent,)), len(sizes)))
            stage_tables.append(stage.ravel())
            before = (len(sizes),)
            sizes.append(stage.shape[-1])
            nodes.append(variable)
        scopes.append((*before, *varying(node.parents[len(stages) :]), variable))
        tables.append(last.ravel())
    return FactorGraph(sizes, scopes + stage_scopes, tables + stage_tables, nodes, is_directed=True)


def is_staged(node: Node) -> bool:
    return isinstance(node.definition, Gate) and bool(node.parents)


def node_tables(network: Network, key: NodeKey, progress: Progress = UNWATCHED) -> list[Floats]:
    """What stands for a node in the engine: its table, or one for each stage of its gate."""
    gate = network.node(key).definition
    if isinstance(gate, Table):
        return [gate.probabilities]
    family = network.family(key)
    if not (isinstance(gate, Gate) and family.parents):
        return [gate.watched_table(family, progress).probabilities]
    first, *later = gate.stages(family)
    return [np.tensordot(gate.start(family), first, axes=1), *later]
