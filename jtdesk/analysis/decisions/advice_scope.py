"""The decision to advise on, the checks that may come before it, and the cause it rests on."""

import math
from collections.abc import Sequence
from itertools import compress

from jtdesk.analysis.diagnosis.causes import Cause, open_checks
from jtdesk.analysis.diagnosis.question import Question
from jtdesk.engine.engine import Engine
from jtdesk.model.decisions.missed_observations import missed_observations
from jtdesk.model.decisions.order import decision_order
from jtdesk.model.findings import Evidence, Force, Is, IsNot, state_weights
from jtdesk.model.network import Network
from jtdesk.model.node import Node, NodeKey, State
from jtdesk.model.progress import Progress
from jtdesk.text.phrases import joined


def is_settled(key: NodeKey, evidence: Evidence) -> bool:
    return isinstance(evidence.get(key), Is | Force)


def has_choice(network: Network, evidence: Evidence) -> bool:
    """Whether a decision is still to be made, and there are utilities to make it by."""
    return bool(network.utilities) and not all(
        is_settled(node.key, evidence) for node in network.decisions
    )


def next_decision(network: Network, evidence: Evidence) -> Node:
    return network.node(next(k for k in decision_order(network) if not is_settled(k, evidence)))


def best_without_awaited(
    engine: Engine, evidence: Evidence, decision: Node, progress: Progress
) -> list[State]:
    """The best options if the decision is taken now. With time, what it awaits is then missed."""
    utilities = {}
    weights = state_weights(evidence.get(decision.key, IsNot(frozenset())), decision)
    for state in compress(decision.states, weights):
        taken = {**evidence, decision.key: Is(state.key)}
        utilities[state] = engine.decide(taken, progress).expected_utility
    best = max(utilities.values())
    return [state for state, each in utilities.items() if math.isclose(each, best, rel_tol=1e-12)]


def missed_notice(network: Network, evidence: Evidence) -> str:
    """Names the observations that earlier decisions were taken without, if they have no finding."""
    missed = missed_observations(network, decision_order(network), evidence)
    names = joined([network.node(key).label for key in missed], 4)
    return names and f"Taken as not observed: {names}."


def _consequences(network: Network, evidence: Evidence) -> set[NodeKey]:
    keys = (node.key for node in network.decisions if not is_settled(node.key, evidence))
    return network.with_descendants(keys)


def possible_checks(network: Network, evidence: Evidence) -> list[NodeKey]:
    """A diagram that marks neither causes nor checks does not say that anything can be seen."""
    closed = _consequences(network, evidence)
    if not any(node.check for node in network.nodes):
        if not network.cause_nodes:
            return []
        closed.update(key for node in network.utilities for key in node.parents)
    return [key for key in open_checks(network, evidence, ()) if key not in closed]


def best_action_title(network: Network) -> str:
    """For where the best option is given without asking whether to test first."""
    return "Best action without more checks" if possible_checks(network, {}) else "Best action"


def bearing_on_utility(
    network: Network, evidence: Evidence, causes: Sequence[Cause]
) -> list[Cause]:
    """Those that a utility depends on; only the direct ones if there are any."""
    direct = {key for node in network.utilities for key in node.parents}
    above = network.with_ancestors(direct) - _consequences(network, evidence)
    above -= {node.key for node in network.decisions}  # An option taken is no cause.
    found = [cause for cause in causes if cause.node in above]
    return [cause for cause in found if cause.node in direct] or found


def asked_causes(network: Network, question: Question) -> list[Cause]:
    return [question.chosen] if question.chosen else question.causes(network)


def guides_checks(network: Network, evidence: Evidence, question: Question) -> bool:
    """Whether the checks go by their worth. Those for an unrelated cause go by information."""
    if question.by_information or not has_choice(network, evidence):
        return False
    is_open = question.chosen is None and question.node is None
    return is_open or bool(bearing_on_utility(network, evidence, asked_causes(network, question)))
