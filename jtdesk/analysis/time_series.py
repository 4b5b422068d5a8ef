"""The beliefs of a model with time over all its steps, and when a cause has happened."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from jtdesk.analysis.diagnosis.causes import Cause
from jtdesk.analysis.filtering import YES_NO, filtered_beliefs, yes_table
from jtdesk.engine.engine import Engine, compile_network
from jtdesk.lowering.beliefs import Beliefs
from jtdesk.model.address import address_of
from jtdesk.model.arrays import Floats
from jtdesk.model.errors import ModelError
from jtdesk.model.findings import Evidence
from jtdesk.model.network import Network
from jtdesk.model.node import Node, NodeKey, NodeKind
from jtdesk.model.numeric_states import mean_and_spread, spans
from jtdesk.model.progress import UNWATCHED, Progress

USUAL_THRESHOLD = 0.5


@dataclass(frozen=True, eq=False)
class Series:
    node: Node
    """As the model had it then."""
    beliefs: Floats
    """A row for each step, and a column for each state."""
    moments: Floats | None
    """The mean and standard deviation at each step, or NaN. A utility has only a mean."""
    is_exact: bool


AllSeries = dict[NodeKey, Series]
"""By the keys of the model's nodes."""


def read_series(flat: Network, beliefs: Beliefs) -> AllSeries:
    """From the beliefs of all nodes of an unrolled network."""
    nodes, steps = _timed(flat)
    return _gathered(nodes, [(range(steps), beliefs, True)])


def filtered_series(
    engine: Engine, evidence: Evidence, progress: Progress = UNWATCHED
) -> AllSeries:
    """Each step from the findings up to it."""
    nodes, steps = _timed(engine.network)
    return _gathered(nodes, filtered_beliefs(engine, evidence, steps, progress))


def happened_by(
    engine: Engine,
    cause: Cause,
    evidence: Evidence,
    is_filtered: bool = False,
    progress: Progress = UNWATCHED,
) -> Series:
    """Its first state is that the model's node has been in the cause's state, then or earlier."""
    flat, (_, steps) = engine.network, _timed(engine.network)
    assert flat.template is not None
    node, key = flat.template.node(cause.node), next(flat.template.new_node_keys())
    now = np.array([float(state == cause.state) for state in node.state_keys])
    first, later = yes_table(now), yes_table(np.concatenate([np.ones_like(now), now]))
    running_or = [
        Node(
            address_of(key, step),
            f"@{step}",
            YES_NO,
            later if step else first,
            (*([address_of(key, step - 1)] if step else []), address_of(node.key, step)),
        )
        for step in range(steps)
    ]
    network = Network((*flat.nodes, *running_or), parameters=flat.parameters)
    engine = compile_network(network, engine.method, "quick", engine.memory_mb, 0, progress.silent)
    runs: Iterable[tuple[range, Beliefs, bool]]
    if is_filtered:
        runs = filtered_beliefs(engine, evidence, steps, progress)
    else:
        runs = [(range(steps), engine.beliefs(evidence, progress), True)]
    return _gathered([replace(running_or[0], key=key)], runs)[key]


def first_above(chances: Floats, threshold: float) -> int | None:
    """The first step with a chance above the threshold, by more than rounding."""
    above = np.flatnonzero(chances > threshold + 1e-12)
    return int(above[0]) if len(above) else None


def _timed(flat: Network) -> tuple[list[Node], int]:
    if (model := flat.template) is None or model.timeline is None:
        raise ModelError("The model has no steps of time.")
    return [node for node in model.nodes if model.is_timed(node)], model.timeline.steps


def _gathered(nodes: list[Node], runs: Iterable[tuple[range, Beliefs, bool]]) -> AllSeries:
    rows: dict[NodeKey, list[list[float]]] = {node.key: [] for node in nodes}
    moments: dict[NodeKey, list[tuple[float, float]]] = {
        n.key: [] for n in nodes if n.is_continuous or n.kind is NodeKind.UTILITY or spans(n)
    }
    estimated = set()
    for steps, beliefs, is_exact in runs:
        for node in nodes:
            addresses = [address_of(node.key, step) for step in steps]
            rows[node.key] += map(beliefs.of, addresses)
            if node.key in moments:
                moments[node.key] += (_moments(node, each, beliefs) for each in addresses)
            if not (is_exact and (beliefs.exact or all(map(beliefs.is_exact, addresses)))):
                estimated.add(node.key)
    return {
        (key := node.key): Series(
            node,
            np.array(rows[key]),
            np.array(moments[key]) if key in moments else None,
            key not in estimated,
        )
        for node in nodes
    }


def _moments(node: Node, address: NodeKey, beliefs: Beliefs) -> tuple[float, float]:
    if node.kind is NodeKind.UTILITY and beliefs.strategy is not None:
        return beliefs.strategy.utilities[address], math.nan
    density = beliefs.density(address)
    found = density.moments if density else mean_and_spread(node, beliefs.of(address))
    return found or (math.nan, math.nan)
