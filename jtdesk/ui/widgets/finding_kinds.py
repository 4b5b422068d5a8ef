"""The five kinds of finding, as the window names them."""

from typing import NamedTuple

from jtdesk.layout.card_content import FINDING_BADGES
from jtdesk.model.findings import Finding, Force, Hold, Is, IsNot, Likelihood
from jtdesk.model.network import Network


class Kind(NamedTuple):
    action: str
    menu_title: str
    key: str
    icon: str
    meaning: str

    @property
    def title(self) -> str:
        return self.menu_title.replace("&", "")


KINDS: dict[type[Finding], Kind] = {
    Is: Kind(
        "observe",
        "It &is",
        "O",
        FINDING_BADGES[Is].icon,
        "You saw it, and are sure (hard evidence).",
    ),
    IsNot: Kind(
        "rule_out",
        "It is &not",
        "Shift+O",
        FINDING_BADGES[IsNot].icon,
        "You can rule some states out (negative evidence).",
    ),
    Likelihood: Kind(
        "report",
        "An &unreliable report says",
        "U",
        FINDING_BADGES[Likelihood].icon,
        "It is weighed against all else that is known (a likelihood, or virtual evidence).",
    ),
    Hold: Kind(
        "hold",
        "&Hold the probability at",
        "H",
        FINDING_BADGES[Hold].icon,
        "It stays at these figures, whatever else is found (soft evidence).",
    ),
    Force: Kind(
        "force",
        "I &force it to be",
        "F",
        FINDING_BADGES[Force].icon,
        "You set it yourself, so it says nothing about its causes (an intervention).",
    ),
}
ON_DECISIONS = Is, IsNot
"""An option is taken, or ruled out."""


def kinds_for(network: Network) -> list[type[Finding]]:
    """A Markov random field has no arcs that a force could cut."""
    return [kind for kind in KINDS if kind is not Force or network.can_force]
