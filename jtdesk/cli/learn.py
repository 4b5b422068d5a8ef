"""jtdesk learn: tables, recipes and arcs from a case file, with the model's own as the prior."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import click

from jtdesk.analysis.data.learned_model import learn_model
from jtdesk.analysis.data.learning import check_learnable
from jtdesk.analysis.data.learning_result import LearningResult
from jtdesk.analysis.data.learning_settings import LearningSettings
from jtdesk.analysis.structure.constraints import ArcRules, arc_text
from jtdesk.analysis.structure.rewiring import search_arcs
from jtdesk.cli import arc_options, case_options, options
from jtdesk.cli.invocation import Invocation, pass_invocation
from jtdesk.files.open_and_save import save_model
from jtdesk.files.output_checks import check_model_output, check_output
from jtdesk.model.edits.time import set_steps
from jtdesk.model.network import Network
from jtdesk.model.unrolling import unroll

_LISTED = 10


@click.command("learn")
@options.model
@case_options.cases
@case_options.output
@case_options.learning
@click.option(
    "--add", is_flag=True, help="Count the cases as new, even if the model seems to know the file."
)
@click.option("--arcs", is_flag=True, help="First search for better arcs, on from the model's.")
@click.option("--from-nothing", is_flag=True, help="Search from no arcs instead.")
@arc_options.rules
@case_options.corrections
@options.with_cases
@options.common
@pass_invocation
def command(
    run: Invocation,
    model: Path,
    cases: Path,
    output: Path,
    prior_weight: float | None,
    keep: Sequence[str],
    unselected: bool,
    seed: int,
    add: bool,
    base_rates: bool,
    demands: float | None,
    arcs: bool,
    from_nothing: bool,
    fix: Sequence[tuple[str, str]],
    forbid: Sequence[tuple[str, str]],
    tier: Sequence[str],
    with_cases: bool,
    **corrections: Any,
) -> None:
    """Write MODEL to OUT, with its tables, recipes and named parameters learned from CASES.

    Your numbers are the starting point, and are kept as a version. Missing values and hidden nodes
    are inferred (EM). What the same file taught before is replaced.
    """
    if not arcs and (from_nothing or fix or forbid or tier):
        raise click.UsageError("--from-nothing, --fix, --forbid and --tier go with --arcs.")
    if arcs and base_rates:
        raise click.UsageError("--base-rates leaves the rest of the model alone, so not --arcs.")
    check_output(output, model, cases)
    # --steps is for reading the cases. The model keeps its own number.
    steps, run.steps = run.steps, None
    whole = run.open_whole(model, tells_unfinished=False)
    network = unroll(whole if steps is None else set_steps(whole, steps))
    check_model_output(whole, output)
    choices = prior_weight, seed, run.memory_mb, unselected, add, base_rates, demands
    settings = LearningSettings((), *choices).keeping(network, keep)
    rules = ArcRules.named(network, fix, forbid, tier)
    check_learnable(network, settings)
    with (
        case_options.opened_cases(cases, network, **corrections) as file,
        case_options.shown_progress("Learning") as progress,
    ):
        search, rest = progress.stage(0, 0.4), progress.stage(0.4 * arcs, 1)
        found = None
        if arcs:
            found = search_arcs(file, rules, from_nothing, run.memory_mb, search, unselected)
        learned = learn_model(whole, file, settings, rest, found)
    losses = save_model(
        learned.network,
        output,
        made_from=[model, cases],
        with_cases=with_cases,
        option=options.WITH_CASES,
    )
    run.notify([*learned.notices, *losses])
    lines = [found.summary] if found else []
    for change, arc in found.changes if found else ():
        lines.append(f"  {change.capitalize()} {arc_text(network, arc)}")
    lines += _as_text(learned.result, learned.network)
    lines.append(f"Wrote the learned model to “{output}”.")
    run.print({"written": str(output), **learned.as_json()}, lines)


def _as_text(learned: LearningResult, network: Network) -> Iterator[str]:
    yield learned.summary
    if learned.changes:
        is_all = len(learned.changes) <= _LISTED
        yield "The largest move in each table:" if is_all else "The largest moves:"
    for change in sorted(learned.changes, key=lambda each: -each.sizes.max())[:_LISTED]:
        number = change.largest(network.family(change.node))
        yield f"{number.text:>19}  {network.node(change.node).label}: {number.label}"
    for each in learned.fitted[:_LISTED]:
        numbers = sorted(each.fitted, key=lambda number: -number.size)[:_LISTED]
        yield "Named parameter:" if isinstance(each.subject, str) else f"In “{each.label}”:"
        yield from (f"{n.text:>19}  {n.label}" for n in each.fitted if n in numbers)
    if len(learned.fitted) > _LISTED or any(len(it.fitted) > _LISTED for it in learned.fitted):
        yield "--json lists every number that was fitted."
