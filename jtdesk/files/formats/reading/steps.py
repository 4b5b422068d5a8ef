"""The drafts of a model with time: its number of steps, and its nodes' clones."""

from collections.abc import Iterable, Sequence

from jtdesk.files.formats.reading.draft_node import DraftNode
from jtdesk.files.formats.reading.errors import at_line
from jtdesk.files.formats.reading.network_builder import NetworkBuilder
from jtdesk.model import limits
from jtdesk.model.node import Clone
from jtdesk.model.timeline import Timeline

_USUAL_STEPS = 10


def begin_time(
    builder: NetworkBuilder, steps: int | None, line: int, *, has_past: bool = False
) -> None:
    """Without `steps`, there are enough to show each delayed arc at work."""
    if steps is None:
        lag = max(map(lag_of_draft, builder.drafts.values()))
        steps = min(max(_USUAL_STEPS, 2 * lag), limits.STEPS, limits.NODES // len(builder.drafts))
        builder.notices.add(
            f"The file gives no number of steps of time, so the model has {steps:,}. "
            "You can change that number"
        )
    at_line(line, limits.check_step_count, steps)
    builder.timeline = Timeline(steps, has_past=has_past)


def clone_of(builder: NetworkBuilder, original: DraftNode, step: int, name: str = "") -> DraftNode:
    """Unless the file names it, it is made only once, and messages call it `Wear@-1`."""
    usual = f"{original.name}@{step}"
    if not name and (known := builder.drafts.get(usual)) and known.clone:
        return known
    at_line(original.line, limits.check_step_count, abs(step) or 1)
    draft = stand_in(builder, original, name or usual, original.line)
    draft.clone = Clone(original.key, step)
    return draft


def stand_in(builder: NetworkBuilder, original: DraftNode, name: str, line: int) -> DraftNode:
    """A new draft with the original's kind and states."""
    draft = builder.add(name, line, original.kind)
    draft.states, draft.positions = original.states, original.positions
    draft.is_continuous, draft.bounds = original.is_continuous, original.bounds
    return draft


def lag_of_draft(draft: DraftNode) -> int:
    return max(-draft.clone.step, 0) if draft.clone else 0


def delayed(
    builder: NetworkBuilder, names: Sequence[str], lags: Iterable[int], line: int
) -> list[str]:
    """The names of the drafts that stand for these nodes so many steps earlier."""
    return [
        clone_of(builder, builder.find(name, line), -lag).name if lag else name
        for name, lag in zip(names, lags, strict=False)
    ]
