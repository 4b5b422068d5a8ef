"""The steps of a model with time, and what a node is called at one of them."""

from dataclasses import dataclass, replace
from typing import Any

from jtdesk.model.address import address_of
from jtdesk.model.node import Node, State


@dataclass(frozen=True)
class Timeline:
    steps: int
    """They count from 0."""
    unit: str = "step"
    """What one step is called, such as "month"."""
    has_past: bool = False
    """Whether the clones' own definitions give a step before the first, as in HUGIN. No node then
    has a definition of its own for the first step."""

    def text(self, step: int) -> str:
        return f"{self.unit} {step}"

    def node_at(self, node: Node, step: int) -> Node:
        """With the key, identifier and title that it has at this step."""
        return replace(node, **self.names_at(node, step))

    def names_at(self, node: Node, step: int) -> dict[str, Any]:
        title = f"{node.label} ({self.text(step)})"
        return {"key": address_of(node.key, step), "name": f"{node.name}@{step}", "title": title}

    def clone_names(self, node: Node, step: int) -> tuple[str, str]:
        """The identifier and title of the node's clone with this `Clone.step`."""
        other = f"{-step}_before" if step < 0 else f"from_{step}"
        suffix = {-1: "before", 0: "first"}.get(step, other)
        return f"{node.name}_{suffix}", f"{node.label} ({self.when(step)})"

    def when(self, step: int) -> str:
        """A `Clone.step` in words."""
        other = f"{-step} steps before" if step < 0 else f"from {self.text(step)}"
        return {-1: f"{self.unit} before", 0: f"first {self.unit}"}.get(step, other)


def unmarked(states: tuple[State, ...]) -> tuple[State, ...]:
    """With none as a cause or the complaint."""
    if not any(state.is_cause or state.is_complaint for state in states):
        return states
    return tuple([replace(state, is_cause=False, is_complaint=False) for state in states])
