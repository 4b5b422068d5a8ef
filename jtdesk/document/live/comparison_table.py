"""The rows, columns and cells of cases that stand side by side."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from jtdesk.analysis.decisions.advice_scope import best_action_title
from jtdesk.analysis.diagnosis.causes import marked_causes
from jtdesk.layout.density_curve import Curve
from jtdesk.model.errors import ImpossibleFindingsError, JtdeskError
from jtdesk.model.findings import Evidence, Is
from jtdesk.model.network import Network
from jtdesk.model.node import Node, NodeKey, NodeKind
from jtdesk.model.numeric_states import mean_and_spread, number_text, spans, spread_text
from jtdesk.text.phrases import percents
from jtdesk.text.utilities import utility_text


class CaseBeliefs(NamedTuple):
    beliefs: Mapping[NodeKey, list[float]]
    provisional: set[NodeKey]
    curves: Mapping[NodeKey, Curve]
    is_estimate: bool
    action: str = ""
    utilities: Mapping[NodeKey | None, float] = {}
    """Each compared utility node's expectation, and under None the total's."""


Outcome = CaseBeliefs | JtdeskError


class ComparisonRow(NamedTuple):
    title: str
    node: Node
    state: int | None
    """A position. Without one it is the node's own line, which has its mean if it is numeric."""
    about: Literal["node", "action", "total"] = "node"
    """The last two are lines on the whole diagram, whose `node` is its first utility."""

    @property
    def is_text(self) -> bool:
        """Whether it has no scale for a bar."""
        return self.node.kind is NodeKind.UTILITY


class ComparisonCell(NamedTuple):
    text: str
    value: float
    share: float
    """How far along its scale the value lies."""
    spread: float = 0.0
    """A mean's standard deviation, as a share of that scale."""


@dataclass(eq=False)
class ComparisonColumn:
    title: str
    findings: Evidence
    case: int | None
    outcome: Outcome | None = None
    """None until it is worked out."""
    peers: Sequence["ComparisonColumn"] = ()
    """All the columns, whose densities share one scale."""

    @property
    def remark(self) -> str:
        """What stands in for the figures, if anything must."""
        if isinstance(self.outcome, JtdeskError):
            is_impossible = isinstance(self.outcome, ImpossibleFindingsError)
            return "impossible" if is_impossible else "no answer"
        return "…" if self.outcome is None else ""

    def figure(self, row: ComparisonRow) -> ComparisonCell | None:
        if not isinstance(self.outcome, CaseBeliefs):
            return None
        if row.about == "action":
            return ComparisonCell(self.outcome.action, math.nan, 0)
        if row.is_text:
            value = self.outcome.utilities[None if row.about == "total" else row.node.key]
            return ComparisonCell(
                "≈" * self.outcome.is_estimate + utility_text(value, "", 4), value, 0
            )
        node, beliefs = row.node, self.outcome.beliefs[row.node.key]
        if row.state is not None:
            belief = beliefs[row.state]
            # Two numbers are enough to tell a true 1 from a rounded one.
            rest = sum(beliefs[: row.state] + beliefs[row.state + 1 :]) if belief > 0.5 else 1
            text = percents([belief, rest], exact=not self.outcome.is_estimate)[0]
            return ComparisonCell(f"≈{text}" if self.outcome.is_estimate else text, belief, belief)
        if (curve := self.outcome.curves.get(node.key)) is not None:
            return self._continuous(node, curve)
        figures, stretches = mean_and_spread(node, beliefs), spans(node)
        if figures is None or stretches is None:
            return None
        low = min(stretches)[0]
        width = max(end for _, end in stretches) - low or 1
        text = (spread_text(node, beliefs) or "").removesuffix(node.unit).strip()
        if isinstance(own := self.findings.get(node.key), Is) and own.measured is not None:
            text, figures = number_text(own.measured), (own.measured, 0.0)
        share = min(max((figures[0] - low) / width, 0), 1)
        return ComparisonCell(text, figures[0], share, figures[1] / width)

    def _continuous(self, node: Node, curve: Curve) -> ComparisonCell:
        outcomes = (each.outcome for each in self.peers)
        curves = [each.curves.get(node.key) for each in outcomes if isinstance(each, CaseBeliefs)]
        densities = [each.density for each in (curve, *curves) if each]
        ends = [each.mean + way * each.sd for each in densities for way in (-2, 2)]
        mean, low, width = curve.density.mean, min(ends), max(ends) - min(ends) or 1
        text = curve.spread.removesuffix(node.unit).strip()
        return ComparisonCell(text, mean, (mean - low) / width, curve.density.sd / width)


def action_rows(network: Network, step: int) -> list[ComparisonRow]:
    if not (network.decisions and network.utilities):
        return []
    unit, node = network.utility_unit, network.node(network.address(network.utilities[0].key, step))
    return [
        ComparisonRow(best_action_title(network), node, None, "action"),
        ComparisonRow(f"Expected utility{unit and f' ({unit})'}", node, None, "total"),
    ]


def cause_rows(network: Network, step: int) -> list[ComparisonRow]:
    causes = [c._replace(node=network.address(c.node, step)) for c in marked_causes(network)]
    return [
        ComparisonRow(c.label(network), network.node(c.node), c.position(network)) for c in causes
    ]
