"""A table worked out from a formula over the parents."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

from jtdesk.model.errors import FindingError, ModelError
from jtdesk.model.measurements import MeasuredTable, Measurements
from jtdesk.model.node import Family, FamilyChange, KeyMap, StateKey
from jtdesk.model.progress import UNWATCHED, Progress
from jtdesk.model.recipes.example_numbers import NumberGroup, WithExamples
from jtdesk.model.recipes.formula.averaging import MOST_WORK, TOO_MUCH_WORK, Averaging, least_work
from jtdesk.model.recipes.formula.equation import Equation
from jtdesk.model.recipes.formula.error_hints import with_decimal_points
from jtdesk.model.recipes.formula.evaluation import Evaluation
from jtdesk.model.recipes.formula.family_defaults import example_text, true_state
from jtdesk.model.recipes.formula.formula_text import FormulaText, bound_with_scales
from jtdesk.model.recipes.formula.measured import measured_table, relevant, table_cells
from jtdesk.model.recipes.formula.scales import has_numbers, is_continuous
from jtdesk.model.recipes.formula.tokens import OWN, UNBOUND, FormulaError, split
from jtdesk.model.recipes.formula.type_checking import OWN_STATE, compile_tokens, results
from jtdesk.model.recipes.recipe import Explanation, Percent, as_the_original, remembered, unfilled
from jtdesk.model.regrouping import Regrouping
from jtdesk.model.table import Table

_QUICK_WORK = 20_000_000
_KEPT_MEASURED_CELLS = 200_000
_LEAST_ERROR_TOLD = 0.00005
_NO_CHANCE = (
    "The result is a chance, so it must lie between 0 and 1. Write 30% or 0.3, cap a product with "
    "min(1, …), or turn log odds into a chance with logistic(…)."
)


@dataclass(frozen=True)
class FormulaTable:
    table: Table
    fault: FormulaError | None = None
    outside: float = 0.0
    """The largest share of a row that fell outside the states, and counts as the nearest one."""
    error: float = 0.0
    """An estimate of how far a cell can be off, from averaging over the parents' intervals."""

    @property
    def approximation(self) -> str:
        if self.error < _LEAST_ERROR_TOLD:
            return ""
        return f"Approximate: a number can be off by about {float(f'{self.error:.0e}') * 100:g}%."


