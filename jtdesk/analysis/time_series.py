"""The beliefs of a model with time over all its steps, and when a cause has happened."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from jtdesk.analysis.diagnosis.causes import Cause, in_sentence, marked_causes
from jtdesk.analysis.filtering import YES_NO, filtered_beliefs, yes_table
from jtdesk.engine.engine import Engine, compile_network
from jtdesk.lowering.beliefs import Beliefs
from jtdesk.model.address import address_of
from jtdesk.model.arrays import Floats
from jtdesk.model.errors import ModelError
from jtdesk.model.findings import Evidence
from jtdesk.model.network import Network
from jtdesk.model.node import Node, NodeKey, NodeKind
from jtdesk.model.numeric_states import mean_and_spread, moments_text, spans
from jtdesk.model.progress import UNWATCHED, Progress
from jtdesk.model.time_rules import lag_of
from jtdesk.model.timeline import Timeline
from jtdesk.text.phrases import percent, precise_percent, share_at
from jtdesk.text.utilities import utility_text

USUAL_THRESHOLD = 0.5
FOLLOWS_POLICIES = "The chart assumes the best option wherever none is entered."


@dataclass(frozen=True, eq=False)
class Series:
    node: Node
    """As the model had it then."""
    beliefs: Floats
    """A row for each step, and a column for each state."""
    moments: Floats | None
    """The mean and standard deviation at each step, or NaN. A utility has only a mean."""
    is_exact: bool

    def figure(self, step: int, state: int | None) -> str:
        """The belief in the state at this position as text, or without one the mean."""
        if state is not None or self.moments is None:
            text = percent(share_at(self.beliefs[step].tolist(), state or 0), exact=self.is_exact)
        elif self.node.kind is NodeKind.UTILITY:
            text = utility_text(float(self.moments[step, 0]), "", 4)
        else:
            mean, spread = self.moments[step].tolist()
            text = moments_text(mean, spread, "") if math.isfinite(mean + spread) else "?"
        return text if self.is_exact else f"≈{text}"


AllSeries = dict[NodeKey, Series]
"""By the keys of the model's nodes."""


def read_series(flat: Network, beliefs: Beliefs) -> AllSeries:
    """From the beliefs of an unrolled network. A node that lacks a step is left out."""
    nodes, steps = _timed(flat)
    if len(beliefs) < len(flat.nodes):
        names = set(beliefs)
        nodes = [n for n in nodes if all(f"{n.name}@{step}" in names for step in range(steps))]
    return _gathered(nodes, [(range(steps), beliefs, True)])


def filtered_series(
    engine: Engine, evidence: Evidence, progress: Progress = UNWATCHED
) -> AllSeries:
    """Each step from the findings up to it."""
    nodes, steps = _timed(engine.network)
    return _gathered(nodes, filtered_beliefs(engine, evidence, nodes, steps, progress))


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
    asked = [replace(running_or[0], key=key)]
    if is_filtered:
        return _gathered(asked, filtered_beliefs(engine, evidence, asked, steps, progress))[key]
    beliefs = engine.beliefs(evidence, progress, [each.key for each in running_or])
    return _gathered(asked, [(range(steps), beliefs, True)])[key]


def first_above(chances: Floats, threshold: float) -> int | None:
    """The first step with a chance above the threshold, by more than rounding."""
    above = np.flatnonzero(chances > threshold + 1e-12)
    return int(above[0]) if len(above) else None


def happened_text(
    label: str, happened: Series, timeline: Timeline, threshold: float, is_filtered: bool
) -> str:
    name, limit = in_sentence(label), precise_percent(threshold, 6)
    step, last = first_above(happened.beliefs[:, 0], threshold), timeline.steps - 1
    chance = f"The {'' if happened.is_exact else 'estimated '}chance that {name} has happened"
    if step is None:
        figure = happened.figure(last, 0)
        return f"{chance} by {timeline.text(last)} is {figure}. It never passes {limit}."
    if is_filtered:
        return f"{chance} first passes {limit} at {timeline.text(step)}."
    return f"{chance} is above {limit} by {timeline.text(step)}."


def usual_states(model: Network) -> list[Cause]:
    """What a chart follows unasked: the causes, or else what passes to the next step."""
    if causes := [each for each in marked_causes(model) if model.is_timed(model.node(each.node))]:
        return causes
    carried = {model.original(node.key) for node in model.nodes if lag_of(node)}
    nodes = [node for node in model.nodes if node.key in carried and node.kind is NodeKind.CHANCE]
    return [each for node in nodes for each in charted_states(model, node)]


def charted_states(model: Network, node: Node) -> list[Cause]:
    """A `Cause` without a state stands for the node's mean."""
    return [Cause(node.key)] if has_mean(node) else Cause(node.key).followed(model)


def on_scale_of(model: Network, first: Cause, states: Iterable[Cause]) -> list[Cause]:
    """One chart shows probabilities, or means in one unit."""

    def scale(cause: Cause) -> str | None:
        return model.node(cause.node).unit if cause.state is None else None

    return [each for each in states if scale(each) == scale(first)]


def has_mean(node: Node) -> bool:
    return node.is_continuous or node.kind is NodeKind.UTILITY or bool(spans(node))


def _timed(flat: Network) -> tuple[list[Node], int]:
    if (model := flat.template) is None or model.timeline is None:
        raise ModelError("The model has no steps of time.")
    return [node for node in model.nodes if model.is_timed(node)], model.timeline.steps


def _gathered(nodes: list[Node], runs: Iterable[tuple[range, Beliefs, bool]]) -> AllSeries:
    rows: dict[NodeKey, list[list[float]]] = {node.key: [] for node in nodes}
    moments: dict[NodeKey, list[tuple[float, float]]] = {n.key: [] for n in nodes if has_mean(n)}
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
