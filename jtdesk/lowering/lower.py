"""Choosing how a model is lowered."""

from jtdesk.lowering.bayesian_network import lower_bayesian_network
from jtdesk.lowering.graph_builder import Lowered
from jtdesk.lowering.influence_diagram import lower_influence_diagram
from jtdesk.lowering.markov_field import lower_markov_field
from jtdesk.model.continuous_refusals import refuse_continuous
from jtdesk.model.errors import ModelError
from jtdesk.model.network import Network
from jtdesk.model.progress import UNWATCHED, Progress


def lower(network: Network, progress: Progress = UNWATCHED, purpose: str = "This") -> Lowered:
    """Refuses continuous nodes and decisions in the name of `purpose`: no one graph has them."""
    refuse_continuous(network.nodes, purpose)
    if network.decisions:
        label = network.decisions[0].label
        raise ModelError(f"{purpose} is not possible with a decision, such as “{label}”.")
    return lower_with_placeholders(network, progress)


def lower_with_placeholders(network: Network, progress: Progress = UNWATCHED) -> Lowered:
    """For the engine, which puts in the findings' factors for equations, and the policies."""
    if network.timeline is not None:
        raise ModelError("This is not possible in a model with steps of time.")
    if network.is_undirected:
        return lower_markov_field(network)
    if network.is_influence_diagram:
        return lower_influence_diagram(network, progress)
    return lower_bayesian_network(network, progress)
