"""Giving a complaint to a model that has none."""

from dataclasses import replace

from jtdesk.analysis.diagnosis.causes import Cause
from jtdesk.document.document import Document
from jtdesk.files.sheets.any_fault import over_all_faults
from jtdesk.model.edits.causes_and_checks import set_complaint
from jtdesk.model.edits.families import with_nodes
from jtdesk.model.edits.nodes import add_node
from jtdesk.model.names import unused
from jtdesk.model.network import Network
from jtdesk.model.recipes.logic import Logic, Rule

ANY_FAULT = "Any fault"


def choose_complaint(document: Document, chosen: Cause | str) -> None:
    """Set it and enter it. A name adds a node that holds while any cause does."""

    def edit(network: Network) -> Network:
        if isinstance(chosen, Cause):
            assert chosen.state is not None
            return set_complaint(network, (chosen.node, chosen.state))
        from jtdesk.document.sheets.importing import placed  # The window opens without it.

        name = unused(chosen, {node.label for node in network.nodes}, " ")
        network = add_node(network, name, ("yes", "no"))
        node = network.nodes[-1]
        gate = Logic(Rule.ANY, 2, {}, *node.state_keys)
        network = with_nodes(network, [replace(node, definition=gate)])
        network = over_all_faults(network, node.key)
        return set_complaint(placed(network), (node.key, gate.if_true))

    if document.edit("Set the complaint", edit):
        document.propose("Enter the complaint", document.unrolled.complaint)
