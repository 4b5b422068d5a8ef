"""Putting into words why there is no answer: which findings conflict, or what does not fit."""

from bisect import bisect_left
from collections.abc import Callable

from jtdesk.inference.compiler import NoRoom
from jtdesk.inference.trees.greedy import HOPELESS_CELLS
from jtdesk.model.errors import ImpossibleFindingsError, TooWideError
from jtdesk.model.findings import Evidence, Force, Hold, IsNot, describe, state_weights
from jtdesk.model.network import Network
from jtdesk.model.node import NodeKey
from jtdesk.model.phrases import joined
from jtdesk.model.recipes.gate import Gate


def contradiction(
    network: Network, evidence: Evidence, is_possible: Callable[[Evidence], bool]
) -> ImpossibleFindingsError:
    """Name findings that cannot hold together, while any fewer of them can."""
    # Dropping a force changes the network, so forces stay until the others are narrowed down.
    forces = [key for key, finding in evidence.items() if isinstance(finding, Force)]
    suspects = [
        key
        for key, finding in evidence.items()
        if isinstance(finding, Hold)
        or (key not in forces and not all(state_weights(finding, network.node(key))))
    ]

    def conflict(keys: list[NodeKey]) -> bool:
        return not is_possible({key: evidence[key] for key in keys})

    core: list[NodeKey] = []
    while suspects and not conflict(forces + core):
        # The shortest run of suspects that conflicts ends with one that is needed.
        last = bisect_left(
            range(len(suspects) - 1),
            True,
            key=lambda at: conflict(forces + core + suspects[: at + 1]),
        )
        core.append(suspects[last])
        suspects = suspects[:last]
    for key in list(forces):
        if conflict(core + (others := [other for other in forces if other != key])):
            forces = others
    needed = set(core + forces)
    keys = [key for key in evidence if key in needed]
    named = [describe(evidence[key], network.node(key)) for key in keys]
    named = [
        f"“{text}”" if isinstance(evidence[key], IsNot) else text
        for key, text in zip(keys, named, strict=True)
    ]
    if not named:
        message = "The model gives every combination of states a weight of 0."
    elif len(named) == 1:
        message = f"The model rules out {named[0]}."
    else:
        message = f"The model rules out {named[-1]} together with {joined(named[:-1])}."
    return ImpossibleFindingsError(message, keys)


def too_wide(network: Network, error: NoRoom, budget: float) -> TooWideError:
    nodes = [network.nodes[position] for position in sorted(error.nodes)]
    return TooWideError(
        f"An exact answer needs {_need(error, budget)}. These {len(nodes)} nodes have to be "
        f"considered together: {joined([node.label for node in nodes])}. For an estimate, choose "
        "the method “sampling” or “loopy”; or ask about fewer nodes, or raise the budget.",
        error.bytes_needed,
        [node.key for node in nodes],
    )


def too_wide_to_maximise(network: Network, error: NoRoom, budget: float) -> TooWideError:
    nodes = [network.nodes[position] for position in error.nodes]
    gates = [node for node in nodes if isinstance(node.definition, Gate) and len(node.parents) > 1]
    if gate := max(gates, key=lambda node: len(node.parents), default=None):
        cause = (
            f"It takes the full table of the gate “{gate.label}”, with {len(gate.parents)} parents"
        )
    else:
        cause = f"It has to consider {joined([node.label for node in nodes])} together"
    return TooWideError(
        f"The most probable combination needs {_need(error, budget)}. {cause}. "
        "Ask about fewer nodes, or raise the budget.",
        error.bytes_needed,
        [node.key for node in nodes],
    )


def memory_text(size: float) -> str:
    number, unit = (size / 1e9, "GB") if size >= 1e9 else (size / 1e6, "MB")
    return f"{number:,.0f} {unit}" if 100 <= number < 1e12 else f"{number:.3g} {unit}"


def _need(error: NoRoom, budget: float) -> str:
    needed = memory_text(min(error.bytes_needed, HOPELESS_CELLS))
    return f"at least {needed} of memory, and the budget is {memory_text(budget)}"
