"""A plan with its numbers: the state that lasts from one propagation to the next."""

import math
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial
from typing import TypeVar

import numpy as np

from jtdesk.inference import jit
from jtdesk.inference.propagation import message_passing
from jtdesk.inference.propagation.dense_products import Scratch, new_scratch
from jtdesk.inference.propagation.plan import LINK, NONE, Plan, space_needed
from jtdesk.inference.propagation.sparse_plan import without_zeros
from jtdesk.inference.semirings import LOG_SUMS, SUMS, in_ring
from jtdesk.model.arrays import Flags, Floats
from jtdesk.model.progress import Progress

_Result = TypeVar("_Result")

_POLL_SECONDS = 0.02
_LONG_WORK = 3e8
"""Products that take about as long as a user may wait for a cancel."""
_BYTES_PER_LISTED = 60
"""A product is in up to three lists, which are copied once."""
_SECONDS_PER_LINK, _SECONDS_PER_PRODUCT = 2e-4, 1e-6
"""What a whole propagation takes when it is interpreted."""


class Propagator:
    """Belongs to one thread at a time. Tables come in the ring's own form; weights never do."""

    def __init__(self, plan: Plan, tables: Sequence[Floats], ring: int, scheme: int) -> None:
        # A compiled kernel returns its records as plain ones.
        self.plan = plan._replace(links=plan.links.view(LINK))
        self.ring, self._scheme = ring, scheme
        self.scratch = new_scratch(int(plan.sizes.max()))
        products = int(plan.links["cost"].sum())
        self._is_long = products * (1 if ring == SUMS else 50) > _LONG_WORK
        self.seconds = _SECONDS_PER_LINK * len(plan.links) + _SECONDS_PER_PRODUCT * products
        messages = np.zeros((len(plan.links), 2), message_passing.MESSAGE)
        messages["stale"] = True
        messages["lowest"] = messages["highest"] = 1
        messages["is_wanted"][:, message_passing.DOWN] = plan.links["down"] != NONE
        self._wanted: Sequence[int] = range(len(plan.sizes))
        states = int(plan.state_starts[-1])
        self.work = message_passing.Work(
            space=np.zeros(space_needed(plan) + message_passing.COMPARED),
            messages=messages,
            weights=np.full(states, -1.0),
            states=np.full(len(plan.sizes), NONE),
            marginals=np.zeros(states),
            widened=np.ones(1, np.int64),
        )
        self.work.space[plan.links["down"][-1]] = ring == SUMS
        self.load(dict(enumerate(tables)))

    def load(self, tables: dict[int, Floats]) -> None:
        """Take up new numbers for these tables."""
        leaves = _put_tables(self.plan, self.work.space, tables)
        self.work.messages["stale"][leaves, message_passing.UP] = True
        self.work.widened[0] = True

    def want(self, variables: Sequence[int]) -> None:
        """From now on, work out only these variables' beliefs."""
        if variables != self._wanted:
            self._wanted = variables
            leaves = self.plan.leaves[np.array(variables, np.int64)]
            arguments = leaves, self.plan.links, self.work.messages
            jit.run(self.seconds / 20, message_passing.want_only, *arguments)

    def run(self, weights: Floats, progress: Progress) -> tuple[int, float]:
        """The outcome, and the log of the total weight."""
        weights = np.ascontiguousarray(weights, np.float64)
        arguments = self.ring, self._scheme, weights, self.plan, self.work, self.scratch
        if self._is_long:
            return _watched(partial(message_passing.propagate, *arguments), self.scratch, progress)
        return jit.run(self.seconds, message_passing.propagate, *arguments)

    def in_logs(self, entries: Floats) -> Floats:
        """The logs of the numbers that these entries of its messages stand for."""
        return in_ring(LOG_SUMS, entries) if self.ring == SUMS else entries

    def messages_to_tables(self) -> list[Floats]:
        """Each in this ring and up to its scale. The plan must be one that sends them."""
        leaves = self.plan.links[self.plan.leaves[len(self.plan.sizes) :]]
        return [
            self.work.space[down : down + size]
            for down, size in leaves[["down", "entries"]].tolist()
        ]

    def collected(self) -> Floats:
        """The message at the root, in this ring and up to its scale."""
        root = self.plan.links[-1]
        return self.work.space[root["up"] : root["up"] + root["entries"]]


def drop_zeros(
    plan: Plan, support: Sequence[Flags], spare_bytes: float, progress: Progress
) -> Plan:
    """A faster plan that is right for any tables that are zero outside `support`."""
    space = np.zeros(space_needed(plan) + int(plan.links["entries"].max()))
    _put_tables(plan, space, dict(enumerate(support)))
    scratch = new_scratch(int(plan.sizes.max()))
    most_products = math.floor(min(max(spare_bytes, 0), 2e9) / _BYTES_PER_LISTED)
    if plan.links["cost"].sum() * 10 > _LONG_WORK:
        return _watched(
            lambda: without_zeros(plan, space, scratch, most_products), scratch, progress
        )
    return without_zeros(plan, space, scratch, most_products)


def _put_tables(
    plan: Plan, space: Floats, tables: dict[int, Floats] | dict[int, Flags]
) -> list[int]:
    leaves = plan.leaves[len(plan.sizes) :][list(tables)]
    for start, table in zip(plan.links["up"][leaves].tolist(), tables.values(), strict=True):
        space[start : start + len(table)] = table
    return list(leaves.tolist())


def _watched(kernel: Callable[[], _Result], scratch: Scratch, progress: Progress) -> _Result:
    """Run a kernel on another thread, so that this one can notice a cancel or Ctrl+C."""
    scratch.stop[0] = False
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(kernel)
        try:
            while not wait([running], timeout=_POLL_SECONDS).done:
                progress.check()
        except BaseException:
            scratch.stop[0] = True
            raise
        return running.result()
