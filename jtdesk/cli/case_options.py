"""What the commands on case files share: the file, corrections to its matching, and progress."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click

from jtdesk.cli import options
from jtdesk.cli.output import Refusal
from jtdesk.files.cases.mismatches import MismatchError
from jtdesk.files.cases.named_corrections import corrected_file
from jtdesk.files.cases.reader import CaseFile
from jtdesk.model.network import Network
from jtdesk.model.progress import UNWATCHED, Progress

_ADVICE = (
    "Correct the file, or use --column, --ignore, --value, --fault-value, --missing, --decimal "
    "or --cases-encoding. Or match the file once in the window, and save the model."
)
_IN_TIME = " For the steps, there are --steps, --step, --sequence and --first-step."

output = click.option(
    "-o", "--output", metavar="OUT", required=True, type=options.ANY_PATH, help="The file to write."
)
cases = click.argument("cases", type=options.ANY_PATH)
learning = options.stacked(
    click.option(
        "--prior-weight",
        type=float,
        metavar="W",
        help="The cases that each old row counts as.  [default: its own worth, if it has one]",
    ),
    click.option(
        "--keep", metavar="NODE", multiple=True, help="Leave this node's table alone. Repeatable."
    ),
    click.option(
        "--unselected",
        is_flag=True,
        help="Take the cases as a fair sample, even if a column has only one, unlikely value.",
    ),
    click.option(
        "--base-rates",
        is_flag=True,
        help="Only recalibrate how common the causes, and the nodes without parents, are.",
    ),
    click.option("--demands", type=float, metavar="N", help="The cases are the failures among N."),
    options.seed,
)
_REPEATED = {
    "--column": ("HEADING NODE", "Match a column to a node."),
    "--ignore": ("HEADING", "Do not use a column."),
    "--value": ("NODE TEXT STATE", "Read a text as a state."),
    "--missing": ("TEXT", "A text that means a missing value."),
    "--fault-value": ("TEXT CAUSE", "Read a fault found as a cause, or as none."),
}
corrections = options.stacked(
    *(
        click.option(flag, metavar=words, nargs=len(words.split()), multiple=True, help=purpose)
        for flag, (words, purpose) in _REPEATED.items()
    ),
    click.option("--weights", metavar="HEADING", help="A column of how often each case occurred."),
    click.option("--fault", metavar="HEADING", help="A column that names the fault found."),
    click.option(
        "--sequence", metavar="HEADING", help="With time: the column that says whose row it is."
    ),
    click.option(
        "--step", metavar="HEADING", help="With time: the column that gives a row's step."
    ),
    click.option(
        "--first-step",
        metavar="N|earliest|each",
        help="What the file calls step 0: a number, its earliest step, or each sequence's own.",
    ),
    click.option("--decimal", type=click.Choice(["point", "comma"]), help="The decimal mark."),
    click.option("--sheet", metavar="NAME", help="The workbook's sheet to read."),
    click.option("--cases-encoding", metavar="NAME", help="The case file's text encoding."),
)
"""The options that `opened_cases` takes."""


@contextmanager
def opened_cases(path: Path, network: Network, **corrections: Any) -> Iterator[CaseFile]:
    """Adds advice to a mismatch that arises within."""
    file = corrected_file(path, network, **corrections)
    try:
        yield file
    except MismatchError as error:
        raise Refusal(f"{error}\n{_ADVICE}{_IN_TIME * bool(file.model.timeline)}") from error


@contextmanager
def shown_progress(label: str) -> Iterator[Progress]:
    """A bar on standard error, if that is a terminal."""
    if not (sys.stderr and sys.stderr.isatty()):
        yield UNWATCHED
        return
    import rich.console
    import rich.progress

    with rich.progress.Progress(console=rich.console.Console(stderr=True), transient=True) as bar:
        task = bar.add_task(label, total=1)
        yield Progress(on_advance=lambda share: bar.update(task, completed=share))
