"""Probabilities as people type and read them."""

import math
import re
import unicodedata
from enum import Enum
from fractions import Fraction

from jtdesk.model.errors import ModelError
from jtdesk.model.table import RowStatus, Table

_NUMBER = r"((?:\d{1,40}[.,]?\d{0,400}|[.,]\d{1,400})(?:e[-+]?\d{1,3})?)"
_TYPED = re.compile(rf"([-+−]?)\s*{_NUMBER}\s*(?:(%)|[/⁄]\s*{_NUMBER})?", re.IGNORECASE)


class Scale(Enum):
    """How probabilities are shown, and what a bare number means."""

    PERCENT = "Percent"
    PROBABILITY = "Probability"

    def plain(self, probability: float, digits: int = 12) -> str:
        """The number alone. Only a true 0 or 1 looks like one."""
        whole = 100 if self is Scale.PERCENT else 1
        texts = (f"{probability * whole:.{count}g}" for count in range(digits, 17))
        return next((t for t in texts if probability == 1 or float(t) != whole), str(whole))

    def shown(self, probability: float, digits: int = 4) -> str:
        return self.plain(probability, digits) + "%" * (self is Scale.PERCENT)

    def parse(self, text: str) -> Fraction:
        """Read "0.25", "0,25", "25%" or "1/4". Exact, so that a complement is exact too."""
        text = text.strip()
        match = _TYPED.fullmatch(unicodedata.normalize("NFKC", text))
        if match is None:
            example = "25" if self is Scale.PERCENT else "0.25"
            raise ModelError(f"“{text}” is not a number. Type {example}, 25% or 1/4.")
        sign, number, percent, divisor = match.groups()
        value = Fraction(number.replace(",", "."))
        if divisor is not None:
            if not (by := Fraction(divisor.replace(",", "."))):
                raise ModelError(f"“{text}” divides by zero.")
            value /= by
        elif percent or self is Scale.PERCENT:
            value /= 100
        if value and sign in ("-", "−"):
            raise ModelError(f"“{text}” is negative, which a probability cannot be.")
        if value > 1:
            if self is Scale.PERCENT or percent or divisor:
                raise ModelError(f"“{text}” is more than 100%.")
            raise ModelError(f"“{text}” is more than 1. For a percentage, add a % sign.")
        return value


def cells_of(table: Table, row: int) -> tuple[float, ...]:
    """The row as the user left it: its draft, if it has one."""
    return table.drafts.get(row) or tuple(table.probabilities[row].tolist())


def row_with(table: Table, row: int, column: int, value: Fraction) -> list[float]:
    """The row after typing one cell. Of two states, the other follows."""
    cells = list(cells_of(table, row))
    if len(cells) == 2:
        cells[1 - column] = float(1 - value)
    elif table.status[row] == RowStatus.UNFILLED and row not in table.drafts:
        # The placeholders were never the user's numbers, so they must not count towards 1.
        cells = [0.0] * len(cells)
    cells[column] = float(value)
    return cells


def normalised(cells: tuple[float, ...]) -> list[float]:
    total = math.fsum(cells)
    if total == 0:
        raise ModelError("A row of zeros cannot be scaled to 1. Type a number into it.")
    return [cell / total for cell in cells]
