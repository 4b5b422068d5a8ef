"""Finding nodes and states by what people call them."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import lru_cache

from jtdesk.model.names import identifier_for
from jtdesk.model.network import Network
from jtdesk.model.node import Node, NodeKey, StateKey

Faults = tuple[tuple[NodeKey, StateKey], ...]
"""The causes that one cell names."""

_GAPS = re.compile(r"[\s_]+|(?<=[^\W\d])-(?=[^\W\d])")
_TYPOGRAPHY = str.maketrans("‘’“”–−", "''\"\"--", "\u200b\ufeff\u00ad")


@lru_cache(maxsize=1024)
def loose(text: str) -> str:
    """Without letter case, quotes around it, or any difference between a space, _ and a hyphen."""
    plain = unicodedata.normalize("NFKC", text).translate(_TYPOGRAPHY).casefold()
    return _GAPS.sub(" ", plain).strip(" '\"")


def _without_apostrophe(text: str) -> str:
    """An apostrophe in front tells a spreadsheet that what follows is text."""
    return text.strip().removeprefix("'")


def _without_signs(text: str) -> str:
    return loose(identifier_for(text)) if any(map(str.isalnum, text)) else text


class NameIndex:
    """Finds positions by name. An exact match counts first, and an identifier before a title."""

    def __init__(self, ways: Sequence[tuple[Callable[[str], str], Sequence[Sequence[str]]]]):
        """Each way has a folding of text, and the names of each position."""
        self._ways: list[tuple[Callable[[str], str], dict[str, list[int]]]] = []
        for fold, names in ways:
            found: dict[str, list[int]] = {}
            for position, own in enumerate(names):
                for name in {fold(name) for name in own} - {""}:
                    found.setdefault(name, []).append(position)
            self._ways.append((fold, found))

    def find(self, text: str) -> list[int]:
        """More than one means that the text is ambiguous."""
        for fold, found in self._ways:
            if positions := found.get(fold(text)):
                return positions
        return []


def _usual(
    names: Sequence[str], titles: Sequence[Sequence[str]]
) -> list[tuple[Callable[[str], str], Sequence[Sequence[str]]]]:
    own = [[name] for name in names]
    both = [[name, *others] for name, others in zip(names, titles, strict=True)]
    return [(str, own), (_without_apostrophe, own), (_without_apostrophe, titles), (loose, both)]


def state_names(node: Node) -> NameIndex:
    return _state_names(tuple((state.name, state.title) for state in node.states))


@lru_cache(256)
def _state_names(states: tuple[tuple[str, str], ...]) -> NameIndex:
    """Shared, as thousands of columns may have the same states."""
    return NameIndex(_usual([name for name, _ in states], [[title] for _, title in states]))


def node_names(nodes: Sequence[Node]) -> NameIndex:
    """A heading may add the node's own unit, as in "Temperature (°C)"."""
    titles = [
        [node.title, *(f"{name} ({node.unit})" for name in (node.name, node.label) if node.unit)]
        for node in nodes
    ]
    ways = _usual([node.name for node in nodes], titles)
    return NameIndex([*ways, (lambda text: _without_signs(text).replace(" ", ""), ways[-1][1])])


def cause_texts(network: Network) -> dict[Faults, list[str]]:
    """What a record may call each cause."""
    texts: dict[Faults, list[str]] = {}
    for node in network.cause_nodes:
        # The node's name stands for any of its causes.
        texts[tuple((node.key, state.key) for state in node.cause_states)] = [node.label, node.name]
        for state in node.cause_states:
            own = texts.setdefault(((node.key, state.key),), [])
            own += [f"{node.label}: {state.label}", f"{node.name} = {state.name}"]
            own += [state.label, state.name] if len(node.states) > 2 else []
    return texts


def cause_names(network: Network) -> tuple[list[Faults], NameIndex]:
    texts = cause_texts(network)
    identifiers = [[own[1], *(text for text in own if " = " in text)] for own in texts.values()]
    names = list(texts.values())
    return list(texts), NameIndex([(str, identifiers), (loose, names), (_without_signs, names)])
