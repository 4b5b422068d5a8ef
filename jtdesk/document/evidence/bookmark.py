"""Which case the findings match, or came from."""

from collections.abc import Sequence

from jtdesk.model.findings import Case
from jtdesk.model.network import Network


class Bookmark:
    def __init__(self, network: Network) -> None:
        self.position: int | None = None
        """Among the network's cases. Clearing the findings starts afresh, from no case."""
        self._cases = network.cases
        self.follow(network)

    def follow(self, network: Network) -> None:
        cases, findings = network.cases, network.findings
        position = None if self.position is None else moves(self._cases, cases)[self.position]
        if position is None or cases[position].findings != findings:
            matches = (at for at, case in enumerate(cases) if case.findings == findings)
            position = next(matches, position if findings else None)
        self.position, self._cases = position, cases


def moves(old: Sequence[Case], new: Sequence[Case]) -> Sequence[int | None]:
    """Where each case is after an edit, which changes cases in place or else adds or drops some."""
    if len(old) == len(new):
        return range(len(old))
    places = {id(case): at for at, case in enumerate(new)}
    return [places.get(id(case)) for case in old]
