"""Expectations in words."""

from jtdesk.model.expectations import Ahead, Expectation, named_states
from jtdesk.model.network import Network
from jtdesk.model.node import NodeKind


def is_best_action(expectation: Expectation, network: Network) -> bool:
    is_first = isinstance(expectation, Ahead) and expectation.of is None
    return is_first and network.node(expectation.node).kind is NodeKind.DECISION


def describe(expectation: Expectation, network: Network) -> str:
    """The expectation in plain words, such as "Lung cancer = yes is at least 60%"."""
    subject, *rival = (
        f"{network.node(node).label} = {network.node(node).state(state).label}"
        for node, state in named_states(expectation)
    )
    if is_best_action(expectation, network):
        node = network.node(expectation.node)
        where = f" for {node.label}" if len(network.decisions) > 1 or network.is_timed(node) else ""
        return f"The best action{where} is {node.state(expectation.state).label}"
    if isinstance(expectation, Ahead):
        return f"{subject} is more likely than {rival[0] if rival else 'any other cause'}"
    low, high = (f"{100 * end:.10g}%" for end in (expectation.low, expectation.high))
    if low == high:
        return f"{subject} is {low}"
    if expectation.high == 1:
        return f"{subject} is at least {low}"
    if expectation.low == 0:
        return f"{subject} is at most {high}"
    return f"{subject} is between {low} and {high}"
