"""jtdesk info: the size of a model and of its junction tree."""

from pathlib import Path

import click

from jtdesk.cli import options
from jtdesk.cli.invocation import Invocation, pass_invocation
from jtdesk.engine.tree_size import tree_summary
from jtdesk.text.unfinished_tables import unfinished_nodes


@click.command("info")
@options.model
@options.triangulation("best")
@options.steps
@options.encoding
@options.as_json
@pass_invocation
def command(run: Invocation, model: Path, triangulation: str) -> None:
    """Print the size of MODEL and of its junction tree.

    This works on a model that is too wide to run, as it allocates no table.
    """
    network = run.open(model, tells_unfinished=False)
    tree = tree_summary(network, triangulation)
    counts = {"nodes": len(network.nodes), "arcs": sum(len(n.parents) for n in network.nodes)}
    if network.template and network.template.timeline:
        counts = {"steps": network.template.timeline.steps, **counts}
    if network.factors is not None:
        counts |= {"factors": len(network.factors), "edges": len(network.edges())}
    counts |= {"cliques": tree.cliques, "treewidth": tree.treewidth, "entries": tree.entries}
    names = {
        "cases": [case.name for case in network.cases],
        "unfinished": [node.name for node in unfinished_nodes(network.template or network)],
    }
    fields = {"title": network.title, **counts, "bytes_needed": tree.bytes_needed, **names}
    facts = {
        "title": network.title,
        **{what: f"{count:,}" for what, count in counts.items()},
        "memory": f"{max(tree.bytes_needed / 1e6, 0.1):,.1f} MB",
        **{what: ", ".join(listed) for what, listed in names.items()},
    }
    run.print(fields, (f"{what.capitalize():<12}{text}" for what, text in facts.items() if text))
