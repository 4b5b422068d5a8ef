"""The diagnosis panel."""

from PySide6.QtGui import QHideEvent, QShowEvent

from jtdesk.analysis.diagnosis.causes import Cause
from jtdesk.analysis.diagnosis.question import Question
from jtdesk.analysis.diagnosis.why import Why
from jtdesk.document.editing.harms_and_benefits import causes_for_form
from jtdesk.document.live.diagnosis import DiagnosisQueries
from jtdesk.document.live.path_highlighter import PathHighlighter
from jtdesk.document.message import Message, Tone
from jtdesk.document.update import Update
from jtdesk.model.errors import TooWideError
from jtdesk.model.node import NodeKind
from jtdesk.model.numeric_states import named_states
from jtdesk.ui.context import Context
from jtdesk.ui.diagnosis.consultation import ConsultationView
from jtdesk.ui.diagnosis.expert_overview import CHECKS_SHOWN, ExpertOverview
from jtdesk.ui.diagnosis.harms_and_benefits_dialog import OutcomesDialog
from jtdesk.ui.panel import Panel, Side
from jtdesk.ui.tables.panel import TablePanel
from jtdesk.ui.widgets.layouts import vbox
from jtdesk.ui.widgets.query_watcher import QueryWatcher


class DiagnosisPanel(Panel):
    title = "Diagnosis"
    side = Side.RIGHT
    follows = Update.BELIEFS | Update.SELECTION
    shortcut = "Ctrl+Shift+D"

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.queries = DiagnosisQueries(self.document, Question(detailed=CHECKS_SHOWN))
        self.highlighter = PathHighlighter(self.document)
        self.consultation: ConsultationView | None = None
        QueryWatcher(self, [self.highlighter.query], self.highlighter.show)
        self.queries.why.listeners.append(self._follow_why)

    def build(self) -> None:
        self.overview: ExpertOverview = ExpertOverview(
            self.queries, self.context.fit, self.highlighter, self.edit_outcomes
        )
        vbox(self.overview, on=self.content, margins=0)
        self.setFocusProxy(self.overview)

    def refresh(self, update: Update) -> str | None:
        document = self.document
        if Update.REPLACED in update:
            self.overview.list.scrollToTop()
        if not document.network.nodes:
            return "Add some nodes, and their likely causes and what to check next appear here."
        if document.answer is None and not isinstance(document.problem, TooWideError):
            return "There is no diagnosis without beliefs." if document.problem else "Working…"
        if Update.SELECTION in update and not self.queries.has_causes:
            self.overview.refresh()
        return None

    def consult(self) -> None:
        if self.consultation is None:
            self.consultation = ConsultationView(self.context)
        self.consultation.enter(self.queries.question.node)

    def edit_outcomes(self) -> None:
        """A decision that is more than a grid is edited in its utility's table."""
        document, queries = self.document, self.queries
        if document.network.timeline is not None:
            text = "In a model with time, give harms and benefits by a decision and a utility node."
            document.tell(Message(text, Tone.NOTE))
            return
        network, ranked = document.network, queries.causes.result or []
        shown = [queries.question.chosen, *(each.cause(network) for each in ranked)]
        causes = list(dict.fromkeys([*filter(None, shown), *queries.candidates]))
        if causes := causes_for_form(network, causes or self._possible_causes()):
            form = OutcomesDialog(self, document, causes)
            if not network.utilities:
                form.accepted.connect(self.context.action("fit").trigger)
            form.open()
        elif network.utilities:
            document.select([network.final_utilities[0].key])
            self.context.show_panel(TablePanel)
        else:
            text = "Harms and benefits need a node to diagnose, which no decision affects."
            if len(network.decisions) > 1:
                text = "With several decisions, give harms and benefits in a utility node."
            document.tell(Message(text, Tone.NOTE))

    def _possible_causes(self) -> list[Cause]:
        """For a model that marks none. The node with the most effects is the likeliest meant."""
        network = self.document.network
        if network.utilities:
            return []
        nodes = [n for n in network.nodes if n.kind is NodeKind.CHANCE and named_states(n)]
        nodes.sort(key=lambda node: -len(network.children[node.key]))
        return [cause for node in nodes for cause in Cause(node.key).followed(network)]

    def _follow_why(self) -> None:
        """Lit paths lead to the belief that is explained."""
        why, subject = self.queries.why, self.highlighter.subject
        if why.is_current and isinstance(why.value, Why) and subject:
            key = self.document.unrolled.by_name[why.value.node].key
            if subject.target not in (None, key):
                self.highlighter.point_out(subject._replace(target=key))

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.queries.want(True)
        self.overview.refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        self.queries.want(False)
