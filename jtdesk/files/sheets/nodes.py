"""A model's causes and noisy-OR checks as the cells of a sheet, and changing those cells."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

import numpy as np

from jtdesk.files.sheets.content import (
    EXAMPLE_LEAK,
    EXAMPLE_STRENGTH,
    TICK,
    Entry,
    FaultSheet,
    Role,
    Value,
)
from jtdesk.files.sheets.headings import HOURS, hours_in
from jtdesk.model.diagram_layout import Group, next_key
from jtdesk.model.edits.causes_and_checks import set_complaint, with_complaint, with_repair_cost
from jtdesk.model.edits.diagram import ungroup_nodes
from jtdesk.model.edits.families import with_nodes
from jtdesk.model.edits.named_parameters import add_parameter, with_values
from jtdesk.model.errors import ModelError
from jtdesk.model.named_parameter import NamedParameter
from jtdesk.model.names import loose
from jtdesk.model.network import Network
from jtdesk.model.node import Check, Family, Node, NodeKey, StateKey
from jtdesk.model.recipes.formula.tokens import name_text
from jtdesk.model.recipes.noisy_max import NoisyMax
from jtdesk.model.recipes.published.failure_rate import FailureRate
from jtdesk.model.recipes.published.lines import BASELINE
from jtdesk.model.state_meanings import absent_state
from jtdesk.model.table import RowNote, Table
from jtdesk.model.validation import parents_first

Field = Role | NodeKey
"""A node key stands for the strength of that fault."""
Changes = Mapping[NodeKey, Mapping[Field, Value | None]]
"""None clears a cell."""

MISSION_TIME = "Mission time"
"""The named parameter that the rates from a sheet follow."""
_TIME = 1
"""Its position among a failure rate's numbers."""
_SOURCE = "Source: "
_ROW = np.array([0])


def fault_state(node: Node) -> StateKey | None:
    causes = node.cause_states
    return causes[0].key if len(causes) == 1 and len(node.states) == 2 else None


def gate_of(node: Node) -> NoisyMax | None:
    gate = node.definition
    return gate if isinstance(gate, NoisyMax) and len(node.states) == 2 else None


def faults_of(network: Network) -> list[Node]:
    return [node for node in network.cause_nodes if fault_state(node) is not None]


def symptoms_of(network: Network) -> list[Node]:
    return [node for node in network.defined_nodes if gate_of(node) and not node.cause_states]


def rate_of(node: Node) -> tuple[float, float] | None:
    """A constant failure rate per hour, and the hours for which it runs."""
    recipe = node.definition
    if node.parents or not isinstance(recipe, FailureRate) or recipe.is_provisional:
        return None
    (_, time, shape), unit = recipe.numbers[BASELINE], HOURS.get(recipe.option.removesuffix("s"))
    is_plain = shape == 1 and recipe.outcome == fault_state(node)
    return (recipe.rate / unit, time * unit) if is_plain and unit else None


def mission_time(network: Network) -> float | None:
    """The hours that most of the faults' rates run for."""
    times = Counter(rate[1] for node in network.cause_nodes if (rate := rate_of(node)))
    if times:
        return times.most_common(1)[0][0]
    own = _time_parameter(network)
    return own.value * unit if own and (unit := hours_in(own.unit)) and own.value > 0 else None


def _time_parameter(network: Network) -> NamedParameter | None:
    return next((p for p in network.parameters if loose(p.name) == loose(MISSION_TIME)), None)


def with_mission_time(network: Network, hours: float) -> Network:
    """With the parameter at this value, unless it is in another unit than hours."""
    if (own := _time_parameter(network)) is None:
        with suppress(ModelError):  # A node has that name.
            return add_parameter(network, NamedParameter(MISSION_TIME, hours, "hours"))
    elif hours_in(own.unit) == 1 and own.value != hours:
        return with_values(network, {own.name: hours})
    return network


def value_of(network: Network, node: Node, field: Field) -> Value | None:
    """None for an empty cell, which an example leak is."""
    definition, gate, state = node.definition, gate_of(node), fault_state(node)
    match field:
        case int():
            if gate is None or field not in gate.effects:
                return None
            state = fault_state(network.node(field))
            if state is None or state not in gate.effects[field]:
                return None
            return (
                TICK if (field, state) in gate.examples else gate.effects[field][state][1] or None
            )
        case Role.PROBABILITY if isinstance(definition, Table) and state is not None:
            if not node.parents and definition.status[0]:
                return float(definition.probabilities[0, node.state_positions[state]])
        case Role.RATE if rate := rate_of(node):
            return rate[0]
        case Role.LEAK if gate and "leak" not in gate.examples:
            return gate.leak[1]
        case Role.COMPLAINT if gate and node.state(gate.levels[1]).is_complaint:
            return TICK
        case Role.REPAIR_COST:
            return node.repair_cost
        case Role.CHECK_COST:
            return node.cost
        case Role.GROUP if group := network.diagram.group_of.get(node.key):
            return group.title
        case Role.SOURCE:
            return _source(node) or None
        case Role.DESCRIPTION:
            return _described(node)[0] or None
    return None


