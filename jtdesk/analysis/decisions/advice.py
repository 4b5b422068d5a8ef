"""What to do as plain values: act now or test first, the thresholds, and each check's worth."""

from dataclasses import dataclass

from jtdesk.analysis.decisions.wording import (
    asked,
)
from jtdesk.text.phrases import joined


@dataclass(frozen=True)
class ActionBand:
    low: float
    high: float
    action: str | None
    """The option's identifier. None where it is best to test first."""
    label: str


@dataclass(frozen=True)
class ResultAction:
    state: str
    label: str
    chance: float
    after: float | None
    """The probability of the cause, if there are bands."""
    action: str | None
    """None if a further check comes next, or if this result cannot occur."""
    next_check: str | None
    text: str
    """Such as "Embolism 98%: treat". Empty if this result cannot occur."""


@dataclass(frozen=True)
class CheckWorth:
    node: str
    label: str
    worth: float | None
    """Net of prices, with one further check where that pays. None if it is known beforehand."""
    value: float | None
    """What it alone would gain if it were free and harmless."""
    cost_text: str
    changes_action: bool
    is_worth_making: bool
    note: str
    """A few words, such as "gains 2.1 points"."""
    summary: str
    results: list[ResultAction]


@dataclass(frozen=True)
class WhatToDo:
    decision: str
    label: str
    action: str | None
    """The best option if nothing more is checked. None while something it observes is unknown."""
    first_check: str | None
    """None if it is best to act now."""
    headline: str
    """The action's label, or "test first"."""
    sentence: str
    cause: str | None
    """The label of the cause that the bands are for."""
    probability: float | None
    bands: list[ActionBand]
    thresholds: str
    """The bands in a sentence."""
    checks: list[CheckWorth]
    """Best first."""
    unit: str
    caveats: list[str]

    @property
    def answer(self) -> str:
        """Such as "Anticoagulate? Treat"."""
        return f"{asked(self.label)} {self.headline or 'No advice yet'}"

    @property
    def is_gain_slight(self) -> bool:
        return not self.first_check and any((each.worth or 0) > 0 for each in self.checks)

    @property
    def verdict(self) -> str:
        """Why there is no check to make first."""
        if self.first_check or not self.checks:
            return ""
        if self.is_gain_slight:
            return "In this case, testing first would gain almost nothing."
        if any(each.changes_action for each in self.checks):
            return "No check is worth its cost or harm for this decision."
        return "No single check can change this action."

    def idle_text(self, most: int) -> str:
        idle = [each.label for each in self.checks if not each.changes_action]
        return f"Cannot change the action: {joined(idle, most)}." if idle else ""
