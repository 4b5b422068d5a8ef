"""Keeping the list of a model's problems up to date, in the background."""

from collections.abc import Callable

from jtdesk.analysis.problems.catalogue import CheckReport, ModelChecker, by_kind
from jtdesk.analysis.problems.dead_states import DEAD_STATE, dead_states
from jtdesk.analysis.problems.problem import Problem
from jtdesk.document.background.scheduler import Priority, Work
from jtdesk.document.beliefs.engine_cache import EngineWork
from jtdesk.document.document import Document
from jtdesk.document.live.query import LiveQuery, NetworkInput, engine_query
from jtdesk.document.update import Update
from jtdesk.lowering.beliefs import Beliefs
from jtdesk.model.network import Network
from jtdesk.model.progress import Progress

_PAUSE_SECONDS = 0.15
"""The answer to an edit goes first, and a drag is checked once it rests."""


class ProblemWatch:
    """The checks that need no engine come first, and then the states that can never occur."""

    def __init__(self, document: Document) -> None:
        self._document, self._checker = document, ModelChecker()
        self._listeners: list[Callable[[], None]] = []
        self._asked = self.network = Network()
        """The model that `problems` were found in."""
        self.problems: list[Problem] = []
        self.unchecked = ""
        """What could not be checked."""
        self._was_reviewed = True
        document.listen(self._forget)
        self._review: LiveQuery[CheckReport] = LiveQuery(
            document, lambda: NetworkInput(document.network), self._plan_review, Priority.CHECK
        )
        document.listen(self._review.follow)
        self._priors: LiveQuery[Beliefs] = engine_query(
            document, lambda: self._review.state, self._plan_priors
        )
        self._review.listeners.append(self._reviewed)
        self._priors.listeners.append(self._take_priors)
        self._review.is_wanted = True

    @property
    def is_current(self) -> bool:
        return self._review.job is None and (self._priors.is_current or not self._priors.is_wanted)

    def listen(self, listener: Callable[[], None]) -> None:
        self._listeners.append(listener)

    def _forget(self, update: Update) -> None:
        if Update.REPLACED in update:
            self.problems, self._was_reviewed = [], True

    def _plan_review(self) -> Work[CheckReport]:
        network = self._asked = self._document.network
        checker = self._checker

        def work(progress: Progress) -> CheckReport:
            if progress.cancel is not None:
                progress.cancel.wait(_PAUSE_SECONDS)
            return checker.review(network, progress)

        return work

    def _reviewed(self) -> None:
        review, problems = self._review.result, self.problems
        suspects = set(review.suspects if review else ())
        if review is not None:
            self.network, self.unchecked = self._asked, ""
            # These stay until the priors come, so that the list does not jump with each edit.
            old = [each for each in problems if each.kind is DEAD_STATE and each.node in suspects]
            problems = review.problems + old
        elif self._review.error is not None:
            problems, self.unchecked = [], f"The model could not be checked. {self._review.error}"
        self._priors.is_wanted = bool(suspects)
        if self._review.is_current or (self._review.job and self._was_reviewed):
            self._publish(problems)
        self._priors.refresh()

    def _plan_priors(self) -> EngineWork[Beliefs] | Beliefs | None:
        answer, review = self._document.answer, self._review.result
        if answer and answer.beliefs.exact and not (answer.is_partial or self._document.findings):
            return answer.beliefs
        keys = review.suspects if review else []
        return lambda engine, _, progress: engine.beliefs({}, progress, keys)

    def _take_priors(self) -> None:
        review, priors = self._review.result, self._priors.result
        if review is None or not self._priors.is_current:
            return
        if priors is None:
            self.unchecked = "Without exact beliefs, states that can never occur are not found."
        dead = [] if priors is None else dead_states(self.network, review.suspects, priors)
        self._publish([*review.problems, *dead])

    def _publish(self, problems: list[Problem]) -> None:
        self.problems = [each for group in by_kind(problems).values() for each in group]
        self._was_reviewed = self._review.is_current
        for listener in self._listeners:
            listener()
