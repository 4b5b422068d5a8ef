"""Putting a sheet into a model, which may be empty, or made from an earlier version of it.

A cell is taken over only if it differs from the last import's. So what was added or changed by
hand stays, unless the sheet has changed that same cell.
"""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from jtdesk.files.sheets.any_fault import any_fault, over_all_faults
from jtdesk.files.sheets.content import EXAMPLE_LEAK, Choices, Entry, FaultSheet, Role, Value
from jtdesk.files.sheets.headings import name_key
from jtdesk.files.sheets.import_record import Record, read_record
from jtdesk.files.sheets.nodes import (
    Field,
    example_gate,
    fault_state,
    mission_time,
    rate_of,
    value_of,
    why_fixed,
    with_cells,
    with_mission_time,
)
from jtdesk.model import limits
from jtdesk.model.edits.families import with_nodes
from jtdesk.model.edits.nodes import remove_nodes, retitle_node
from jtdesk.model.errors import ModelError
from jtdesk.model.names import unused
from jtdesk.model.network import Network
from jtdesk.model.node import Check, Node, NodeKey, State
from jtdesk.model.state_meanings import yes_state
from jtdesk.model.table import Table
from jtdesk.text.phrases import counted, excerpt, joined

_NO = State(1, "no")
_NOTHING = Entry(False)


@dataclass
class Merged:
    network: Network
    added: list[str]
    changed: int
    """Cells of the nodes that the model had already."""
    dropped: list[str]
    """Those of the last import that the sheet no longer has."""
    removes: bool
    keeps_edits: bool
    by_hand: int
    """Cells that were edited by hand, and that the sheet has not changed."""
    notices: list[str]

    @property
    def summary(self) -> str:
        parts = [f"{counted(self.changed, 'cell')} changed"] if self.changed else []
        if self.added:
            parts.append(f"{_listed(self.added)} added")
        if self.dropped and self.removes:
            parts.append(f"{_listed(self.dropped)} removed")
        return "; ".join(parts) or "nothing changed"


def _listed(names: Sequence[str]) -> str:
    return joined([excerpt(name) for name in names], 4)


def merge(
    network: Network,
    sheet: FaultSheet,
    choices: Choices | None = None,
    removes: bool | None = None,
    keeps_edits: bool = True,
) -> Merged:
    """`removes` is about what the sheet has dropped. By default it goes, unless that is most."""
    if network.is_undirected:
        raise ModelError("A Markov random field cannot take a fault sheet.")
    last = read_record(network.sheet)
    keys, former = _matched(network, sheet, last)
    matched = set(keys.values())
    gone = {n: key for n, key in last.keys.items() if key in network.index and key not in matched}
    if removes is None:
        removes = all(
            2 * sum(last.entries[name].is_fault == kind for name in gone)
            <= sum(entry.is_fault == kind for entry in last.entries.values())
            for kind in (True, False)
        )
    new = _with_cost_unit(network, sheet)
    renamed = _renamed(sheet, last, keys, gone) if removes and gone else {}
    for name, old in renamed.items():
        keys[name], former[name] = gone.pop(old), old
        matched.add(keys[name])
        new = retitle_node(new, keys[name], name)
    added = [name for name in sheet.entries if name not in keys]
    new = _with_entries(new, sheet, keys)
    notices: dict[str, list[str]] = defaultdict(list)
    changes: dict[NodeKey, dict[Field, Value | None]] = defaultdict(dict)
    given = {(entry.is_fault, role) for entry in sheet.entries.values() for role in entry.values}
    faults = {keys[name] for name in sheet.faults}
    changed, by_hand = len(renamed), 0
    hours = own_hours = mission_time(network)
    if sheet.hours and not (own_hours and keeps_edits and sheet.hours == last.hours):
        hours = sheet.hours
        new = with_mission_time(new, hours)
    for name, entry in sheet.entries.items():
        node = new.node(keys[name])
        cells = _cells(entry, keys)
        if node.key not in matched:
            changes[node.key] = dict(cells)
            continue
        before = _cells(last.entries.get(former.get(name, ""), _NOTHING), last.keys)
        if hours != own_hours and (rate := rate_of(node)):
            changes[node.key][Role.RATE] = rate[0]
            changed += 1
        linked = dict.fromkeys(node.parents) if not entry.is_fault else {}
        for field in cells | before | linked:
            # A column that the sheet lacks says nothing.
            if field not in faults and (entry.is_fault, field) not in given:
                continue
            value, now = cells.get(field), value_of(new, node, field)
            if value == now:
                continue
            if value == before.get(field):
                by_hand += 1
                if keeps_edits:
                    continue
            elif now != before.get(field) and field in before:
                notices["The sheet's new values replaced edits made by hand"].append(name)
            if reason := why_fixed(node, field):
                notices[f"Kept its own numbers, as it {reason}"].append(name)
            else:
                changes[node.key][field] = value
                changed += isinstance(field, Role) or field in network.index
    for name, old in renamed.items():
        notices["Renamed, as the numbers are the same"].append(f"{old}” to “{name}")
    if own_hours and hours != own_hours:
        notices[f"The mission time is now {hours:g} hours, and was {own_hours:g}"] = []
    for name, title in _default_groups(sheet, given).items():
        if keys[name] not in matched:
            changes[keys[name]][Role.GROUP] = title
    new = over_all_faults(with_cells(new, changes, hours), any_fault(network))
    record = Record(dict(sheet.entries), keys, choices or Choices(), sheet.hours)
    if removes and gone:
        needed = _needed(new, gone, last)
        if kept := [name for name, key in gone.items() if key in needed]:
            notices["No longer in the sheet, but kept for their other arcs or cases"] = kept
        gone = {name: key for name, key in gone.items() if key not in needed}
        new = remove_nodes(new, gone.values())
    else:
        _remember_others(record, last, gone, former)
    sentences = [
        f"{lead}: {_listed([*dict.fromkeys(names)])}." if names else f"{lead}."
        for lead, names in notices.items()
    ]
    sentences += _unfinished(new, [new.node(keys[name]) for name in added])
    new = replace(new, sheet=record.text())
    return Merged(new, added, changed, list(gone), removes, keeps_edits, by_hand, sentences)


