"""Finding a node, and perhaps a state or a measured value, from a few typed letters."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from jtdesk.document.typed.levels import looks_measured, measured_finding
from jtdesk.model.errors import JtdeskError
from jtdesk.model.node import Node, StateKey


class Match(NamedTuple):
    node: Node
    state: StateKey | None = None
    measured: str = ""
    """The typed number, if a numeric node was given one. `state` holds it, if any does."""


def search(nodes: Iterable[Node], query: str) -> list[Match]:
    """The nodes that fit, the closest first. "xray y" finds Abnormal X-ray and its state yes."""
    words = re.sub(r"(?<![<>])=", " ", query).casefold().split()
    plain = [_letters(word) or word for word in words]
    ranked = []
    for node in nodes:
        label = node.label.casefold()
        names = f"{_letters(label)} {_letters(node.name.casefold())} {label}"
        fitting = next((at for at, word in enumerate(plain) if word not in names), len(plain))
        # A reading gives the first words to the node, and the rest to a state.
        readings = []
        for split in range(fitting + 1):
            rest = " ".join(words[split:])
            is_measured = split > 0 and looks_measured(rest, node)
            states = _holding(node, rest) if is_measured else _states(node, rest)
            if states or is_measured or split == len(words):
                is_whole_label = _letters(label) == "".join(plain[:split])
                rank = not is_whole_label, split == 0, len(states) != 1
                state = states[0] if len(states) == 1 else None
                readings.append((rank, Match(node, state, rest if is_measured else "")))
        if readings:
            ranked.append(min(readings, key=lambda each: each[0]))
    return [match for _, match in sorted(ranked, key=lambda each: each[0])]


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text)


def _holding(node: Node, typed: str) -> list[StateKey]:
    try:
        return [measured_finding(node, typed).state]
    except JtdeskError:
        return []


def _states(node: Node, typed: str) -> list[StateKey]:
    """The states that are called this, or else those that begin so."""
    labels = {state.key: state.label.casefold() for state in node.states} if typed else {}
    exact = [key for key, label in labels.items() if label == typed]
    return exact or [key for key, label in labels.items() if label.startswith(typed)]
