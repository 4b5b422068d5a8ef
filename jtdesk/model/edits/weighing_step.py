"""The step at which a model with time weighs the rows that an edit brings together."""

from collections.abc import Sequence

from jtdesk.model.errors import ModelError
from jtdesk.model.network import Network
from jtdesk.model.node import NodeKey
from jtdesk.model.time_rules import lag_of


def weighed_at(network: Network, key: NodeKey, asked: Sequence[NodeKey]) -> Sequence[NodeKey]:
    """The addresses of the nodes `asked`, for the table of the node `key`.

    A table that serves many steps is weighed at the middle one.
    """
    if (timeline := network.timeline) is None:
        return asked
    node = network.node(key)
    reach = max((lag_of(network.node(each)) for each in node.parents), default=0)
    if node.clone:
        step = max(node.clone.step, 0)
    else:
        step = timeline.steps - 1 if node.is_static else max(timeline.steps // 2, reach)
    if step >= timeline.steps and not timeline.has_past:
        raise ModelError(f"The model has too few steps to use the table of “{node.label}”.")
    return [network.address(each, min(step, timeline.steps - 1)) for each in asked]
