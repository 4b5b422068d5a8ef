"""jtdesk suggest: the arcs to add, remove or reverse that a case file supports."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import click

from jtdesk.analysis.structure.constraints import ArcRules, arc_text
from jtdesk.analysis.structure.suggestions import DIRECTION, Suggestions, suggest
from jtdesk.cli import arc_options, case_options, options
from jtdesk.cli.invocation import Invocation, pass_invocation

_LISTED = 20


@click.command("suggest")
@options.model
@case_options.cases
@arc_options.rules
@case_options.corrections
@options.common
@pass_invocation
def command(
    run: Invocation,
    model: Path,
    cases: Path,
    fix: Sequence[tuple[str, str]],
    forbid: Sequence[tuple[str, str]],
    tier: Sequence[str],
    **corrections: Any,
) -> None:
    """List the changes to MODEL's arcs that CASES support, best first. Nothing is written.

    `jtdesk learn --arcs` searches on, and writes the result.
    """
    network = run.open(model, tells_unfinished=False)
    rules = ArcRules.named(network, fix, forbid, tier)
    with (
        case_options.opened_cases(cases, network, **corrections) as file,
        case_options.shown_progress("Judging the arcs") as progress,
    ):
        found = suggest(file, rules, run.memory_mb, progress)
    run.notify([*file.notices(), *found.notices])
    run.print(found.as_dict(), _as_text(found))


def _as_text(found: Suggestions) -> Iterator[str]:
    yield found.summary
    for each in found.arcs[:_LISTED]:
        change = f"{each.change.capitalize()} {arc_text(found.judge.network, each.arc)}"
        yield ""
        yield f"{change}: BIC gain {each.gain:,.1f} ({each.support}), on {each.cases:,.0f} cases"
        yield f"  {each.sentence}"
    if len(found.arcs) > _LISTED:
        yield from ("", f"--json lists {len(found.arcs) - _LISTED} more.")
    if found.arcs:
        yield from (
            "",
            "Each gain is for that change alone, on the cases that record its nodes.",
            DIRECTION,
        )
