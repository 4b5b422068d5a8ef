"""What a case should yield."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from jtdesk.model.node import NodeKey, StateKey

if TYPE_CHECKING:
    from jtdesk.model.network import Network


@dataclass(frozen=True, slots=True)
class Within:
    """The state's probability lies between `low` and `high`, ends included."""

    node: NodeKey
    state: StateKey
    low: float = 0.0
    high: float = 1.0


@dataclass(frozen=True, slots=True)
class Ahead:
    """The state is more probable than `of`, or with None, than every other cause."""

    node: NodeKey
    state: StateKey
    of: tuple[NodeKey, StateKey] | None = None


Expectation = Within | Ahead


def named_states(expectation: Expectation) -> list[tuple[NodeKey, StateKey]]:
    """The state that it is about, then the one that this should be ahead of, if any."""
    rival = expectation.of if isinstance(expectation, Ahead) else None
    return [(expectation.node, expectation.state), *([rival] if rival else [])]


def carried(
    expectation: Expectation, heir: Callable[[NodeKey, StateKey], tuple[NodeKey, StateKey] | None]
) -> Expectation | None:
    """The same expectation about each state's heir, or None if a state has none."""
    heirs = [heir(*each) for each in named_states(expectation)]
    if heirs[0] is None or None in heirs:
        return None
    node, state = heirs[0]
    if isinstance(expectation, Ahead):
        return Ahead(node, state, heirs[1] if expectation.of else None)
    return replace(expectation, node=node, state=state)


def describe(expectation: Expectation, network: Network) -> str:
    """The expectation in plain words, such as "Lung cancer = yes is at least 60%"."""
    subject, *rival = (
        f"{network.node(node).label} = {network.node(node).state(state).label}"
        for node, state in named_states(expectation)
    )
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
