"""What the window tells the user in place, instead of in a modal box."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto

from jtdesk.analysis.far_values import doubts
from jtdesk.document.beliefs.answer import Answer, Proposal, RefusedProposal
from jtdesk.document.selection import Arc
from jtdesk.engine.options import EXACT_METHODS, InferenceSettings, estimate_text, memory_budget
from jtdesk.model.address import key_and_step
from jtdesk.model.decisions.order import UndecidedError, UnorderedDecisionsError
from jtdesk.model.decisions.terms import UtilityFormulaError
from jtdesk.model.errors import (
    CancelledError,
    ImpossibleFindingsError,
    JtdeskError,
    TooManyStepsError,
    TooWideError,
)
from jtdesk.model.findings import Evidence, Force, Is
from jtdesk.model.network import Network
from jtdesk.model.node import NodeKey
from jtdesk.text.listed_findings import ruled_out
from jtdesk.text.phrases import counted, joined, memory_size, quoted
from jtdesk.text.steps import steps_text

_BEYOND_A_DESKTOP, _BEYOND_ANY_COMPUTER = 1e12, 1e18
"""Bytes."""
_MOST_BUTTONS = 4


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
    is_doubt: bool = False
    """Of a far value. Once dismissed, it is not said again while that value stands."""
    impossible: Evidence = field(default_factory=dict)
    """Findings that cannot hold together, for which a responsible zero can be looked up."""
    arcs: tuple[tuple[str, Arc], ...] = ()
    """Arcs that would each mend it, with the titles of their buttons."""
    loop: Arc | None = None
    """An arc that would close a loop, unless it came from the step before."""
    options: tuple[Proposal, ...] = ()
    """Likewise, options of a decision to take."""


def explain_refusals(refusals: Sequence[RefusedProposal], network: Network) -> Message:
    if undecided := refusals[-1].undecided:
        return _undecided(undecided, network, refusals[-1].proposal)
    refusals = [each for each in refusals if not each.undecided]
    texts = dict.fromkeys(each.explain(network) for each in refusals)
    nodes = tuple(key for each in refusals for key in each.nodes)
    impossible = _with_forces(refusals[-1].trial, refusals[-1].nodes, network)
    return Message(" ".join(texts), nodes=nodes, impossible=impossible)


def _undecided(error: UndecidedError, network: Network, held: Proposal | None = None) -> Message:
    """Each button takes an option at all the steps that need one, and enters what was `held`."""
    node = network.node(key_and_step(error.decisions[0])[0])
    needed = [at for at in error.decisions if key_and_step(at)[0] == node.key]
    text, several = str(error), len(needed) > 1
    if held and (timeline := network.timeline):
        steps = [step for at in needed if (step := key_and_step(at)[1]) is not None]
        when = f" {steps_text(timeline, steps)}" if steps else ""
        text = (
            f"Not entered yet: “{network.node(error.node).label}” depends on the decision "
            f"“{node.label}”. Which option was taken{when}?"
        ) + " If they differed, choose the usual one and then correct the others." * several
    options = tuple(
        Proposal(
            f"Take {quoted(state.label, 20)}" + " each time" * several,
            {**(held.changes if held else {}), **dict.fromkeys(needed, Is(state.key))},
        )
        for state in (node.states if len(node.states) <= _MOST_BUTTONS else ())
    )
    tone = Tone.WARNING if held else Tone.ERROR
    return Message(text, tone, nodes=(node.key,), options=options)


def _with_forces(findings: Evidence, keys: Collection[NodeKey], network: Network) -> Evidence:
    """Every force counts, because a zero behind a cut arc is not to blame."""
    if not network.can_force:
        return {}
    return {key: each for key, each in findings.items() if key in keys or isinstance(each, Force)}


def explain_problem(problem: JtdeskError, network: Network, settings: InferenceSettings) -> Message:
    """Why the network has no beliefs."""
    if isinstance(problem, CancelledError):
        text = "No beliefs are shown, because working them out was cancelled."
        return Message(text, Tone.NOTE, remedy="recalculate")
    if isinstance(problem, UnorderedDecisionsError) and network.index.keys() >= {
        *problem.decisions
    }:
        one, other = map(network.node, problem.decisions)
        text = (
            f"Which is decided first, “{one.label}” or “{other.label}”? The later decision will "
            "know what the earlier one knew. No numbers are shown until that is settled."
        )
        pairs = (one, other), (other, one)
        arcs = tuple((f"{quoted(a.label, 30)} comes first", (a.key, b.key)) for a, b in pairs)
        return Message(text, Tone.WARNING, problem.decisions, arcs=arcs)
    if isinstance(problem, UndecidedError) and all(map(network.has, problem.decisions)):
        return _undecided(problem, network)
    if isinstance(problem, UtilityFormulaError):
        return Message(str(problem), nodes=(problem.node,))
    if isinstance(problem, TooManyStepsError):
        return Message(str(problem), remedy="" if network.decisions else "estimate")
    if isinstance(problem, TooWideError):
        return _too_wide(problem, network, memory_budget(settings.memory_mb))
    if isinstance(problem, ImpossibleFindingsError):
        findings = network.findings
        if conflict := {key: findings[key] for key in problem.nodes if key in findings}:
            text = (
                f"No beliefs can be shown: {ruled_out(conflict, network)}. "
                "Retract a finding or change a table."
            )
            impossible = _with_forces(findings, conflict, network)
            return Message(text, nodes=(*conflict,), remedy="clear_findings", impossible=impossible)
    return Message(str(problem), remedy="exact_beliefs" if settings.allows_estimates else "")


def _too_wide(problem: TooWideError, network: Network, budget: float) -> Message:
    keys = tuple(key for key in problem.nodes if network.has(key))
    need = min(problem.bytes_needed, _BEYOND_ANY_COMPUTER)
    text = (
        f"Exact beliefs would take {'over' if need < problem.bytes_needed else 'about'} "
        f"{memory_size(need)} of memory, and jtdesk may use {memory_size(budget)}. "
        f"{counted(len(keys), 'node')} must be weighed together, which makes the tree too wide: "
        f"{joined([network.node(key).label for key in keys], most=8)}. Findings on them can help"
        f"{', as can a larger memory budget (Analyse menu)' if need < _BEYOND_A_DESKTOP else ''}."
    )
    return Message(text, nodes=keys, remedy="estimate")


def explain_answer(answer: Answer) -> list[Message]:
    texts = doubts(answer.network, answer.far)
    far = [Message(text, Tone.WARNING, is_doubt=True) for text in texts]
    return far if answer.beliefs.exact else far + _explain_estimate(answer)


def _explain_estimate(answer: Answer) -> list[Message]:
    """An estimate that the user did not choose, and can trust, is left to the status bar."""
    warnings, is_chosen = answer.beliefs.warnings, answer.method not in EXACT_METHODS
    text, tone = estimate_text(answer.method, warnings), Tone.WARNING if warnings else Tone.NOTE
    if is_chosen:
        return [Message(text, tone, remedy="exact_beliefs")]
    return [Message(text, tone)] if warnings else []
