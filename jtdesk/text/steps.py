"""Steps of time in words."""

from jtdesk.model.network import Network
from jtdesk.model.node import Node
from jtdesk.model.time_rules import definers
from jtdesk.text.phrases import plural


def steps_served(network: Network, node: Node) -> str:
    """When one of a node's several definitions counts, such as "first month". Else empty."""
    timeline = network.timeline
    if timeline is None or len(definers(network, network.node(network.original(node.key)))) < 2:
        return ""
    if timeline.has_past:
        return f"before the first {timeline.unit}" if node.clone else f"every {timeline.unit}"
    return timeline.when(node.clone.step) if node.clone else f"later {plural(2, timeline.unit)}"
