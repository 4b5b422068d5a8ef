"""The messages that solve a diagram, in their order. Findings and numbers do not change them.

1. Triangulate the tables, the policies' families and the utilities' scopes together.
2. For each decision from the last to the first, collect toward its family and choose its policy.
   The earlier decisions are uniform meanwhile, which is enough since nothing is forgotten.
3. Collect to the root, for P(findings) and the expected utility.
4. Distribute, for beliefs and for the policies' and the utilities' rows.
"""

import math
from collections.abc import Container
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from jtdesk.inference import jit
from jtdesk.inference.compiler import bytes_needed, planned, widest_clique
from jtdesk.inference.decisions.diagram import Diagram
from jtdesk.inference.decisions.kernel import CHOOSE, MULTIPLY, NORMALISE, OPERATION
from jtdesk.inference.errors import NoRoom
from jtdesk.inference.factor_graph import FactorGraph
from jtdesk.inference.propagation.plan import Links, Plan, Positions
from jtdesk.inference.trees.greedy_elimination import HOPELESS_CELLS, Elimination
from jtdesk.inference.trees.triangulation import triangulate, triangulate_in_stages
from jtdesk.model.progress import Progress

_NONE = -1
_INNER = 256
"""The products of an inner loop, unless the root of them all is more."""
_SECONDS_PER_TABLE = 3e-4
_LONGEST_MESSAGE = 2**32


class Message(NamedTuple):
    """Where its probabilities and its utilities lie in the work space."""

    start: int
    stop: int
    utility: int = _NONE


class Choice(NamedTuple):
    """Where to read about one decision."""

    best: slice
    trial: Message
    """What reached its family when the policy was chosen."""
    final: Message
    """What reaches it under the best policies."""


@dataclass(frozen=True, eq=False)
class Schedule:
    """The work space starts with the weights, the tables, then 1s for the scopes, and the terms."""

    operations: Links
    positions: Positions
    size: int
    products: int
    root: Message
    marginals: slice
    choices: list[Choice]
    to_scopes: list[Message]


def make_schedule(
    graph: FactorGraph, diagram: Diagram, budget: float, progress: Progress
) -> Schedule:
    """Raises NoRoom. Nothing large is allocated here."""
    policies = [(math.prod(graph.sizes[v] for v in each), each) for each in diagram.families]
    cells, widest = max(policies, default=(0, ()))
    if cells > _LONGEST_MESSAGE:  # Triangulating such families would itself take long.
        raise NoRoom(8 * min(cells, HOPELESS_CELLS), [graph.ids[v] for v in widest])
    whole, elimination, plan, needed = priced(graph, diagram, progress)
    if plan is None or needed > budget or plan.links["entries"].max() >= _LONGEST_MESSAGE:
        raise NoRoom(needed, [graph.ids[v] for v in widest_clique(whole, elimination)])
    return _Scheduler(plan, diagram, progress).schedule()


def priced(
    graph: FactorGraph, diagram: Diagram, progress: Progress
) -> tuple[FactorGraph, Elimination, Plan | None, float]:
    """All the scopes, their triangulation, its plan if any machine could run it, and its bytes."""
    scopes = [*graph.scopes, *diagram.scopes]
    for family in diagram.families:
        scopes[family[-1]] = family
    whole = FactorGraph(graph.sizes, scopes, [], graph.ids)
    strong = triangulate_in_stages(whole, _strong_stages(diagram, len(graph.sizes)))
    # A strong tree joins all that hidden variables link, even where no policy needs it together.
    elimination = min(strong, triangulate(whole, "quick", progress), key=lambda e: e.entries)
    compiled = jit.run(_SECONDS_PER_TABLE * len(scopes), planned, whole, elimination)
    if compiled is None:
        return whole, elimination, None, bytes_needed(elimination, None)
    # Each link has a message either way, and a third allows for the tables and what is kept.
    numbers = 3 * (1 + diagram.part_count) * float(compiled.plan.links["entries"].sum())
    return whole, elimination, compiled.plan, 8 * numbers


def _strong_stages(diagram: Diagram, count: int) -> list[int]:
    """What is never observed goes first; then each decision, and what it is first to observe."""
    stages = [0] * count
    for turn, family in enumerate(reversed(diagram.families)):
        for variable in family:
            stages[variable] = 2 * turn + 1 + (variable != family[-1])
    return stages


