"""The states that a machine may be in, as a list, and what each repair and check does with them.

A world gives a state to each kept node. Everything else follows from a world by a pass down the
arcs. That is exact if every random node with children is kept. Where this makes too many worlds,
fewer nodes are kept, and the others are taken to be independent given the world.
"""

import math
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from graphlib import TopologicalSorter

import numpy as np
from numpy.typing import NDArray

from jtdesk.engine.engine import Engine
from jtdesk.inference.queries.sampling import PosteriorSampler
from jtdesk.lowering.beliefs import Beliefs
from jtdesk.model.arrays import Floats, Integers
from jtdesk.model.edits.families import with_nodes
from jtdesk.model.findings import Evidence, Force, Is, measurement
from jtdesk.model.graphs import reachable
from jtdesk.model.node import Node, NodeKey
from jtdesk.model.progress import Progress
from jtdesk.model.recipes.gate import Gate
from jtdesk.model.repairs import healthy_state, redrawn

Flags = NDArray[np.bool_]

_MOST_WORLDS = 4096
_MOST_MOVES = 16 * _MOST_WORLDS
"""From worlds to worlds, by one repair."""
_SAMPLES = 4000
_NEGLIGIBLE = 1e-9
_FEW_WORLDS, _WORLDS_PER_REPAIR = 200, 5
"""How many of the sample are planned with. Several faults at once multiply what they lead to."""
_TRIES_KEPT = 2


@dataclass(frozen=True)
class Worlds:
    """A partially observed decision process. Arrays count worlds, repairs, checks and results."""

    belief: Floats
    faulty: Flags
    """(world, repair)"""
    stays: Floats
    """For each world, the chance of the complaint on a new try."""
    targets: Integers
    """(repair, world, move): the worlds that a repair can lead to."""
    chances: Floats
    """Of each of those moves, together with the complaint staying."""
    results: Floats
    """(world, check, result)"""
    is_open: Flags
    """The checks whose result is not known."""
    reopens: Flags
    """(repair, check)"""
    repair_costs: Floats
    check_costs: Floats
    is_exact: bool


class _TooMany(Exception):
    pass


