"""The step of a model with time that the window shows, and what counts as known there."""

from dataclasses import dataclass, replace

from jtdesk.model.findings import Evidence
from jtdesk.model.network import Network
from jtdesk.model.unrolling import known_at, unroll


@dataclass(frozen=True)
class Moment:
    step: int = 0
    is_filtered: bool = False
    """Whether later findings are left out: "as known then"."""

    def within(self, network: Network) -> "Moment":
        timeline = network.timeline
        return replace(self, step=min(self.step, timeline.steps - 1)) if timeline else Moment()

    def known(self, evidence: Evidence) -> Evidence:
        return known_at(evidence, self.step) if self.is_filtered else evidence

    def unrolled(self, network: Network) -> Network:
        """The network to ask, with the findings that count. The first call may be slow."""
        return unroll(network, self.step, findings=self.known(network.findings))
