"""What tells one model from another through all its edits, so that a reply finds its model."""

import hashlib
import uuid
from dataclasses import replace

from jtdesk.model.network import Network


def identity_of(network: Network) -> str:
    """Until its first edit in the window, a model is known by its nodes, states and arcs."""
    if network.identity:
        return network.identity
    known: dict[str, str] = vars(network).setdefault("_identity", {})
    if (title := network.title) not in known:
        outline = [
            (node.key, node.name, node.parents, [(state.key, state.name) for state in node.states])
            for node in network.nodes
        ]
        known[title] = hashlib.sha256(repr((title, outline)).encode()).hexdigest()[:32]
    return known[title]


def with_identity_of(edited: Network, old: Network) -> Network:
    """`edited` as the same model as `old`. Every empty model starts one of its own."""
    identity = identity_of(old) if old.identity or old.nodes else uuid.uuid4().hex
    return edited if edited.identity == identity else replace(edited, identity=identity)
