"""The steps of a model with time, and what a node is called at one of them."""

from dataclasses import dataclass, replace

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
        title = f"{node.label} ({self.text(step)})"
        return replace(
            node, key=address_of(node.key, step), name=f"{node.name}@{step}", title=title
        )

    def clone_names(self, node: Node, step: int) -> tuple[str, str]:
        """The identifier and title of the node's clone with this `Clone.step`."""
        if step == -1:
            suffix, when = "before", f"{self.unit} before"
        elif step < 0:
            suffix, when = f"{-step}_before", f"{-step} steps before"
        elif step == 0:
            suffix, when = "first", f"first {self.unit}"
        else:
            suffix, when = f"from_{step}", f"from {self.text(step)}"
        return f"{node.name}_{suffix}", f"{node.label} ({when})"


def unmarked(states: tuple[State, ...]) -> tuple[State, ...]:
    """With none as a cause or the complaint."""
    if not any(state.is_cause or state.is_complaint for state in states):
        return states
    return tuple([replace(state, is_cause=False, is_complaint=False) for state in states])
