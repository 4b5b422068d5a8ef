"""The factor graph of a model with continuous nodes, which depends on the findings."""

import math
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Any, TypeVar

import numpy as np

from jtdesk.inference.compiler import Compiler
from jtdesk.inference.errors import Impossible
from jtdesk.inference.factor_graph import FactorGraph
from jtdesk.inference.joint import joint_posterior
from jtdesk.inference.methods.catalogue import make_solver
from jtdesk.inference.queries.sampling import PosteriorSampler
from jtdesk.inference.solution import Doubt, Solution
from jtdesk.inference.solver import Solver
from jtdesk.lowering.continuous import method_choice
from jtdesk.lowering.continuous.part import SAMPLE, Part, Scope, Single
from jtdesk.lowering.continuous.plan import cell_count
from jtdesk.lowering.continuous.sampled import Sampled
from jtdesk.lowering.continuous.sampled_nodes import resting_on
from jtdesk.lowering.continuous.switching import Switching
from jtdesk.lowering.density import Density
from jtdesk.lowering.graph_builder import Lowered
from jtdesk.lowering.measured_tables import MEASURED_WEIGHT
from jtdesk.lowering.variable_map import Encoded
from jtdesk.model.arrays import Floats, Integers
from jtdesk.model.errors import FindingError, LimitError
from jtdesk.model.findings import Evidence, Force, Hold, Likelihood, measurement
from jtdesk.model.network import Network
from jtdesk.model.node import Node, NodeKey
from jtdesk.model.numeric_states import has_cut_points, reaches
from jtdesk.model.progress import Progress
from jtdesk.model.recipes.formula.conditional_distribution import Conditional
from jtdesk.model.recipes.formula.distributions import between
from jtdesk.model.recipes.formula.formula import equation_of
from jtdesk.model.validation import parents_first

_Kept = TypeVar("_Kept")
_SMALL_JOINT = 64
"""A joint of up to this many cells is read from a variable of its own, in the same propagation."""
_KEPT_LARGE, _KEPT_SMALL = 6, 2000