def _cells(entry: Entry, keys: Mapping[str, NodeKey]) -> dict[Field, Value]:
    cells: dict[Field, Value] = dict(entry.values.items())
    return cells | {keys[name]: value for name, value in entry.strengths.items() if name in keys}


def _matched(
    network: Network, sheet: FaultSheet, last: Record
) -> tuple[dict[str, NodeKey], dict[str, str]]:
    """For entries that the model has: the node, even if renamed, and the last import's name."""
    known = {name_key(node.name): node.key for node in network.nodes}
    known |= {name_key(node.label): node.key for node in network.nodes}
    known |= {name_key(name): key for name, key in last.keys.items() if key in network.index}
    owners = {known[word]: name for name in sheet.entries if (word := name_key(name)) in known}
    names = {key: name for name, key in last.keys.items()}
    for key, name in owners.items():
        node, is_fault = network.node(key), sheet.entries[name].is_fault
        if key in names and last.entries[names[key]].is_fault != is_fault:
            now, was = ("fault", "symptom") if is_fault else ("symptom", "fault")
            raise ModelError(f"{excerpt(name)} is a {now} in the sheet, but a {was} in the model.")
        is_markable = not node.cause_states and yes_state(node) is not None
        if is_fault and fault_state(node) is None and not is_markable:
            raise ModelError(
                f"The sheet has the fault {excerpt(name)}, but in the model that is not a cause "
                "with two states. Rename one of them, or mark the state that is the cause."
            )
    keys = {name: key for key, name in owners.items()}
    return keys, {name: names[key] for name, key in keys.items() if key in names}


def _renamed(
    sheet: FaultSheet, last: Record, known: Container[str], gone: Iterable[str]
) -> dict[str, str]:
    """For each new name, the one dropped entry that had the same numbers."""

    def by_numbers(entries: Mapping[str, Entry], names: Iterable[str]) -> dict[object, str]:
        links = {name: [*entries[name].strengths.items()] for name in names}
        for symptom, entry in entries.items():
            for fault in entry.strengths.keys() & links.keys():
                links[fault].append((symptom, entry.strengths[fault]))
        numbers = {
            name: (entries[name].is_fault, repr(entries[name].values), repr(sorted(each, key=str)))
            for name, each in links.items()
            if each
        }
        counts = Counter(numbers.values())
        return {each: name for name, each in numbers.items() if counts[each] == 1}

    old = by_numbers(last.entries, gone)
    new = by_numbers(sheet.entries, (name for name in sheet.entries if name not in known))
    return {name: old[numbers] for numbers, name in new.items() if numbers in old}


def _with_cost_unit(network: Network, sheet: FaultSheet) -> Network:
    own, other = network.cost_unit, sheet.cost_unit
    if own and other and own.casefold() != other.casefold() and network.has_costs:
        raise ModelError(
            f"The sheet's costs are in {excerpt(other)}, but the model's in {excerpt(own)}."
        )
    return replace(network, cost_unit=other or own)


