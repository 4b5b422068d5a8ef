"""Advice on formulas whose tables are only approximate."""

from jtdesk.analysis.problems.problem import Kind, Problem, Subject
from jtdesk.model.recipes.formula.formula import Formula, Worked

APPROXIMATE = Kind(
    "approximate-formula",
    "Formulas with an approximate table",
    "If that is too much, work out a part of the formula in a node of its own.",
)
_LEAST_ERROR_TOLD = 0.00005


def approximation(worked: Worked) -> str:
    """A sentence on how far the table can be off, or nothing if that would hardly show."""
    if worked.error < _LEAST_ERROR_TOLD:
        return ""
    return f"Approximate: a number can be off by about {float(f'{worked.error:.0e}') * 100:g}%."


def approximate_table(subject: Subject) -> Problem | None:
    family = subject.family
    if not isinstance(formula := family.node.definition, Formula):
        return None
    text = approximation(formula.worked(family))
    return Problem(APPROXIMATE, family.node.key, text) if text else None