class Hybrid:
    """The lowered graph has placeholders for the equations. Threads may share this."""

    def __init__(
        self, network: Network, lowered: Lowered, compiler: Compiler, seed: int, is_exact: bool
    ) -> None:
        self.most_joint_cells = _SMALL_JOINT if is_exact else 0
        """Their variables hold zeros, which the methods that estimate handle badly."""
        self.lowered, self.compiler, self._seed = lowered, compiler.for_one_use(), seed
        families = map(network.family, parents_first(network))
        self._equations = [(f, found) for f in families if (found := equation_of(f))]
        with_equations = {family.node.key for family, _ in self._equations}
        self.network = network
        self.continuous = {node.key: node for node in network.nodes if node.is_continuous}
        self.has_bounds = any(node.bounds for node in self.continuous.values())
        self._cut = {
            key
            for key, node in self.continuous.items()
            if node.cause_states or not with_equations.issuperset(network.children[key])
        }
        self._small: dict[Hashable, Any] = {}
        self._large: dict[Hashable, Any] = {}
        self._most_large = _KEPT_LARGE

    def _kept(self, key: Hashable, make: Callable[[], _Kept], is_large: bool = False) -> _Kept:
        memory = self._large if is_large else self._small
        try:
            found: _Kept = memory.pop(key)
        except KeyError:
            found = make()
        memory[key] = found
        if len(memory) > (self._most_large if is_large else _KEPT_SMALL + 3 * len(self._equations)):
            memory.pop(next(iter(memory.copy())), None)
        return found

    def enter(
        self, evidence: Evidence, progress: Progress, asked: Iterable[NodeKey] = ()
    ) -> "Entered":
        """The intervals of the `asked` nodes get their true probabilities in the graph."""
        known = {key: found for key, each in evidence.items() if (found := measurement(each))}
        for key in evidence.keys() & self.continuous.keys():
            if isinstance(evidence[key], Force | Hold | Likelihood):
                label = self.continuous[key].label
                raise FindingError(f"“{label}” is continuous, so it takes a value or a range only.")
        encoded = self.lowered.map.encode(evidence, progress)
        cut = (self._cut | (evidence.keys() - known.keys()) | set(asked)) & self.continuous.keys()
        cut = {key for key in cut if len(self.continuous[key].states) > 1}
        members: dict[NodeKey, Conditional] = {}
        for family, equation in self._equations:
            key = family.node.key
            own = (key, *map(known.get, (key, *family.node.parents)))
            member = self._kept(own, partial(Conditional, family, equation, known))
            # Below a formula that is being retyped, there are placeholders only.
            if not isinstance(evidence.get(key), Force) and all(
                k in members for k in member.hidden
            ):
                members[key] = member
        groups = method_choice.groups(list(members.values()))
        joined = sum(len(group) > 1 or not group[0].is_plain for group in groups)
        self._most_large = _KEPT_LARGE + 2 * joined
        parts = [self._part(group, cut, encoded.weights, progress) for group in groups]
        entered = Entered(self, evidence, encoded, parts, cut)
        for at, part in enumerate(parts):
            if isinstance(part, Switching) and part.has_values and not part.is_exact:
                case = (part, encoded.weights.tobytes(), *known.items())
                parts[at] = self._kept(case, partial(entered.fitted, part, progress), True)
                entered = Entered(self, evidence, encoded, parts, cut)
        if any(isinstance(part, Sampled) and part.wants_focus for part in parts):
            parts = [self._focused(part, entered, progress) for part in parts]
            entered = Entered(self, evidence, encoded, parts, cut)
        return entered

    def _part(
        self, group: list[Conditional], cut: set[NodeKey], weights: Floats, progress: Progress
    ) -> Part:
        key = (*group, *(m.node.key for m in group if m.node.key in cut))
        exactly = partial(method_choice.solved_exactly, group, cut, progress)
        if (
            part := self._kept(key, exactly, len(group) > 1 or len(group[0].discrete) > 4)
        ) is not None:
            return part
        nodes = method_choice.discrete_nodes(group, with_own=True)
        own = {node.key: weights[self.lowered.map.span(node.key)].copy() for node in nodes}
        if not all(each.any() for each in own.values()):
            raise Impossible
        make = partial(method_choice.sampled, group, cut, own, self._seed, progress)
        return self._kept((key, *(each.tobytes() for each in own.values())), make, True)

    def _focused(self, part: Part, entered: "Entered", progress: Progress) -> Part:
        if not (isinstance(part, Sampled) and part.wants_focus):
            return part
        shares = part.shares(partial(entered.joint, part, entered.encoded.weights, None, progress))
        return self._kept((part, shares.tobytes()), partial(part.focused, shares, progress), True)


