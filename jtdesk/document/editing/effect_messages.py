"""Saying what an edit of states or arcs affected."""

from collections import Counter

import numpy as np

from jtdesk.model.decisions.utility import UtilityTable
from jtdesk.model.edits.linking import holds_table
from jtdesk.model.edits.replace_states import Lineage
from jtdesk.model.findings import describe
from jtdesk.model.network import Network
from jtdesk.model.node import Node, NodeKey, NodeKind
from jtdesk.model.numeric_states import is_named_by_numbers
from jtdesk.model.table import RowStatus, Table
from jtdesk.text.phrases import counted, joined, plural


def effects(old: Network, new: Network) -> list[str]:
    """What an edit that keeps all nodes did besides its purpose, in clauses."""
    pairs = _changed(old, new)
    found = []
    for before, after in pairs:
        if (
            not after.clone
            and (renamed := _renamed(before, after))
            and (places := _places(new, before, after))
        ):
            found.append(f"{joined(renamed)} in {joined(places, 6)}")
        if marks := _moved_marks(before, after):
            found.append(marks)
        if before.key in old.complaint and not new.complaint:
            found.append("the model no longer has a complaint")
        gained = [key for key in after.parents if key not in before.parents]
        if labels := [
            _quoted(new.node(k))
            for k in gained
            if k not in old.index or after.key not in old.node(k).parents
        ]:
            found.append(f"{_quoted(after)} now also depends on {joined(labels)}")
    recipes = [(a, b) for a, b in pairs if not isinstance(a.definition, Table | UtilityTable)]
    plain = [b for _, b in recipes if isinstance(b.definition, Table)]
    followed = [b for a, b in recipes if b not in plain and a.definition != b.definition]
    for nodes, outcome in ((plain, "became a plain table"), (followed, "was adjusted")):
        if nodes:
            found.append(f"the recipe of {joined([*map(_quoted, nodes)])} {outcome}")
    for status, outcome in (
        (RowStatus.DERIVED, "derived, for review"),
        (RowStatus.UNFILLED, "unfilled"),
    ):
        counts = [(_rows(b, status), b) for a, b in pairs if _has_new_numbers(a, b)]
        if rows := [
            f"{counted(count, 'row')} of {_quoted(node)}" for count, node in counts if count
        ]:
            found.append(f"marked as {outcome}: {joined(rows, 4)}")
    tables = [(a, b) for a, b in pairs if isinstance(b.definition, UtilityTable)]
    if changed := [_quoted(b) for a, b in tables if a.definition != b.definition]:
        found.append(f"the rows of {joined(changed)} changed, so check them")
    if dropped := dropped_trends(old, new):
        found.append(dropped)
    for key, finding in old.findings.items():
        if (now := new.findings.get(key)) is None:
            found.append(f"the finding {describe(finding, old.node(key))} was retracted")
        elif now != finding or old.node(key).state_keys != new.node(key).state_keys:
            found.append(f"the finding is now {describe(now, new.node(key))}")
    if cases := [f"“{a.name}”" for a, b in zip(old.cases, new.cases, strict=True) if a != b]:
        found.append(f"the {plural(len(cases), 'case')} {joined(cases)} changed to fit")
    return found


def _changed(old: Network, new: Network) -> list[tuple[Node, Node]]:
    pairs = ((node, new.node(node.key)) for node in old.nodes if node.key in new.index)
    return [(a, b) for a, b in pairs if a is not b and holds_table(new, b)]


def dropped_trends(old: Network, new: Network) -> str:
    """A clause that names the declared trends which an edit dropped, or nothing."""
    arcs = [
        f"“{old.node(key).label} → {before.label}”"
        for before, after in _changed(old, new)
        for key in before.trends
        if key not in after.trends
    ]
    return f"the declared trend of {joined(arcs)} no longer applies and was dropped" if arcs else ""


def regrouped(node: Node, pairs: Lineage) -> str:
    """A remark in brackets on the states that new names merged, split or deleted, or nothing."""
    heirs, origins = Counter(state.key for state, _ in pairs), Counter(name for _, name in pairs)
    mixed = [(state, name) for state, name in pairs if heirs[state.key] > 1 or origins[name] > 1]
    old = joined(list(dict.fromkeys(f"“{state.label}”" for state, _ in mixed)))
    new = joined(list(dict.fromkeys(f"“{name}”" for _, name in mixed)))
    lost = joined([f"“{state.label}”" for state in node.states if state.key not in heirs])
    if mixed:
        return f" ({old} became {new})"
    return f" (nothing continues {lost})" if lost else ""


def shifted(network: Network, key: NodeKey) -> str:
    """A sentence on the beliefs that bringing a node's states together cannot keep, or nothing."""
    below = network.with_descendants([key]) - {key}
    related = network.with_descendants(network.with_ancestors([key])) - {key}
    meetings = [
        _quoted(node)
        for node in network.nodes
        if below.intersection(node.parents) and len(related.intersection(node.parents)) > 1
    ]
    return f" Beliefs can shift where paths meet again: {joined(meetings, 3)}." if meetings else ""


def _quoted(node: Node) -> str:
    return f"“{node.label}”"


def has_numbers(node: Node) -> bool:
    definition = node.definition
    if isinstance(definition, UtilityTable):
        return len(definition.unfilled_rows) < len(definition.values)
    if isinstance(definition, Table):
        return bool(definition.status.any())
    return node.kind is not NodeKind.DECISION


def _renamed(before: Node, after: Node) -> list[str]:
    kept = ((s, after.state(s.key)) for s in before.states if s.key in after.state_positions)
    pairs = ((a.label, b.label) for a, b in kept if not is_named_by_numbers(a))
    return [f"“{old}” became “{new}”" for old, new in pairs if old not in (new, *new.split(" or "))]


def _places(network: Network, before: Node, after: Node) -> list[str]:
    """All that refers to a node's states, and so now goes by their new names."""
    key = after.key
    places = [
        f"the {'table' if isinstance(each.definition, Table) else 'recipe'} of {_quoted(each)}"
        for each in (before, *map(network.node, network.children[key]))
        if has_numbers(each)
    ]
    if key in map(network.original, network.findings):
        places.append("the finding")
    cases = (case for case in network.cases if key in map(network.original, case.findings))
    return places + [f"the case “{case.name}”" for case in cases]


def _moved_marks(before: Node, after: Node) -> str:
    old, new = ([f"“{s.label}”" for s in each.cause_states] for each in (before, after))
    if set(old) == set(new):
        return ""
    return f"the cause is now {joined(new)}" if new else f"{joined(old)} is no longer a cause"


def _rows(node: Node, status: RowStatus) -> int:
    table = node.definition
    return int(np.count_nonzero(table.status == status)) if isinstance(table, Table) else 0


def _has_new_numbers(before: Node, after: Node) -> bool:
    """A table that was never filled in has nothing to lose, and moved rows are the same rows."""
    old, new = before.definition, after.definition
    if not isinstance(old, Table) or not isinstance(new, Table) or before.parents != after.parents:
        return has_numbers(before)
    is_same_shape = old.probabilities.shape == new.probabilities.shape
    return has_numbers(before) and not (is_same_shape and old.status.sum() == new.status.sum())
