"""Finding a node, and perhaps one of its states, from a few typed letters."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from jtdesk.model.node import Node, StateKey


class Match(NamedTuple):
    node: Node
    state: StateKey | None = None


def search(nodes: Iterable[Node], query: str) -> list[Match]:
    """The nodes that fit, the closest first. "xray y" finds Abnormal X-ray and its state yes."""
    words = re.sub(r"(?<![<>])=", " ", query).casefold().split()
    plain = [_letters(word) or word for word in words]
    ranked = []
    for node in nodes:
        label = node.label.casefold()
        names = f"{_letters(label)} {_letters(node.name.casefold())} {label}"
        fitting = next((at for at, word in enumerate(plain) if word not in names), len(plain))
        # The node takes as many words as it can, and the rest name the state.
        for split in range(fitting, -1, -1):
            state = _state(node, " ".join(words[split:]))
            is_exact = _letters(label) == "".join(plain[:split])
            if state is not None and (split or not fitting):
                ranked.append((not split, not is_exact, Match(node, state)))
                break
            if split == len(words) and (is_exact or split < 2):
                ranked.append((False, not is_exact, Match(node)))
                break
        else:
            if fitting == len(words):
                ranked.append((False, True, Match(node)))
    return [match for *_, match in sorted(ranked, key=lambda each: each[:2])]


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text)


def _state(node: Node, typed: str) -> StateKey | None:
    """The one state that is called this, or else the one that begins so."""
    if not typed:
        return None
    labels = {state.key: state.label.casefold() for state in node.states}
    exact = [key for key, label in labels.items() if label == typed]
    found = exact or [key for key, label in labels.items() if label.startswith(typed)]
    return found[0] if len(found) == 1 else None
