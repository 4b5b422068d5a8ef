"""The Problems panel: what is wrong or doubtful in the model, and the way to each place."""

from jtdesk.analysis.problems.catalogue import distinct, tally
from jtdesk.analysis.problems.decisions import UNORDERED
from jtdesk.analysis.problems.problem import Problem, ProblemKind, ProblemPlace
from jtdesk.document.message import Message, Tone, explain_problem
from jtdesk.document.update import Update
from jtdesk.model.decisions.order import UnorderedDecisionsError
from jtdesk.model.node import NodeKey
from jtdesk.ui.context import Context
from jtdesk.ui.panel import Panel, Side
from jtdesk.ui.problems.problem_list import ProblemList
from jtdesk.ui.tables.panel import TablePanel
from jtdesk.ui.widgets.layouts import vbox
from jtdesk.ui.widgets.plain_text import Line

_LEAST_ZOOM = 0.5


class ProblemsPanel(Panel):
    title = "Problems"
    side = Side.BOTTOM
    follows = Update.MODEL
    shortcut = "Ctrl+Shift+M"

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._watch = context.problems
        self._visited: tuple[ProblemKind, NodeKey, int] | None = None
        """The problem last gone to, and its position in the list at that time."""
        self._folds: dict[ProblemKind, bool] = {}
        self._watch.listen(self._found)

    def build(self) -> None:
        self.summary = Line("", "muted")
        self.list = ProblemList(self.go_to, self._folds)
        self.setFocusProxy(self.list)
        vbox(self.summary, self.list, on=self.content, margins=(12, 8, 8, 4), spacing=4)

    def _found(self) -> None:
        count = len(distinct(self._watch.problems))
        self.set_tab_text(f"{self.title} ({count:,})" if count else self.title)
        self._follow(Update.MODEL)

    def refresh(self, update: Update) -> str | None:
        watch = self._watch
        self.list.show_problems(watch.network, watch.problems)
        if not watch.is_current:
            state = "Checking…"
        elif watch.problems:
            state = f"{tally(watch.problems)}. {watch.unchecked or 'Click one to go there.'}"
        elif not self.document.network.nodes:
            state = "Add nodes, and anything that is missing or doubtful is listed here."
        else:
            state = watch.unchecked or "No problems found."
        self.summary.set(state)
        return None if watch.problems else state

    @property
    def _stops(self) -> list[Problem]:
        """The problems that stepping visits. A folded kind of widespread advice counts once."""
        return distinct(self._watch.problems, [k for k, is_open in self._folds.items() if is_open])

    def step(self, direction: int) -> None:
        """Go to the next problem or, with -1, the one before."""
        problems = self._stops
        at = min(direction, 0)
        if self._visited is not None:
            kind, node, old = self._visited
            same = [at for at, p in enumerate(problems) if (p.kind, p.node) == (kind, node)]
            # If it has been mended, the next one has moved into its position.
            at = (same[0] if same else old - (direction > 0)) + direction
        self.go_to(problems[at % len(problems)])

    def go_to(self, problem: Problem) -> None:
        """The list may lag an edit behind, so the place may be gone."""
        context, document, key = self.context, self.document, problem.node
        if key not in document.network.index:
            return
        stops = self._stops
        self._visited = problem.kind, key, stops.index(problem) if problem in stops else 0
        node = document.network.node(key)
        context.show_page(None)
        document.select([key])
        if problem.kind.place is ProblemPlace.ARCS:
            document.select(arcs=[(each, key) for each in problem.parents if each in node.parents])
        elif problem.kind.place is ProblemPlace.TABLE:
            context.show_panel(TablePanel).go_to(key, problem.row, problem.column)
        context.canvas.reveal(key, _LEAST_ZOOM)
        if problem.kind is UNORDERED and isinstance(document.problem, UnorderedDecisionsError):
            document.tell(explain_problem(document.problem, document.network, document.settings))
            return
        # The Table panel may now hide this one, so repeat the text in a message.
        text = f"{node.label}: {problem.text} {problem.kind.remedy}"
        document.tell(Message(text, Tone.WARNING if problem.kind.is_error else Tone.NOTE))
