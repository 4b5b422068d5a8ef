"""Observations that a decision was taken without, in a model with time. Their step has passed."""

from collections.abc import Collection
from dataclasses import replace
from itertools import takewhile

from jtdesk.model.address import key_and_step
from jtdesk.model.decisions.order import decision_order
from jtdesk.model.network import Network
from jtdesk.model.node import NodeKey


def missed_observations(
    network: Network, order: Collection[NodeKey], settled: Collection[NodeKey]
) -> list[NodeKey]:
    """`settled` are the nodes whose state is known. One outside time can still be seen later."""
    taken = takewhile(settled.__contains__, order if network.template else ())
    seen = dict.fromkeys(key for each in taken for key in network.node(each).parents)
    return [key for key in seen if key not in settled and key_and_step(key)[1] is not None]


def without_observing(network: Network, missed: Collection[NodeKey]) -> Network:
    """No decision knows these nodes. The decisions keep their order."""
    changed, order = {}, decision_order(network)
    for turn, key in enumerate(order):
        parents = dict.fromkeys([*network.node(key).parents, *order[:turn][-1:]])
        kept = tuple([each for each in parents if each not in missed])
        changed[key] = replace(network.node(key), parents=kept)
    return replace(network, nodes=tuple([changed.get(node.key, node) for node in network.nodes]))
