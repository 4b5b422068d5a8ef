"""From normal scores to the numbers of a sampled group, and to the weights that values give."""

import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import partial
from itertools import accumulate

import numpy as np

from jtdesk.inference.errors import NoSampleFits
from jtdesk.lowering.continuous.line_sampling import Line, best_line
from jtdesk.lowering.continuous.plan import Plan
from jtdesk.lowering.continuous.sample_statistics import robust_spread
from jtdesk.model.arrays import Floats, Integers
from jtdesk.model.graphs import reachable
from jtdesk.model.node import Node, NodeKey
from jtdesk.model.recipes.formula.conditional_distribution import Conditional, Points, every_row

_PILOT = 4096
_BLUR = 0.01
"""Where no line serves, a value is met within this share of the spread of its node's numbers."""
_NARROW = 0.1
"""Noise below this share of that spread leaves too few samples near a value."""
_MOST_NARROW = 3
_FARTHEST_SCORE = 11.9


class Draws:
    """`rows` has the states of the plan's parents in each of the `row_count` open rows."""

    def __init__(
        self, plan: Plan, rows: Mapping[NodeKey, Integers], row_count: int, seed: int
    ) -> None:
        self._plan, self._rows = plan, rows
        self._members = {m.node.key: m for m in (*plan.drawn, *plan.weighing)}
        self.lines: dict[NodeKey, Line] = {}
        self.blurs: dict[NodeKey, float] = {}
        measured = [m for m in plan.weighing if m.value is not None]
        self._allot(())
        if not (measured and self.dimensions):
            return
        rng = np.random.default_rng(abs(seed))
        pilot_rows = rng.integers(row_count, size=_PILOT)
        drawn = self.drawn_for(measured)
        prior = self._points(rng.standard_normal((self.dimensions, _PILOT)), pilot_rows, drawn)
        narrow = []
        with np.errstate(all="ignore"):
            for member in measured:
                blur, is_narrow = self._blur(member, prior, row_count)
                self.blurs[member.node.key] = blur
                narrow += [member] * is_narrow
            wanted = [m for m in measured if self.blurs[m.node.key]]
            wanted += [m for m in narrow if m not in wanted and len(narrow) <= _MOST_NARROW]
            wanted = [member for member in wanted if not self.free(member)]
            self._allot(wanted)
            scores, taken = rng.standard_normal((self.dimensions, _PILOT)), set[int]()
            for member in sorted(wanted, key=lambda each: len(self.slots_for([each]))):
                # A later line must leave the earlier values as they are.
                slots = [slot for slot in self.slots_for([member]) if slot not in taken]
                gap = partial(self._gap, [*self.drawn_for([member]), member])
                if slots and (line := best_line(gap, slots, scores, pilot_rows)):
                    self.lines[member.node.key] = line
                    del self.blurs[member.node.key]
                    taken.update(slots)

    def _allot(self, solved: Collection[Conditional]) -> None:
        """A member that only weighs, by a distribution in closed form, needs no scores."""
        unused = {m for m in self._plan.weighing if m.is_closed and m not in solved}
        counts = [0 if m in unused else m.slots for m in self._members.values()]
        ends = list(accumulate(counts, initial=0))
        self._slots = {key: slice(*ends[at : at + 2]) for at, key in enumerate(self._members)}
        self.dimensions = ends[-1]

    def behind(self, members: Iterable[Conditional]) -> list[Conditional]:
        """These members and those whose numbers they need."""
        keys = reachable((m.node.key for m in members), lambda key: self._members[key].hidden)
        return [member for key, member in self._members.items() if key in keys]

    def drawn_for(self, members: Iterable[Conditional]) -> list[Conditional]:
        needed = set(self.behind(members))
        return [member for member in self._plan.drawn if member in needed]

    def slots_for(self, members: Iterable[Conditional]) -> list[int]:
        every = range(self.dimensions)
        return [slot for m in self.behind(members) for slot in every[self._slots[m.node.key]]]

    def _points(self, scores: Floats, rows: Integers, members: Sequence[Conditional]) -> Points:
        states = {key: each[rows] for key, each in self._rows.items()}
        numbers: dict[NodeKey, Floats] = {}
        points = Points(len(rows), states, numbers, scores)
        for member in members:
            noise = scores[self._slots[member.node.key]]
            numbers[member.node.key] = member.draw(points._replace(noise=noise))
        return points

    def _gap(self, members: Sequence[Conditional], scores: Floats, rows: Integers) -> Floats:
        points = self._points(scores.clip(-_FARTHEST_SCORE, _FARTHEST_SCORE), rows, members)
        return np.asarray(points.numbers[members[-1].node.key] - (members[-1].value or 0.0))

    def points(
        self, scores: Floats, rows: Integers, members: Sequence[Conditional]
    ) -> tuple[Points, Floats]:
        """Moved to meet the values that have lines, with the log density of those values."""
        logs = np.zeros(len(rows))
        with np.errstate(all="ignore"):
            for line in self.lines.values():
                scores, own = line.moved(scores, rows)
                logs += own
        return self._points(scores, rows, members), logs

    def free(self, member: Conditional) -> list[Node]:
        """The member's discrete parents that the rows leave open."""
        return [node for node in member.discrete if node.key not in self._rows]

    def spread_out(self, member: Conditional, points: Points) -> Points:
        """Each point with each combination of the member's free parents."""
        free = every_row(self.free(member))
        states = {key: np.tile(each, points.size) for key, each in free.states.items()}
        for key in (node.key for node in member.discrete if node.key in self._rows):
            states[key] = points.states[key].repeat(free.size)
        numbers = {key: points.numbers[key].repeat(free.size) for key in member.hidden}
        noise = points.noise[self._slots[member.node.key]].repeat(free.size, axis=1)
        return Points(points.size * free.size, states, numbers, noise)

    def _blur(self, member: Conditional, prior: Points, row_count: int) -> tuple[float, bool]:
        """0 for a member with noise or with few numbers. Also whether its noise is narrow."""
        branches = list(member.branches(self.spread_out(member, prior)))
        plain = np.unique(np.concatenate([[], *(b.shift[b.scale == 0] for b in branches)]))
        if len(plain) > max(prior.size // 8, min(row_count * 4, prior.size // 2)):
            nearby = float(np.quantile(np.abs(plain - member.value), _BLUR))
            return min(_BLUR * robust_spread(plain), nearby), False
        if not branches or not member.hidden or any(b.has_atoms.any() for b in branches):
            return 0.0, False
        means, variances = map(np.concatenate, zip(*(b.moments() for b in branches), strict=True))
        return 0.0, bool(np.sqrt(np.median(variances)) < _NARROW * robust_spread(means))

    def logs(self, member: Conditional, points: Points) -> tuple[Floats, Floats, bool]:
        """As `Conditional.logs`, with an axis for the points, each free parent, and its states."""
        sizes = [len(node.states) for node in (*self.free(member), member.node)]
        if member.node.key in self.lines:
            return np.zeros((points.size, *sizes)), np.zeros(points.size), False
        blur = self.blurs.get(member.node.key, 0.0)
        logs, lost, has_atom = member.logs(self.spread_out(member, points), blur)
        return logs.reshape(-1, *sizes), lost.reshape(points.size, -1).mean(axis=1), has_atom

    def check_met(self, member: Conditional, logs: Floats) -> None:
        """A blurred value must not pass for possible when no number comes near it."""
        if (blur := self.blurs.get(member.node.key)) and logs.max() < -math.log(blur) - 3:
            raise NoSampleFits
