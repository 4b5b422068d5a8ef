"""What the window tells the user in place, instead of in a modal box."""

from dataclasses import dataclass
from enum import Enum, auto

from jtdesk.document.answer import listed
from jtdesk.model.errors import ImpossibleFindingsError, JtdeskError, TooWideError
from jtdesk.model.network import Network
from jtdesk.model.node import NodeKey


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


def explain_problem(problem: JtdeskError, network: Network) -> Message:
    """Why the network has no beliefs."""
    if isinstance(problem, TooWideError):
        return Message(str(problem), nodes=problem.nodes)
    if isinstance(problem, ImpossibleFindingsError):
        findings = network.findings
        if conflict := {key: findings[key] for key in problem.nodes if key in findings}:
            text = (
                f"No beliefs can be shown: the tables rule out {listed(conflict, network)}"
                f"{' together' * (len(conflict) > 1)}. Retract a finding or change a table."
            )
            return Message(text, nodes=tuple(conflict), remedy="clear_findings")
    return Message(str(problem))