class _Scheduler:
    """A message goes by its link's number on the way up, and by the complement on the way down."""

    def __init__(self, plan: Plan, diagram: Diagram, progress: Progress) -> None:
        self._diagram, self._progress = diagram, progress
        self._sizes: list[int] = plan.sizes.tolist()
        self._scopes = plan.scopes.lists()
        self._left, self._right, self._above, self._entries = (
            plan.links[name].tolist() for name in ("left", "right", "above", "entries")
        )
        leaves, count = plan.leaves.tolist(), len(self._sizes)
        self._variables, self._terms = leaves[:count], leaves[2 * count :]
        self._decisions = [leaves[count + variable] for variable in diagram.decisions]
        self._used = self._products = self._position_count = 0
        self._operations: list[tuple[int, ...]] = []
        self._positions: list[Positions] = []
        self._runs: dict[object, tuple[int, int, int]] = {}
        self._root = len(self._left) - 1
        self._places = {link: self._place(link, False) for link in [*leaves, ~self._root]}
        self._weighing = {self._root, *(~link for link in self._decisions)}
        """The messages that carry utilities."""
        for link, term in zip(self._terms, diagram.terms, strict=True):
            self._places[link] = self._places[link]._replace(utility=self._take(term.size))
            self._weighing.update(self._path(link, self._weighing))
        above: set[int] = set()
        for link in self._decisions:
            above.update(self._path(link, above))
        self._weighing.update(~each for each in above)
        self._valid = {link for link in self._places if link >= 0}
        self._valid_down = {~self._root}

    def schedule(self) -> Schedule:
        chosen = [self._choose(turn) for turn in reversed(range(len(self._decisions)))]
        root = self._message(self._root)
        marginals = self._take(states := sum(self._sizes))
        for link in self._variables:
            down, own = self._message(~link), self._places[link]
            self._add(NORMALISE, marginals + own.start, down, own, _NONE, self._entries[link])
        choices = [
            Choice(best, trial, self._message(~link))
            for link, (best, trial) in zip(self._decisions, reversed(chosen), strict=True)
        ]
        to_scopes = [self._message(~link) for link in self._terms]
        return Schedule(
            np.array(self._operations, OPERATION),
            np.concatenate(self._positions),
            self._used,
            self._products,
            root,
            slice(marginals, marginals + states),
            choices,
            to_scopes,
        )

    def _choose(self, turn: int) -> tuple[slice, Message]:
        link, variable = self._decisions[turn], self._diagram.decisions[turn]
        trial, options = self._message(~link), self._sizes[variable]
        policy = self._places[link] = self._place(link, False)
        best = self._take(rows := self._entries[link] // options)
        weights = self._places[self._variables[variable]]
        self._add(CHOOSE, policy.start, trial, weights, best, self._entries[link], options)
        # What lies above a stale message is stale already.
        above = self._above[link]
        while above in self._valid:
            self._valid.remove(above)
            above = self._above[above]
        # Only the messages down to this link stay right. A link comes after those below it.
        old, new = self._decisions[min(turn + 1, len(self._decisions) - 1)], link
        while old != new:
            if old < new:
                self._valid_down.discard(~old)
                old = self._above[old]
            else:
                new = self._above[new]
        if turn:
            # An earlier policy will make it stale, and it has to be kept.
            self._valid_down.remove(~link)
            del self._places[~link]
        return slice(best, best + rows), trial

    def _path(self, link: int, ends: Container[int]) -> list[int]:
        """From the link to the root, or until just before one of the `ends`."""
        path = [link]
        while (link := self._above[link]) != _NONE and link not in ends:
            path.append(link)
        return path

    def _message(self, wanted: int) -> Message:
        """Schedule it, after whatever it needs that is stale."""
        self._progress.check()
        waiting = [wanted]
        while waiting:
            message = waiting[-1]
            valid = self._valid if message >= 0 else self._valid_down
            if message in valid:
                waiting.pop()
                continue
            if message >= 0:
                sources = self._left[message], self._right[message]
            else:
                step = self._above[~message]
                sources = ~step, self._left[step] + self._right[step] - ~message
            if stale := [m for m in sources if m not in self._valid and m not in self._valid_down]:
                waiting += stale
            else:
                self._multiply(message, *sources)
                valid.add(message)
        return self._places[wanted]

    def _multiply(self, message: int, one: int, other: int) -> None:
        left, right = self._places[one], self._places[other]
        if message not in self._places:
            self._places[message] = self._place(message, message in self._weighing)
        target = self._places[message]
        scopes = [self._scopes[max(each, ~each)] for each in (message, one, other)]
        axes = {v: at for at, v in enumerate(dict.fromkeys(v for own in scopes for v in own))}
        shape = tuple([self._sizes[v] for v in axes])
        key = shape, tuple([tuple([axes[v] for v in own]) for own in scopes])
        if key not in self._runs:
            outer, inner = _positions(*key)
            first = self._position_count
            self._position_count += len(outer) + len(inner)
            self._runs[key] = first, first + len(outer), self._position_count
            self._positions += [outer, inner]
        self._products += math.prod(shape)
        entries = target.stop - target.start
        self._add(MULTIPLY, target.start, left, right, target.utility, entries, 0, self._runs[key])

    def _add(
        self,
        kind: int,
        target: int,
        left: Message,
        right: Message,
        utility: int,
        entries: int,
        options: int = 0,
        runs: tuple[int, int, int] = (0, 0, 0),
    ) -> None:
        starts = target, left.start, right.start
        utilities = utility, left.utility, right.utility
        self._operations.append((kind, *starts, *utilities, entries, options, *runs))

    def _place(self, message: int, has_utility: bool) -> Message:
        start = self._take(entries := self._entries[max(message, ~message)])
        utility = self._take(entries * self._diagram.part_count) if has_utility else _NONE
        return Message(start, start + entries, utility)

    def _take(self, count: int) -> int:
        self._used += count
        return self._used - count


@lru_cache(256)
def _positions(shape: tuple[int, ...], tables: tuple[tuple[int, ...], ...]) -> list[Positions]:
    """For the slower axes and for the faster ones, where each cell moves each of the tables."""
    strides = np.zeros((len(shape), len(tables)), np.uint32)
    for table, axes in enumerate(tables):
        stride = 1
        for axis in reversed(axes):
            strides[axis, table], stride = stride, stride * shape[axis]
    most = max(_INNER, math.isqrt(math.prod(shape)))
    runs = [np.zeros((1, len(tables)), np.uint32)] * 2
    for size, steps in zip(reversed(shape), strides[::-1], strict=True):
        run = int(len(runs[0]) == 1 and (len(runs[1]) * size <= most or len(runs[1]) < 8))
        moves = np.arange(size, dtype=np.uint32)[:, None, None] * steps
        runs[run] = (moves + runs[run]).reshape(-1, len(tables))
    return runs