def _with_entries(network: Network, sheet: FaultSheet, keys: dict[str, NodeKey]) -> Network:
    """With a node for each entry, which `keys` gains. Those that were only drawn are set up."""
    limits.check_node_count(len(network.nodes) + len(sheet.entries) - len(keys))
    taken, new_keys, added, marked = set(network.by_name), network.new_node_keys(), [], []
    unfilled = Table.unfilled(1, 2)
    for name in (*sheet.faults, *sheet.symptoms):
        is_fault = sheet.entries[name].is_fault
        if name in keys:
            marked.append(set_up(network.node(keys[name]), is_fault))
            continue
        keys[name], identifier = next(new_keys), unused(name, taken)
        taken.add(identifier)
        states, title = (
            (State(0, "yes", is_cause=is_fault), _NO),
            name if identifier != name else "",
        )
        added.append(set_up(Node(keys[name], identifier, states, unfilled, title=title), is_fault))
    return replace(network, nodes=(*with_nodes(network, marked).nodes, *added))


def set_up(node: Node, is_fault: bool) -> Node:
    table = node.definition
    if is_fault and not node.cause_states:
        states = (replace(state, is_cause=state.key == yes_state(node)) for state in node.states)
        return replace(node, states=tuple(states))
    if is_fault or node.parents or len(node.states) != 2:
        return node
    if not isinstance(table, Table) or table.status.any():
        return node
    return replace(node, definition=example_gate(node), check=node.check or Check())


def _needed(network: Network, gone: Mapping[str, NodeKey], last: Record) -> set[NodeKey]:
    """Those of the dropped nodes on which work done by hand rests."""
    arcs = {
        (last.keys.get(fault), last.keys[name])
        for name, entry in last.entries.items()
        for fault in entry.strengths
    }
    if (gate := any_fault(network)) is not None:
        arcs |= {(fault, gate) for fault in network.node(gate).parents}
    needed = {key for case in network.cases for key in case.findings} | {*network.complaint}
    needed |= {each.node for case in network.cases for each in case.expectations}
    for key in gone.values():
        around = [(parent, key) for parent in network.node(key).parents]
        if not arcs.issuperset([*around, *((key, child) for child in network.children[key])]):
            needed.add(key)
    return needed


def _remember_others(
    record: Record, last: Record, gone: Mapping[str, NodeKey], former: Mapping[str, str]
) -> None:
    """A sheet that holds only a part leaves the record of the rest as it was."""
    names = {old: name for name, old in former.items()}
    for name, key in gone.items():
        if name not in record.keys:
            entry = last.entries[name]
            strengths = {names.get(fault, fault): each for fault, each in entry.strengths.items()}
            record.entries[name], record.keys[name] = replace(entry, strengths=strengths), key
    for name, old in former.items():
        others = {
            fault: each for fault, each in last.entries[old].strengths.items() if fault in gone
        }
        entry = record.entries[name]
        record.entries[name] = replace(entry, strengths=others | entry.strengths)


def _default_groups(sheet: FaultSheet, given: set[tuple[bool, Role]]) -> dict[str, str]:
    """Where the sheet names no subsystems: by the first words of the names, if most share them."""
    groups: dict[str, str] = {}
    for is_fault, names, title in (
        (True, sheet.faults, "Causes"),
        (False, sheet.symptoms, "Symptoms"),
    ):
        if (is_fault, Role.GROUP) not in given:
            starts = dict(_shared_starts(names))
            counts = Counter(starts.values())
            is_useful = 5 * len(starts) >= 4 * len(names) and 1 < len(counts) <= len(starts) / 3
            groups |= {
                name: starts.get(name, f"Other {title.lower()}") if is_useful else title
                for name in names
            }
    return groups


def _shared_starts(names: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Each name with the words that begin at least two others too."""
    starts = {
        name: [" ".join(words[:count]) for count in range(1, min(len(words), 4))]
        for name in names
        for words in [name.split()]
    }
    counts = Counter(start for each in starts.values() for start in each)
    for name, each in starts.items():
        if shared := [start for start in each if counts[start] > 2]:
            yield name, shared[-1]


def _unfinished(network: Network, added: Sequence[Node]) -> Iterator[str]:
    tables = [node for node in added if isinstance(node.definition, Table)]
    if lacking := [node.label for node in tables if network.is_unfinished(node)]:
        yield f"The sheet gives no probability for {_listed(lacking)}. Fill them in."
    symptoms = [node for node in added if not node.cause_states]
    if count := sum(value_of(network, node, Role.LEAK) is None for node in symptoms):
        yield (
            f"The sheet gives no leak for {counted(count, 'symptom')}, so the chance that one "
            f"shows without any listed fault is an example number, {EXAMPLE_LEAK:.0%}."
        )
