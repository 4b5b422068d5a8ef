"""What colleagues are asked about a node, and how their numbers enter its table or recipe.

Every question is about cases that an expert can picture. A recipe with a line for each condition
is asked for its baseline and for each condition alone; its strengths and ratios follow from those.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from jtdesk.model.errors import ModelError
from jtdesk.model.network import Network
from jtdesk.model.node import Definition, Node, NodeKey, NodeKind, State
from jtdesk.model.numeric_states import (
    WHOLE_LINE,
    is_named_by_numbers,
    named_states,
    number_text,
    numbers_text,
    with_unit,
)
from jtdesk.model.recipes.deterministic import Deterministic
from jtdesk.model.recipes.logic import Logic
from jtdesk.model.recipes.noisy_max import NoisyMax
from jtdesk.model.recipes.published.diagnostic_test import DiagnosticTest
from jtdesk.model.recipes.published.failure_rate import FailureRate
from jtdesk.model.recipes.published.lines import BASELINE, PER_UNIT, Line
from jtdesk.model.recipes.published.measurement import Measurement
from jtdesk.model.recipes.published.published import Published
from jtdesk.model.recipes.published.risk_factors import RiskFactors
from jtdesk.model.recipes.recipe import unfilled
from jtdesk.model.replies.applicability import row_of
from jtdesk.model.reply import QUARTILES, Condition, Conditions, Estimate
from jtdesk.model.state_meanings import absent_state, yes_state
from jtdesk.model.table import RowNote, RowStatus, Table, table_of

_MOST_QUESTIONS = 250
Numbers = tuple[float, ...]
"""A probability for each of the node's states, or the median and the two quartiles."""


@dataclass(frozen=True)
class FormQuestion:
    node: NodeKey
    given: Conditions
    """In the order of the parents."""
    line: Line | None = field(default=None, compare=False)
    """Of the recipe. None for a row of the table."""

    @property
    def departure(self) -> Conditions:
        """How the line differs from the baseline."""
        return tuple(each for each in self.given if self.line and each.node == self.line[0])


def state_text(node: Node, state: State) -> str:
    """Away from the model, "60 to 75" needs its unit, and "high" its numbers."""
    if state.interval in (None, WHOLE_LINE):
        return state.label
    bound, more, _ = numbers_text(state).partition(" or more")
    numbers = with_unit(bound, node.unit) + more
    return numbers if is_named_by_numbers(state) else f"{state.label} ({numbers})"