@dataclass(frozen=True)
class Formula(FormulaText, WithExamples):
    name, noun = "Formula", "a formula"
    uses_measurements = True

    if_true: StateKey
    """What "true" means in a node of two states without numbers."""

    @staticmethod
    def written(text: str, family: Family) -> Formula:
        """Any text is taken. One that cannot be used has a `problem`."""
        old = family.node.definition
        if_true = old.if_true if isinstance(old, Formula) and old.gives_verdicts else None
        tokens = split(with_decimal_points(text))
        if_true = true_state(family) if if_true is None else if_true
        return Formula(*bound_with_scales(tokens, family), if_true)

    @classmethod
    def for_family(cls, family: Family) -> Formula:
        return Formula.written(example_text(family), family).as_example()

    @classmethod
    def suits(cls, family: Family) -> bool:
        return family.node.kind is cls.kind

    def parts(self) -> list[NumberGroup]:
        return ["words"]  # The name under which files store the tokens.

    @cached_property
    def _checked(self) -> Evaluation | Equation | FormulaError:
        try:
            program = compile_tokens(self.tokens, self.scales, self.if_true)
            if any(map(is_continuous, self.scales.values())):
                return Equation(program, self.scales, self.if_true)
            evaluation = Evaluation(program, self.scales, self.if_true)
        except FormulaError as fault:
            return fault.with_traceback(None)
        if least_work(evaluation) > MOST_WORK:
            return FormulaError(TOO_MUCH_WORK)
        return evaluation

    @cached_property
    def _quick_fault(self) -> FormulaError | None:
        if isinstance(self._checked, FormulaError):
            return self._checked
        try:
            self._checked.spot_check()
        except FormulaError as fault:
            return fault.with_traceback(None)
        return None

    @property
    def is_slow(self) -> bool:
        """Whether working out the table may take more than about a second."""
        return self._has_table and least_work(self._evaluation) > _QUICK_WORK

    @property
    def _has_table(self) -> bool:
        return self.problem is None and self.equation is None

    @property
    def equation(self) -> Equation | None:
        """What takes the place of a table where the node or a parent named is continuous."""
        return self._checked if isinstance(self._checked, Equation) else None

    def as_formula(self, family: Family) -> Formula:
        return self

    @property
    def _evaluation(self) -> Evaluation:
        assert isinstance(self._checked, Evaluation)
        return self._checked

    @property
    def gives_verdicts(self) -> bool:
        """Whether `if_true` is in use."""
        evaluation = self._checked
        return (
            not isinstance(evaluation, FormulaError)
            and not has_numbers(self.scales[OWN])
            and any(part.name != OWN_STATE for part in results(evaluation.program))
        )

    @property
    def is_bare_chance(self) -> bool:
        """Whether its result is taken as the chance of `if_true`."""
        program = [] if isinstance(self._checked, FormulaError) else self._checked.program
        return (
            len(program) > 1
            and program[-1].name == "bernoulli"
            and program[-1].span == program[-2].span
        )

    def _in_table(self, fault: FormulaError, family: Family) -> FormulaError:
        row = None if fault.row is None else self._table_row(fault.row, family)
        is_of_result = self.is_bare_chance and "needs a chance" in str(fault)
        return FormulaError(_NO_CHANCE if is_of_result else str(fault), fault.span, row)

    def _table_row(self, row: int, family: Family) -> int:
        """The table's first row for a row of the evaluation."""
        evaluation, given, result = self._evaluation, {}, 0
        for key, size in zip(evaluation.parents[::-1], evaluation.sizes[::-1], strict=True):
            row, rank = divmod(row, size)
            given[key] = evaluation.states[key][rank]
        for parent in family.parents:
            position = parent.state_positions[given[parent.key]] if parent.key in given else 0
            result = result * len(parent.states) + position
        return result

    @as_the_original
    @remembered
    def worked(self, family: Family, progress: Progress = UNWATCHED) -> FormulaTable:
        """The table and what there is to tell about it. This can take seconds."""
        family.check_size()
        if not self._has_table:
            return FormulaTable(unfilled(family), self.fault(family))
        evaluation = self._evaluation
        try:
            masses, outside, error = Averaging(evaluation, progress).averages()
        except FormulaError as fault:
            return FormulaTable(unfilled(family), self._in_table(fault, family))
        table = Table.of(table_cells(evaluation, masses, family))
        return FormulaTable(table, None, min(float(outside.max()), 1), error)

    def watched_table(self, family: Family, progress: Progress) -> Table:
        self.worked(family, progress)
        return self.table(family)

    @remembered
    def _measured_tables(self, family: Family) -> dict[object, MeasuredTable]:
        return {}

    def measured(
        self, family: Family, measurements: Measurements, progress: Progress
    ) -> MeasuredTable | None:
        if not self._has_table or not (used := relevant(self._evaluation, family, measurements)):
            return None
        kept, key = self._measured_tables(family), tuple(used.items())
        if (table := kept.get(key)) is None:
            try:
                table = measured_table(self._evaluation, family, used, progress)
            except FormulaError as fault:
                nodes = (each for each in (*family.parents, family.node) if each.key in used)
                names = " and ".join(f"“{each.label}”" for each in nodes)
                part = self.text(family)[self.place(fault, family)]
                raise FindingError(
                    f"The formula of “{family.node.label}” fails for what was entered for {names}. "
                    + (f"{fault} (At “{part[:60]}”.)" if part else str(fault))
                ) from None
            if len(kept) * max(table.cells.size, 50) > _KEPT_MEASURED_CELLS:
                kept.clear()
            kept[key] = table
        return table

    def approximation(self, family: Family) -> str:
        return self.worked(family).approximation

    def explain(self, family: Family, percent: Percent) -> Explanation:
        return Explanation(self.approximation(family))

    def table(self, family: Family) -> Table:
        """Raises ModelError for a fault that `problem` missed, since nothing marks that one."""
        worked = self.worked(family)
        if (fault := worked.fault) is not None and self.problem is None:
            where = (
                f"“{family.node.label}”" if fault.row is None else family.describe_row(fault.row)
            )
            part = self.text(family)[self.place(fault, family)]
            at = f" at “{part}”" if part else ""
            raise ModelError(f"The formula of {where} fails{at}. {fault}")
        return worked.table

    def follow(self, change: FamilyChange) -> Formula:
        """A name whose parent or state has gone stays in the text, and binds again if it can."""
        change.new.check_size()
        tokens = self._followed_tokens(change)
        is_kept = self.if_true in change.new.node.state_positions
        bound = bound_with_scales(tokens, change.new, self.ones)
        result = Formula(*bound, self.if_true if is_kept else UNBOUND, examples=self.examples)
        return self if result == self else result

    def is_unaffected_by(self, change: FamilyChange, regrouping: Regrouping) -> bool:
        """A formula about a quantity says the same however the quantity is cut into intervals."""
        key = OWN if regrouping.is_own(change) else regrouping.old.key
        names_a_state = any(token.node == key and token.state != UNBOUND for token in self.tokens)
        return not names_a_state and all(state.interval for state in regrouping.new.states)

    def remap(self, keys: KeyMap) -> Formula:
        return replace(FormulaText.remap(self, keys), if_true=keys.own_state(self.if_true))

    def validate(self, family: Family) -> None:
        super().validate(family)
        family.check_size()
        self._validate_tokens(family)


def equation_of(family: Family) -> Equation | None:
    """None where the node has a table: it is not continuous, and uses no such parent's number."""
    if not any(each.is_continuous for each in (family.node, *family.parents)):
        return None
    formula = family.node.definition.as_formula(family)
    return formula.equation if isinstance(formula, Formula) else None
