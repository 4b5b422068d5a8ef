"""Refusing what cannot serve a model with continuous nodes."""

from collections.abc import Iterable

from jtdesk.model.errors import ModelError
from jtdesk.model.node import Node


def refuse_continuous(nodes: Iterable[Node], what: str) -> None:
    """`what` starts a sentence, as "Learning" does."""
    if node := next((each for each in nodes if each.is_continuous), None):
        raise ModelError(f"{what} needs nodes with states, and “{node.label}” is continuous.")
