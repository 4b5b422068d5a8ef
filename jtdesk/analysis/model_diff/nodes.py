"""What differs in one node of two models that share their keys."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from jtdesk.analysis.model_diff.rows import ChangedRows, are_laid_out_alike, changed_rows
from jtdesk.analysis.model_diff.wording import quoted, reworded, shift
from jtdesk.model.edits.named_parameters import describe_number
from jtdesk.model.node import Family, Node, NodeKind, State
from jtdesk.model.numeric_states import number_text, numbers_text
from jtdesk.model.recipes.formula.formula import equation_of
from jtdesk.model.table import Table
from jtdesk.text.phrases import counted, joined, plural

_MOST_EXPRESSIONS = 5
_INTRODUCTIONS = {
    NodeKind.CHANCE: "States: {}",
    NodeKind.DECISION: "A decision, with the options {}",
    NodeKind.UTILITY: "A utility",
}


class ChangeType(StrEnum):
    ADDED = "added"
    REMOVED = "removed"
    CHANGED = "changed"


@dataclass(frozen=True)
class NodeChange:
    old: Node | None
    new: Node | None
    node: Node
    """The new one, if there is one."""
    details: tuple[str, ...]
    """A sentence for each difference, the weightiest first."""
    rows: ChangedRows | None

    @property
    def fate(self) -> ChangeType:
        return (
            ChangeType.ADDED
            if self.old is None
            else ChangeType.CHANGED
            if self.new
            else ChangeType.REMOVED
        )


def node_change(old: Family | None, new: Family | None) -> NodeChange | None:
    if old is None or new is None:
        only = old or new
        assert only is not None
        details = [_INTRODUCTIONS[only.node.kind].format(_listed(only.node.states))]
        if only.node.kind is NodeKind.UTILITY and (text := only.node.definition.text(only)):
            details.append(f"Formula: {quoted(text)}")
        details += [f"Parents: {_listed(only.parents)}"] if only.parents else []
        nodes = (old.node if old else None, new.node if new else None)
        return NodeChange(*nodes, only.node, tuple(details), changed_rows(old, new))
    is_same = old.node.definition == new.node.definition and are_laid_out_alike(old, new)
    rows = None if is_same else changed_rows(old, new)
    details = [
        *_structure(old, new),
        *(() if is_same else _numbers(old, new, rows)),
        *_expressions(old, new),
        *_texts(old.node, new.node),
        *_trends(old, new),
    ]
    return NodeChange(old.node, new.node, new.node, tuple(details), rows) if details else None


def _listed(items: tuple[Node, ...] | tuple[State, ...] | list[Node | State]) -> str:
    return joined([quoted(each) for each in items])


def _structure(old: Family, new: Family) -> Iterator[str]:
    if old.node.kind is not new.node.kind:
        yield f"Now a {new.node.kind.value} node instead of a {old.node.kind.value} node"
    if old.node.is_static != new.node.is_static:
        yield "Now outside time" if new.node.is_static else "No longer outside time"
    own = "Option" if new.node.kind is NodeKind.DECISION else "State"
    for noun, before, after in (
        ("Parent", old.parents, new.parents),
        (own, *_compared_states(old.node, new.node)),
    ):
        was, now = (dict[int, Node | State]((e.key, e) for e in side) for side in (before, after))
        for verb, these, others in (("added", now, was), ("removed", was, now)):
            if found := [each for key, each in these.items() if key not in others]:
                yield f"{plural(len(found), noun)} {verb}: {_listed(found)}"
        if [key for key in was if key in now] != [key for key in now if key in was]:
            yield f"{noun}s reordered"


def _compared_states(old: Node, new: Node) -> tuple[tuple[State, ...], tuple[State, ...]]:
    """A utility's one state is never shown."""
    return ((), ()) if NodeKind.UTILITY in (old.kind, new.kind) else (old.states, new.states)


