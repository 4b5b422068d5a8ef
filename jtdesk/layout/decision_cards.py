"""What a solved influence diagram says of one decision or utility, for its card and its rows."""

from collections.abc import Mapping
from typing import NamedTuple

from jtdesk.model.network import Network
from jtdesk.model.node import Node, NodeKey, NodeKind, StateKey
from jtdesk.model.strategy import Strategy
from jtdesk.text.phrases import joined, shortened
from jtdesk.text.policies import deciding_parents
from jtdesk.text.utilities import utility_texts

_LONGEST_IN_REMARK = 16


class Prospect(NamedTuple):
    """By keys, so that it stays true through an edit until the next answer comes."""

    utilities: Mapping[StateKey, float | None]
    """Each option's expected utility, or a utility's own under its one state."""
    is_exact: bool
    best: frozenset[StateKey] = frozenset()
    """Empty where all options are equal, or the choice hangs on what is `awaited`."""
    awaited: tuple[NodeKey, ...] = ()

    def figures(self, node: Node, network: Network) -> list[str]:
        """In the order of the node's states."""
        values = {key: each for key, each in self.utilities.items() if each is not None}
        unit = node.unit if node.kind is NodeKind.UTILITY else network.utility_unit
        texts = dict(zip(values, utility_texts([*values.values()], unit), strict=True))
        prefix = "" if self.is_exact else "≈"
        return [prefix + texts[key] if key in texts else "–" for key in node.state_keys]

    def summary(self, node: Node, network: Network) -> str:
        """In a few words."""
        if node.kind is NodeKind.UTILITY:
            return self.figures(node, network)[0]
        if not network.utilities:
            return "needs a utility"
        if self.awaited:
            return f"depends on {self._awaited_names(network)}"
        if best := [state.label for state in node.states if state.key in self.best]:
            return f"best: {' or '.join(best)}"
        return "all options equal"

    def remarks(self, network: Network) -> tuple[str, str]:
        """Two short lines that say how to read a decision's figures."""
        if not network.utilities:
            return "Add a utility to say", "which outcomes are good."
        if all(each is None for each in self.utilities.values()):
            return "Figures come once the earlier", "decisions are entered."
        if self.awaited:
            names = shortened(self._awaited_names(network), _LONGEST_IN_REMARK)
            return (
                f"Depends on {names}, not yet known.",
                "Expected utility if you choose without it.",
            )
        return "Expected utility; higher is better.", "Click an option to take it."

    def _awaited_names(self, network: Network) -> str:
        return joined([network.node(key).label for key in self.awaited if network.has(key)], 3)


def prospects(network: Network, strategy: Strategy | None) -> dict[NodeKey, Prospect]:
    """This works out all that the strategy had put off, so call it on a worker."""
    if strategy is None:
        return {}
    strategy.complete()
    found = {
        node.key: Prospect({node.state_keys[0]: strategy.utilities[node.key]}, strategy.exact)
        for node in network.utilities
    }
    for node in network.decisions:
        options, keys = strategy.options[node.key], node.state_keys
        is_open = options.taken is None and bool(options.unknown)
        deciding = deciding_parents(network, strategy.policies[node.key]) if is_open else []
        awaited = tuple(key for key in deciding if key in options.unknown)
        has_best = not awaited and (len(options.best) < len(keys) or len(keys) == 1)
        best = frozenset(keys[at] for at in options.best if has_best)
        utilities = dict(zip(keys, options.utilities, strict=True))
        found[node.key] = Prospect(utilities, strategy.exact, best, awaited)
    return found
