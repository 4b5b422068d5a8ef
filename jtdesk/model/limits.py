"""The sizes past which jtdesk refuses a model."""

from jtdesk.model.errors import LimitError, ModelError

FILE_BYTES = 500_000_000
NODES = 100_000
STATES = 10_000
CELLS = 100_000_000
NESTING = 100
STEPS = 10_000


def check_node_count(count: int) -> None:
    if count > NODES:
        raise LimitError(f"The model has more than {NODES:,} nodes, which is the limit.")


def check_step_count(count: int) -> None:
    if count < 1:
        raise ModelError("A model with time needs at least one step.")
    if count > STEPS:
        raise LimitError(f"That is more than {STEPS:,} steps, which is the limit.")


def check_state_count(node: str, count: int) -> None:
    if count > STATES:
        raise LimitError(f"“{node}” has {count:,} states; the limit is {STATES:,}.")


def check_cell_count(node: str, count: int) -> None:
    if count > CELLS:
        # Python refuses to print an integer of thousands of digits.
        cells = f"{count:,}" if count < 10**18 else "more than 10^18"
        raise LimitError(
            f"The full table of “{node}” would have {cells} cells; the limit is {CELLS:,}."
        )
