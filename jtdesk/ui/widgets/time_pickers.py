"""The popups that make time: for the steps and their name, and for an arc from the step before."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QWidget

from jtdesk.document.document import Document
from jtdesk.document.editing.time import connect_delayed, set_time
from jtdesk.document.selection import Arc
from jtdesk.model import limits
from jtdesk.model.errors import JtdeskError
from jtdesk.model.node import Clone, NodeKey, NodeKind
from jtdesk.model.timeline import Timeline
from jtdesk.text.phrases import counted
from jtdesk.ui.widgets.picker import Choice, Picker

_PROMPT = "How many steps? Such as: 24 months"
_USUAL = Timeline(12, "month"), Timeline(30, "day"), Timeline(24, "hour"), Timeline(10, "year")
_PLURAL = re.compile(r"((?<=ch|sh|ss)es|(?<=\w[^\Wsui])s)$")
_TYPED = re.compile(r"(\d{1,3}(?:,\d{3}){1,3}|\d{1,12})\s*([^\W\d][^\d]{0,29})?")


def timeline_choices(old: Timeline | None, typed: str) -> list[Choice]:
    """A bare number keeps the steps' name."""
    if not typed.strip():
        return [_choice(each) for each in ([old] if old else _USUAL)]
    if (found := _TYPED.fullmatch(typed.strip())) is None:
        return [Choice("Type a whole number and what a step is called, such as “24 months”.", None)]
    new = replace(old or Timeline(0), steps=int(found[1].replace(",", "")))
    try:
        limits.check_step_count(new.steps)
    except JtdeskError as error:
        return [Choice(str(error), None)]
    return [_choice(replace(new, unit=_PLURAL.sub("", found[2])) if found[2] else new)]


def _choice(timeline: Timeline) -> Choice:
    span = f"{timeline.text(0)} to {timeline.text(timeline.steps - 1)}"
    return Choice(counted(timeline.steps, "step"), timeline, span)


def with_timeline(
    parent: QWidget, at: QPoint, document: Document, then: Callable[[Timeline], object]
) -> None:
    """Go on with the model's steps, or ask for some."""
    if (timeline := document.network.timeline) is not None:
        then(timeline)
    else:
        Picker(parent, at, _PROMPT, partial(timeline_choices, None), then, width=340)


def pick_steps(parent: QWidget, at: QPoint, document: Document) -> None:
    old = document.network.timeline

    def offer(typed: str) -> list[Choice]:
        removal = [Choice("Remove time", False, f"keeps only {old.text(0)}")] if old else []
        is_removal = "remove time".startswith(typed.strip().casefold())
        return timeline_choices(old, typed) + removal * is_removal

    Picker(parent, at, _PROMPT, offer, lambda new: set_time(document, new or None), width=340)


def add_delayed(parent: QWidget, at: QPoint, document: Document, arc: Arc) -> None:
    with_timeline(parent, at, document, partial(connect_delayed, document, arc))


def pick_delayed_arc(parent: QWidget, at: QPoint, document: Document, key: NodeKey) -> None:
    network = document.network
    taken = {node.clone for node in network.family(key).parents}
    choices = [
        Choice(node.label, (node.key, key), "itself" if node.key == key else "")
        for node in sorted(network.originals, key=lambda node: node.key != key)
        if not (node.is_static or node.kind is NodeKind.UTILITY or Clone(node.key, -1) in taken)
    ]
    prompt = f"Which node of the {(network.timeline or Timeline(1)).when(-1)}?"
    Picker(parent, at, prompt, choices, partial(add_delayed, parent, at, document))
