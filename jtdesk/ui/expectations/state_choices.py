"""Every state of a model as a picker's choices, with no wait even for tens of thousands."""

import itertools
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cache

from jtdesk.analysis.diagnosis.causes import Cause
from jtdesk.model.network import Network
from jtdesk.model.node import NodeKey
from jtdesk.model.numeric_states import named_states
from jtdesk.ui.widgets.picker import Choice, fitting

_MOST_LISTED = 2000
"""The others are found by typing."""


def state_offer(
    network: Network,
    first: Sequence[Cause],
    last: Collection[NodeKey] = (),
    note: Callable[[Cause], str] = lambda _: "",
    skipped: Cause | None = None,
    step: int | None = None,
) -> Callable[[str], list[Choice]]:
    """Each choice's value is its Cause. With a `step`, nodes are offered as they are then."""

    def choices() -> Iterator[Choice]:
        listed = {*first, skipped}
        for cause in dict.fromkeys(each for each in first if each != skipped):
            node = network.node(cause.node)
            yield Choice(f"{node.label} = {node.states[cause.position(network)].label}", cause)
        keys = (n.key if step is None else network.address(n.key, step) for n in network.originals)
        for node in map(network.node, sorted(keys, key=last.__contains__)):
            for state in named_states(node):
                if (cause := Cause(node.key, state.key)) not in listed:
                    yield Choice(f"{node.label} = {state.label}", cause)

    def annotated(choice: Choice) -> Choice:
        state = network.node(choice.value.node).state(choice.value.state)
        return choice._replace(note=note(choice.value), icon="crosshairs" if state.is_cause else "")

    every = cache(lambda: list(choices()))

    def offer(typed: str) -> list[Choice]:
        found = fitting(every(), typed) if typed else choices()
        return list(map(annotated, itertools.islice(found, _MOST_LISTED)))

    return offer
