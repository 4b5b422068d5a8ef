"""Steps of time in words."""

from collections.abc import Sequence

from jtdesk.model.network import Network
from jtdesk.model.node import Node
from jtdesk.model.time_rules import definers
from jtdesk.model.timeline import Timeline
from jtdesk.text.phrases import joined


def steps_served(network: Network, node: Node) -> str:
    """When one of a node's several definitions counts, such as "first month". Else empty."""
    timeline = network.timeline
    if timeline is None or len(definers(network, network.node(network.original(node.key)))) < 2:
        return ""
    if timeline.has_past:
        return f"before the first {timeline.unit}" if node.clone else f"every {timeline.unit}"
    return timeline.when(node.clone.step) if node.clone else f"each later {timeline.unit}"


def steps_text(timeline: Timeline, steps: Sequence[int]) -> str:
    """Rising steps, as in "at year 2" or "from year 0 to year 3"."""
    if len(steps) == steps[-1] - steps[0] + 1 > 1:
        return f"from {timeline.text(steps[0])} to {timeline.text(steps[-1])}"
    return f"at {joined([*map(timeline.text, steps)])}"
