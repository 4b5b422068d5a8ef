"""Findings that would speak for a parent's state where they spoke against it, or the reverse."""

from collections.abc import Iterator

import numpy as np

from jtdesk.model.arrays import Floats
from jtdesk.model.node import Family, Node
from jtdesk.model.state_meanings import present_states
from jtdesk.model.table import RowStatus, Table

_LEAST_RATIO = 1.1
"""A likelihood ratio nearer to 1 points nowhere."""
_LEAST_SWING = 2
"""The factor by which it must change."""
_LEAST_EVIDENCE = 10_000
"""How much likelier the new numbers must make the cases. A model has hundreds of findings, and
with less, chance alone would turn some of them."""


def reversals(family: Family, old: Table, new: Table, cases: Floats) -> Iterator[str]:
    """A sentence on the clearest for each parent. Other parents' states weigh by their cases."""
    # No part of the table holds more evidence than the whole, which is quick to work out.
    ratios = new.probabilities.clip(1e-300) / old.probabilities.clip(1e-300)
    if cases @ (new.probabilities * np.log(ratios)).sum(axis=1) < np.log(_LEAST_EVIDENCE):
        return
    findings = _of_interest(family.node)
    for axis, parent in enumerate(family.parents):
        shape = int(np.prod(family.parent_sizes[:axis])), len(parent.states), -1
        is_filled = (old.status != RowStatus.UNFILLED).reshape(shape).all(axis=1)
        counts = cases.reshape(shape) * is_filled[:, None]
        if len(parent.states) < 2 or not findings or not counts.any():
            continue
        subjects, weights = _of_interest(parent), counts.sum(axis=1)
        chosen = np.ix_(subjects, findings)
        before, after = (_log_ratios(table, weights)[chosen] for table in (old, new))
        is_reversed = (before * after < 0) & (np.abs(after - before) >= np.log(_LEAST_SWING))
        is_reversed &= _log_evidence(old, new, counts)[chosen] >= np.log(_LEAST_EVIDENCE)
        clarity = np.where(is_reversed, np.minimum(np.abs(before), np.abs(after)), 0)
        if clarity.max() > np.log(_LEAST_RATIO):
            row, column = np.unravel_index(clarity.argmax(), clarity.shape)
            finding, subject = (
                f"“{node.label} = {node.states[at].label}”"
                for node, at in ((family.node, findings[column]), (parent, subjects[row]))
            )
            was, now = ("more", "less") if before[row, column] > 0 else ("less", "more")
            yield f"{finding} made {subject} {was} likely, and would now make it {now} likely."


def _of_interest(node: Node) -> list[int]:
    """Positions. Of two states, one tells all."""
    if len(node.states) != 2:
        return list(range(len(node.states)))
    causes = [state.key for state in node.cause_states]
    return [node.state_positions[(causes or present_states(node))[0]]]


def _log_ratios(table: Table, weights: Floats) -> Floats:
    """For each state of the parent, how much likelier it makes each finding than the others do."""
    (before, after), states = weights.shape, table.probabilities.shape[1]
    rows = table.probabilities.reshape(before, -1, after, states)
    given = np.einsum("ab,apbs->ps", weights / weights.sum(), rows) + 1e-12
    ratios: Floats = np.log(given * (len(given) - 1) / (given.sum(axis=0) - given))
    return ratios


def _log_evidence(old: Table, new: Table, cases: Floats) -> Floats:
    """For each state of the parent and each finding, the log likelihood ratio of new to old.

    It is that of a 2 × 2 table: this state or another, against this finding or another.
    """

    def expected_counts(table: Table) -> Floats:
        own = np.einsum("apb,apbs->ps", cases, table.probabilities.reshape(*cases.shape, -1))
        sides = np.array([own, own.sum(axis=0) - own])
        return np.array([sides, sides.sum(axis=2, keepdims=True) - sides]).clip(1e-12)

    before, after = expected_counts(old), expected_counts(new)
    return np.asarray((after * np.log(after / before)).sum(axis=(0, 1)))