def position_of(family: Family, field: Field) -> int | None:
    """Where the cell's number is among the node's `typed_numbers`, if it is one as it stands."""
    node, gate = family.node, gate_of(family.node)
    if field is Role.LEAK:
        return 0 if gate else None
    if isinstance(field, int):
        parents = [p.key for p, _ in gate.causes(family)] if gate and not gate.includes_leak else []
        return parents.index(field) + 1 if parents.count(field) == 1 else None
    if field is Role.PROBABILITY and isinstance(node.definition, Table) and not node.parents:
        return node.states.index(node.cause_states[0])
    if field is Role.RATE and (rate := rate_of(node)):
        return 0 if node.definition.typed_numbers(family)[0] == rate[0] else None
    return None


def _source(node: Node) -> str:
    table = node.definition
    own = table.shareable_sources[0] if isinstance(table, Table) and not node.parents else ""
    return str(own) or _described(node)[1]


def _described(node: Node) -> tuple[str, str]:
    """A recipe has no place for a source, so it is the description's last line."""
    text, _, last = node.description.rpartition("\n")
    return (text, last[len(_SOURCE) :]) if last.startswith(_SOURCE) else (node.description, "")


def sheet_of(network: Network) -> FaultSheet:
    """Nodes go by their labels, or where those are alike, by their identifiers."""
    faults, symptoms = faults_of(network), symptoms_of(network)
    labels = [node.label.casefold() for node in (*faults, *symptoms)]
    are_distinct = len(set(labels)) == len(labels)
    names = {n.key: n.label if are_distinct else n.name for n in (*faults, *symptoms)}
    sheet = FaultSheet(cost_unit=network.cost_unit, hours=mission_time(network))
    for node in (*faults, *symptoms):
        entry = sheet.entries[names[node.key]] = Entry(bool(node.cause_states))
        for role in Role:
            if (value := value_of(network, node, role)) is not None:
                entry.values[role] = value
        if entry.is_fault and not (node.parents or is_written_whole(node, sheet.hours)):
            entry.values.pop(Role.RATE, None)
            if not node.definition.is_provisional:
                at = node.states.index(node.cause_states[0])
                entry.values[Role.PROBABILITY] = float(network.table(node.key).probabilities[0, at])
        for parent in () if entry.is_fault else node.parents:
            if parent in names and (value := value_of(network, node, parent)) is not None:
                entry.strengths[names[parent]] = value
    return sheet


def is_written_whole(fault: Node, hours: float | None) -> bool:
    """Whether a sheet with this mission time holds the fault's prior as the model does."""
    rate = rate_of(fault)
    return rate[1] == hours if rate else not why_fixed(fault, Role.PROBABILITY)


def why_fixed(node: Node, field: Field) -> str:
    """Why a cell cannot be changed, or nothing if it can."""
    if field in (Role.PROBABILITY, Role.RATE):
        if node.parents:
            return "has parents"
        if fault_state(node) is None:
            return "is not a cause with two states"
        return "" if isinstance(node.definition, Table) or rate_of(node) else "has a recipe"
    if (field in (Role.LEAK, Role.COMPLAINT) or isinstance(field, int)) and gate_of(node) is None:
        return "is not a noisy-OR"
    return ""


def example_gate(node: Node) -> NoisyMax:
    """For a node of two states without parents."""
    absent = absent_state(node)
    levels = absent, *(key for key in node.state_keys if key != absent)
    return NoisyMax(levels, (1 - EXAMPLE_LEAK, EXAMPLE_LEAK), {}, examples=("leak",))


def with_cells(network: Network, changes: Changes, hours: float | None = None) -> Network:
    """All the changes at once, in time that grows with their number."""
    states = {node.key: fault_state(node) for node in network.cause_nodes}
    if any(cells.get(Role.COMPLAINT) for cells in changes.values()):
        network = set_complaint(network, None)
    follows = hours is not None and network.named_values.get(loose(MISSION_TIME)) == hours
    nodes, groups, linked = [], {}, set[NodeKey]()
    for key, cells in changes.items():
        node = old = network.node(key)
        strengths = {field: value for field, value in cells.items() if isinstance(field, int)}
        for role, value in cells.items():
            if role is Role.GROUP:
                groups[key] = value
            elif isinstance(role, Role):
                node = _with_value(node, role, value, hours)
        if follows and cells.get(Role.RATE) is not None:
            node = replace(node, expressions={_TIME: name_text(MISSION_TIME)})
        if strengths:
            node = _with_strengths(node, strengths, states)
            linked.update(set(node.parents).difference(old.parents))
        nodes.append(node)
    result = _regrouped(with_nodes(network, nodes), groups)
    if any(result.node(key).parents for key in linked):
        # Raises if the arcs form a loop, which only a fault with parents can close.
        parents_first(result)
    return result


