"""The live page: a model that answers in any browser, with nothing private in it."""

import zlib
from dataclasses import dataclass
from typing import Any

from jtdesk.analysis.decisions import advice_scope
from jtdesk.analysis.diagnosis.causes import marked_causes
from jtdesk.analysis.repairs.advice import is_repairable
from jtdesk.files.shared_copy import shared_copy
from jtdesk.model.decisions.order import decision_order
from jtdesk.model.errors import LimitError, ModelError
from jtdesk.model.network import Network
from jtdesk.model.progress import Progress
from jtdesk.model.table import Table
from jtdesk.reports.live_page.inference_tables import compiled
from jtdesk.reports.live_page.measurements import measuring, with_intervals
from jtdesk.reports.live_page.nodes import node_entry, repairs
from jtdesk.reports.live_page.picture import picture
from jtdesk.reports.live_page.single_file import html_file, model_stamp
from jtdesk.reports.report_kinds import Product
from jtdesk.reports.tables import TableLimit
from jtdesk.text.phrases import joined
from jtdesk.text.unfinished_tables import unfinished_notices

MOST_NODES = 2000
_SHOWN, _SHOWN_IN_ALL = TableLimit(200, 2000), 30_000
"""Of one table, and the cells of all tables together."""


@dataclass(frozen=True)
class LivePage(Product):
    tag = "page"
    suffixes = (".html", ".htm")

    def markup(self, progress: Progress) -> tuple[bytes, list[str]]:
        """Raises a JtdeskError that names the cause, if the page could not answer rightly."""
        if self.network.timeline or self.network.template:
            raise ModelError("A page cannot hold steps of time. Share a report or a copy instead.")
        stamp, original = model_stamp(self.network, self.name), shared_copy(self.network)
        if not original.nodes:
            raise ModelError("The model has no nodes to put on a page.")
        if (count := len(original.nodes)) > MOST_NODES:
            raise LimitError(f"The model has {count:,} nodes, and a page holds {MOST_NODES:,}.")
        network = with_intervals(original, progress)
        inference, numbers = compiled(network, progress), measuring(network)
        tables = [node.definition for node in network.nodes if isinstance(node.definition, Table)]
        limit = _SHOWN.shared([table.probabilities.size for table in tables], _SHOWN_IN_ALL)
        nodes = []
        for node in network.nodes:
            progress.check()
            nodes.append(node_entry(network, node, original, limit))
            nodes[-1]["takesValue"] = node.key in numbers.measured
            nodes[-1]["formula"] = numbers.formulas.get(node.key)
        data = {
            "model": stamp,
            "edition": zlib.crc32(repr([stamp, [node["seen"] for node in nodes]]).encode()),
            "description": network.description,
            "cautions": unfinished_notices(network),
            "nodes": nodes,
            "picture": picture(network, progress),
            **inference,
            **_roles(network),
        }
        notices = unfinished_notices(network)
        if names := joined([f"“{node.label}”" for node in numbers.intervals_only], 4):
            notices.append(f"On the page, {names} can be entered by interval, but not by value.")
        if network.complaint and any(map(is_repairable, network.nodes)) and not data["repairs"]:
            notices.append("The page advises no repairs: none bears on the complaint by itself.")
        return html_file(stamp["title"], data, ["live.js"], ["live.css"]), notices


def _roles(network: Network) -> dict[str, Any]:
    index = network.index
    complaints = [
        {"node": index[key], "state": network.node(key).state_positions[finding.state]}
        for key, finding in network.complaint.items()
    ]
    at_stake = advice_scope.bearing_on_utility(network, {}, marked_causes(network))
    has_rate = network.utility_per_cost is not None or not network.has_costs
    return {
        "complaint": next(iter(complaints), None),
        "repairs": repairs(network),
        "decisions": [index[key] for key in decision_order(network)],
        "atStake": [index[cause.node] for cause in at_stake],
        "decisionChecks": [
            index[key] for key in advice_scope.possible_checks(network, {}) if network.utilities
        ],
        "utilityUnit": network.utility_unit,
        "countsCosts": has_rate,
    }
