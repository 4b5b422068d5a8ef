"""jtdesk start: a first model from a case file alone."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import click

from jtdesk.analysis.structure.constraints import ArcRules
from jtdesk.cli import arc_options, case_options, options
from jtdesk.cli.invocation import Invocation, pass_invocation
from jtdesk.cli.output import Refusal
from jtdesk.files.open_and_save import save_model
from jtdesk.files.output_checks import check_model_output, check_output
from jtdesk.model.network import Network
from jtdesk.text.phrases import counted, first_few


@click.command("start")
@case_options.cases
@case_options.output
@click.option("--no-arcs", is_flag=True, help="Make the nodes, and leave the arcs to you.")
@arc_options.rules
@click.option("--ignore", metavar="HEADING", multiple=True, help="Do not use a column.")
@click.option("--missing", metavar="TEXT", multiple=True, help="A text for a missing value.")
@click.option("--weights", metavar="HEADING", help="A column of how often each case occurred.")
@click.option("--decimal", type=click.Choice(["point", "comma"]), help="The decimal mark.")
@click.option("--sheet", metavar="NAME", help="The workbook's sheet to read.")
@click.option("--cases-encoding", metavar="NAME", help="The case file's text encoding.")
@options.memory_mb
@options.as_json
@pass_invocation
def command(
    run: Invocation,
    cases: Path,
    output: Path,
    no_arcs: bool,
    fix: Sequence[tuple[str, str]],
    forbid: Sequence[tuple[str, str]],
    tier: Sequence[str],
    **corrections: Any,
) -> None:
    """Start a model from CASES alone: nodes from the columns, then the arcs and the tables."""
    from jtdesk.analysis.structure.first_model import first_model

    if no_arcs and (fix or forbid or tier):
        raise Refusal("--fix, --forbid and --tier steer the search, which --no-arcs leaves out.")
    check_output(output, cases)
    check_model_output(Network(), output)
    rules = None if no_arcs else partial(ArcRules.named, fix=fix, forbid=forbid, tier=tier)
    with (
        case_options.opened_cases(cases, Network(), **corrections) as file,
        case_options.shown_progress("Making the model") as progress,
    ):
        network, notices = first_model(file, rules, run.memory_mb, progress)
    run.notify([*notices, *save_model(network, output, made_from=[cases])])
    nodes = {node.name: list(node.state_names) for node in network.nodes}
    arcs = [[network.node(key).name for key in arc] for arc in network.arcs()]
    lines = [f"{name}: {first_few(states, 8)}" for name, states in nodes.items()]
    lines.append(
        f"Wrote {counted(len(nodes), 'node')} and {counted(len(arcs), 'arc')} to “{output}”."
    )
    run.print({"written": str(output), "nodes": nodes, "arcs": arcs}, lines)