def _numbers(old: Family, new: Family, rows: ChangedRows | None) -> Iterator[str]:
    before, after = old.node.definition, new.node.definition
    if before.kind is not after.kind:
        return
    if rows:
        yield f"{len(rows):,} of {counted(rows.total, 'row')} changed"
    if type(before) is not type(after):
        yield f"Defined by {after.noun} instead of {before.noun}"
    elif before.text(old) or after.text(new):
        if not before.reads_like(after):
            yield from reworded(after.name, before.text(old), after.text(new))
    elif not before.is_row_by_row and before != after:
        told = list(_recipe_numbers(old, new))
        yield from told or (["The recipe changed"] if rows is None or rows else [])
    if type(before) is type(after) and before.has_examples != after.has_examples:
        yield f"The recipe {'now' if after.has_examples else 'no longer'} holds example numbers"
    has_tables = after.kind is NodeKind.CHANCE and not (equation_of(old) or equation_of(new))
    if rows is None and has_tables and (isinstance(after, Table) or before != after):
        yield "The tables are too large to compare row by row"
    if rows is not None and rows.renoted:
        yield f"The source, status or worth changed in {counted(rows.renoted, 'row')}"


def _recipe_numbers(old: Family, new: Family) -> Iterator[str]:
    chosen = old.node.definition.settings(old)
    for label, text in new.node.definition.settings(new).items():
        yield from reworded(label, chosen.get(label, text), text)
    before = {number.label: number.value for number in old.node.definition.parameters(old)}
    for number in new.node.definition.parameters(new):
        if (was := before.get(number.label, number.value)) != number.value:
            yield f"Recipe, {number.label}: {shift(was, number.value, number.is_probability)}"


def _expressions(old: Family, new: Family) -> Iterator[str]:
    if type(old.node.definition) is type(new.node.definition) and are_laid_out_alike(old, new):
        was, now = (
            {describe_number(f, at): text for at, text in f.node.expressions.items()}
            for f in (old, new)
        )
        changed = [where for where in {**now, **was} if was.get(where) != now.get(where)]
        for where in changed[:_MOST_EXPRESSIONS]:
            verb = (
                f"now follows {now[where]}" if where in now else f"no longer follows {was[where]}"
            )
            yield f"{quoted(where)} {verb}"


def _texts(old: Node, new: Node) -> Iterator[str]:
    yield from _renaming("Renamed", old, new)
    if old.is_continuous != new.is_continuous:
        yield f"It is {'now' if new.is_continuous else 'no longer'} continuous"
    was_within, is_within = (" to ".join(map(number_text, n.bounds or ())) for n in (old, new))
    yield from reworded("Bounds", was_within, is_within)
    for state in _compared_states(old, new)[1]:
        if state.key in old.state_positions:
            was = old.state(state.key)
            yield from _renaming("State renamed", was, state)
            if (was.value, was.interval) != (state.value, state.interval):
                yield from reworded(f"Numbers of {quoted(state)}", _scale(was), _scale(state))
            if was.is_cause != state.is_cause:
                yield f"{quoted(state)} is {'now' if state.is_cause else 'no longer'} a cause"
            if was.is_complaint != state.is_complaint:
                change = "now" if state.is_complaint else "no longer"
                yield f"{quoted(state)} is {change} the complaint"
    yield from reworded("Description", old.description, new.description)
    yield from reworded("Unit", old.unit, new.unit)
    if (old.check is None) != (new.check is None):
        yield "Now a check" if new.check else "No longer a check"
    elif old.check and new.check:
        yield from reworded("Question", old.check.question, new.check.question)
        yield from reworded("Cost", _cost(old.cost), _cost(new.cost))
        yield from reworded("Harm", _cost(old.check.harm), _cost(new.check.harm))
    yield from reworded("Repair cost", _cost(old.repair_cost), _cost(new.repair_cost))


def _renaming(what: str, old: Node | State, new: Node | State) -> list[str]:
    renamed = reworded(what, old.label, new.label)
    return renamed or reworded(f"Identifier of {quoted(new)}", old.name, new.name)


def _scale(state: State) -> str:
    if state.interval and state.value is not None:
        return f"{numbers_text(state)}, at {number_text(state.value)}"
    return numbers_text(state) if state.interval or state.value is not None else ""


def _cost(cost: float | None) -> str:
    return "" if cost is None else number_text(cost)


def _trends(old: Family, new: Family) -> Iterator[str]:
    if are_laid_out_alike(old, new):
        for parent in new.parents:
            if old.node.trends.get(parent.key) != new.node.trends.get(parent.key):
                yield f"The trend declared for {quoted(parent)} changed"
