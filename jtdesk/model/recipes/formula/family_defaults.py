"""What a formula takes from its family: an example, the true state, and the scales."""

from collections.abc import Mapping, Sequence

from jtdesk.model.node import Family, NodeKey, StateKey
from jtdesk.model.numeric_states import spans
from jtdesk.model.recipes.formula.scales import (
    StateRanges,
    has_numbers,
    indicator_scale,
    own_scale,
    parent_scale,
)
from jtdesk.model.recipes.formula.tokens import OWN, Token, parent_text, quoted
from jtdesk.model.state_meanings import absent_state, present_states


def example_text(family: Family) -> str:
    """A formula that works, in the family's own names."""
    node, stretches = family.node, spans(family.node)
    numeric = [
        parent_text(each, family) for each in family.parents if each.is_continuous or spans(each)
    ]
    if node.is_continuous:
        return f"normal({' + '.join(numeric) or 0}, 1)"
    if stretches is not None:
        low, high = min(stretches)[0], max(stretches)[1]
        mean = " + ".join(numeric) or f"{low / 2 + high / 2:.3g}"
        return f"normal({mean}, {(high - low) / 6:.2g})"
    high_state, low_state = (
        quoted(node.state(key).label) for key in (true_state(family), absent_state(node))
    )
    if not family.parents:
        return f"chance(50%, {high_state}, {low_state})"
    parent = family.parents[0]
    state = parent.state((absent_state(parent), *present_states(parent))[-1])
    test = f"{parent_text(parent, family)} = {quoted(state.label)}"
    return f"if {test} then {high_state} else {low_state}"


def true_state(family: Family) -> StateKey:
    return (absent_state(family.node), *present_states(family.node))[-1]


def scales_of(
    tokens: Sequence[Token], family: Family, ones: Mapping[NodeKey, StateKey]
) -> dict[NodeKey, StateRanges]:
    named = {token.node for token in tokens}
    scales = {parent.key: parent_scale(parent) for parent in family.parents if parent.key in named}
    for parent in family.parents:
        is_pair = len(parent.states) == 2 and ones.get(parent.key) in parent.state_positions
        if is_pair and parent.key in named and not has_numbers(scales[parent.key]):
            scales[parent.key] = indicator_scale(parent, ones[parent.key])
    return {OWN: own_scale(family.node), **scales}
