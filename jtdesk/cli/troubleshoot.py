"""jtdesk troubleshoot: what to check or repair next, and the expected cost."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from jtdesk.analysis.present_step import at_present
from jtdesk.analysis.repairs.advice import Troubleshooting, after_failed_repairs, troubleshoot
from jtdesk.cli import findings, options
from jtdesk.cli.invocation import Invocation, pass_invocation
from jtdesk.engine.engine import compile_network
from jtdesk.text.phrases import and_more, percent

_LISTED_AT_MOST = 8


@click.command("troubleshoot")
@options.model
@click.option(
    "--repaired",
    metavar="NODE",
    multiple=True,
    help="A cause that was repaired, after which the complaint stayed. Repeatable, in order.",
)
@findings.options
@options.triangulation("quick")
@options.at
@options.common
@pass_invocation
def command(run: Invocation, model: Path, repaired: Sequence[str], triangulation: str) -> None:
    """Print what to check or repair next in MODEL, until its complaint is gone.

    The findings were seen before any of the repairs. The complaint is taken to be among them.
    """
    network = run.open(model)
    evidence = run.findings(network)
    network = at_present(network, evidence, run.at)
    evidence = after_failed_repairs(network, evidence, repaired)
    engine = compile_network(network, triangulation=triangulation, memory_mb=run.memory_mb)
    found = troubleshoot(engine, evidence, detailed=0 if run.as_json else _LISTED_AT_MOST)
    run.print(found.as_dict(), _as_text(found))


def _as_text(found: Troubleshooting) -> Iterator[str]:
    yield "Likely causes now"
    for cause in found.causes[:_LISTED_AT_MOST]:
        yield f"{percent(cause.probability):>8}  {cause.label}"
    yield from _more(len(found.causes))
    yield from ("", "What to do, best first", found.summary)
    for step in found.steps[:_LISTED_AT_MOST]:
        yield f"{step.kind:>8}  {step.label} · {step.cost_text}"
        yield from (f"{'':12}{r.label}: {r.shift.text}" for r in step.results if r.shift)
    yield from _more(len(found.steps))
    yield from found.notes


def _more(count: int) -> Iterator[str]:
    if count > _LISTED_AT_MOST:
        yield f"  {and_more(count - _LISTED_AT_MOST)}, which --json lists"
