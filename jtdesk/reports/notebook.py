"""The diagram as which a notebook shows a network, or its beliefs."""

from jtdesk.engine.options import USUAL_METHOD, InferenceSettings
from jtdesk.layout.card_content import Card, NodeResult, make_card
from jtdesk.layout.initial_placement import first_layout
from jtdesk.lowering.beliefs import Beliefs
from jtdesk.model.errors import JtdeskError
from jtdesk.model.findings import Evidence
from jtdesk.model.named_findings import read_findings
from jtdesk.model.network import Network
from jtdesk.model.node import Node
from jtdesk.model.progress import UNWATCHED
from jtdesk.model.unrolling import latest_step, unroll
from jtdesk.reports.drawing import Drawing
from jtdesk.reports.snapshot import Snapshot
from jtdesk.reports.svg import as_svg

_MOST_NODES = 500
_SETTINGS = InferenceSettings(memory_mb=200)
"""Nobody asked for a network's bars, so they must not take long."""


class _Answered(Snapshot):
    """Shows the very beliefs that it is given, which may be estimates, or of some nodes only."""

    def __init__(self, network: Network, findings: Evidence, beliefs: Beliefs) -> None:
        self._given = beliefs
        super().__init__(network, findings, "Beliefs", _SETTINGS, UNWATCHED)

    def solve(self, findings: Evidence, method: str = "") -> tuple[str, Beliefs | JtdeskError]:
        return USUAL_METHOD, self._given

    def card(self, node: Node) -> Card:
        if self.network.node(self.model.address(node.key, self.network.now)).name in self._given:
            return super().card(node)
        finding = self.model.findings.get(node.key)
        unasked = NodeResult(finding, None, False, None, is_provisional=False, has_failed=False)
        return make_card(self.model, node, unasked)

    @property
    def cautions(self) -> list[str]:
        if self._given.exact:
            return super().cautions
        return ["These beliefs are estimates.", *self._given.warnings]


def diagram(shown: Network | Beliefs) -> str | None:
    """As SVG, or None if text must do. Findings that were saved in the model never show."""
    if (asked := shown.asked if isinstance(shown, Beliefs) else (shown, {})) is None:
        return None
    network, findings = asked
    evidence, network = read_findings(network, findings), network.template or network
    if not 0 < len(network.nodes) <= _MOST_NODES:
        return None
    network = unroll(first_layout(network, fits_cards=True), latest_step(evidence))
    if isinstance(shown, Beliefs):
        snapshot: Snapshot = _Answered(network, evidence, shown)
    else:
        snapshot = Snapshot(network, {}, "Network", _SETTINGS, UNWATCHED)
    return as_svg(Drawing(snapshot), UNWATCHED).decode()