class NodeQuestions:
    def __init__(self, network: Network, key: NodeKey) -> None:
        self.network, self.family = network, network.family(key)
        self.node, self._recipe = self.family.node, self.family.node.definition

    @cached_property
    def refusal(self) -> str:
        """Why there is nothing to ask, or nothing."""
        if self.network.is_undirected:
            return "A Markov random field has no rows to ask about."
        if self.node.kind is not NodeKind.CHANCE:
            return f"It is a {self.node.kind.value}, and has no probabilities."
        if isinstance(self._recipe, Logic | Deterministic):
            return "It follows a rule, and has no probabilities."
        if self._design:
            return ""
        if self.node.is_continuous or not all(map(named_states, self.family.parents)):
            return "Its formula has no rows to ask about."
        return "It has only one state." if len(self.node.states) < 2 else ""

    @property
    def count(self) -> int:
        return len(self._design[1]) + 1 if self._design else self.family.row_count

    @property
    def obstacle(self) -> str:
        """`refusal`, or that there is too much to ask."""
        if self.refusal or self.count <= _MOST_QUESTIONS:
            return self.refusal
        return f"It would take {self.count:,} questions, and {_MOST_QUESTIONS} is the limit."

    @property
    def loses_recipe(self) -> bool:
        """Whether answers can only go into a plain table."""
        return not (self._design or isinstance(self._recipe, Table))

    @property
    def measure(self) -> str:
        recipe = self._recipe
        if self._design and isinstance(recipe, FailureRate):
            return f"within {number_text(recipe.numbers[BASELINE][1])} {recipe.option}"
        return QUARTILES if self._design and isinstance(recipe, Measurement) else ""

    @property
    def parts(self) -> list[str]:
        """The names of an answer's numbers."""
        if self.measure == QUARTILES:
            return ["median", "lower quartile", "upper quartile"]
        return [state_text(self.node, state) for state in self.node.states]

    @cached_property
    def asked(self) -> list[int]:
        """Positions among `parts`. Of two states, one is enough."""
        node = self.node
        if len(self.parts) != 2:
            return list(range(len(self.parts)))
        key = self._recipe.outcome if isinstance(self._recipe, Published) else yes_state(node)
        return [0 if key is None else node.state_positions[key]]

    def listed(self) -> list[FormQuestion]:
        if self._design:
            return list(self._lines.values())
        keys, rows = self.node.parents, map(self.family.given, range(self.count))
        states = ([state.key for state in row] for row in rows)
        return [FormQuestion(self.node.key, tuple(map(Condition, keys, row))) for row in states]

    def answered_by(self, estimate: Estimate) -> FormQuestion | None:
        """For an estimate whose nodes and states are still as they were."""
        if self.refusal or estimate.measure != self.measure:
            return None
        given = tuple(sorted(estimate.given, key=lambda it: self.node.parents.index(it.node)))
        if self._design:
            return self._lines.get(given)
        is_row = all(each.state is not None for each in given)
        return FormQuestion(self.node.key, given) if is_row else None

    @cached_property
    def _design(self) -> tuple[list[Condition], list[Condition]] | None:
        """The recipe's baseline and the departures from it, if it has a line for each."""
        recipe, baseline, departures = self._recipe, list[Condition](), list[Condition]()
        if not isinstance(recipe, NoisyMax | Published) or (
            isinstance(recipe, Published) and recipe.outcome_name and len(self.node.states) != 2
        ):
            return None
        own = set(recipe.lines(self.family)) if isinstance(recipe, Published) else set()
        for parent in self.family.parents:
            key, states = parent.key, (absent_state(parent), *parent.state_keys)
            if isinstance(recipe, NoisyMax):
                effects = recipe.effects.get(key, {})
                idle = [s for s in states if effects.get(s, recipe.nothing) == recipe.nothing]
            elif (line := (key, PER_UNIT)) in own:
                _, step, reference = recipe.numbers.get(line) or recipe.neutral(line)
                baseline.append(Condition(key, None, reference))
                departures.append(Condition(key, None, reference + step))
                continue
            else:
                idle = [s for s in states if (key, s) not in own]
            if not idle:
                return None
            baseline.append(Condition(key, idle[0]))
            departures += [Condition(key, s) for s in parent.state_keys if s != idle[0]]
        return baseline, departures

    @cached_property
    def _lines(self) -> dict[Conditions, FormQuestion]:
        baseline, departures = self._design or ([], [])
        questions = [FormQuestion(self.node.key, tuple(baseline), BASELINE)]
        for each in departures:
            given = tuple(each if usual.node == each.node else usual for usual in baseline)
            line = each.node, PER_UNIT if each.state is None else each.state
            questions.append(FormQuestion(self.node.key, given, line))
        return {each.given: each for each in questions}

    @cached_property
    def _table(self) -> Table:
        is_made_up = self.loses_recipe and self._recipe.is_provisional
        return unfilled(self.family) if is_made_up else table_of(self.family)

    def status(self, question: FormQuestion) -> RowStatus:
        """Of the model's own numbers. A recipe's examples count as unfilled."""
        recipe, line = self._recipe, question.line
        if line is None:
            return RowStatus(self._table.status[self._row(question)])
        assert isinstance(recipe, NoisyMax | Published)
        marked = {BASELINE if part == "leak" else part[:2] for part in recipe.examples}
        if recipe.problem or line in marked:
            return RowStatus.UNFILLED
        is_counted = isinstance(recipe, DiagnosticTest) and recipe.way == "counts"
        return RowStatus.MEASURED if is_counted else RowStatus.ESTIMATED

    def own(self, question: FormQuestion) -> Numbers | None:
        """The model's answer, unless it has only a placeholder."""
        recipe, line, keys = self._recipe, question.line, self.node.state_keys
        if self.status(question) is RowStatus.UNFILLED:
            return None
        if line is None:
            return tuple(self._table.probabilities[self._row(question)].tolist())
        if isinstance(recipe, NoisyMax):
            seen = replace(recipe, includes_leak=True).stated(*line)  # The leak, for BASELINE.
            return tuple(seen[recipe.levels.index(key)] for key in keys)
        assert isinstance(recipe, Published)
        line = line if line in recipe else BASELINE
        if isinstance(recipe, Measurement):
            return recipe.numbers[line] if recipe.way == QUARTILES else recipe.quartiles(line)
        chance = _chance(recipe, line)
        return tuple(chance if key == recipe.outcome else 1 - chance for key in keys)

    def _row(self, question: FormQuestion) -> int:
        return row_of(self.network, self.node.key, question.given)

    def with_answers(
        self, answers: Mapping[FormQuestion, Numbers], sources: ArrayLike = ""
    ) -> Definition:
        """Other lines keep their strengths or ratios. Raises ModelError if the recipe objects."""
        recipe = self._recipe
        if not self._design:
            rows = np.array([self._row(each) for each in answers])
            table = self._table.entered(rows, np.array([*answers.values()]), RowStatus.ESTIMATED)
            return table.noted(RowNote.SOURCE, rows, sources)
        # The baseline first, since the others are worked out from it.
        for question in sorted(answers, key=lambda each: each.line != BASELINE):
            line, numbers = question.line or BASELINE, answers[question]
            shares = dict(zip(self.node.state_keys, numbers, strict=False))
            if isinstance(recipe, NoisyMax):
                seen = tuple(shares[key] for key in recipe.levels)
                recipe = recipe.with_seen(None if line == BASELINE else line, seen)
            elif isinstance(recipe, Measurement):
                recipe = _with_line(recipe.restated(QUARTILES), line, numbers)
            else:
                assert isinstance(recipe, Published)
                recipe = _with_chance(recipe, line, shares[recipe.outcome])
        if recipe.problem:
            raise ModelError(recipe.problem)
        return recipe


