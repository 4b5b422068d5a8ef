"""Gates as GeNIe holds them: a noisy-MAX, the most severe state first."""

from collections.abc import Iterator
from dataclasses import replace

from jtdesk.files.formats.writers.xdsl_plate import definitions_of
from jtdesk.files.formats.writing.export import Export
from jtdesk.files.formats.writing.text import number_list
from jtdesk.model.edits.families import with_nodes
from jtdesk.model.network import Network
from jtdesk.model.node import Family, FamilyChange, Node, NodeKind, StateKey
from jtdesk.model.numeric_states import reaches
from jtdesk.model.recipes.deterministic import Deterministic
from jtdesk.model.recipes.logic import Logic, Rule
from jtdesk.model.recipes.noisy_max import Effect, NoisyMax
from jtdesk.model.table import Table
from jtdesk.text.phrases import quoted


def with_genies_definitions(export: Export) -> Network:
    """Each chance node as a table, chosen states, an equation, or a gate for `gate_text`."""
    # Recipes are expanded first, since some depend on the order of their parents' states.
    writable = [_as_writable(export, node) for node in export.network.nodes]
    network = with_nodes(export.network, writable)
    if network.timeline:
        network = with_nodes(network, _of_one_type(export, network))
    changed = []
    for node in network.nodes:
        gate = network.node(node.clone.node).definition if node.clone else node.definition
        if isinstance(gate, NoisyMax) and gate.levels[::-1] != node.state_keys:
            changed.append(replace(node, states=tuple(map(node.state, gate.levels[::-1]))))
            heading = "States were reordered, the most severe first, in the gates"
            if not node.clone:
                export.notices.add(heading, quoted(node.label))
        elif node.is_continuous and (rising := tuple(reaches(node))) != node.state_keys:
            changed.append(replace(node, states=tuple(map(node.state, rising))))
    draft = with_nodes(network, changed)
    children = {child for node in changed for child in network.children[node.key]}
    changes = (FamilyChange(network.family(key), draft.family(key)) for key in children)
    return with_nodes(
        draft, (replace(c.new.node, definition=c.old.node.definition.follow(c)) for c in changes)
    )


def _of_one_type(export: Export, network: Network) -> Iterator[Node]:
    """All definitions of a node on the plate are gates with the same levels, or else tables."""
    for node in network.nodes:
        holders = definitions_of(network, node)
        levels = {getattr(each.definition, "levels", None) for each in holders}
        if holders[1:] and (None in levels or len(levels) > 1):
            for each in holders:
                rows = export.rows(export.network.node(each.key))
                yield replace(each, definition=Table.of(rows))


def _as_writable(export: Export, node: Node) -> Node:
    own = node.definition
    if node.kind is not NodeKind.CHANCE:
        return node
    if node.is_continuous:
        return replace(node, definition=own.as_formula(export.network.family(node.key)) or own)
    if isinstance(own, Table) or (isinstance(own, Deterministic) and not own.is_provisional):
        return node
    if isinstance(own, NoisyMax) and all(_inactive(own, each) for each in export.parents(node)):
        return node
    if isinstance(own, Logic) and (gate := _as_noisy_max(own, export.network.family(node.key))):
        export.notices.add("Logic gates became noisy-MAX gates without noise", quoted(node.label))
        return replace(node, definition=gate)
    return replace(node, definition=Table.of(export.rows(node)))


def _as_noisy_max(gate: Logic, family: Family) -> NoisyMax | None:
    """Possible where any one input can decide the result: by being true, or by being false."""
    total = len(gate.inputs)
    count = {Rule.ANY: 1, Rule.ALL: total, Rule.NONE: 0}.get(gate.rule, gate.count)
    is_least = gate.rule in (Rule.ANY, Rule.AT_LEAST)
    if gate.problem is not None or not (count in (0, total) or (is_least and count == 1)):
        return None
    if is_least and count <= 1:
        decides, usual, decided = True, gate.if_false if count else gate.if_true, gate.if_true
    else:
        decides, usual, decided = count == 0, gate.if_true, gate.if_false
    deciding = {
        parent.key: [k for k in parent.state_keys if (k in gate.inputs[parent.key]) == decides]
        for parent in family.parents
    }
    if any(len(deciding[parent.key]) == len(parent.states) for parent in family.parents):
        usual = decided
    levels = (usual, *(key for key in family.node.state_keys[::-1] if key != usual))

    def certain(state: StateKey) -> Effect:
        return tuple(float(key == state) for key in levels)

    effects = {key: dict.fromkeys(states, certain(decided)) for key, states in deciding.items()}
    return NoisyMax(levels, certain(usual), effects)


def _inactive(gate: NoisyMax, parent: Node) -> list[StateKey]:
    """The parent's states that cause nothing. GeNIe needs one."""
    effects = gate.effects.get(parent.key, {})
    return [key for key in parent.state_keys if not any(effects.get(key, ())[1:])]


def gate_text(gate: NoisyMax, parents: list[Node]) -> str:
    """A parent's rows end with an inactive state's. `strengths` gives the row of each state."""
    strengths, rows = [], []
    for parent in parents:
        off = _inactive(gate, parent)[-1]
        order = [*(key for key in parent.state_keys if key != off), off]
        row_of = {key: row for row, key in enumerate(order)}
        strengths += [row_of[key] for key in parent.state_keys]
        rows += [gate.effects.get(parent.key, {}).get(key, gate.nothing) for key in order]
    parameters = " ".join(number_list(row[::-1]) for row in (*rows, gate.leak))
    return (
        f"<strengths>{' '.join(map(str, strengths))}</strengths>\n"
        f"    <parameters>{parameters}</parameters>"
    )
