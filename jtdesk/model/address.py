"""An address is a node's key, or stands for a node at one step of time.

Addresses key the findings of a model with time, and the nodes of its unrolled network.
"""

from jtdesk.model.node import NodeKey

KEY_LIMIT = 2**53
STEP_STRIDE = 2**32
"""The keys of a model with time lie below this, so that every address is a valid key."""


def address_of(key: NodeKey, step: int | None) -> NodeKey:
    return key if step is None else key + (step + 1) * STEP_STRIDE


def key_and_step(address: NodeKey) -> tuple[NodeKey, int | None]:
    """Only for a model with time. `Network.locate` serves any model."""
    later, key = divmod(address, STEP_STRIDE)
    return key, later - 1 if later else None
