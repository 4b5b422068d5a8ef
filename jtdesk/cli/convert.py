"""jtdesk convert: a model in another format."""

from pathlib import Path

import click

from jtdesk.cli import options
from jtdesk.cli.invocation import Invocation, pass_invocation
from jtdesk.files.open_and_save import Opened, open_model, save_model
from jtdesk.files.output_checks import check_output
from jtdesk.model.edits.time import set_steps
from jtdesk.text.phrases import counted


@click.command("convert")
@click.argument("source", metavar="IN", type=options.ANY_PATH)
@click.argument("target", metavar="OUT", type=options.ANY_PATH)
@click.option(
    "--into",
    metavar="MODEL",
    type=options.ANY_PATH,
    help="Update this model from the fault sheet IN, and write the result to OUT.",
)
@options.steps
@options.with_cases
@options.encoding
@options.as_json
@pass_invocation
def command(
    run: Invocation, source: Path, target: Path, into: Path | None, with_cases: bool
) -> None:
    """Write the model IN to OUT, in the format of OUT's suffix.

    Either may be a fault sheet. Says what was changed in reading, and what that format cannot hold.
    """
    check_output(target, source)
    if into is None:
        opened = open_model(source, encoding=run.encoding)
    else:
        from jtdesk.files.sheets.opening import read_sheet

        model = open_model(into)
        network, notices = read_sheet(source, run.encoding, into=model.network)
        opened = Opened(network, [*model.notices, *notices], is_native=False)
    network = opened.network if run.steps is None else set_steps(opened.network, run.steps)
    losses = save_model(
        network,
        target,
        made_from=[source, into],
        with_cases=with_cases,
        option=options.WITH_CASES,
    )
    # What the format loses is this command's result, so it goes to standard output.
    run.notices += [*opened.notices, *losses]
    count = sum(not node.clone for node in network.nodes)
    over = f" over {counted(network.timeline.steps, 'step')}" if network.timeline else ""
    wrote = f"Wrote {counted(count, 'node')}{over} to “{target}”."
    lines = [wrote, *(f"Notice: {notice}" for notice in run.notices)]
    run.print({"written": str(target), "nodes": count}, lines)
