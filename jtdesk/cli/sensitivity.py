"""jtdesk sensitivity: the derivative of one belief in every number, or what changes a decision."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import click
import numpy as np

from jtdesk.analysis.diagnosis.causes import Cause
from jtdesk.analysis.sensitivity.error_bars import COVERAGE, ErrorBar
from jtdesk.analysis.sensitivity.gradient import NEEDS_TABLES, Sensitivity
from jtdesk.analysis.sensitivity.json_results import derivatives, switches, switches_dict
from jtdesk.analysis.sensitivity.parameters import defining_family
from jtdesk.cli import findings, options
from jtdesk.cli.invocation import Invocation, pass_invocation
from jtdesk.model.errors import JtdeskError
from jtdesk.model.findings import Evidence
from jtdesk.model.network import Network
from jtdesk.text.listed_findings import listed
from jtdesk.text.phrases import and_more, percent

_LINES = 20
_SAMPLED = "These are estimates, since continuous nodes are sampled."


@click.command("sensitivity")
@options.model
@click.option(
    "--target",
    metavar="NODE=STATE",
    help="The belief to examine. Without it, the model's next decision is examined.",
)
@click.option(
    "--top",
    type=click.IntRange(min=0),
    metavar="N",
    help=f"Only the first N numbers.  [default: {_LINES}, or all with --json]",
)
@findings.options
@options.common
@pass_invocation
def command(run: Invocation, model: Path, target: str | None, top: int | None) -> None:
    """Print which numbers of MODEL a belief depends on most, or would change its decision.

    Each derivative is in one table cell, with the rest of its row scaling in proportion, in one
    number of a recipe, or in one named parameter. Only the findings given here apply.
    """
    network = run.open(model)
    if network.is_undirected:
        raise JtdeskError(NEEDS_TABLES)
    evidence = run.findings(network)
    if target is None and not network.decisions:
        raise click.UsageError("Missing option '--target'.")
    if target is None or any(target in (n.name, n.label) for n in network.decisions):
        _print_switches(run, network, evidence, target, top)
        return
    node, state = findings.node_and_state(network, target)
    result = derivatives(network, evidence, Cause(node.key, state), run.memory_mb)
    found, errors = result.found, result.errors
    fields = result.as_dict(top if run.as_json else 0)
    heading = [
        f"{node.label} = {node.state(state).label}: {percent(found.belief)}",
        f"Findings: {listed(evidence, network) or 'none'}",
    ]
    heading += [_SAMPLED] * (not found.is_exact)
    steep = result.order[: np.count_nonzero(found.derivatives)]
    table = _as_text(found, steep, _LINES if top is None else top)
    run.print(fields, chain(heading, [""], table, _error_text(errors, network) if errors else ()))


def _print_switches(
    run: Invocation, network: Network, evidence: Evidence, target: str | None, top: int | None
) -> None:
    most = _LINES if top is None and not run.as_json else top
    found = switches(network, evidence, target, most, run.memory_mb)
    lines = [found.heading, f"Findings: {listed(evidence, network) or 'none'}"]
    lines += [_SAMPLED] * (not found.is_exact)
    lines += ["", *filter(None, [found.remark])]
    lines += ["What would change it, nearest first"] * bool(found.switches)
    for each in found.switches:
        lines += [f"  {each.parameter.label}", f"    {each.sentence(found.action)}"]
    run.print(switches_dict(network, found), lines + ["… --top shows more."] * found.may_have_more)


def _as_text(found: Sensitivity, steep: list[int], most: int) -> Iterator[str]:
    if not steep:
        yield "A small change in any one number leaves this belief as it is."
        return
    yield f"{'Derivative':>11} {'Value':>9}  Number"
    for at in steep[:most]:
        each = found.parameters[at]
        yield f"{found.derivatives[at]:>+11.4g} {each.text(each.value):>9}  {each.label}"
    if len(steep) > most:
        yield f"… {and_more(len(steep) - most)}; --top shows them."


def _error_text(errors: ErrorBar, network: Network) -> Iterator[str]:
    if errors.weakest:
        low, high = map(percent, errors.interval)
        yield ""
        yield f"{COVERAGE:.0%} credible interval: {low} to {high}. Most worth improving:"
        for each in errors.weakest:
            row = defining_family(network, each.node).describe_row(each.row)
            yield f"{percent(each.share):>8} of the variance  {row} (worth {each.worth:,g})"
        if errors.unrated:
            yield errors.caveat
