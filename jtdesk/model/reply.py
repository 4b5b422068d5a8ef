"""Comments and colleagues' answers, as they were given.

No edit of the model touches them. Each describes the nodes that its author saw, and
`replies/applicability.py` tells whether those still mean the same.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from jtdesk.model.node import NodeKey, StateKey


class SeenNode(NamedTuple):
    name: str
    states: tuple[tuple[StateKey, str], ...]
    scale: str | None = None
    """Its unit and its states' numbers, if the reply gives them."""


Seen = Mapping[NodeKey, SeenNode]


class Condition(NamedTuple):
    """A node in a state, or else at a value."""

    node: NodeKey
    state: StateKey | None
    value: float | None = None


Conditions = tuple[Condition, ...]
QUARTILES = "quartiles"


@dataclass(frozen=True)
class Comment:
    id: str
    author: str
    time: datetime
    text: str
    version: str
    """Of the model that the author saw, in words."""
    seen: Seen
    node: NodeKey | None = None
    row: Conditions | None = None
    case: Conditions | None = None
    answer: str = ""
    is_closed: bool = False

    @property
    def is_open(self) -> bool:
        return not (self.answer or self.is_closed)


@dataclass(frozen=True)
class Estimate:
    """One colleague's answer to one question."""

    node: NodeKey
    given: Conditions
    measure: str
    """Empty for how often each state occurs, or a span of time for that, or `QUARTILES`."""
    numbers: tuple[float, ...]
    """A probability for each state, in the order seen; or the median and the two quartiles."""
    note: str = ""


@dataclass(frozen=True)
class Questionnaire:
    """A filled-in form, or a pasted column. Its author's later ones overrule it."""

    author: str
    time: datetime
    version: str
    seen: Seen
    estimates: tuple[Estimate, ...]
    weight: float = 1.0
    """The author's, in pooling."""
