"""States that stand for numbers or for ranges of numbers."""

import itertools
import math
from collections.abc import Sequence

from jtdesk.files.formats.conventions import ENDLESS
from jtdesk.files.formats.reading.draft_node import DraftNode
from jtdesk.files.formats.reading.errors import ReadError
from jtdesk.files.formats.reading.network_builder import NetworkBuilder
from jtdesk.model.arrays import Floats
from jtdesk.model.findings import Is, IsNot, Likelihood
from jtdesk.model.node import NodeKind
from jtdesk.text.phrases import quoted


def set_numeric_states(
    builder: NetworkBuilder,
    draft: DraftNode,
    names: Sequence[str],
    levels: Floats,
    *,
    are_edges: bool,
) -> None:
    """States from `levels`, which also name them where `names` is missing, blank or repeats."""
    numbers = [math.copysign(math.inf, n) if abs(n) >= ENDLESS else n for n in levels.tolist()]
    if are_edges:
        attribute = "interval"
        meanings: list[object] = [tuple(sorted(pair)) for pair in itertools.pairwise(numbers)]
        labels = [f"{a:.15g} to {b:.15g}" for a, b in itertools.pairwise(numbers)]
        is_sound = not any(map(math.isnan, numbers)) and numbers in (
            sorted(numbers),
            sorted(numbers, reverse=True),
        )
    else:
        attribute, meanings = "value", list(numbers)
        labels = [f"{number:.15g}" for number in numbers]
        is_sound = all(map(math.isfinite, numbers))
    if names and len(names) != len(labels):
        raise ReadError(
            draft.line,
            f"{quoted(draft.name)} has {len(names):,} states, so it needs "
            f"{len(names) + are_edges:,} numbers for them, but has {len(numbers):,}.",
        )
    is_named = bool(names) and all(names) and len(set(names)) == len(names)
    if any(names) and not is_named:
        builder.report(draft, "States were named by their numbers in")
    builder.set_states(draft, names if is_named else labels)
    if is_sound:
        draft.amend_states(attribute, meanings)
    else:
        builder.report(draft, "State values that are out of order or not finite were left out of")


def state_finding(draft: DraftNode, position: int | None, measured: float | None) -> Is | None:
    """From a state, a number or both. The state decides; a number is kept if it lies within."""
    within = None if measured is None else draft.position_holding(measured)
    position = within if position is None else position
    if position is None or position >= len(draft.states) or draft.kind is NodeKind.UTILITY:
        return None
    return Is(position, measured if position == within else None)


def likelihood(draft: DraftNode, weights: Floats) -> Likelihood | IsNot | None:
    """None unless there is a sound weight for each state. A decision's only rule options out."""
    is_sound = weights.size == len(draft.states) and 0 <= weights.min() <= weights.max() < 1e300
    if not (is_sound and weights.any()):
        return None
    if draft.kind is NodeKind.CHANCE:
        return Likelihood(dict(enumerate(weights.tolist())))
    ruled_out = frozenset(at for at, weight in enumerate(weights) if not weight)
    return IsNot(ruled_out) if ruled_out and len(set(weights.tolist())) == 2 else None
