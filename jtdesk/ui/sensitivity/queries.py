"""The Sensitivity panel's live queries, and the user's choices that they depend on."""

from collections.abc import Callable

from jtdesk.analysis.diagnosis.causes import Cause
from jtdesk.analysis.diagnosis.question import Question
from jtdesk.analysis.sensitivity.curve import SensitivityCurve, sensitivity_curve
from jtdesk.analysis.sensitivity.parameters import Parameter
from jtdesk.analysis.sensitivity.summary import SensitivitySummary, study
from jtdesk.analysis.sensitivity.tornado import ParameterRange
from jtdesk.document.background.scheduler import Priority
from jtdesk.document.beliefs.engine_cache import EngineWork
from jtdesk.document.document import Document
from jtdesk.document.live.query import LiveQuery, belief_query
from jtdesk.document.update import Update
from jtdesk.model.node import NodeKey
from jtdesk.model.numeric_states import named_states

BARS_SHOWN = 6


class SensitivityQueries:
    """The belief is the one picked, or else the leading cause, or else the selected node's."""

    def __init__(self, document: Document, question: Callable[[], Question]) -> None:
        self.document, self._question = document, question
        self.reach = ParameterRange.ODDS
        self._reset()
        document.listen(self._follow)
        self.study: LiveQuery[SensitivitySummary] = belief_query(
            document,
            lambda: (self.subject, self.causes, self.reach, self.most_bars),
            self._plan_study,
        )
        self.curve: LiveQuery[SensitivityCurve] = belief_query(
            document,
            lambda: (self.study.is_current, self.number),
            self._plan_curve,
            Priority.SLOW_PANEL,
        )
        self.study.listeners.append(self._refresh_curve)

    def _reset(self) -> None:
        self.picked: Cause | None = None
        """Like `causes` and `subject` it is by a node's key, and so follows the shown step."""
        self.most_bars = BARS_SHOWN
        self._selected: dict[NodeKey, None] = {}
        """The latest last. Entering a finding selects its node, so an earlier one may be meant."""
        self._number: tuple[NodeKey, int, str] | None = None

    @property
    def causes(self) -> list[Cause]:
        network = self.document.network
        return [each.timeless(network) for each in self._question().causes(network)]

    @property
    def subject(self) -> list[Cause]:
        """The states of which the likeliest is examined."""
        network = self.document.network
        if self.picked is not None:
            return self.picked.followed(network)
        selected = [
            key
            for key in self._selected
            if key in network.index and named_states(network.node(key))
        ]
        unknown = [
            key for key in selected if self.document.address(key) not in network.findings
        ] or selected
        return self.causes or (Cause(unknown[-1]).followed(network) if unknown else [])

    @property
    def number(self) -> Parameter | None:
        """The one that was chosen while it has a bar, or else that of the longest bar."""
        found = self.study.value
        listed = (
            [bar.parameter for bar in found.tornado.bars]
            if isinstance(found, SensitivitySummary)
            else []
        )
        chosen = [each for each in listed if each.identity == self._number]
        return next(iter(chosen or listed), None)

    def want(self, is_wanted: bool) -> None:
        if is_wanted:
            self._follow_selection()
        self.study.want(is_wanted)
        self._refresh_curve()

    def pick(self, belief: Cause | None) -> None:
        self.picked = belief and belief.timeless(self.document.network)
        self.most_bars = BARS_SHOWN
        self.study.refresh()

    def use_reach(self, reach: ParameterRange) -> None:
        self.reach = reach
        self.study.refresh()

    def show_bars(self, count: int) -> None:
        self.most_bars = count
        self.study.refresh()

    def choose(self, number: Parameter) -> None:
        self._number = number.identity
        self._refresh_curve()

    def pin(self) -> None:
        """Keep to the present belief and number, whatever is selected or edited next."""
        if isinstance(found := self.study.value, SensitivitySummary):
            self.picked = found.target.timeless(self.document.network)
            self.study.accept_inputs()
        if (number := self.number) is not None:
            self._number = number.identity

    def _follow(self, update: Update) -> None:
        if Update.REPLACED in update:
            self._reset()
        elif self.picked is not None and not self.picked.fits(self.document.network):
            self.picked = None
        if update == Update.SELECTION and self.study.is_wanted:
            self._follow_selection()

    def _follow_selection(self) -> None:
        if (key := self.document.selection.node) is not None:
            self._selected.pop(key, None)
            self._selected[key] = None

    def _refresh_curve(self) -> None:
        self.curve.is_wanted = self.study.is_wanted and self.study.is_current
        self.curve.refresh()

    def _plan_study(self) -> EngineWork[SensitivitySummary] | None:
        network, step = self.document.network, self.document.moment.step
        subject = [each.at(network, step) for each in self.subject]
        causes = [each.at(network, step) for each in self.causes]
        reach, most = self.reach, self.most_bars
        if not subject or self.document.network.is_undirected:
            return None
        return lambda engine, network, progress: study(
            engine, network, subject, causes, reach, most, progress
        )

    def _plan_curve(self) -> EngineWork[SensitivityCurve] | None:
        found, number = self.study.value, self.number
        if not isinstance(found, SensitivitySummary) or number is None:
            return None
        target, causes = found.target, found.causes
        return lambda engine, network, progress: sensitivity_curve(
            engine, network, network.findings, number, target, causes, progress
        )
