"""A formula's rows given measurements of its parents, of its own node, or of both."""

from contextlib import suppress

import numpy as np

from jtdesk.model.arrays import Floats
from jtdesk.model.measurements import MeasuredTable, Measurements, fill_far_tails
from jtdesk.model.node import Family
from jtdesk.model.numeric_states import holder, spans, spans_within
from jtdesk.model.progress import Progress
from jtdesk.model.recipes.formula.averaging import Averaging
from jtdesk.model.recipes.formula.conditional_distribution import Conditional, scaled_table
from jtdesk.model.recipes.formula.density import Density, Likelihoods
from jtdesk.model.recipes.formula.distributions import DISTRIBUTIONS
from jtdesk.model.recipes.formula.equation import Equation
from jtdesk.model.recipes.formula.evaluation import Evaluation
from jtdesk.model.recipes.formula.tokens import FormulaError
from jtdesk.model.recipes.formula.type_checking import OWN_STATE, PARENT

_MOST_MENDED = 1_000_000


def relevant(evaluation: Evaluation, family: Family, measurements: Measurements) -> Measurements:
    """Those that tell this formula more than the states do."""
    program, node = evaluation.program, family.node
    keys = [step.parent for step in program if step.name == PARENT]
    own = measurements.get(node.key)
    if own is not None and all(step.name != OWN_STATE for step in program) and spans(node):
        if not own.is_value:
            keys += [node.key] if any(state.interval for state in node.states) else []
        elif any(step.name in DISTRIBUTIONS for step in program):
            state = holder(node, own.low)
            interval = None if state is None else node.state(state).interval
            keys += [node.key] if interval and interval[0] < interval[1] else []
    return {key: measurements[key] for key in keys if key in measurements}


def table_cells(evaluation: Evaluation, masses: Floats, family: Family) -> Floats:
    """An average over a parent's interval is an estimate, so its zeros stay."""
    cells = evaluation.as_table(masses, family)
    if evaluation.varying or cells.size > _MOST_MENDED or cells.all():
        return cells
    with suppress(FormulaError):  # Too long for an equation.
        equation = Equation(evaluation.program, evaluation.scales, evaluation.if_true)
        return Conditional(family, equation, {}).without_underflow(cells, family.parents)
    return cells


def measured_table(
    evaluation: Evaluation, family: Family, measurements: Measurements, progress: Progress
) -> MeasuredTable:
    """`measurements` are the `relevant` ones. Raises FormulaError."""
    node, program = family.node, evaluation.program
    scales, if_true = dict(evaluation.scales), evaluation.if_true
    for parent in family.parents:
        if parent.key in measurements:
            narrowed = spans_within(parent, measurements[parent.key])
            scales[parent.key] = dict(zip(parent.state_keys, narrowed, strict=True))
    own, stretches = measurements.get(node.key), spans(node)

    def at_value(value: float) -> tuple[int, Likelihoods] | None:
        """The position of its state, and the likelihoods of the table's rows."""
        if stretches is None or (state := holder(node, value)) is None:
            return None
        low, high = stretches[position := node.state_positions[state]]
        width = np.array([high - low or 1.0])
        density = Density(program, scales, if_true, np.array([value]), width)
        if (found := density.likelihoods(progress)) is None:
            return None
        return position, found._replace(rows=found.rows[evaluation.table_rows(family)])

    def logs_at(value: float) -> tuple[int, Floats] | None:
        found = at_value(value)
        return found and (found[0], np.log(found[1].rows) + found[1].log_scale)

    if own is not None and own.is_value:
        if exact := at_value(own.low):
            rows, log_scale, is_density = exact[1]
            # The finding rules out the other states, so what their cells hold does not matter.
            return MeasuredTable(rows.repeat(len(node.states)), True, log_scale, is_density)
        own = None
    evaluated = Evaluation(program, scales, if_true, own)
    masses = Averaging(evaluated, progress).averages().rows
    if own is None:
        return MeasuredTable(np.ravel(table_cells(evaluated, masses, family)))
    if (cells := evaluation.as_table(masses, family)).any(axis=1).all():
        return MeasuredTable(np.ravel(cells), True)
    with np.errstate(all="ignore"):
        fill_far_tails(logs := np.log(cells), own, logs_at)
    return scaled_table(logs, False)
