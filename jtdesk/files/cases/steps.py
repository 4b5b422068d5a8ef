"""Finding the steps of a model with time in a file's headings.

A *wide* file has a column for each node and step. A *long* one has a row for each step, with a
column that gives the step, and one that says which machine or patient (the *sequence*) it is of.
"""

import re
from collections.abc import Sequence

from jtdesk.files.cases.name_matching import loose, node_names
from jtdesk.model.address import address_of
from jtdesk.model.network import Network
from jtdesk.model.node import NodeKey

EARLIEST, EACH = "earliest", "each"
"""What step 0 can be in a long file, besides a number: the file's first, or each sequence's."""

_STEPS = r"(time ?)?step|time|t|slice|period"
_UNITS = r"year|quarter|month|week|day|hour|minute|visit|cycle|round|wave"
_SUBJECTS = re.compile(
    r"(machine|patient|subject|person|participant|unit|asset|device|engine|pump|vehicle|site|plot"
    r"|animal|sequence|series|serial|case)( ?(id|no\.?|nr\.?|number|code|name))?"
)
_IDENTIFIERS = re.compile(r"(?!visit|row|record)(.* )?(id|mrn)|idnum|name")


class NodeHeadings:
    """Finds the nodes that a heading names: by address if it has a step, and else by key."""

    def __init__(self, unrolled: Network, first_step: int) -> None:
        self._unrolled, self._first = unrolled, first_step
        self._model = model = unrolled.template or unrolled
        self._nodes = model.originals
        self._names = node_names(self._nodes)
        unit = re.escape(model.timeline.unit) if model.timeline else ""
        self._stepped = re.compile(
            rf"(.+?)(?:(?:[\s_.@(\[,-]+(?:{unit}|step|t))?[\s_.@(\[-]*)(\d{{1,9}})[)\]]?", re.I
        )

    def find(self, heading: str) -> list[NodeKey]:
        if self._model.timeline and heading.endswith("@-1"):
            return [node.key for node in [self._unrolled.by_name.get(heading)] if node]
        if found := self._names.find(heading):
            return [self._nodes[at].key for at in found]
        keys, step = self._with_step(heading)
        return [address_of(key, step) for key in keys if step >= 0]

    def problem(self, heading: str) -> str:
        """If it names a step that the model lacks."""
        keys, step = ([], 0) if self._names.find(heading) else self._with_step(heading)
        timeline = self._model.timeline
        if not (keys and timeline) or 0 <= step < timeline.steps or heading.endswith("@-1"):
            return ""
        return (
            f"is for {timeline.text(step)}, but the model runs from {timeline.text(0)} to "
            f"{timeline.steps - 1}. Give it more steps, or say which is the file's first step"
        )

    def _with_step(self, heading: str) -> tuple[list[NodeKey], int]:
        if not (self._model.timeline and (match := self._stepped.fullmatch(heading.strip()[:200]))):
            return [], 0
        nodes = (self._nodes[at] for at in self._names.find(match[1]))
        return [node.key for node in nodes if not node.is_static], int(match[2]) - self._first


def step_heading(labels: Sequence[str], unit: str) -> str | None:
    """Another unit than the model's will do only if the model names none."""
    words = [re.escape(loose(unit)), _STEPS, *[_UNITS] * (unit == "step")]
    patterns = (re.compile(rf"({each})s?( ?(no\.?|nr\.?|number|index))?") for each in words)
    return _only(labels, *patterns)


def sequence_heading(labels: Sequence[str]) -> str | None:
    return _only(labels, _SUBJECTS, _IDENTIFIERS, re.compile(".*"))


def _only(labels: Sequence[str], *patterns: re.Pattern[str]) -> str | None:
    """The label that fits the first pattern that any fits, unless it has a rival."""
    fitting = ([each for each in labels if it.fullmatch(loose(each))] for it in patterns)
    found = next(filter(None, fitting), [])
    return found[0] if len(found) == 1 else None
