"""Grouping equations that must be solved together, and pricing the ways to solve them."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import product

from jtdesk.lowering.continuous.gaussian import MOST_LOADINGS, Gaussian
from jtdesk.lowering.continuous.part import Part, Single
from jtdesk.lowering.continuous.plan import Plan, cell_count
from jtdesk.lowering.continuous.sampled import Sampled
from jtdesk.lowering.continuous.switching import MOST_MEMBERS, Switching
from jtdesk.model.arrays import Floats
from jtdesk.model.errors import LimitError
from jtdesk.model.graphs import reachable
from jtdesk.model.node import Node, NodeKey
from jtdesk.model.progress import Progress
from jtdesk.model.recipes.formula.conditional_distribution import Conditional
from jtdesk.model.recipes.formula.linear import NotLinear

_MOST_GAUSSIAN_ROWS = 1 << 17
_MOST_ROWS, _MOST_OTHERS, _MOST_CELLS, _MOST_WORK = 8192, 64, 2_000_000, 3e7
_MOST_KEPT_CELLS, _MOST_KEPT_ROWS = 128, 512


def groups(members: Sequence[Conditional]) -> list[list[Conditional]]:
    """Those joined by numbers that are not known. The order is kept."""
    near: dict[NodeKey, list[NodeKey]] = {m.node.key: list(m.hidden) for m in members}
    for member in members:
        for key in member.hidden:
            near[key].append(member.node.key)
    found: list[list[Conditional]] = []
    group_of: dict[NodeKey, list[Conditional]] = {}
    for member in members:
        if (key := member.node.key) not in group_of:
            found.append([])
            joined = reachable([key], near.__getitem__) if near[key] else [key]
            group_of.update(dict.fromkeys(joined, found[-1]))
        group_of[key].append(member)
    return found


def discrete_nodes(members: Iterable[Conditional], with_own: bool = False) -> list[Node]:
    nodes = (n for m in members for n in (*m.discrete, *([m.node] if with_own else [])))
    return list({node.key: node for node in nodes}.values())


def solved_exactly(
    members: list[Conditional], cut: Collection[NodeKey], progress: Progress
) -> Part | None:
    """`cut` has the continuous nodes whose intervals matter to the rest of the model."""
    if len(members) == 1 and members[0].is_plain:
        return Single(members[0])
    parents = discrete_nodes(members)
    rows = cell_count(parents)
    if rows <= _MOST_GAUSSIAN_ROWS and rows * len(members) ** 2 <= MOST_LOADINGS:
        with suppress(NotLinear):
            if not _needs_intervals(members, cut):
                return Gaussian(members, parents, progress)
    return None


def _needs_intervals(members: list[Conditional], cut: Collection[NodeKey]) -> bool:
    return any(member.is_hidden and member.node.key in cut for member in members)


def sampled(
    members: list[Conditional],
    cut: Collection[NodeKey],
    weights: Mapping[NodeKey, Floats],
    seed: int,
    progress: Progress,
) -> Part:
    """Raises LimitError."""
    if (
        len(members) <= MOST_MEMBERS
        and discrete_nodes(members)
        and not _needs_intervals(members, cut)
    ):
        with suppress(NotLinear):
            return Switching(members, discrete_nodes(members), weights, seed, progress)
    used = {key for member in members for key in member.hidden}
    # A line meets a value only where each sample has one state of the node's discrete parents.
    sharp = [m for m in members if m.value is not None and not (m.is_closed and m.slots)]
    for keeps_samples, on_lines in product((False, True), (sharp, [])):
        is_drawn = [
            m.is_hidden and (not keeps_samples or m.node.key in used or not m.is_closed)
            for m in members
        ]
        drawn = [m for m, is_so in zip(members, is_drawn, strict=True) if is_so]
        weighing = [m for m, is_so in zip(members, is_drawn, strict=True) if not is_so]
        parents = discrete_nodes([*drawn, *on_lines])
        intervals = [m.node for m in drawn if m.node.key in cut]
        fixed = {node.key for node in parents}
        others = [
            node
            for node in discrete_nodes(weighing, with_own=True)
            if node.key not in fixed and not node.is_continuous
        ]
        rows = cell_count(parents)
        if keeps_samples:
            widest = max((cell_count([*m.discrete, m.node]) for m in weighing), default=1)
            fits = rows * cell_count(intervals) <= _MOST_KEPT_CELLS and widest <= _MOST_KEPT_ROWS
        else:
            fits = rows <= _MOST_ROWS and cell_count(others) <= _MOST_OTHERS
            fits = fits and rows * cell_count([*intervals, *others]) <= _MOST_CELLS
        if fits and max(32 * rows, 4096) * len(members) <= _MOST_WORK:
            plan = Plan(drawn, weighing, parents, intervals, others, keeps_samples)
            return Sampled(plan, weights, seed, progress)
    hidden = [member.node for member in members if member.is_hidden] or [members[0].node]
    names = ", ".join(f"“{node.label}”" for node in hidden[:3])
    more = f" and {len(hidden) - 3:,} more" if len(hidden) > 3 else ""
    count = sum(not node.is_continuous for node in discrete_nodes(members, with_own=True))
    raise LimitError(
        f"Working out {names}{more} would take too long: these continuous nodes have to be "
        f"considered together, for every combination of {count:,} discrete nodes. "
        "Enter a value for some of them, or give some of them intervals."
    )
