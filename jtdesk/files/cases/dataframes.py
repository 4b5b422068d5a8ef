"""Cases that a program holds: a pandas DataFrame, or a list with a dictionary for each case."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from numbers import Integral, Real
from typing import Any

from jtdesk.files.cases.cells import Cell, CellTable, Row, Rows
from jtdesk.model.errors import JtdeskError

_ROWS_AT_ONCE = 5_000


def frame_table(frame: Any) -> CellTable:
    """pandas is not imported: a DataFrame is known by what it can do."""
    if hasattr(frame, "iloc") and hasattr(frame, "columns"):
        headings, rows = list(frame.columns), partial(_frame_rows, frame)
    elif isinstance(frame, list) and all(isinstance(each, Mapping) for each in frame):
        headings = list(dict.fromkeys(heading for each in frame for heading in each))
        rows = partial(_listed_rows, frame, headings)
    else:
        raise JtdeskError(
            "The cases must be a file's path, a pandas DataFrame or a list of dictionaries, "
            f"not a {type(frame).__name__}."
        )

    def all_rows(tell: Callable[[float], None]) -> Rows:
        yield [str(heading) for heading in headings]
        yield from rows()

    return CellTable(all_rows, is_bare=True)


def _listed_rows(cases: Sequence[Mapping[Any, object]], headings: list[Any]) -> Iterator[Row]:
    return ([cell_of(case.get(heading)) for heading in headings] for case in cases)


def _frame_rows(frame: Any) -> Iterator[Row]:
    for start in range(0, len(frame), _ROWS_AT_ONCE):
        part = frame.iloc[start : start + _ROWS_AT_ONCE]
        yield from zip(*(_cells(column) for _, column in part.items()), strict=True)


def _cells(column: Any) -> list[Cell]:
    values, is_missing = column.tolist(), column.isna().tolist()
    if str(column.dtype).lower() in ("float16", "float32"):
        # Widened as it is, 37.3 would fall just below a cut-point at 37.3.
        values = column.to_numpy(str(column.dtype).lower(), na_value=math.nan).astype(str)
        values = values.astype(float).tolist()
    return ["" if gone else cell_of(value) for value, gone in zip(values, is_missing, strict=True)]


def cell_of(value: object) -> Cell:
    if isinstance(value, str):
        return value
    if isinstance(value, Real) and not isinstance(value, bool):
        if isinstance(value, Integral):
            return int(value) if abs(int(value)) < 10**15 else str(value)
        number = float(value)
        return number if math.isfinite(number) else "" if math.isnan(number) else str(number)
    return "" if value is None else str(value)