class Entered:
    """The graph for some findings. Its first variables are those of the lowered one."""

    def __init__(
        self,
        hybrid: Hybrid,
        evidence: Evidence,
        encoded: Encoded,
        parts: Sequence[Part],
        cut: Collection[NodeKey],
    ) -> None:
        self.hybrid, self.parts, self._evidence = hybrid, parts, evidence
        self._again = partial(Entered, hybrid, evidence, encoded, cut=cut)
        graph, self._map = hybrid.lowered
        self._sizes, self._ids = list(graph.sizes), list(graph.ids)
        self._scopes, self._tables = list(graph.scopes), list(graph.tables)
        self._samples: dict[Part, int] = {}
        self._joints: dict[tuple[int, ...], int] = {}
        self.unsolved: dict[NodeKey, Node] = {}
        """The continuous nodes whose intervals are placeholders in the graph."""
        weights, replaced = encoded.weights.copy(), dict(encoded.replaced)
        for key in (m.node.key for part in parts for m in part.members):
            replaced.pop(self._map.variable(key), None)
        weighed = []
        for part in parts:
            first = self._map.variable(part.members[0].node.key)
            if count := part.sample_count:
                self._samples[part] = self._add(first, count, (), _filled(count, 1 / count))
            owners = {factor.owner for factor in part.factors}
            for member in (m for m in part.members if m.node.key not in owners):
                key, size = member.node.key, len(member.node.states)
                variable, is_unsolved = self._map.variable(key), member.is_hidden and key not in cut
                self._scopes[variable] = (variable,)
                self._tables[variable] = _filled(size, 1 / size if is_unsolved else 1.0)
                if is_unsolved and size > 1:
                    self.unsolved[key], weights[self._map.span(key)] = member.node, 1
            for scope, table, owner in part.factors:
                if owner is None:
                    variable = self._add(first, 1, self._varying(part, scope), table.cells)
                else:
                    variable = self._map.variable(owner)
                    self._scopes[variable] = (*self._varying(part, scope[:-1]), variable)
                replaced[variable] = table
                weighed += [variable] * table.weighs_own
            varying = self._varying(part, part.scope)
            cells = math.prod(self._sizes[variable] for variable in varying)
            is_read = any(member.node.is_continuous for member in part.members)
            if (
                is_read
                and len(varying) > 1
                and cells <= hybrid.most_joint_cells
                and varying not in self._joints
            ):
                self._joints[varying] = self._add(first, cells, varying, _identity(cells))
        plain = replace(
            graph, sizes=self._sizes, scopes=self._scopes, tables=self._tables, ids=self._ids
        )
        weights = np.r_[weights, np.ones(sum(self._sizes[len(graph.sizes) :]))]
        self.encoded = encoded._replace(weights=weights, replaced=replaced)
        self.graph: FactorGraph = self.encoded.applied(plain)
        for variable in weighed:
            weights[self.graph.span(variable)] *= MEASURED_WEIGHT

    def _add(self, owner: int, size: int, parents: tuple[int, ...], table: Floats) -> int:
        self._scopes.append((*parents, variable := len(self._sizes)))
        self._sizes.append(size)
        self._tables.append(table)
        self._ids.append(owner)
        return variable

    def variables(self, part: Part, scope: Scope) -> list[int]:
        return [self._samples[part] if k == SAMPLE else self._map.variable(k) for k in scope]

    def _varying(self, part: Part, scope: Scope) -> tuple[int, ...]:
        return tuple([v for v in self.variables(part, scope) if self._sizes[v] > 1])

    @property
    def joined(self) -> list[Node]:
        """The continuous nodes without a value through which discrete nodes act on each other."""
        parts = (part for part in self.parts if any(f.owner is None for f in part.factors))
        return [member.node for part in parts for member in part.members if member.is_hidden] or [
            part.members[0].node for part in self.parts if part.factors and not part.is_exact
        ]

    @property
    def without_tables(self) -> set[NodeKey]:
        """The nodes whose equations are solved together, or sampled."""
        parts = (part for part in self.parts if not isinstance(part, Single))
        return {member.node.key for part in parts for member in part.members}

    @property
    def is_exact(self) -> bool:
        """Whether the graph is, and with it the beliefs of discrete nodes."""
        return all(part.is_exact or not part.factors for part in self.parts)

    def joint(
        self,
        part: Part,
        weights: Floats,
        marginals: Floats | None,
        progress: Progress,
        scope: Scope,
    ) -> Floats:
        if not (varying := self._varying(part, scope)):
            return np.ones(1)
        variable = varying[0] if len(varying) == 1 else self._joints.get(varying)
        if marginals is not None and variable is not None and scope == part.scope:
            return marginals[self.graph.span(variable)]
        return joint_posterior(self.graph, weights, varying, self.hybrid.compiler, progress)

    def _rows(self, part: Switching, weights: Floats, progress: Progress, count: int) -> Integers:
        """States of the part's parents, drawn from this graph's posterior."""
        variables = self._map.variables(node.key for node in part.parents)
        solver = make_solver("elimination", self.graph, self.hybrid.compiler, 0, progress)
        sampler = PosteriorSampler(solver, weights, progress, variables)
        return sampler.draw(count, variables, np.random.default_rng(part.seed), progress)

    def fitted(self, part: Switching, progress: Progress) -> Part:
        def posterior(pilot: Part) -> Floats:
            trial = self._again([pilot if each is part else each for each in self.parts])
            return trial.joint(pilot, trial.encoded.weights, None, progress, pilot.scope)

        prior = partial(self._rows, part, self.encoded.weights, progress)
        return part.fitted(prior, posterior, progress)

    def check_combinations(self, keys: Collection[NodeKey]) -> None:
        """Samples of many parents' combinations cannot tell which single one is the likeliest."""
        for part in self.parts:
            if isinstance(part, Switching) and part.factors and not part.is_exact:
                chosen = [node for node in part.parents if node.key in keys]
                if cell_count(chosen) > _SMALL_JOINT:
                    raise LimitError(
                        f"The most probable combination of {len(chosen):,} nodes that act together "
                        f"on the continuous node “{part.members[-1].node.label}” takes too long."
                    )

    @property
    def sample_variables(self) -> list[int]:
        return list(self._samples.values())

    def draw(
        self, keys: Sequence[NodeKey], drawn: Integers, rng: np.random.Generator
    ) -> dict[NodeKey, Floats]:
        """The continuous nodes' numbers, given states for `keys` and then `sample_variables`."""
        states = dict(zip(keys, drawn.T, strict=False))
        samples = dict(zip(self._samples, drawn.T[len(keys) :], strict=True))
        numbers = {}
        for part in self.parts:
            for member in (each for each in part.members if each.value is not None):
                numbers[member.node.key] = np.full(len(drawn), member.value)
            own = {**states, SAMPLE: samples[part]} if part in samples else states
            numbers |= part.draw(own, len(drawn), rng)
        return numbers

    def solve(
        self, solver: Solver, weights: Floats, keys: Collection[NodeKey], progress: Progress
    ) -> tuple[Solution, dict[int, Density]]:
        """With the densities of these nodes."""
        wanted, variables = set(keys), self._map.variables(keys)
        parts = [
            p for p in self.parts if any(m.is_hidden and m.node.key in wanted for m in p.members)
        ]
        for varying in (self._varying(part, part.scope) for part in parts):
            variables += [self._joints[varying]] if varying in self._joints else varying
        solution = solver.solve(weights, list(dict.fromkeys(variables)), progress)
        marginals, is_doubtful = solution.marginals.copy(), False
        densities: dict[int, Density] = {}
        for part in self.parts:
            for member in (m for m in part.members if m.value is not None and m.node.key in wanted):
                densities[member.node.key] = Density.normal(member.value or 0.0, 0)
            if part in parts or (part.factors and not part.is_exact):
                progress.check()
                known = marginals if part in parts else None
                joint = partial(self.joint, part, weights, known, progress)
                if isinstance(part, Switching) and not part.factors:
                    part = part.drawn(partial(self._rows, part, weights, progress), progress)
                reading = part.read(joint, wanted)
                densities |= reading.densities
                is_doubtful |= reading.is_doubtful
        for key in self.unsolved.keys() & wanted:
            marginals[self._map.span(key)] = _interval_chances(self.unsolved[key], densities[key])
        sampled = [part for part in self.parts if not part.is_exact]
        if sampled and solution.exact:
            estimated = resting_on(sampled, self.hybrid.network, self._evidence)
            solution = solution._replace(estimated=estimated)
        solution = solution._replace(
            marginals=marginals,
            exact=solution.exact and self.is_exact and all(part.is_exact for part in parts),
            doubts=solution.doubts + (Doubt.FEW_SAMPLES,) * is_doubtful,
        )
        return solution, densities


def _interval_chances(node: Node, density: Density) -> Floats:
    assert has_cut_points(node)
    intervals: Mapping[int, tuple[float, float]] = reaches(node)
    # An interval holds its lower end.
    ends = np.nextafter([intervals[key] for key in node.state_keys], -np.inf).clip(-1e300, 1e300)
    below, above = (each.reshape(-1, 2) for each in density.tails(ends.ravel()))
    return between(below, above)[:, 0]


@cache
def _filled(size: int, number: float) -> Floats:
    return np.full(size, number)


@cache
def _identity(size: int) -> Floats:
    return np.eye(size).ravel()
