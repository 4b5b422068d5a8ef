"""jtdesk validate: how well a model does on cases whose answer is known."""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import click

from jtdesk.analysis.data.learning_settings import LearningSettings
from jtdesk.analysis.data.thresholds import FIGURES
from jtdesk.analysis.data.validation_summary import Assessment, Rival, assess
from jtdesk.cli import case_options, options
from jtdesk.cli.invocation import Invocation, pass_invocation
from jtdesk.cli.output import Refusal
from jtdesk.model.named_findings import node_named, nodes_named, state_named
from jtdesk.model.network import Network
from jtdesk.model.version import Version
from jtdesk.text.phrases import joined, percent, quoted

_LISTED_MISSES = 10


@click.command("validate")
@options.model
@case_options.cases
@click.option("--target", metavar="NODE", required=True, help="The node to predict.")
@click.option("--state", metavar="S", help="The state to call.  [default: the cause, or yes]")
@click.option(
    "--threshold",
    type=float,
    metavar="P",
    help="Call it from this belief upward.  [default: that of the model's decision, or 0.5]",
)
@click.option(
    "--without",
    metavar="NODE",
    multiple=True,
    help="Predict without this node's column, such as the definitive test. Repeatable.",
)
@click.option(
    "--against",
    metavar="OTHER",
    help="Test this version or model file too: as it is, unless it has learned from CASES.",
)
@click.option(
    "--folds",
    type=click.IntRange(2),
    metavar="K",
    help="Cross-validate: predict each of K folds with tables learned from the others.",
)
@case_options.learning
@case_options.corrections
@options.common
@pass_invocation
def command(
    run: Invocation,
    model: Path,
    cases: Path,
    target: str,
    state: str | None,
    threshold: float | None,
    without: Sequence[str],
    against: str | None,
    folds: int | None,
    prior_weight: float | None,
    keep: Sequence[str],
    unselected: bool,
    base_rates: bool,
    demands: float | None,
    seed: int,
    **corrections: Any,
) -> None:
    """Compare MODEL's beliefs about the target with its true state in each row of CASES."""
    if folds is None and (
        keep or unselected or base_rates or (prior_weight, demands) != (None, None)
    ):
        raise Refusal(
            "--keep, --base-rates, --demands, --unselected and --prior-weight steer learning, "
            "which needs --folds."
        )
    network = run.open(model)
    node = node_named(network, target)
    position = None if state is None else node.state_positions[state_named(node, state)]
    unused = {n.key for name in without for n in nodes_named(network, name)}
    choices = prior_weight, seed, run.memory_mb, unselected, False, base_rates, demands
    settings = LearningSettings((), *choices).keeping(network, keep)
    with (
        case_options.opened_cases(cases, network, **corrections) as file,
        case_options.shown_progress("Validating") as progress,
    ):
        rival = None if against is None else Rival.of(_other_model(network, against), file)
        found = assess(
            file, node.key, position, threshold, unused, rival, folds or 0, settings, progress
        )
    run.notify([*file.notices(), *found.notices])
    run.print(found.as_dict(), [*_at_threshold(found), *_overall(found)])


def _other_model(network: Network, name: str) -> Version | Path:
    versions = {version.name: version for version in network.versions}
    if name not in versions and not Path(name).exists():
        known = joined([*map(quoted, versions)]) or "none"
        raise Refusal(f"“{name}” is neither a file nor a version of the model. It has {known}.")
    return versions.get(name) or Path(name)


def _at_threshold(found: Assessment) -> Iterator[str]:
    yield found.basis
    yield f"{found.rule} {found.reason}".strip()
    for name, side in found.sides:
        yield from ("", f"{name}: {side.headline}" if found.rival else side.headline)
        for key, share in side.calls.figures.items():
            interval = f", 95% CI {share.interval_text}" if share.whole else ""
            yield f"  {FIGURES[key]:26}{share.text:>7}  ({share.counts_text}{interval})"
    if found.rival:
        yield from ("", *found.comparison())


def _overall(found: Assessment) -> Iterator[str]:
    result = found.validation
    scores, names = result.scores, found.node.state_names
    yield from ("", "Whatever the threshold, with the most probable state as the prediction:")
    accuracy, brier, log_loss = scores.baseline
    yield f"{'':12}{'model':>8}{'prevalence alone':>20}"
    yield f"{'Accuracy':12}{percent(scores.accuracy):>8}{percent(accuracy):>20}"
    yield f"{'Brier score':12}{scores.brier:8.4f}{brier:20.4f}"
    yield f"{'Log loss':12}{scores.log_loss:8.4f}{log_loss:20.4f}"
    yield from ("", "Confusion matrix: actual state (rows) and predicted state (columns)")
    width = max(10, *map(len, names)) + 2
    yield "".join(f"{text:>{width}}" for text in ("", *names, "AUC"))
    for name, row, own in zip(names, scores.confusion, scores.states, strict=True):
        cells = (
            name,
            *(f"{n:,.8g}" for n in row),
            "-" if math.isnan(own.auc) else f"{own.auc:.3f}",
        )
        yield "".join(f"{text:>{width}}" for text in cells)
    for name, own in list(zip(names, scores.states, strict=True))[: 1 if len(names) == 2 else None]:
        yield from ("", f"Calibration of {name}", f"{'predicted':>10}{'observed':>10}{'cases':>10}")
        for each in own.calibration:
            yield f"{percent(each.predicted):>10}{percent(each.observed):>10}{each.cases:10,.0f}"
    if result.misses:
        yield from ("", "Worst predictions")
    for miss in result.misses[:_LISTED_MISSES]:
        truth, said = (
            f"{names[at]} ({percent(miss.beliefs[at])})" for at in (miss.truth, miss.said)
        )
        yield f"  row {miss.row}: actual {truth}, predicted {said}"
