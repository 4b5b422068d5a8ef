"""What to do in an influence diagram, and what it is worth."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from jtdesk.model.arrays import Flags, Floats, Integers
from jtdesk.model.node import NodeKey


class PolicyRows(NamedTuple):
    """An entry for each row of a policy, or for each row and option."""

    is_possible: Flags
    """False where the findings or the model rule the row out, whatever was decided before."""
    chances: Floats
    """Under the best policies. A possible row has 0 if only a worse earlier option leads to it."""
    is_best: Flags
    """Several options are where they tie, and none in an impossible row."""
    utilities: Floats
    """The expected total utility; -inf if forbidden. NaN for an option that is ruled out, and in
    a row whose worth depends on which worse option led to it."""


@dataclass(eq=False)
class Policy:
    """The best option for each combination of the parents' states, the last parent fastest."""

    decision: NodeKey
    parents: tuple[NodeKey, ...]
    """What is known by then and can matter: earlier decisions and what they observed, too."""
    best: Integers
    """For each row, the position of its best option; the first of those that tie."""
    _describe: Callable[[], PolicyRows]

    @cached_property
    def rows(self) -> PolicyRows:
        return self._describe()


@dataclass(frozen=True)
class Options:
    """Each option of a decision, if it is taken whatever is observed and all else is best."""

    utilities: tuple[float | None, ...]
    """-inf if forbidden. None if it is ruled out, or if the findings include a consequence of
    another option; and with time, for an open decision that is not the next."""
    best: tuple[int, ...]
    """The positions of the best, which are several where they tie."""
    taken: int | None
    """The position of the option that the findings give."""
    unknown: tuple[NodeKey, ...]
    """What the decision will know but the findings don't. A policy may then beat every option."""


@dataclass(eq=False)
class Strategy:
    """The mappings work a value out when it is first read, on any thread."""

    expected_utility: float
    """Under the best policies; -inf if a forbidden outcome cannot be avoided."""
    order: tuple[NodeKey, ...]
    next_decision: NodeKey | None
    """The first that is not yet taken."""
    policies: Mapping[NodeKey, Policy]
    options: Mapping[NodeKey, Options]
    """Any but the next decision's takes a solution for each option."""
    utilities: Mapping[NodeKey, float]
    """Each utility node's expectation under the best policies."""
    exact: bool = True
    """False if continuous nodes are sampled."""

    def complete(self) -> None:
        """Work everything out now, so that no later reader waits."""
        for values in (self.options, self.utilities):
            list(values.values())
        for policy in self.policies.values():
            _ = policy.rows
