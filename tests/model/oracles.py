"""Probabilities by enumeration, in the shapes that edits need."""

import numpy as np
from hypothesis import strategies as st

from tests.networks import joint

seeds = st.integers(0, 10**6)


def marginal(network, keys):
    """The joint probabilities of some nodes, with an axis for each in the order given."""
    return np.einsum(joint(network), range(len(network.nodes)), [network.index[k] for k in keys])


def parent_joint(network):
    return lambda key: marginal(network, network.node(key).parents).ravel()
