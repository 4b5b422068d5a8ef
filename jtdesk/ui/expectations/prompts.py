"""The popups that ask for an expectation: in which case, of which state, and what."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QWidget

from jtdesk.analysis.diagnosis.causes import Cause, marked_causes
from jtdesk.document.document import Document
from jtdesk.document.editing import expectations
from jtdesk.document.editing.expectations import PlacedExpectation
from jtdesk.model.errors import JtdeskError
from jtdesk.model.expectation_text import describe, is_best_action
from jtdesk.model.expectations import Ahead, Expectation, Within, named_states
from jtdesk.text.phrases import counted
from jtdesk.ui.expectations.state_choices import state_offer
from jtdesk.ui.widgets.picker import Choice, Picker, fitting

_WIDTH = 460
_USUAL_RANGES = ((0.5, 1.0), (0.9, 1.0), (0.0, 0.1), (0.0, 0.01))
_HOW_TO_TYPE = "Type a percentage such as 60, <5 or 20-40."


class ExpectationPrompts:
    """Nothing changes until the last popup is answered."""

    def __init__(
        self,
        parent: QWidget,
        at: QPoint,
        document: Document,
        done: Callable[[PlacedExpectation], object],
    ) -> None:
        self._parent, self._at, self._document, self._done = parent, at, document, done
        self._network = document.network
        self._step = document.moment.step
        self._case: int | None = None
        self._old: PlacedExpectation | None = None

    def add(self) -> None:
        cases, findings = self._network.cases, self._document.findings
        loaded = expectations.loaded_case(self._document)
        choices = [Choice(case.name, partial(self._ask_state, at)) for at, case in enumerate(cases)]
        if loaded is None:
            text = f"The present findings ({counted(len(findings), 'finding')})"
            first = Choice(text, partial(self._ask_state, None), "saved as a new case")
        else:
            first = choices.pop(loaded)._replace(note="the present findings")
        if choices:
            self._offer("In which case?", [first, *choices])
        else:
            first.value()

    def edit(self, entry: PlacedExpectation) -> None:
        self._case, self._old = entry.case, entry
        step = self._network.locate(entry.expectation.node)[1]
        self._step = self._step if step is None else step
        self._ask_condition(Cause(entry.expectation.node, entry.expectation.state))

    def _offer(
        self,
        prompt: str,
        choices: list[Choice] | Callable[[str], list[Choice]],
        pick: Callable[[Any], None] | None = None,
    ) -> None:
        """Without `pick`, each choice's value is the next step."""
        Picker(self._parent, self._at, prompt, choices, pick or self._continue, width=_WIDTH)

    def _continue(self, step: Callable[[], None]) -> None:
        # Background work, such as opening a file, can change the model under a popup.
        now = self._document.network
        if now.nodes is self._network.nodes and now.cases is self._network.cases:
            step()

    def _causes(self) -> list[Cause]:
        return [each.at(self._network, self._step) for each in marked_causes(self._network)]

    def _pick_state(
        self,
        prompt: str,
        pick: Callable[[Cause], None],
        skipped: Cause | None = None,
        actions: Sequence[Choice] = (),
    ) -> None:
        """Causes first, then the selected nodes', and last those that the case has observed."""
        document, network = self._document, self._network
        findings = document.findings if self._case is None else network.cases[self._case].findings
        answer = document.answer if findings == document.findings else None

        def beliefs(cause: Cause) -> Sequence[float] | None:
            return answer.of(network.node(cause.node)) if answer else None

        def chance(cause: Cause) -> float:
            return cause.chance(network, shares) if (shares := beliefs(cause)) else 0

        def note(cause: Cause) -> str:
            figures = answer.figures(network.node(cause.node)) if answer else []
            return figures[cause.position(network)] if figures else ""

        selected = (Cause(key).at(network, self._step) for key in document.selection.nodes)
        first = sorted(self._causes(), key=lambda cause: -chance(cause))
        first += [each for whole in selected for each in whole.states(network)]
        first = [each for each in first if each.node not in findings]
        offer = state_offer(network, first, findings, note, skipped, self._step)

        def picked(value: Cause | Ahead) -> None:
            step = partial(self._enter, value) if isinstance(value, Ahead) else partial(pick, value)
            self._continue(step)

        self._offer(prompt, lambda typed: [*fitting(list(actions), typed), *offer(typed)], picked)

    def _ask_state(self, case: int | None) -> None:
        self._case, network = case, self._network
        decisions = (
            network.node(network.address(n.key, self._step))
            for n in network.decisions
            if not n.clone
        )
        best = (Ahead(node.key, state) for node in decisions for state in node.state_keys)
        actions = [Choice(describe(each, network), each) for each in best]
        prompt = "Expect which action, or something of which state?"
        self._pick_state(
            prompt if actions else "Expect something of which state?",
            self._ask_condition,
            None,
            actions,
        )

    def _ask_condition(self, cause: Cause) -> None:
        node, state = cause
        assert state is not None

        def choice(expectation: Expectation) -> Choice:
            return Choice(describe(expectation, self._network), partial(self._enter, expectation))

        def enter_rival(rival: Cause) -> None:
            assert rival.state is not None
            self._enter(Ahead(node, state, (rival.node, rival.state)))

        def ask_rival() -> None:
            self._pick_state("More likely than which state?", enter_rival, cause)

        causes, old = self._causes(), self._old and self._old.expectation
        usual: list[Expectation] = [Within(node, state, *ends) for ends in _USUAL_RANGES]
        usual.insert(0 if cause in causes or not causes else len(usual), Ahead(node, state))
        if is_best_action(Ahead(node, state), self._network):
            others = (key for key in self._network.node(node).state_keys if key != state)
            usual = [Ahead(node, key) for key in (state, *others)]
        if old is not None and cause not in named_states(old)[1:]:
            usual = list(dict.fromkeys([replace(old, node=node, state=state), *usual]))
        choices = [*map(choice, usual), Choice("More likely than another state…", ask_rival)]
        if old is not None:
            choices.append(Choice("About another state…", partial(self._ask_state, self._case)))

        def offer(typed: str) -> list[Choice]:
            try:
                ranges = expectations.typed_ranges(typed)
            except JtdeskError as error:
                return [Choice(str(error), None)]
            found = [choice(Within(node, state, *ends)) for ends in ranges]
            return found or fitting(choices, typed) or [Choice(_HOW_TO_TYPE, None)]

        self._offer("Pick, or type a percentage: 60, <5 or 20-40", offer)

    def _enter(self, expectation: Expectation) -> None:
        if self._old is not None:
            expectations.change(self._document, self._old, expectation)
        elif entry := expectations.add(self._document, self._case, expectation):
            self._done(entry)
