"""The popups about one node: for its finding, a new arc, a preset of states, or a split."""

import json
from functools import partial

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QWidget

from jtdesk.document.document import Document
from jtdesk.document.editing import states
from jtdesk.document.editing.arcs import connect
from jtdesk.document.editing.states import observe
from jtdesk.model.errors import JtdeskError
from jtdesk.model.findings import Finding, Is, measurement, summary
from jtdesk.model.names import unused
from jtdesk.model.node import NodeKey, StateKey
from jtdesk.model.numeric_states import is_numeric, named_states, number_text, spans, with_unit
from jtdesk.text.typed_states import names_text, read_names, read_number, without_unit
from jtdesk.text.typed_values import is_quantity, plain, read_value
from jtdesk.ui.settings import remember, setting
from jtdesk.ui.widgets.picker import Choice, Picker, fitting

Preset = tuple[str, ...]

_NUMBERS = "Type a number, or a range such as “below 5” or “2 to 8”."
_PRESETS: tuple[Preset, ...] = (
    ("yes", "no"),
    ("present", "absent"),
    ("true", "false"),
    ("faulty", "working"),
    ("low", "high"),
    ("low", "medium", "high"),
    ("very low", "low", "medium", "high", "very high"),
    ("none", "mild", "moderate", "severe"),
)


def pick_state(parent: QWidget, at: QPoint, document: Document, key: NodeKey) -> None:
    """Offer all of a node's states with their beliefs; picking one observes or retracts it."""
    node, finding = document.network.node(key), document.shown_findings.get(key)
    figures = document.answer.figures(node) if document.answer else []
    choices = [
        Choice(state.label, state.key, figures[position] if figures else "")
        for position, state in enumerate(named_states(node))
    ]
    current = 0
    if finding and measurement(finding):
        choices.insert(0, Choice(summary(finding, node), finding, "retract"))
    elif isinstance(finding, Is) and choices:
        current = node.state_positions[finding.state]
        choices[current] = choices[current]._replace(note="retract")

    def offer(typed: str) -> list[Choice]:
        is_number = is_numeric(node) and is_quantity(plain(typed))
        try:
            value = read_value(node, typed) if is_number else None
        except JtdeskError as error:
            return [Choice(str(error), None)]
        if value is None:
            fits = fitting(choices, typed)
            return fits if fits or not node.is_continuous else [Choice(_NUMBERS, None)]
        found = value.finding(node)
        has_state = value.measured is not None and not node.is_continuous
        note = node.state(min(value.states)).label if has_state else ""
        return [Choice(summary(found, node), found, note)]

    def pick(value: Finding | StateKey) -> None:
        if value is finding:
            document.retract([key])
        elif isinstance(value, int) and finding and measurement(finding):
            observe(document, key, Is(value))
        elif isinstance(value, int):
            document.toggle(key, value)
        else:
            observe(document, key, value)

    if node.is_continuous:
        prompt = f"{node.label} in {node.unit}" if node.unit else f"The value of {node.label}"
        Picker(parent, at, prompt, offer, pick, current)
    elif is_numeric(node):
        Picker(parent, at, "Type a measured value or a state", offer, pick, current)
    else:
        Picker(parent, at, "Find a state", choices, pick, current)


def pick_new_arc(
    parent: QWidget, at: QPoint, document: Document, key: NodeKey, is_incoming: bool
) -> None:
    network = document.network
    taken = {key, *(network.node(key).parents if is_incoming else network.children[key])}
    choices = [Choice(node.label, node.key) for node in network.originals if node.key not in taken]

    def add(other: NodeKey) -> None:
        ends = (other, key) if is_incoming else (key, other)
        connect(document, *ends)

    Picker(parent, at, f"Add an arc {'from' if is_incoming else 'to'}", choices, add)


def pick_preset(parent: QWidget, at: QPoint, document: Document, key: NodeKey) -> None:
    present, saved = tuple(s.label for s in document.network.node(key).states), _saved_presets()
    use = partial(states.set_names, document, key)
    choices = [
        Choice(names_text(names), partial(use, names), "yours" if names in saved else "")
        for names in (*saved, *_PRESETS)
    ]
    if present not in _PRESETS:
        is_new = present not in saved
        text = "Save these states as a preset" if is_new else "Forget this preset"
        sign = "bookmark-plus-outline" if is_new else "bookmark-minus-outline"
        choices.append(Choice(text, partial(_keep_preset, present, is_new), icon=sign))

    def offer(typed: str) -> list[Choice]:
        names, found = read_names(typed), fitting(choices, typed)
        if len(names) < 2:
            return found
        own = Choice(names_text(names), partial(use, names), "as typed")
        return [own, *(each for each in found if each.text != own.text)]

    Picker(parent, at, "Pick, or type states with commas", offer, lambda run: run(), width=340)


def pick_split(
    parent: QWidget, at: QPoint, document: Document, key: NodeKey, state: StateKey
) -> None:
    node = document.network.node(key)
    whole = node.state(state)

    def by_name(typed: str) -> list[Choice]:
        name = typed.strip() or unused(whole.label, node.state_names, " ")
        return [Choice(f"Give half of “{whole.label}” to “{name}”", name)]

    def by_edge(typed: str) -> list[Choice]:
        low, high = whole.interval or (0, 0)
        stretches = spans(node)
        middle = sum(stretches[node.state_positions[state]]) / 2 if stretches else low
        if not typed.strip() and not low < middle < high:
            return [Choice(f"Type a number inside “{whole.label}”.", None)]
        try:
            edge = read_number(without_unit(typed, node) or number_text(middle))
        except JtdeskError as error:
            return [Choice(str(error), None)]
        return [Choice(f"Split “{whole.label}” at {with_unit(number_text(edge), node.unit)}", edge)]

    prompt, offer = ("Split at", by_edge) if whole.interval else ("Name the new state", by_name)
    Picker(parent, at, prompt, offer, partial(states.split, document, key, state), width=340)


def _saved_presets() -> list[Preset]:
    try:
        return [tuple(map(str, names)) for names in json.loads(setting("presets", "[]"))]
    except (ValueError, TypeError):
        return []


def _keep_preset(names: Preset, is_kept: bool) -> None:
    others = [each for each in _saved_presets() if each != names]
    remember("presets", json.dumps([names, *others] if is_kept else others))
