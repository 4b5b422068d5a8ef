"""What a model remembers of its sheet, so that a revision can be told from edits made by hand."""

import json
from dataclasses import dataclass, field
from typing import Any

from jtdesk.files.sheets.content import Choices, Entry, Role, Shape, Unit
from jtdesk.model.node import NodeKey


@dataclass
class Record:
    entries: dict[str, Entry] = field(default_factory=dict)
    keys: dict[str, NodeKey] = field(default_factory=dict)
    """The node that each entry became."""
    choices: Choices = field(default_factory=Choices)
    hours: float | None = None

    def text(self) -> str:
        """For `Network.sheet`."""
        choices = self.choices
        content = {
            "entries": {
                name: [self.keys[name], entry.is_fault, _named(entry.values), entry.strengths]
                for name, entry in self.entries.items()
            },
            "hours": self.hours,
            "shape": choices.shape and choices.shape.name,
            "columns": {heading: role.name for heading, role in choices.columns.items()},
            "rows": {heading: role.name for heading, role in choices.rows.items()},
            "units": {role.name: unit.name for role, unit in choices.units.items()},
            "words": _named(choices.words),
            "periods": _named(choices.periods),
        }
        return json.dumps(content, separators=(",", ":"))


def _named(values: dict[Role, Any]) -> dict[str, Any]:
    return {role.name: value for role, value in values.items()}


def read_record(text: str) -> Record:
    """An empty one if there is none, or if it is damaged. An update then removes nothing."""
    try:
        content = json.loads(text)
        choices = Choices(
            shape=Shape[content["shape"]] if content["shape"] else None,
            columns={heading: Role[name] for heading, name in content["columns"].items()},
            rows={heading: Role[name] for heading, name in content["rows"].items()},
            units={Role[role]: Unit[name] for role, name in content["units"].items()},
            words={
                Role[role]: {word: _within(number, 0, 1) for word, number in words.items()}
                for role, words in content["words"].items()
            },
            periods={Role[r]: _within(n, 1e-9, 1e30) for r, n in content["periods"].items()},
        )
        hours = content["hours"] and _within(content["hours"], 0, 1e30)
        record = Record(choices=choices, hours=hours)
        for name, (key, is_fault, values, strengths) in content["entries"].items():
            by_role = {Role[role]: value for role, value in values.items()}
            record.entries[name] = Entry(bool(is_fault), by_role, dict(strengths))
            record.keys[name] = int(key)
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError):
        return Record()
    return record


def _within(number: float, low: float, high: float) -> float:
    if not low <= number <= high:
        raise ValueError(number)
    return number
