"""Advice: a state that can never occur.

Parents can rule a state out between them, so this takes the engine: a state never occurs exactly
if its belief without findings is zero. Tables without zeros spare it that work.
"""

from collections.abc import Iterable

from jtdesk.analysis.problems.problem import NAMED_AT_MOST, Kind, Problem, Subject
from jtdesk.inference.beliefs import Beliefs
from jtdesk.model.network import Network
from jtdesk.model.node import NodeKey
from jtdesk.model.phrases import joined

DEAD_STATE = Kind(
    "impossible-state",
    "States that can never occur",
    "Entering one as a finding is refused. Give it a chance in some row that can occur, "
    "or delete it.",
)


def may_have_dead_states(subject: Subject) -> bool:
    return subject.table is None or not subject.table.probabilities.all()


def dead_states(network: Network, keys: Iterable[NodeKey], priors: Beliefs) -> list[Problem]:
    """`priors` are exact beliefs without findings."""
    problems = []
    for key in keys:
        if dead := [at for at, belief in enumerate(priors.of(key)) if belief == 0]:
            states = network.node(key).states
            names = joined([f"“{states[at].label}”" for at in dead], NAMED_AT_MOST)
            problems.append(Problem(DEAD_STATE, key, f"{names} can never occur.", column=dead[0]))
    return problems
