"""What the window tells the user in place, instead of in a modal box."""

from dataclasses import dataclass
from enum import Enum, auto

from jtdesk.document.answer import Answer, listed
from jtdesk.document.methods import METHOD_TITLES, Approach, memory_amount
from jtdesk.inference.options import memory_budget
from jtdesk.model.errors import CancelledError, ImpossibleFindingsError, JtdeskError, TooWideError
from jtdesk.model.network import Network
from jtdesk.model.node import NodeKey
from jtdesk.model.phrases import counted, joined

_BEYOND_A_DESKTOP, _BEYOND_ANY_COMPUTER = 1e12, 1e18
"""Bytes."""


class Tone(Enum):
    NOTE = auto()
    WARNING = auto()
    ERROR = auto()


@dataclass(frozen=True)
class Message:
    text: str
    tone: Tone = Tone.ERROR
    nodes: tuple[NodeKey, ...] = ()
    """The canvas lights these, and the arcs among them."""
    details: tuple[str, ...] = ()
    remedy: str = ""
    """The name of an action to offer."""
    stays: bool = False
    """Whether it outlasts the next change."""


def explain_problem(problem: JtdeskError, network: Network, approach: Approach) -> Message:
    """Why the network has no beliefs."""
    if isinstance(problem, CancelledError):
        text = "No beliefs are shown, because working them out was cancelled."
        return Message(text, Tone.NOTE, remedy="recalculate")
    if isinstance(problem, TooWideError):
        return _too_wide(problem, network, memory_budget(approach.memory_mb))
    if isinstance(problem, ImpossibleFindingsError):
        findings = network.findings
        if conflict := {key: findings[key] for key in problem.nodes if key in findings}:
            text = (
                f"No beliefs can be shown: the tables rule out {listed(conflict, network)}"
                f"{' together' * (len(conflict) > 1)}. Retract a finding or change a table."
            )
            return Message(text, nodes=tuple(conflict), remedy="clear_findings")
    return Message(str(problem), remedy="exact_beliefs" * approach.allows_estimates)


def _too_wide(problem: TooWideError, network: Network, budget: float) -> Message:
    keys = tuple(key for key in problem.nodes if key in network.index)
    need = min(problem.bytes_needed, _BEYOND_ANY_COMPUTER)
    text = (
        f"Exact beliefs would take {'over' if need < problem.bytes_needed else 'about'} "
        f"{memory_amount(need)} of memory, and jtdesk may use {memory_amount(budget)}. "
        f"{counted(len(keys), 'node')} must be weighed together, which makes the tree too wide: "
        f"{joined([network.node(key).label for key in keys], most=8)}. Findings on them can help"
        f"{', as can a larger memory budget (Analyse menu)' * (need < _BEYOND_A_DESKTOP)}."
    )
    return Message(text, nodes=keys, remedy="estimate")


def explain_estimate(answer: Answer) -> Message:
    beliefs = answer.beliefs
    lead = f"These beliefs are estimates ({METHOD_TITLES[answer.method]})."
    tone = Tone.WARNING if beliefs.warnings else Tone.NOTE
    return Message(" ".join([lead, *beliefs.warnings]), tone, remedy="exact_beliefs")
