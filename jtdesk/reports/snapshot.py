"""A model at one moment, with its beliefs: what a picture or a report is made from."""

from dataclasses import replace
from typing import TYPE_CHECKING

from jtdesk.analysis.diagnosis.full_diagnosis import unavailable
from jtdesk.analysis.provisional_beliefs import provisional_nodes
from jtdesk.analysis.time_series import read_series
from jtdesk.engine.options import OFFERED_ESTIMATE, USUAL_METHOD, InferenceSettings, estimate_text
from jtdesk.layout.card_content import Card, NodeResult, make_card
from jtdesk.layout.decision_cards import prospects
from jtdesk.layout.density_curve import curve_of
from jtdesk.layout.sparkline import Sparkline, sparkline_of
from jtdesk.lowering.beliefs import Beliefs
from jtdesk.model.address import address_of
from jtdesk.model.errors import CancelledError, JtdeskError, TooWideError
from jtdesk.model.findings import Evidence
from jtdesk.model.network import Network
from jtdesk.model.node import Node
from jtdesk.model.progress import Progress
from jtdesk.model.unrolling import findings_at, unroll
from jtdesk.text.listed_findings import listed

if TYPE_CHECKING:
    from jtdesk.engine.engine import Engine


class Snapshot:
    """It knows only the findings that it is given. Making one takes a propagation."""

    def __init__(
        self,
        network: Network,
        findings: Evidence,
        name: str,
        settings: InferenceSettings,
        progress: Progress,
    ) -> None:
        flat = unroll(network)
        self.network, self.findings = replace(flat, findings=findings), findings
        self.model = self.network
        """What is drawn and listed. With time, it has the findings of the step `network.now`."""
        if flat.template is not None:
            self.model = replace(flat.template, findings=findings_at(findings, flat.now))
        self.title = network.title or name
        self.provisional = provisional_nodes(self.network)
        self._settings, self._progress = settings, progress
        self._engines: dict[str, Engine] = {}
        self.method, result = self.solve(findings)
        self.beliefs = None if isinstance(result, JtdeskError) else result
        self.prospects = prospects(self.network, self.beliefs.strategy if self.beliefs else None)
        self.series = read_series(flat, self.beliefs) if flat.template and self.beliefs else {}
        self.problem = result if isinstance(result, JtdeskError) else None

    def solve(self, findings: Evidence, method: str = "") -> tuple[str, Beliefs | JtdeskError]:
        """The method that was used, and the beliefs or why there are none."""
        method = method or self._settings.method
        try:
            return method, self.engine(method).beliefs(findings, self._progress)
        except CancelledError:
            raise
        except JtdeskError as error:
            may_retry = self._settings.may_estimate and method != OFFERED_ESTIMATE
            if may_retry and isinstance(error, TooWideError):
                return self.solve(findings, OFFERED_ESTIMATE)
            return method, error.with_traceback(None)

    def engine(self, method: str = USUAL_METHOD) -> "Engine":
        from jtdesk.engine.engine import compile_network  # The window opens without numba.

        if method not in self._engines:
            self._engines[method] = compile_network(
                self.network, method, "quick", self._settings.memory_mb, progress=self._progress
            )
        return self._engines[method]

    def card(self, node: Node) -> Card:
        key, beliefs = self.model.address(node.key, self.network.now), self.beliefs
        is_estimate = beliefs is not None and not beliefs.is_exact(key)
        result = NodeResult(
            self.findings.get(key),
            None if beliefs is None else beliefs.of(key),
            is_estimate,
            beliefs.errors_of(key) if beliefs is not None and is_estimate else None,
            is_provisional=key in self.provisional,
            has_failed=beliefs is None,
            curve=curve_of(self.network.node(key), beliefs),
            prospect=self.prospects.get(key),
            sparkline=self._sparkline(node),
        )
        return make_card(self.model, node, result)

    def _sparkline(self, node: Node) -> Sparkline | None:
        if (series := self.series.get(node.key)) is None:
            return None
        found = [
            at for at in range(len(series.beliefs)) if address_of(node.key, at) in self.findings
        ]
        return sparkline_of(series, None, self.network.now, found, True)

    @property
    def caption(self) -> str:
        """Which findings the diagram's bars rest on, and what its dashed arcs mean."""
        parts, timeline = [self._basis], self.model.timeline
        if timeline is not None:
            parts.insert(0, f"Shown: {timeline.text(self.network.now)}; curves run over all steps.")
        if any(node.parents for node in self.model.decisions):
            parts.append("Dashed arcs: known when deciding.")
        return " ".join(filter(None, parts))

    @property
    def _basis(self) -> str:
        if self.findings:
            return f"Findings: {listed(self.findings, self.network)}."
        what = "cards" if any(node.is_continuous for node in self.network.nodes) else "bars"
        return "" if self.problem else f"The {what} show the beliefs before any finding."

    @property
    def cautions(self) -> list[str]:
        """Why the beliefs are missing, or may be off."""
        if self.problem is not None:
            return [f"No beliefs are shown. {unavailable(self.problem).reason}"]
        cautions = []
        if self.beliefs is not None and not self.beliefs.exact:
            cautions.append(estimate_text(self.method, self.beliefs.warnings))
        if self.provisional:
            cautions.append("Beliefs in italics are provisional: they rest on unfinished tables.")
        return cautions