def _check_free(node: Node, field: Field) -> None:
    if reason := why_fixed(node, field):
        raise ModelError(f"“{node.label}” {reason}, so this cell cannot be changed here.")


def _with_value(node: Node, role: Role, value: Value | None, hours: float | None) -> Node:
    _check_free(node, role)
    definition = node.definition
    if role in (Role.SOURCE, Role.DESCRIPTION):
        parts = list(_described(node))
        parts[role is Role.SOURCE] = str(value or "")
        if role is Role.SOURCE and isinstance(definition, Table) and not node.parents:
            definition, parts[1] = definition.noted(RowNote.SOURCE, _ROW, parts[1]), ""
        text = "\n".join(filter(None, [parts[0], parts[1] and _SOURCE + parts[1]]))
        return replace(node, definition=definition, description=text)
    if role is Role.COMPLAINT and isinstance(definition, NoisyMax):
        return with_complaint(node, definition.levels[1] if value else None)
    number = None if value is None else float(value)
    if role is Role.REPAIR_COST:
        return with_repair_cost(node, number)
    if role is Role.CHECK_COST:
        return replace(node, check=replace(node.check or Check(), cost=number))
    if role is Role.LEAK and isinstance(definition, NoisyMax):
        leak = EXAMPLE_LEAK if number is None else number
        gate = replace(definition, leak=(1 - leak, leak)).given("leak")
        examples = ("leak", *gate.examples) if number is None else gate.examples
        return replace(node, definition=replace(gate, examples=examples))
    source = _source(node)
    if number is None:
        # A fault that goes from a probability to a rate has one cell cleared and the other filled.
        if (role is Role.RATE) == isinstance(definition, Table):
            return node
        definition = Table.unfilled(1, 2)
    elif role is Role.RATE:
        if hours is None:
            raise ModelError("A rate needs a mission time. Use the recipe Failure rate.")
        family, numbers = Family(node, ()), {BASELINE: (number, hours, 1.0)}
        definition = replace(
            FailureRate.blank(family), numbers=numbers, outcome=node.cause_states[0].key
        )
        definition.validate(family)
    else:
        definition = Table.of([number if s.is_cause else 1 - number for s in node.states])
    node = replace(node, definition=definition)
    return _with_value(node, Role.SOURCE, source, hours) if source else node


def _with_strengths(
    node: Node,
    strengths: Mapping[NodeKey, Value | None],
    states: Mapping[NodeKey, StateKey | None],
) -> Node:
    _check_free(node, next(iter(strengths)))
    gate = gate_of(node)
    assert gate is not None
    effects, parents = dict(gate.effects), dict.fromkeys(node.parents)
    examples = [part for part in gate.examples if part[0] not in strengths]
    for fault, value in strengths.items():
        if not value or (state := states[fault]) is None:
            effects.pop(fault, None)
            parents.pop(fault, None)
            continue
        if isinstance(value, str):
            examples.append((fault, state))
            value = EXAMPLE_STRENGTH
        effects[fault], parents[fault] = {state: (1 - value, value)}, None
    return replace(
        node,
        parents=tuple(parents),
        definition=replace(gate, effects=effects, examples=tuple(examples)),
        trends={parent: way for parent, way in node.trends.items() if parent in parents},
    )


def _regrouped(network: Network, titles: Mapping[NodeKey, Value | None]) -> Network:
    if not titles:
        return network
    members: dict[str, set[NodeKey]] = defaultdict(set)
    for key, title in titles.items():
        if title:
            members[str(title)].add(key)
    left = ungroup_nodes(network, titles).diagram.groups_by_key
    groups = [
        replace(
            group,
            nodes=frozenset(members.pop(group.title, ())).union(
                left[group.key].nodes if group.key in left else ()
            ),
        )
        for group in network.diagram.groups
    ]
    for key, (title, keys) in enumerate(members.items(), next_key(groups)):
        groups.append(Group(key, title, frozenset(keys)))
    diagram = replace(network.diagram, groups=tuple(group for group in groups if group.nodes))
    return replace(network, diagram=diagram)
