"""What the commands do with many cases."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from jtdesk.api.arguments import (
    CASES_OPTION,
    as_list,
    node_keys,
    opened_model,
    unrolled,
    whole_model,
    whole_number,
)
from jtdesk.api.results import Result, command_result
from jtdesk.model.errors import JtdeskError

if TYPE_CHECKING:
    from jtdesk.api.arguments import AnyModel, AnyPath
    from jtdesk.files.cases.cells import Row
    from jtdesk.files.cases.reader import CaseFile
    from jtdesk.model.named_findings import NamedFindings
    from jtdesk.model.network import Network


def simulate(
    model: AnyModel,
    count: int = 1000,
    findings: NamedFindings | None = None,
    *,
    missing: float = 0.0,
    values: bool = False,
    seed: int = 0,
    output: AnyPath | None = None,
    steps: int | None = None,
    memory_mb: float | None = None,
) -> Result:
    """Cases drawn from the model given the findings, as `rows` or else in the file `output`."""
    from jtdesk.analysis.data import result_files, simulation
    from jtdesk.model.named_findings import read_findings

    network, notices = opened_model(model)
    network = unrolled(network, steps)
    evidence = read_findings(network, {} if findings is None else findings)
    count, seed = whole_number("count", count, 1), whole_number("seed", seed, 0)
    blocks = simulation.simulate(network, count, evidence, missing, seed, memory_mb, values=values)
    fields = {"written": output and str(output), "cases": count, "seed": seed}
    if output is None:
        return command_result(
            fields, notices, rows=_records(*result_files.case_table(network, blocks))
        )
    result_files.write_cases(network, count, blocks, Path(output), _inputs(output, network))
    return command_result(fields, notices)


def batch(
    model: AnyModel,
    cases: Any,
    target: str | Iterable[str],
    *,
    output: AnyPath | None = None,
    steps: int | None = None,
    memory_mb: float | None = None,
    **matching: Any,
) -> Result:
    """Each case with the beliefs of the targets, as `rows` or else in the file `output`.

    Here and below, `cases` is a file's path, a pandas DataFrame or a list of dictionaries. They are
    read by the model's own matching, which these keywords overrule: `columns` {heading: node},
    `ignore`, `values` {node: {cell: state}}, `missing`, `weights`, `fault`, `fault_values`
    {cell: cause}, `decimal`, `sheet`, `encoding`, and for a row per step `sequence`, `step` and
    `first_step`.
    """
    from jtdesk.analysis.data.result_files import batch_table, write_batch
    from jtdesk.model.progress import UNWATCHED

    network, notices = opened_model(model)
    network = unrolled(network, steps)
    if not (keys := node_keys(network, target)):
        raise JtdeskError("Give at least one target.")
    made: dict[str, Any] = {}
    with _case_file(cases, network, matching) as file:
        if output is None:
            headings, rows, totals = batch_table(file, keys, memory_mb)
            made["rows"] = _records(headings, rows)
        else:
            inputs = _inputs(output, network, file.path)
            totals = write_batch(file, keys, Path(output), memory_mb, UNWATCHED, *inputs)
    fields = {"written": output and str(output), **totals.as_dict()}
    return command_result(fields, notices, file.notices(), totals.notices, **made)


def learn(
    model: AnyModel,
    cases: Any,
    *,
    prior_weight: float | None = None,
    keep: Iterable[str] = (),
    unselected: bool = False,
    add: bool = False,
    base_rates: bool = False,
    demands: float | None = None,
    arcs: bool = False,
    from_nothing: bool = False,
    fix: Sequence[tuple[str, str]] = (),
    forbid: Sequence[tuple[str, str]] = (),
    tiers: Sequence[Iterable[str]] = (),
    seed: int = 0,
    output: AnyPath | None = None,
    with_cases: bool = False,
    steps: int | None = None,
    memory_mb: float | None = None,
    **matching: Any,
) -> Result:
    """The model learned from the cases, as `network`, with what `jtdesk learn --json` prints."""
    from jtdesk.analysis.data.learned_model import learn_model
    from jtdesk.analysis.data.learning import check_learnable
    from jtdesk.analysis.data.learning_settings import LearningSettings
    from jtdesk.analysis.structure.constraints import ArcRules
    from jtdesk.analysis.structure.rewiring import search_arcs
    from jtdesk.files.open_and_save import save_model
    from jtdesk.files.output_checks import check_model_output

    if not arcs and (from_nothing or fix or forbid or tiers):
        raise JtdeskError("from_nothing, fix, forbid and tiers go with arcs=True.")
    if arcs and base_rates:
        raise JtdeskError("base_rates leaves the rest of the model alone, so it excludes arcs.")
    whole, notices = whole_model(model, tells_unfinished=False)
    network = unrolled(whole, steps)
    choices = (
        prior_weight,
        whole_number("seed", seed, 0),
        memory_mb,
        unselected,
        add,
        base_rates,
        demands,
    )
    settings = LearningSettings((), *choices).keeping(network, as_list(keep))
    rules = ArcRules.named(network, fix, forbid, tiers)
    check_learnable(network, settings)
    with _case_file(cases, network, matching) as file:
        if output is not None:
            inputs = _inputs(output, whole, file.path)
            check_model_output(whole, Path(output))
        found = None
        if arcs:
            found = search_arcs(file, rules, from_nothing, memory_mb, is_unselected=unselected)
        learned = learn_model(whole, file, settings, rewiring=found)
    notices += learned.notices
    if output is not None:
        notices += save_model(
            learned.network,
            Path(output),
            made_from=inputs,
            with_cases=with_cases,
            option=CASES_OPTION,
        )
    fields = {"written": output and str(output), **learned.as_json()}
    return command_result(fields, notices, network=learned.network)


def validate(
    model: AnyModel,
    cases: Any,
    target: str,
    state: str | None = None,
    threshold: float | None = None,
    *,
    without: Iterable[str] = (),
    against: AnyPath | None = None,
    folds: int | None = None,
    prior_weight: float | None = None,
    keep: Iterable[str] = (),
    unselected: bool = False,
    base_rates: bool = False,
    demands: float | None = None,
    seed: int = 0,
    steps: int | None = None,
    memory_mb: float | None = None,
    **matching: Any,
) -> dict[str, Any]:
    """How well the target is predicted, as `jtdesk validate --json` prints it.

    `against` is the name of one of the model's versions, or another model's file.
    """
    from jtdesk.analysis.data.learning_settings import LearningSettings
    from jtdesk.analysis.data.validation_summary import Rival, assess
    from jtdesk.model.named_findings import node_named, state_named

    network, notices = opened_model(model)
    network = unrolled(network, steps)
    node, kept = node_named(network, target), as_list(keep)
    if folds is None and (
        kept or unselected or base_rates or (prior_weight, demands) != (None, None)
    ):
        raise JtdeskError(
            "keep, base_rates, demands, unselected and prior_weight steer learning, "
            "which needs folds."
        )
    position = None if state is None else node.state_positions[state_named(node, state)]
    choices = prior_weight, whole_number("seed", seed, 0), memory_mb, unselected, False
    settings = LearningSettings((), *choices, base_rates, demands).keeping(network, kept)
    unused, folds = (
        node_keys(network, without),
        0 if folds is None else whole_number("folds", folds, 2),
    )
    versions: dict[object, Any] = {version.name: version for version in network.versions}
    with _case_file(cases, network, matching) as file:
        rival = Rival.of(versions.get(against) or Path(against), file) if against else None
        found = assess(file, node.key, position, threshold, unused, rival, folds, settings)
    return command_result(found.as_dict(), notices, file.notices(), found.notices)


def suggest(
    model: AnyModel,
    cases: Any,
    *,
    fix: Iterable[tuple[str, str]] = (),
    forbid: Iterable[tuple[str, str]] = (),
    tiers: Iterable[Iterable[str]] = (),
    memory_mb: float | None = None,
    **matching: Any,
) -> dict[str, Any]:
    """The changes to the arcs that the cases support, as `jtdesk suggest --json` prints them."""
    from jtdesk.analysis.structure import suggestions
    from jtdesk.analysis.structure.constraints import ArcRules

    network, notices = opened_model(model, tells_unfinished=False)
    rules = ArcRules.named(network, fix, forbid, tiers)
    with _case_file(cases, network, matching) as file:
        found = suggestions.suggest(file, rules, memory_mb)
    return command_result(found.as_dict(), notices, file.notices(), found.notices)


@contextmanager
def _case_file(cases: Any, network: Network, matching: Mapping[str, Any]) -> Iterator[CaseFile]:
    from jtdesk.files.cases.mismatches import MismatchError
    from jtdesk.files.cases.named_corrections import as_options, corrected_file

    source = Path(cases) if isinstance(cases, str | PathLike) else cases
    try:
        yield corrected_file(source, network, **as_options(**matching))
    except MismatchError as error:
        advice = "Correct the cases, or pass columns, ignore, values, missing or decimal."
        if network.template:
            advice += " For the steps, there are steps, step, sequence and first_step."
        raise MismatchError(f"{error}\n{advice}") from None


def _inputs(output: AnyPath, network: Network, cases: Path | None = None) -> list[Path]:
    """The files that the output is made from, none of which it may replace."""
    from jtdesk.files.output_checks import check_output
    from jtdesk.files.source_paths import origins

    inputs = [*origins(network.template or network), *filter(None, [cases])]
    check_output(Path(output), *inputs)
    return inputs


def _records(headings: Sequence[str], rows: Iterable[Row]) -> list[dict[str, Any]]:
    return [{h: None if c == "" else c for h, c in zip(headings, row, strict=True)} for row in rows]
