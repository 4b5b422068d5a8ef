"""A model with time for a format that has none."""

from dataclasses import replace

from jtdesk.files.formats.notices import Notices
from jtdesk.model import limits
from jtdesk.model.errors import LimitError
from jtdesk.model.links import linked_sets
from jtdesk.model.network import Network
from jtdesk.model.table import Table
from jtdesk.model.unrolling import has_same_steps, unroll
from jtdesk.text.phrases import counted

BYTES_PER_CELL = 20
NO_TIME = "jtdesk writes no steps of time in this format"


def as_saved(network: Network) -> Network:
    """An unrolled network is saved as its model with time or, if it has changed since, as plain."""
    if (template := network.template) is None:
        return network
    if has_same_steps(network, unroll(template)):
        return replace(template, findings=network.findings)
    return _without_links(replace(network, versions=(), comments=(), questionnaires=()))


def for_export(network: Network, notices: Notices, why: str = NO_TIME) -> Network:
    """Unrolled, unless no reason is given. No other tool's format keeps links."""
    if linked_sets(network):
        notices.add("Links were left out, so each linked node has its own copy of the numbers")
    if network.timeline is None or not why:
        return network
    flat = unroll(network, drawn=True)
    cells = (n.definition.probabilities.size for n in flat.nodes if isinstance(n.definition, Table))
    steps = counted(network.timeline.steps, "step")
    if sum(cells) * BYTES_PER_CELL > limits.FILE_BYTES:
        limit = limits.FILE_BYTES // 10**6
        raise LimitError(f"With {steps}, the file would pass {limit} MB, which is the limit.")
    notices.add(f"{why}, so the model was unrolled over {steps}, with a copy of a node for each")
    if any(network.is_timed(node) and (node.check or node.cause_states) for node in network.nodes):
        notices.add("Causes and checks are marked only at the last step")
    if network.diagram.groups:
        notices.add("Groups were left out")
    return _without_links(flat)


def _without_links(flat: Network) -> Network:
    nodes = tuple([replace(node, link=None) for node in flat.nodes])
    return replace(flat, nodes=nodes, template=None)
