"""Refusing a model with time whose steps entangle too much, and finding how many would fit."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial

from jtdesk.engine.tree_size import summary_of, tree_summary
from jtdesk.lowering.graph_builder import Lowered
from jtdesk.lowering.lower import lower_with_placeholders
from jtdesk.model.errors import LimitError, TooManyStepsError
from jtdesk.model.network import Network
from jtdesk.model.node import NodeKey, NodeKind
from jtdesk.model.progress import Progress
from jtdesk.model.time_rules import lag_of
from jtdesk.model.unrolling import unroll
from jtdesk.text.phrases import joined, memory_size

_SPARE = 50
"""How many times a first guess must fit the budget, for pricing to be skipped."""
_SOLUTIONS = 16
"""Each solution of the decisions has a work space, and a window's panels hold many at once."""
_SLACK = 1 / 16
"""The number of steps that is named may be this share below the most that fit."""


def lower_checked(flat: Network, is_checked: bool, budget: float, progress: Progress) -> Lowered:
    """If it `is_checked`, too many steps are refused before they are lowered."""
    lowered = cache(partial(lower_with_placeholders, flat, progress))
    if is_checked:
        _check_steps(flat, lowered, budget, progress)
    return lowered()


def _check_steps(
    flat: Network, lowered: Callable[[], Lowered], budget: float, progress: Progress
) -> None:
    """Price ever more steps, so that a refusal costs little more than the steps that fit."""
    if (model := flat.template) is None or (timeline := model.timeline) is None:
        return
    carried = [node for node in model.nodes if lag_of(node) or node.is_static]
    states = math.prod(len(node.states) for node in carried if model.children[node.key])
    if not model.decisions and _SPARE * 8 * states * len(flat.nodes) < budget:
        return

    copies = _SOLUTIONS if model.decisions else 1

    def needed(steps: int) -> float:
        shorter = replace(model, timeline=replace(timeline, steps=steps))
        try:
            if steps == timeline.steps:
                return copies * summary_of(lowered(), "quick", progress).bytes_needed
            return copies * tree_summary(unroll(shorter), "quick", progress).bytes_needed
        except LimitError:
            return math.inf

    # One step that is too wide may still be answered part by part, like any other network.
    if needed(fit := 1) > budget:
        return
    while (more := min(2 * fit, timeline.steps)) > fit and needed(more) <= budget:
        fit = more
    if fit == timeline.steps:
        return
    while more - fit > max(1, fit * _SLACK):
        middle = (fit + more) // 2
        fit, more = (middle, more) if needed(middle) <= budget else (fit, middle)
    keys = list(dict.fromkeys(node.clone.node if node.clone else node.key for node in carried))
    names = joined([model.node(key).label for key in keys])
    reason = f"Each step passes on {names}, and they have to be considered together."
    advice = "Take fewer steps or fewer arcs between steps, or settle for an estimate."
    if model.decisions:
        reason = "Each decision has to weigh all that was seen and done before it."
        advice = _advice_on_decisions(model, keys)
    raise TooManyStepsError(
        f"An exact answer for {timeline.steps:,} steps needs more than the budget of "
        f"{memory_size(budget, ' ')} of memory. {fit:,} {'steps fit' if fit > 1 else 'step fits'}.",
        math.inf,
        keys,
        f"{reason} {advice}",
    )


def _advice_on_decisions(model: Network, carried: list[NodeKey]) -> str:
    """A decision that sees all that passes on needs no history."""
    chance = [node for node in map(model.node, carried) if node.kind is NodeKind.CHANCE]
    for decision in (each for each in model.decisions if not each.is_static):
        seen = {model.original(key) for key in decision.parents}
        if unseen := [node.label for node in chance if node.key not in seen]:
            return (
                f"Take fewer steps or, if they are known when deciding, draw arcs to "
                f"“{decision.label}” from {joined(unseen)}."
            )
    return "Take fewer steps."
