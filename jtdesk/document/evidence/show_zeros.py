"""From findings that are impossible to a zero in a table that makes them so."""

import itertools
from collections.abc import Callable, Iterator

from jtdesk.analysis.impossible_findings import Zero, responsible_zeros
from jtdesk.document.background.scheduler import Priority
from jtdesk.document.document import Document
from jtdesk.document.message import Message, Tone
from jtdesk.model.findings import Evidence, Hold, Is
from jtdesk.model.network import Network
from jtdesk.model.progress import Progress
from jtdesk.model.step_copies import source_of
from jtdesk.model.table import Table
from jtdesk.model.unrolling import unroll

_MOST_TRIES = 64


def impossible_findings(document: Document) -> Evidence:
    """Those that the latest message is about."""
    return next((each.impossible for each in reversed(document.messages) if each.impossible), {})


def lead_to_zero(document: Document, show: Callable[[Zero], object]) -> None:
    network, findings = document.network, impossible_findings(document)

    def done(zeros: list[Zero]) -> None:
        if document.network.nodes is network.nodes:
            if zeros:
                show(Zero(source_of(network, zeros[0].node).key, zeros[0].cell))
            document.tell(_explain(unroll(network), zeros))

    document.start(
        Priority.ANALYSIS,
        "Looking for the zero…",
        lambda progress: find_zeros(unroll(network), findings, progress),
        done,
        key="zeros",
    )


def find_zeros(network: Network, findings: Evidence, progress: Progress) -> list[Zero]:
    for each in itertools.islice(_demands(findings), _MOST_TRIES):
        progress.check()
        if zeros := responsible_zeros(network, each, progress):
            return zeros
    return []


def _demands(findings: Evidence) -> Iterator[Evidence]:
    """A hold needs each of its states to be possible, and may need them in combination."""
    yield findings
    held = [
        [
            (key, Is(s))
            for s in sorted(each.weights, key=lambda s: -each.weights[s])
            if each.weights[s]
        ]
        for key, each in findings.items()
        if isinstance(each, Hold)
    ]
    for key, state in itertools.chain(*held):
        yield {**findings, key: state}
    if len(held) > 1:
        yield from ({**findings, **dict(states)} for states in itertools.product(*held))


def _explain(network: Network, zeros: list[Zero]) -> Message:
    if not zeros:
        return Message("No zero was found that accounts for this on its own.", Tone.NOTE)
    first, *others = (_place(network, zero) for zero in zeros)
    is_typed = isinstance(network.node(zeros[0].node).definition, Table)
    advice = "type a small number there" if is_typed else "change the recipe"
    text = f"{first}. If that is rare but can happen, {advice}."
    if others:
        text += " These zeros stand in the way too:"
    return Message(text, Tone.NOTE, tuple(zero.node for zero in zeros), tuple(others))


def _place(network: Network, zero: Zero) -> str:
    family = network.family(zero.node)
    if zero.cell is None:
        return f"The recipe of “{family.node.label}” rules these findings out"
    row, column = zero.cell
    return f"{family.describe_row(row)} has 0% for “{family.node.states[column].label}”"
