"""Beliefs as known then: each step's, from the findings up to it.

A few steps at a time make a small network. Its interface, the nodes on which later steps depend,
goes into the next with its joint distribution. So the time is linear in the steps.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count, pairwise

import numpy as np

from jtdesk.engine.engine import Engine, compile_network
from jtdesk.engine.options import EXACT_METHODS
from jtdesk.inference.joint import log_joint_weights
from jtdesk.lowering.beliefs import Beliefs
from jtdesk.model.address import address_of, key_and_step
from jtdesk.model.arrays import Floats
from jtdesk.model.errors import LimitError
from jtdesk.model.findings import Evidence, Finding, Hold, Is, measurement, repairs_in
from jtdesk.model.graphs import reachable
from jtdesk.model.network import Network
from jtdesk.model.node import Node, NodeKey, State
from jtdesk.model.progress import Progress
from jtdesk.model.table import Table

_QUESTIONS_PER_PART = 16
_CELLS_PER_NODE = 64
"""A larger interface costs more than to go on with the same network."""
_MOST_WORK = 2e7
"""Nodes times questions, in one network."""
_WIDEST_LOG = 600.0
"""What a table's smallest entry can be, as a negative logarithm."""
_FIRST_FREE_KEY = 2**50
YES_NO = State(0, "yes"), State(1, "no")


def filtered_beliefs(
    engine: Engine, evidence: Evidence, asked: Sequence[Node], steps: int, progress: Progress
) -> Iterator[tuple[range, Beliefs, bool]]:
    """Each run of steps with the same findings, its beliefs, and whether its past was exact.

    `asked` are timed nodes of the model.
    """
    whole = engine.network
    layers: list[list[Node]] = [[] for _ in range(steps)]
    for node in whole.nodes:
        layers[_step(node.key)].append(node)
    timed = [node.key for node in layers[-1] if key_and_step(node.key)[1] is not None]
    final = whole.with_descendants(timed).difference(timed)
    layers[0] = [node for node in layers[0] if node.key not in final]
    found: dict[int, dict[NodeKey, Finding]] = {0: {}}
    for address, finding in evidence.items():
        found.setdefault(_step(address), {})[address] = finding
    last_uses = {key: _step(max(later, default=0)) for key, later in whole.children.items()}
    can_split = _looks_only_back(engine, evidence) and final.isdisjoint(evidence)

    nodes, interface, waiting = list[Node](), list[Node](), list[range]()
    known, is_exact = dict[NodeKey, Finding](), True
    for start, stop in pairwise([*sorted(found), steps]):
        new = [node for layer in layers[start:stop] for node in layer]
        nodes += new
        waiting.append(range(start, stop))
        if len(nodes) * len(waiting) > _MOST_WORK:
            raise LimitError(
                "What was known at each step would take too long to work out: in this model, "
                f"each of the {len(found):,} steps with findings needs a pass over all steps."
            )
        groups = None
        if can_split:
            interface = [node for node in interface + new if last_uses[node.key] >= stop]
            if len(waiting) % _QUESTIONS_PER_PART == 0 and stop < steps:
                groups = _independent_groups(Network(tuple(nodes)), interface, evidence)
        if groups is None and stop < steps:
            continue
        part = engine
        if groups is not None or waiting[0].start > 0:
            network, memory = Network(tuple(nodes)), engine.memory_mb
            part = compile_network(network, engine.method, "quick", memory, 0, progress.silent)
        for run in waiting:
            progress.advance(run.start / steps)
            known = known | found[run.start]
            addresses = [address_of(node.key, step) for step in run for node in asked]
            yield run, part.beliefs(known, progress.silent, addresses), is_exact
        if groups is not None:
            nodes, known, is_sure = _carried(part, groups, known, progress.silent)
            waiting, is_exact = [], is_exact and is_sure


def _step(address: NodeKey) -> int:
    return key_and_step(address)[1] or 0


def _looks_only_back(engine: Engine, evidence: Evidence) -> bool:
    """Policies and bounds depend on later steps, and holds and repairs change earlier ones."""
    return engine.method in EXACT_METHODS and not (
        engine.network.is_influence_diagram
        or any(node.bounds for node in engine.network.nodes)
        or any(isinstance(each, Hold) for each in evidence.values())
        or repairs_in(evidence)
    )


def _independent_groups(
    part: Network, interface: list[Node], evidence: Evidence
) -> list[list[Node]] | None:
    """The interface, split where no arcs join it. None if tables cannot stand for it."""
    for node in interface:
        finding = evidence.get(node.key)
        if node.is_continuous or (finding and not isinstance(finding, Is) and measurement(finding)):
            return None
    groups, left = [], interface
    while left:
        joined = reachable([left[0].key], lambda k: (*part.node(k).parents, *part.children[k]))
        groups.append([node for node in left if node.key in joined])
        left = [node for node in left if node.key not in joined]
    cells = sum(math.prod(len(node.states) for node in group) for group in groups)
    return groups if cells <= _CELLS_PER_NODE * len(part.nodes) else None


def _carried(
    part: Engine, groups: list[list[Node]], known: Evidence, progress: Progress
) -> tuple[list[Node], dict[NodeKey, Finding], bool]:
    """Nodes and findings that give the interface its joint distribution, and whether it is exact.

    The interface is uniform, and has observed children whose tables multiply to the distribution.
    Several hold the tiny probabilities of a long series, which later findings may raise again.
    """
    interface = [node for group in groups for node in group]
    nodes = [
        Node(node.key, node.name, node.states, _uniform(len(node.states))) for node in interface
    ]
    # A child's formula may use the measured value.
    findings = {n.key: known[n.key] for n in interface if isinstance(known.get(n.key), Is)}
    keys = count(_FIRST_FREE_KEY)
    with part.probe(known, progress) as probe:
        graph, compiler = probe.solver.graph, probe.solver.compiler
        for group in groups:
            parents = tuple([node.key for node in group])
            variables = probe.map.variables(parents)
            logs = log_joint_weights(graph, probe.weights, variables, compiler, progress)
            logs -= logs.max()
            shares = 1 + int(-logs[np.isfinite(logs)].min() / _WIDEST_LOG)
            child = Node(0, "", YES_NO, yes_table(np.exp(logs / shares)), parents)
            for _, key in zip(range(shares), keys, strict=False):
                nodes.append(replace(child, key=key, name=f"@{key}"))
                findings[key] = Is(YES_NO[0].key)
        return nodes, findings, probe.is_exact


def _uniform(size: int) -> Table:
    return Table.of(np.full(size, 1 / size))


def yes_table(chances: Floats) -> Table:
    """Of a node with the states `YES_NO`."""
    return Table.of(np.column_stack([chances, 1 - chances]))
