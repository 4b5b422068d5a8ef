"""Every error that jtdesk raises on purpose. A message names its cause in the user's words."""

from collections.abc import Iterable


class JtdeskError(Exception):
    """Bad input, or a request that cannot be met."""


class ModelError(JtdeskError):
    """A network, or an edit to one, breaks a rule."""


class CycleError(ModelError):
    """Arcs form a loop. `cycle` holds its nodes' keys along the arcs, the first one again last."""

    def __init__(self, message: str, cycle: Iterable[int] = ()) -> None:
        super().__init__(message)
        self.cycle = tuple(cycle)


class LimitError(JtdeskError):
    """Input is past one of the stated limits."""


class FileError(JtdeskError):
    """A file cannot be read or written. The message names the file and the place."""


class FindingError(JtdeskError):
    """A finding is malformed, or names a node or state that the network lacks."""


class ImpossibleFindingsError(FindingError):
    """The findings cannot all hold. Those on `nodes` (keys) conflict, and no fewer of them do."""

    def __init__(self, message: str, nodes: Iterable[int] = ()) -> None:
        super().__init__(message)
        self.nodes = tuple(nodes)


class TooWideError(JtdeskError):
    """An exact answer needs more memory than allowed. `nodes` (keys) are the widest clique's."""

    def __init__(
        self, summary: str, bytes_needed: float = 0.0, nodes: Iterable[int] = (), details: str = ""
    ) -> None:
        """`summary` says how much is needed. `details` say why, and what to ask instead."""
        super().__init__(f"{summary} {details}".rstrip())
        self.summary = summary
        self.bytes_needed = bytes_needed
        self.nodes = tuple(nodes)


class TooManyStepsError(TooWideError):
    """Fewer steps of time would fit, and the message says how many."""


class CancelledError(JtdeskError):
    """The caller asked for the work to stop."""


class Notice(UserWarning):
    """Something was renamed, rescaled, left out or estimated, and the user should know."""