class WorldMaker:
    def __init__(
        self,
        engine: Engine,
        evidence: Evidence,
        repairs: Sequence[Node],
        checks: Sequence[Node],
        progress: Progress,
    ) -> None:
        self._reaches = [redrawn(engine.network, evidence, node.key) for node in repairs]
        ((self._complaint, complaint),) = engine.network.complaint.items()
        self._engine, self._evidence = engine.after_repairs(evidence, progress)
        # A continuous check comes cut into intervals.
        self._network = network = with_nodes(self._engine.network, checks)
        self._complaint_at = network.node(self._complaint).state_positions[complaint.state]
        self._repairs, self._checks, self._progress = repairs, checks, progress
        pairs = zip(repairs, self._reaches, strict=True)
        self._drawn = set[NodeKey]().union(*(reach - {node.key} for node, reach in pairs))
        self._asked = [self._complaint, *(node.key for node in (*repairs, *checks))]
        self._tables: dict[NodeKey, list[Floats]] = {}
        self._marginals: dict[NodeKey, Floats] = {}
        """Of the nodes that are not kept, and do not follow from those that are."""

    def make(self, beliefs: Beliefs) -> Worlds:
        """`beliefs` has the repairs' nodes."""
        network, evidence = self._network, self._evidence
        above = network.with_ancestors([*self._asked, *evidence])
        inner = {parent for key in above for parent in network.node(key).parents}
        fixed = {node.key for node in self._repairs}
        fixed |= {key for key, finding in evidence.items() if isinstance(finding, Force)}
        random = (key for key in inner & network.with_ancestors(self._asked) if key not in fixed)
        self._keep(fixed | {key for key in random if not self._is_deterministic(key)})
        rows, weights, is_exact = self._first_worlds(beliefs)
        if is_exact or len(rows) < _SAMPLES / 4:
            some, shares = rows, weights
            most = max(_FEW_WORLDS, _WORLDS_PER_REPAIR * len(self._repairs))
            if not is_exact and len(rows) > most:
                kept, shares = _thinned(weights, most)
                some, shares = rows[kept], self._fitted(rows[kept], shares, beliefs)
            try:
                return self._closed(some, shares, is_exact)
            except _TooMany:
                pass
        return self._with_fewer_nodes(rows, weights, fixed)

    def _with_fewer_nodes(self, rows: Integers, weights: Floats, fixed: set[NodeKey]) -> Worlds:
        columns, follows = self._columns, self._follow(rows, self._order)
        drawn = np.arange(len(rows))
        near = self._drawn & self._network.with_ancestors([self._complaint]) & columns.keys()
        still = list(columns.keys() - self._drawn - fixed)
        known = self._engine.beliefs(self._evidence, self._progress, still)
        self._marginals = {key: np.array(known.of(key)) for key in still}
        kept, rng = fixed | near, np.random.default_rng(0)
        while True:
            self._keep(kept)
            part = rows[drawn[:, None], [columns[key] for key in self._columns]]
            _, firsts, groups = np.unique(_hashes(part), return_index=True, return_inverse=True)
            totals = np.bincount(groups, weights).astype(float)
            try:
                worlds = self._closed(part[firsts], totals, False)
            except _TooMany:
                if kept == fixed:
                    drawn = rng.choice(drawn, len(drawn) // 2, p=weights)
                    weights = np.ones(len(drawn)) / len(drawn)
                kept = fixed
                continue
            # What the first worlds had in the nodes that were dropped still shows in the checks.
            # A world that was seldom drawn leans toward what follows from it.
            sums = np.zeros((len(firsts), *worlds.results.shape[1:]))
            results = self._results({key: each[:, drawn] for key, each in follows.items()})
            np.add.at(sums, groups, results * weights[:, None, None])
            own, lean = worlds.results[: len(firsts)], 2 / _SAMPLES
            own[:] = (sums + lean * own) / (totals + lean)[:, None, None]
            worlds.is_open[sums.sum(axis=0).max(axis=1) > 1 - _NEGLIGIBLE] = False
            return worlds

    def _keep(self, kept: Collection[NodeKey]) -> None:
        def parents(key: NodeKey) -> Iterable[NodeKey]:
            is_given = key in self._marginals or (key in kept and key not in self._drawn)
            return () if is_given else self._network.node(key).parents

        self._parents = {key: parents(key) for key in sorted(reachable(self._asked, parents))}
        self._order = list(TopologicalSorter(self._parents).static_order())
        self._columns = {key: at for at, key in enumerate(k for k in self._order if k in kept)}

    # The worlds as they stand

    def _first_worlds(self, beliefs: Beliefs) -> tuple[Integers, Floats, bool]:
        """All of them if they are few, or else a sample."""
        network, evidence, keys = self._network, self._evidence, list(self._columns)
        known = {key: f.state for key in keys if isinstance(f := evidence.get(key), Is | Force)}
        free = [key for key in keys if key not in known]
        sizes = [len(network.node(key).states) for key in free]
        if math.prod(sizes) <= _MOST_WORLDS:
            joint = self._engine.joint_table(free, evidence, self._progress) if free else np.ones(1)
            cells = np.flatnonzero(joint > _NEGLIGIBLE)
            rows = np.empty((len(cells), len(keys)), np.int64)
            for key, states in zip(free, np.unravel_index(cells, sizes or 1), strict=False):
                rows[:, self._columns[key]] = states
            for key, state in known.items():
                rows[:, self._columns[key]] = network.node(key).state_positions[state]
            return rows, joint[cells] / joint[cells].sum(), True
        # Each past try of a noisy complaint doubles the work, and `_fitted` stands in for it.
        tries = [k for k in evidence if k != self._complaint and _has_complaint(network.node(k))]
        fewer = {key: each for key, each in evidence.items() if key not in tries[_TRIES_KEPT:]}
        with self._engine.probe(fewer, self._progress) as probe:
            variables = probe.map.variables(keys)
            sampler = PosteriorSampler(probe.solver, probe.weights, self._progress, variables)
        rows = sampler.draw(_SAMPLES, variables, np.random.default_rng(0), self._progress)
        _, firsts, counts = np.unique(_hashes(rows), return_index=True, return_counts=True)
        return rows[firsts], self._fitted(rows[firsts], counts / _SAMPLES, beliefs), False

    def _fitted(self, rows: Integers, weights: Floats, beliefs: Beliefs) -> Floats:
        """Fitting a sample's weights to the causes' exact beliefs takes out most of the noise."""
        for node in [*self._repairs] * 3:
            states = rows[:, self._columns[node.key]]
            wanted = np.maximum(beliefs.of(node.key), _NEGLIGIBLE**3)
            weights *= wanted[states] / np.bincount(states, weights)[states]
        return np.asarray(weights / weights.sum())

    # What follows from a world

    def _stages(self, key: NodeKey) -> list[Floats]:
        """A gate's start and stages, or else the one table, with an axis for each node."""
        if key not in self._tables:
            family = self._network.family(key)
            definition = family.node.definition
            if isinstance(definition, Gate) and family.parents:
                self._tables[key] = [definition.start(family), *definition.stages(family)]
                return self._tables[key]
            measured = {
                at: known
                for at in family.node.parents
                if at in self._evidence and at not in self._drawn
                if (known := measurement(self._evidence[at])) is not None
            }
            table = definition.measured(family, measured, self._progress) if measured else None
            cells = self._network.table(key).probabilities if table is None else table.cells
            self._tables[key] = [cells.reshape(*family.parent_sizes, -1)]
        return self._tables[key]

    def _is_deterministic(self, key: NodeKey) -> bool:
        return all(((each == 0) | (each == 1)).all() for each in self._stages(key))

    def _follow(self, rows: Integers, order: Iterable[NodeKey]) -> dict[NodeKey, Floats]:
        """For each node, its distribution in each world: (state, world)."""
        found: dict[NodeKey, Floats] = {}
        for key in order:
            size = len(self._network.node(key).states)
            if key in self._columns:
                found[key] = (rows[:, self._columns[key]] % size == np.c_[:size]).astype(float)
            elif key in self._marginals:
                found[key] = np.repeat(self._marginals[key][:, None], len(rows), axis=1)
            else:
                found[key] = self._from_parents(key, found, len(rows))
        return found

    def _from_parents(self, key: NodeKey, found: dict[NodeKey, Floats], count: int) -> Floats:
        self._progress.check()
        first, *stages = self._stages(key)
        parents = [found[parent] for parent in self._network.node(key).parents]
        if stages:
            result = first[:, None]
            for stage, parent in zip(stages, parents, strict=True):
                pairs = (result[:, None] * parent).reshape(-1, count)
                result = stage.reshape(len(pairs), -1).T @ pairs
            return result
        # A parent that is certain in every world picks its part of the table.
        certain = [at for at, each in enumerate(parents) if (each.max(axis=0) == 1).all()]
        table = np.moveaxis(first, certain, range(len(certain)))[None]
        result = table[np.zeros(count, int), *(parents[at].argmax(axis=0) for at in certain)]
        for parent in (each for at, each in enumerate(parents) if at not in certain):
            result = np.einsum("ws...,sw->w...", result, parent)
        return np.asarray(result.T)

    def _results(self, found: dict[NodeKey, Floats]) -> Floats:
        most = max((len(node.states) for node in self._checks), default=1)
        results = np.zeros((len(self._checks), most, found[self._complaint].shape[1]))
        for at, node in enumerate(self._checks):
            results[at, : len(node.states)] = found[node.key]
        return results.transpose(2, 0, 1)

    # Repairs

    def _repaired(self, rows: Integers, at: int) -> tuple[Integers, Integers, Floats]:
        """The moves of one repair: which row each is from, the new world, and its chance."""
        node, columns = self._repairs[at], self._columns
        again = [key for key in columns if key in self._reaches[at] and key != node.key]
        healthy = node.state_keys.index(healthy_state(node) or 0)
        # A position past the last state marks a repaired cause, which is never drawn anew.
        healthy += len(node.states) * (node.key in self._drawn)
        sources = np.flatnonzero(bool(again) | (rows[:, columns[node.key]] != healthy))
        new, chances = rows[sources], np.ones(len(sources))
        new[:, columns[node.key]] = healthy
        for key in again:
            above = reachable(
                self._parents[key], lambda k: () if k in columns else self._parents[k]
            )
            found = self._follow(new, (each for each in self._order if each in above))
            shares, old = self._from_parents(key, found, len(new)).T, new[:, columns[key]]
            size = shares.shape[1]
            shares = np.where(old[:, None] < size, shares, old[:, None] % size == np.arange(size))
            kept, states = np.nonzero(shares)
            if len(kept) > _MOST_MOVES:
                raise _TooMany
            sources, new, chances = sources[kept], new[kept], chances[kept] * shares[kept, states]
            new[:, columns[key]] = np.where(old[kept] < size, states, old[kept])
        return sources, new, chances

    def _closed(self, rows: Integers, weights: Floats, is_exact: bool) -> Worlds:
        """These worlds first, and then all that repairs can lead to."""
        moves: list[tuple[Integers, Integers, Integers, Floats]] = []
        hashes, start = _hashes(rows), 0
        while start < len(rows):
            self._progress.check()
            found = [self._repaired(rows[start:], at) for at in range(len(self._repairs))]
            sources, new, chances = (np.concatenate(each) for each in zip(*found, strict=True))
            actions = np.repeat(np.arange(len(found)), [len(each[0]) for each in found])
            moves.append((actions, sources + start, reached := _hashes(new), chances))
            distinct, firsts = np.unique(reached, return_index=True)
            is_new, start = ~np.isin(distinct, hashes), len(rows)
            rows, hashes = np.r_[rows, new[firsts[is_new]]], np.r_[hashes, distinct[is_new]]
            if len(rows) > _MOST_WORLDS:
                raise _TooMany
        follows = self._follow(rows, self._order)
        stays = follows[self._complaint][self._complaint_at]
        actions, sources, reached, chances = (np.concatenate(e) for e in zip(*moves, strict=True))
        order = np.argsort(hashes)
        targets, table = _padded(
            (len(self._repairs), len(rows)),
            actions,
            sources,
            order[np.searchsorted(hashes, reached, sorter=order)],
            chances,
        )
        faulty = [
            np.array([state.is_cause for state in node.states]) @ follows[node.key] > 0
            for node in self._repairs
        ]
        return Worlds(
            np.r_[weights, np.zeros(len(rows) - len(weights))],
            np.transpose(faulty),
            stays,
            targets,
            table * stays[targets],
            self._results(follows),
            np.array([node.key not in self._evidence for node in self._checks], bool),
            np.array([[n.key in each for n in self._checks] for each in self._reaches], bool),
            np.array([node.repair_cost for node in self._repairs], float),
            np.array([node.cost for node in self._checks], float),
            is_exact,
        )


def _thinned(weights: Floats, most: int) -> tuple[Integers, Floats]:
    """The positions of about so many, and their new weights. The heavy ones all stay."""
    order = np.argsort(-weights, kind="stable")
    least = (weights[order][::-1].cumsum()[::-1][:most] / np.arange(most, 0, -1)).min()
    ends = np.minimum(weights[order] / least, 1).cumsum() + 0.5
    kept = order[np.diff(np.floor(ends), prepend=0) > 0]
    return kept, np.maximum(weights[kept], least)


def _has_complaint(node: Node) -> bool:
    return any(state.is_complaint for state in node.states)


def _hashes(rows: Integers) -> Integers:
    return rows @ np.random.default_rng(0).integers(1 << 62, size=rows.shape[1])


def _padded(
    shape: tuple[int, int], actions: Integers, sources: Integers, ends: Integers, chances: Floats
) -> tuple[Integers, Floats]:
    """Moves as (repair, world, move). Those from one world come in a run; without any, it stays."""
    runs = np.flatnonzero(np.diff(actions * shape[1] + sources, prepend=-1))
    places = np.arange(len(ends)) - np.repeat(runs, np.diff(runs, append=len(ends)))
    table = np.zeros((*shape, places.max(initial=0) + 1))
    targets = np.zeros(table.shape, np.int64) + np.c_[: shape[1]]
    table[:, :, 0] = 1
    targets[actions, sources, places], table[actions, sources, places] = ends, chances
    return targets, table
