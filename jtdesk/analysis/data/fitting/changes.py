"""What a fit changed, in each recipe's own terms, and what it could not fit."""

from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

import numpy as np

from jtdesk.analysis.data.fitting.recipe_fit import Counts, RecipeFit
from jtdesk.analysis.data.fitting.recipe_numbers import is_rule
from jtdesk.analysis.data.reversed_effects import reversals
from jtdesk.model.arrays import Floats
from jtdesk.model.case_rows import CaseRows
from jtdesk.model.names import loose
from jtdesk.model.network import Network
from jtdesk.model.node import NodeKey
from jtdesk.model.numeric_states import has_cut_points
from jtdesk.model.recipes.formula.formula import Formula, equation_of
from jtdesk.model.recipes.noisy_max import NoisyMax
from jtdesk.model.recipes.published.lines import figure
from jtdesk.model.recipes.recipe import Recipe
from jtdesk.model.table import table_of
from jtdesk.text.phrases import joined, precise_percent, quoted

GIVEN, REDUNDANT, ZERO = "taken as given", "cannot be told apart", "0 stays 0"


class NumberChange(NamedTuple):
    label: str
    old: float
    new: float
    is_probability: bool
    cases: float
    reason: str = ""
    """Why it was not fitted, if that is not for lack of cases."""

    @property
    def size(self) -> float:
        """As a share of the larger value: for a probability, of its rarer side."""
        larger = max(abs(self.old), abs(self.new))
        if self.is_probability:
            larger = min(larger, 1 - min(self.old, self.new))
        return abs(self.new - self.old) / (larger or 1)

    @property
    def text(self) -> str:
        write = precise_percent if self.is_probability else figure
        for digits in range(3 if self.is_probability else 4, 9):
            if (old := write(self.old, digits)) != (new := write(self.new, digits)):
                return f"{old} → {new}"
        return write(self.old, 6)


class RecipeChange(NamedTuple):
    subject: NodeKey | str
    """A node, or the name of a parameter."""
    label: str
    numbers: list[NumberChange]
    reversals: list[str]

    @property
    def largest(self) -> NumberChange:
        return max(self.numbers, key=lambda each: each.size)

    @property
    def fitted(self) -> list[NumberChange]:
        return [each for each in self.numbers if each.cases or each.old != each.new]


def recipe_changes(
    old: Network, new: Network, fit: RecipeFit, point: Floats, counts: Counts
) -> Iterator[RecipeChange]:
    """Of every recipe that has numbers, and every parameter. `counts` are the file's own."""
    cases, unknowns = fit.quadratic(point, counts)[0].cases * fit.unknowns.is_free, fit.unknowns
    reasons = dict.fromkeys(np.flatnonzero(fit.estimates.is_stuck).tolist(), ZERO)
    reasons |= dict.fromkeys(fit.redundant, REDUNDANT)
    for at in unknowns.named.values():
        reasons.setdefault(at, GIVEN * (at in unknowns.held))
    for was, now in zip(old.parameters, new.parameters, strict=True):
        if (at := unknowns.named.get(loose(was.name), -1)) >= 0:
            own = was.value, now.value, unknowns.numbers[at].is_probability, cases[at]
            label = was.name if was.unit in ("", "%") else f"{was.name} ({was.unit})"
            yield RecipeChange(
                was.name, was.name, [NumberChange(label, *own, reasons.get(at, ""))], []
            )
    for each in (each for each in unknowns.nodes if each.numbers.all):
        key = each.node.key
        before, after = old.family(key), new.family(key)
        typed = [family.node.definition.typed_numbers(family) for family in (before, after)]
        seen = each.numbers.typed_cases({position: cases[at] for at, position in each.own.items()})
        notes = {position: reasons.get(at, "") for at, position in each.own.items()}
        notes |= {at: f"follows {text}" for at, text in each.numbers.expressions.items()}
        listed = zip(before.node.definition.parameters(before), *typed, seen, strict=False)
        numbers = [
            NumberChange(it.label, a, b, it.is_probability, n, notes.get(at, GIVEN * it.is_given))
            for at, (it, a, b, n) in enumerate(listed)
            if not it.is_fixed
        ]
        flipped: list[str] = []
        if key in counts and not (
            equation_of(before) or isinstance(before.node.definition, NoisyMax)
        ):
            rows = counts[key][: before.cell_count].reshape(before.row_count, -1).sum(axis=1)
            flipped += reversals(before, table_of(before), table_of(after), rows)
        yield RecipeChange(key, each.node.label, numbers, flipped)


def unfitted(
    network: Network, free: Collection[NodeKey], changes: list[RecipeChange]
) -> Iterator[str]:
    """Sentences on what the cases bear on, and is left as it is all the same."""
    recipes = [n for n in network.nodes if n.key in free and isinstance(n.definition, Recipe)]
    groups = {
        "their recipes have a mistake": [n for n in recipes if n.definition.problem],
        "their formulas leave nothing to chance": [
            n
            for n in recipes
            if is_rule(n.definition) and n.definition.parameters(network.family(n.key))
        ],
    }
    for why, nodes in groups.items():
        if nodes:
            yield f"Not fitted, as {why}: {joined([quoted(n.label) for n in nodes], 6)}."
    for reason, why in (
        (REDUNDANT, "the cases cannot tell them from another number"),
        (ZERO, "they are 0"),
    ):
        labels = [
            quoted(number.label)
            + ("" if isinstance(each.subject, str) else f" of {quoted(each.label)}")
            for each in changes
            for number in each.numbers
            if number.reason == reason and (isinstance(each.subject, str) or each.subject in free)
        ]
        if labels:
            yield f"Numbers not fitted, as {why}: {joined(labels, 3)}."


def unsettled_curves(fit: RecipeFit, cases: Iterable[CaseRows]) -> Iterator[str]:
    """One cut-point, say, tells only the share above it, which many curves have."""
    nodes = [each.node for key, each in fit.active.items() if key in fit.unsettled]
    nodes = [n for n in nodes if n.definition.uses_measurements and has_cut_points(n)]
    values = (each for block in (cases if nodes else ()) for each in block.values.items())
    measured = {key for key, ranges in values if (ranges[:, 0] == ranges[:, 1]).any()}
    if labels := [
        quoted(node.label) for node in nodes if measured.isdisjoint(fit.uses.get(node.key, ()))
    ]:
        yield (
            f"Intervals alone cannot settle the curves of {joined(labels, 4)}, so the fitted "
            "numbers may be far from the truth. Give the measured values in the file."
        )


def at_zero(fit: RecipeFit, point: Floats, counts: Counts) -> Iterator[str]:
    """On a formula's numbers that only the prior keeps from 0: the curvature equals the pull."""
    slopes, information, *_ = fit.quadratic(point, counts)[0]
    widths = fit.estimates.widths
    is_pressed = (
        fit.estimates.is_log & (point * widths < -1.5) & (information < -1.3 * slopes * widths)
    )
    for each in fit.active.values():
        for at in each.own if isinstance(each.node.definition, Formula) else ():
            if is_pressed[at]:
                yield (
                    f"The cases take {quoted(fit.unknowns.numbers[at].label)} of "
                    f"{quoted(each.node.label)} to 0 or beyond, but a formula's number keeps its "
                    "sign. If it may have the other sign, change that and learn again."
                )
