"""Corrections as commands and programs give them: by the identifiers of nodes and states."""

from collections.abc import Iterable, Mapping, Sequence, Set
from typing import Any

from jtdesk.files.cases.cells import text_of
from jtdesk.files.cases.columns import FAULT, SEQUENCE, STEP, UNUSED, WEIGHTS, Corrections
from jtdesk.files.cases.dataframes import cell_of
from jtdesk.files.cases.kept_matching import Answer
from jtdesk.files.cases.name_matching import cause_names
from jtdesk.files.cases.reader import CaseFile
from jtdesk.files.cases.steps import EACH, EARLIEST
from jtdesk.model.errors import FileError, FindingError
from jtdesk.model.named_findings import is_list, node_named, state_named
from jtdesk.model.network import Network
from jtdesk.model.node import Node

_MARKS = {"point": ".", "comma": ",", None: ""}


def corrected_file(
    source: Any,
    network: Network,
    *,
    column: Sequence[tuple[str, str]] = (),
    ignore: Sequence[str] = (),
    value: Sequence[tuple[str, str, str]] = (),
    missing: Sequence[str] = (),
    weights: str | None = None,
    fault: str | None = None,
    fault_value: Sequence[tuple[str, str]] = (),
    sequence: str | None = None,
    step: str | None = None,
    first_step: int | str | None = None,
    decimal: str | None = None,
    sheet: str | None = None,
    cases_encoding: str | None = None,
) -> CaseFile:
    """The keywords are the commands' options."""
    model = network.template or network
    if not model.timeline and (sequence, step, first_step) != (None, None, None):
        raise FileError("The model has no time, so its cases have no sequences or steps.")
    if first_step not in (None, EARLIEST, EACH):
        if not str(first_step).isdecimal():
            raise FileError(
                f"The first step is a whole number, “{EARLIEST}” or “{EACH}”, not “{first_step}”."
            )
        first_step = int(str(first_step))

    def named(name: str) -> Node:
        """With or without a step."""
        node = model.by_name.get(name)
        return node if node and not node.clone else node_named(network, name)

    columns = {heading: named(name).key for heading, name in column}
    columns |= dict.fromkeys(ignore, UNUSED)
    others = (weights, WEIGHTS), (fault, FAULT), (sequence, SEQUENCE), (step, STEP)
    columns |= {heading: use for heading, use in others if heading}
    values: dict[int, dict[str, Answer]] = {}
    for name, text, state in value:
        node = named(name)
        values.setdefault(model.locate(node.key)[0], {})[text.strip()] = state_named(node, state)
    for text, name in fault_value:
        causes, names = cause_names(model)
        if len(found := names.find(name)) != 1 and name != "none":
            raise FindingError(f"“{name}” is not one of the model's causes, nor “none”.")
        values.setdefault(FAULT, {})[text.strip()] = causes[found[0]] if len(found) == 1 else ()
    if decimal not in _MARKS:
        raise FileError(f"The decimal mark must be “point” or “comma”, not “{decimal}”.")
    given = Corrections(
        columns, values, tuple(missing), _MARKS[decimal], sheet or "", cases_encoding, first_step
    )
    file = CaseFile(source, network, given)
    labels = [each.label for each in file.columns]
    if unknown := [heading for heading in columns if heading not in labels]:
        raise FileError(
            f"{file.name} has no column “{unknown[0]}”. It has: {', '.join(labels[:40])}."
        )
    return file


def as_options(
    columns: Mapping[object, str] | None = None,
    ignore: Iterable[object] = (),
    values: Mapping[str, Mapping[object, str]] | None = None,
    missing: Iterable[object] = (),
    fault_values: Mapping[object, str] | None = None,
    encoding: str | None = None,
    **others: str | None,
) -> dict[str, Any]:
    """Python's keywords as those of `corrected_file`. A cell may be a number or a truth value."""

    def text(cell: object) -> str:
        return text_of(cell_of(cell))

    def texts(cells: object) -> list[str]:
        return list(map(text, cells if is_list(cells) or isinstance(cells, Set) else [cells]))

    if unknown := others.keys() - {
        "weights",
        "fault",
        "decimal",
        "sheet",
        "sequence",
        "step",
        "first_step",
    }:
        raise TypeError(f"There is no keyword argument {min(unknown)!r}.")
    pairs = ((node, *pair) for node, own in (values or {}).items() for pair in own.items())
    return others | {
        "column": [(text(heading), node) for heading, node in (columns or {}).items()],
        "ignore": texts(ignore),
        "value": [(node, text(cell), state) for node, cell, state in pairs],
        "missing": texts(missing),
        "fault_value": [(text(cell), cause) for cell, cause in (fault_values or {}).items()],
        "cases_encoding": encoding,
    }