def _chance(recipe: Published, line: Line) -> float:
    if isinstance(recipe, DiagnosticTest):
        return recipe.results(line)[0]
    if isinstance(recipe, RiskFactors) and line == BASELINE:
        return recipe.baseline
    (chance,) = recipe.implied(line).values()
    return chance


def _with_chance(recipe: Published, line: Line, chance: float) -> Published:
    if isinstance(recipe, DiagnosticTest):
        stated = 1 - chance if line == BASELINE else chance
        return _with_line(recipe.restated("accuracy"), line, (stated,))
    usual = chance if line == BASELINE else _chance(recipe, BASELINE)
    if not (0 < chance < 1 and 0 < usual < 1):
        raise ModelError(f"The recipe “{recipe.name}” cannot take a chance of 0 or 100%.")
    if isinstance(recipe, RiskFactors):
        ratio = chance / usual * (1 if recipe.way == "risk-ratios" else (1 - usual) / (1 - chance))
        rest = (recipe.numbers.get(line) or recipe.neutral(line))[1:]
        return _with_line(recipe, line, (chance if line == BASELINE else ratio, *rest))
    if line != BASELINE:
        return _with_line(recipe, line, (math.log1p(-chance) / math.log1p(-usual),))
    _, time, shape = recipe.numbers[BASELINE]
    if not time:
        raise ModelError("Nothing fails in a time of 0.")
    rate = (-math.log1p(-chance)) ** (1 / shape) / math.gamma(1 + 1 / shape) / time
    return _with_line(recipe.restated("rate"), line, (rate,)).restated(recipe.way)


def _with_line(recipe: Published, line: Line, numbers: Numbers) -> Published:
    for at, value in enumerate(numbers):
        recipe = recipe.with_number(line, at, value)
    return recipe
