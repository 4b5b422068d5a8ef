"""What the commands on case files share: the file, mends to its matching, and progress."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import click

from jtdesk.cli import options
from jtdesk.cli.output import Refusal, print_notices
from jtdesk.document.files.any_format import open_model
from jtdesk.formats.cases.columns import UNUSED, WEIGHTS, Mends
from jtdesk.formats.cases.mismatches import MismatchError
from jtdesk.formats.cases.reader import CaseFile
from jtdesk.model.named_findings import node_named, state_named
from jtdesk.model.network import Network
from jtdesk.model.node import NodeKey, StateKey
from jtdesk.model.progress import UNWATCHED, Progress
from jtdesk.model.unfinished import unfinished_notices

_Command = TypeVar("_Command", bound=Callable[..., Any])

_MARKS = {"point": ".", "comma": ",", None: ""}
_ADVICE = "Correct the file, or use --column, --ignore, --value, --missing or --decimal."

output = click.option(
    "-o", "--output", metavar="OUT", required=True, type=options.ANY_PATH, help="The file to write."
)
prior_weight = click.option(
    "--prior-weight",
    type=float,
    metavar="W",
    help="The cases that each old row counts as.  [default: its own worth, else 1]",
)
keep = click.option(
    "--keep", metavar="NODE", multiple=True, help="Leave this node's table as it is. Repeatable."
)
seed = click.option(
    "--seed",
    type=click.IntRange(0, 2**32 - 1),
    metavar="N",
    default=0,
    help="The same seed gives the same result.  [default: 0]",
)
cases = click.argument("cases", type=options.ANY_PATH)


def mends(command: _Command) -> _Command:
    """Add the options that `opened_cases` takes."""
    repeated = {
        "--column": ("HEADING NODE", "Match a column to a node."),
        "--ignore": ("HEADING", "Do not use a column."),
        "--value": ("NODE TEXT STATE", "Read a text as a state."),
        "--missing": ("TEXT", "A text that means a missing value."),
    }
    added = [
        *(
            click.option(flag, metavar=words, nargs=len(words.split()), multiple=True, help=purpose)
            for flag, (words, purpose) in repeated.items()
        ),
        click.option(
            "--weights", metavar="HEADING", help="A column of how often each case occurred."
        ),
        click.option("--decimal", type=click.Choice(["point", "comma"]), help="The decimal mark."),
        click.option("--sheet", metavar="NAME", help="The workbook's sheet to read."),
        click.option("--cases-encoding", metavar="NAME", help="The case file's text encoding."),
    ]
    for option in reversed(added):
        command = option(command)
    return command


def opened_model(
    path: Path, encoding: str | None, tells_unfinished: bool = True
) -> tuple[Network, list[str]]:
    opened = open_model(path, encoding=encoding)
    notices = [*opened.notices, *unfinished_notices(opened.network) * tells_unfinished]
    print_notices(notices)
    return opened.network, notices


@contextmanager
def opened_cases(
    path: Path,
    network: Network,
    *,
    column: Sequence[tuple[str, str]],
    ignore: Sequence[str],
    value: Sequence[tuple[str, str, str]],
    missing: Sequence[str],
    weights: str | None,
    decimal: str | None,
    sheet: str | None,
    cases_encoding: str | None,
) -> Iterator[CaseFile]:
    """Adds advice to a mismatch that arises within."""
    columns = {heading: node_named(network, name).key for heading, name in column}
    columns |= dict.fromkeys(ignore, UNUSED) | ({weights: WEIGHTS} if weights else {})
    values: dict[NodeKey, dict[str, StateKey | None]] = {}
    for name, text, state in value:
        node = node_named(network, name)
        values.setdefault(node.key, {})[text.strip()] = state_named(node, state)
    given = Mends(columns, values, tuple(missing), _MARKS[decimal], sheet or "", cases_encoding)
    file = CaseFile(path, network, given)
    labels = [each.label for each in file.columns]
    if unknown := [heading for heading in columns if heading not in labels]:
        raise Refusal(f"“{path}” has no column “{unknown[0]}”. It has: {', '.join(labels[:40])}.")
    try:
        yield file
    except MismatchError as error:
        raise Refusal(f"{error}\n{_ADVICE}") from error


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
