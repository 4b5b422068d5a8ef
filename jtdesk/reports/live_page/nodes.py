"""What the page says of each node, and the roles that it plays in a diagnosis."""

import io
from pathlib import Path
from typing import Any

from jtdesk.analysis.decisions.utilities_after_checks import price_of
from jtdesk.analysis.diagnosis.causes import Cause
from jtdesk.analysis.repairs.advice import is_repairable
from jtdesk.files.cases.writers import write_table
from jtdesk.model.decisions.undecided import consequences
from jtdesk.model.network import Network
from jtdesk.model.node import Node, NodeKind, State
from jtdesk.model.numeric_states import is_named_by_numbers, numbers_text
from jtdesk.model.repairs import healthy_state, is_sure_repair
from jtdesk.model.replies.applicability import as_seen
from jtdesk.model.state_meanings import fault_states, yes_state
from jtdesk.reports.live_page.measurements import finite
from jtdesk.reports.model_report import node_section
from jtdesk.reports.tables import TableLimit
from jtdesk.text.phrases import cost_text


def node_entry(
    network: Network, node: Node, original: Network, limit: TableLimit
) -> dict[str, Any]:
    """`original` still has the continuous nodes, and is what the reader is told of."""
    section = node_section(original, original.node(node.key), limit)
    definition, yes = section.definition, yes_state(node)
    entry = {
        "key": node.key,
        "name": node.name,
        "cell": _csv_cell(node.name),
        "label": node.label,
        "seen": as_seen(original.node(node.key))._asdict(),
        "description": node.description,
        "unit": node.unit,
        "kind": node.kind.value,
        "colour": network.diagram.colours.get(node.key),
        "parents": [network.index[key] for key in node.parents],
        "states": [_state(network, node, state) for state in node.states],
        "yes": None if yes is None else node.state_positions[yes],
        "faults": [node.state_positions[key] for key in fault_states(node)],
        "tags": [tag for tag, _ in section.tags],
        "facts": [fact for fact in section.facts if fact[0] not in ("States", "Options")],
        "sentence": definition.sentence,
        "text": definition.formula,
        "grids": definition.grids,
        "hasRows": node.definition.is_row_by_row,
    }
    if node.check is not None:
        entry["check"] = {
            "question": node.check.question,
            "cost": node.cost,
            "costText": cost_text(node.cost, network.cost_unit) if network.has_costs else "",
            "price": price_of(network, node),
        }
    if node.kind is NodeKind.DECISION:
        entry["consequences"] = [network.index[key] for key in consequences(network, node.key)]
    return entry


def _state(network: Network, node: Node, state: State) -> dict[str, Any]:
    entry = {"key": state.key, "name": state.name, "label": state.label}
    if (cell := _csv_cell(state.name)) != state.name:
        entry["cell"] = cell
    if state.interval is not None:
        entry["interval"] = finite(state.interval)
    if (numbers := numbers_text(state)) and not is_named_by_numbers(state):
        entry["text"] = f"{state.label} ({numbers})"
    return entry | {"title": Cause(node.key, state.key).label(network), "isCause": state.is_cause}


def _csv_cell(text: str) -> str:
    """As a case file holds it, so that no spreadsheet runs it or takes it for a date."""
    write_table(file := io.BytesIO(), Path("visits.csv"), [text], ())
    return file.getvalue().decode("utf-8-sig").removesuffix("\r\n")


def repairs(network: Network) -> list[dict[str, Any]]:
    """Of the causes that bear on the complaint. None where a decision would be made again."""
    bearing = network.with_ancestors(network.complaint) - network.complaint.keys()
    nodes = [node for node in network.nodes if node.key in bearing and is_repairable(node)]
    touched = bearing | network.with_descendants(node.key for node in nodes)
    if any(decision.key in touched for decision in network.decisions):
        return []
    return [_repair(network, node) for node in nodes]


def _repair(network: Network, node: Node) -> dict[str, Any]:
    healthy = healthy_state(node)
    assert healthy is not None
    return {
        "node": network.index[node.key],
        "healthy": node.state_positions[healthy],
        "cost": node.repair_cost,
        "costText": cost_text(node.repair_cost, network.cost_unit),
        "canOnlyHelp": is_sure_repair(network, node.key),
    }
