"""jtdesk batch: beliefs for every row of a case file."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from jtdesk.analysis.data.result_files import write_batch
from jtdesk.cli import case_options, options
from jtdesk.cli.invocation import Invocation, pass_invocation
from jtdesk.files.cases.writers import check_writable
from jtdesk.files.output_checks import check_output
from jtdesk.model.named_findings import nodes_named
from jtdesk.text.phrases import counted


@click.command("batch")
@options.model
@case_options.cases
@click.option(
    "--target",
    "targets",
    metavar="NODE",
    multiple=True,
    required=True,
    help="The node whose beliefs are wanted. Repeatable.",
)
@case_options.output
@case_options.corrections
@options.common
@pass_invocation
def command(
    run: Invocation,
    model: Path,
    cases: Path,
    targets: Sequence[str],
    output: Path,
    **corrections: Any,
) -> None:
    """Write each row of CASES to OUT, with the beliefs of the targets.

    A target's own column is never used as a finding. An impossible row is marked as such.
    With decisions, each row also gets its best action and the expected utility.
    """
    check_output(output, model, cases)
    check_writable(output)
    network = run.open(model)
    keys = list(dict.fromkeys(n.key for name in targets for n in nodes_named(network, name)))
    with (
        case_options.opened_cases(cases, network, **corrections) as file,
        case_options.shown_progress("Answering") as progress,
    ):
        totals = write_batch(file, keys, output, run.memory_mb, progress, model)
    run.notify([*file.notices(), *totals.notices])
    fields = {"written": str(output), **totals.as_dict()}
    run.print(fields, [f"Wrote {counted(totals.case_count, 'case')} to “{output}”."])
