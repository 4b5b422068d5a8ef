"""Learning tables and recipes from cases, with the expert's numbers as the starting point."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np

from jtdesk.analysis.data.cell_counts import IncompleteCases, TableCells, at_or_above_findings
from jtdesk.analysis.data.em import EmStep, ExpectationMaximisation
from jtdesk.analysis.data.file_recognition import fingerprint
from jtdesk.analysis.data.fitting.changes import at_zero, recipe_changes, unfitted, unsettled_curves
from jtdesk.analysis.data.fitting.recipe_fit import RecipeFit
from jtdesk.analysis.data.fitting.unknowns import Unknowns
from jtdesk.analysis.data.learning_result import LearningResult, TableChange
from jtdesk.analysis.data.learning_settings import LearningSettings
from jtdesk.analysis.data.priors import Prior
from jtdesk.analysis.data.relearning import (
    is_cited_by_name,
    matching_files,
    repeated_visits,
    similar_files,
    tabulated_fits,
    without_files,
)
from jtdesk.analysis.data.repair_records import RepairRecords
from jtdesk.analysis.data.reversed_effects import reversals
from jtdesk.analysis.data.selection_bias import SelectionBias, find_selection_bias
from jtdesk.analysis.data.shared_definitions import first_member, uses_in, with_learned
from jtdesk.analysis.data.spool import SpooledCases, spooling
from jtdesk.analysis.decisions.chance_network import chance_network, undecided_cases
from jtdesk.model.arrays import Flags, Floats
from jtdesk.model.case_rows import MISSING, CaseRows, listed_rows
from jtdesk.model.errors import JtdeskError
from jtdesk.model.fingerprint import Fingerprint
from jtdesk.model.learned_counts import LearnedCounts, citing
from jtdesk.model.network import Network
from jtdesk.model.node import NodeKey, NodeKind
from jtdesk.model.progress import UNWATCHED, Progress
from jtdesk.model.table import RowStatus, Table
from jtdesk.model.unrolling import unroll
from jtdesk.text.phrases import counted, joined, quoted

_CELLS_AT_ONCE = 30_000_000
_FEWEST_CASES = 1e-9
"""A row with a smaller expected count was not seen."""
COUNTED_TWICE = (
    "An earlier version of jtdesk has already learned from this file. That cannot be taken back, "
    "so learning again counts these cases twice."
)


def learn(
    network: Network,
    blocks: Iterable[CaseRows],
    settings: LearningSettings | None = None,
    path: Path | None = None,
    progress: Progress = UNWATCHED,
    visits: Mapping[int, str] | None = None,
) -> LearningResult:
    """`blocks` are read once, and not held in memory. `path` and `visits` help to know the file.

    The cases of a model with time are those of its unrolled network. The result is for the model.
    """
    settings, network = settings or LearningSettings(), network.template or network
    unrolled = unroll(network)
    check_learnable(network, settings)
    visits = visits or {}
    if repeated := [] if settings.is_new else repeated_visits(network, visits):
        blocks = (block.where(~np.isin(block.numbers, repeated)) for block in blocks)
    codes = [visits[row] for row in visits.keys() - repeated]
    with spooling() as spool, spooling() as extended_spool:
        cases = SpooledCases(spool, unrolled, blocks)
        file = fingerprint(unrolled, cases, path, codes)
        replaced = [] if settings.is_new else matching_files(unrolled, file, cases)
        fixed = [
            node for node in tabulated_fits(network, replaced) if node.key not in settings.kept
        ]
        settings = replace(settings, kept={*settings.kept, *(node.key for node in fixed)})
        kept, narrowing = (
            settings.kept_in(network),
            (settings.kept_parameters, settings.only_base_rates),
        )
        start = without_files(network, replaced, kept, *narrowing)
        _check_options_taken(unrolled, cases)
        records = RepairRecords(chance_network(unroll(start)), cases)
        if len(records.network.nodes) > len(unrolled.nodes):
            cases = SpooledCases(extended_spool, records.network, map(records.extended, cases))
        result, new, seen = _learned(network, start, records, cases, file, settings, progress)
    nodes = [node for node in new.nodes if node is not network.node(node.key)]
    changes = []
    for node in (node for node in nodes if first_member(network, node.key) == node.key):
        if isinstance(table := node.definition, Table) and (
            node.key in seen or _was_learned(network.table(node.key), replaced)
        ):
            old, rows = network.table(node.key), seen.get(node.key, np.zeros(len(table.status)))
            flipped = reversals(network.family(node.key), old, table, rows)
            changes.append(TableChange(node.key, old, table, rows, list(flipped)))
    notices = [COUNTED_TWICE] if is_cited_by_name(network, path) else []
    if replaced:
        earlier = joined([f"“{each.label}”" for each in replaced], 4)
        where = ", but for the numbers that are left as they are" * bool(kept or any(narrowing))
        notices.append(
            f"The model knows this file as {earlier}. What it learned then is replaced{where}."
        )
    elif not (settings.is_new or visits) and (similar := similar_files(network, file)):
        earlier = joined([f"“{each.label}”" for each in similar], 4)
        notices.append(
            f"The model has learned {earlier} from a file of this name or length. These look like "
            "other cases, so they are added. Any that were there before count twice."
        )
    if repeated:
        notices.append(f"Left out, as already learned: {counted(len(repeated), 'visit')}.")
    if fixed:
        labels = joined([quoted(node.label) for node in fixed], 4)
        notices.append(f"Left alone, as a plain table cannot take back its recipe's fit: {labels}.")
    changes.sort(key=lambda change: -change.moves.max())
    notices += result.notices
    lacks = not unrolled.complaint.keys() <= set(cases.seen)
    result = replace(result, nodes=nodes, parameters=new.parameters, lacks_complaint=lacks)
    return replace(result, changes=changes, notices=notices, replaced=replaced)


def _was_learned(table: Table, files: list[Fingerprint]) -> bool:
    return any(added.file in files for added in table.learned)


def _learned(
    original: Network,
    start: Network,
    records: RepairRecords,
    cases: SpooledCases,
    file: Fingerprint,
    settings: LearningSettings,
    progress: Progress,
) -> tuple[LearningResult, Network, dict[NodeKey, Floats]]:
    """How it went, the learned model, and the cases in each row of the tables that had some."""
    network, selection, weight = records.network, None, settings.prior_weight
    # A prior weight of 0 ignores the model, so it cannot find a column implausible.
    if settings.demands is not None or not (settings.is_unselected or weight == 0):
        selection = find_selection_bias(
            network,
            cases,
            settings.memory_mb,
            progress.silent,
            settings.demands,
            _never_selecting(unroll(start)) | records.added.keys(),
        )
    seen = list(dict.fromkeys([*cases.seen, *(selection.values if selection else ())]))
    reached = network.with_ancestors(seen)
    free = {n.key for n in start.nodes if n.kind is NodeKind.CHANCE} - settings.kept_in(start)
    narrowing = settings.kept_parameters, settings.only_base_rates
    unknowns = Unknowns(start, free, *narrowing, progress=progress.silent)
    if weight is not None:
        unknowns.estimates.worth[unknowns.is_free] = weight
    uses = uses_in(start, reached | set(records.added.values()))
    for key, copy in records.copies:
        uses[first_member(start, key)].append(copy)
    fit, free = RecipeFit(unknowns, uses), free & uses.keys()
    keys = [n.key for n in start.nodes if n.key in free and isinstance(n.definition, Table)]
    cells = TableCells(network, {key: uses[key] for key in keys})
    prior, hidden = Prior.of(cells, weight), reached - set(seen)
    result, last = _counts(prior, fit, cases, seen, selection, settings, progress)
    counts, unrecorded, recipes = last.counts, last.unrecorded, last.recipes
    if settings.demands is not None:
        counts, unrecorded, recipes = counts + unrecorded, 0 * unrecorded, last.all_recipes
    tables = dict(_learned_tables(prior, counts, unrecorded, hidden, file, weight))
    new = with_learned(start, (replace(start.node(k), definition=t) for k, t in tables.items()))
    if fit.active:
        new = fit.applied_to(new, last.numbers, last.all_recipes, file)
    changes = list(recipe_changes(original, new, fit, last.numbers, recipes))
    changes.sort(key=lambda change: -change.largest.size)
    notices = [*unsettled_curves(fit, cases), *([selection.notice()] if selection else [])]
    notices += [*result.notices, *at_zero(fit, last.numbers, last.all_recipes)]
    notices += unfitted(start, free, changes)
    rows = {key: table.learned[-1].cases for key, table in tables.items()}
    return replace(result, notices=notices, selection=selection, recipes=changes), new, rows


def _never_selecting(unrolled: Network) -> set[NodeKey]:
    """Decisions, and steps but the complaint: all machines start sound, and only those run on."""
    model = unrolled.template or unrolled
    steps = {key for key in unrolled.index if model.locate(key)[1] is not None}
    return {node.key for node in unrolled.decisions} | (steps - unrolled.complaint.keys())


def _learned_tables(
    prior: Prior,
    counts: Floats,
    unrecorded: Floats,
    hidden: set[NodeKey],
    file: Fingerprint,
    weight: float | None,
) -> Iterator[tuple[NodeKey, Table]]:
    """Those that have counts."""
    cells, total = prior.cells, counts + unrecorded
    total[cells.row_sums(total) < _FEWEST_CASES] = 0
    worths = np.repeat(prior.worth(total), cells.widths)
    parts = [cells.split(a) for a in (prior.estimate(total), total, counts, unrecorded, worths)]
    for key, old in zip(cells.keys, cells.tables, strict=True):
        new, counted_cells, recorded, implied, worth = (part[key] for part in parts)
        if (is_seen := counted_cells.any(axis=1)).any():
            seen = recorded.sum(axis=1)
            seen[seen < _FEWEST_CASES] = 0
            weights = None if weight is None else np.where(is_seen, weight, 0.0)
            added = LearnedCounts(file, counted_cells.copy(), seen, weights)
            users = map(cells.network.node, cells.uses[key])
            is_hidden = not any(hidden.isdisjoint((n.key, *n.parents)) for n in users)
            is_indirect = (implied.sum(axis=1) > 0) | is_hidden
            yield key, _learned_table(old, new, worth[:, 0], added, is_indirect)


def _counts(
    prior: Prior,
    fit: RecipeFit,
    cases: SpooledCases,
    seen: list[NodeKey],
    selection: SelectionBias | None,
    settings: LearningSettings,
    progress: Progress,
) -> tuple[LearningResult, EmStep]:
    """How it went, and the counts at the end."""
    cells, network = prior.cells, prior.cells.network
    causes = sorted(cases.named)
    with spooling() as gap_spool, spooling() as unrecorded_spool:
        gaps, unrecorded = (
            IncompleteCases(cells, fit, seen, causes, spool, settings.memory_mb, progress.silent)
            for spool in (gap_spool, unrecorded_spool)
        )
        blocks = (selection.filled(block) if selection else block for block in cases)
        counts, partial_counts, notices = _count_or_defer(blocks, cells, fit, gaps, progress)
        if not (fit.active or (cells.keys and (gaps or selection))):
            point, none = np.append(cells.old, fit.estimates.start), np.zeros(len(counts))
            return LearningResult([], cases.weight), EmStep(point, 0, counts, none, none, {}, {}, 0)
        known = counts + partial_counts
        # Selected records are no guide to the rates, but they do overrule a zero.
        known = 1e-3 * np.minimum(known, 1) if selection else known
        # Adding one case's worth of the old row keeps new zeros out of the start.
        start = prior.estimate(known + cells.old)
        em = ExpectationMaximisation(prior, fit, counts, gaps, unrecorded, start)
        weight, left_out = cases.weight - em.left_out.weight, em.left_out.numbers
        if selection:
            weight -= selection.strays
            rows = selection.unrecorded(weight)
            for row in (rows.where(np.array([at])) for at in range(len(rows))):
                unrecorded.add(row, at_or_above_findings(network, row))
        last = em.run(sorted(network.with_ancestors(seen) - set(seen)), settings.seed, progress)
        passes, objectives = (em.passes, em.objectives) if gaps or selection else (0, [])
    if len(left_out):
        listed = listed_rows(left_out, len(left_out))
        notices.append(f"Left out, as numbers that are not learned rule them out: {listed}.")
    if em.impossible:
        times = counted(round(em.impossible), "value")
        notices.append(f"Left out: {times} that a recipe rules out, whatever its numbers.")
    if not em.is_settled:
        notices.append(f"EM had not converged after {em.passes} iterations.")
    return LearningResult([], weight, passes, objectives, left_out, notices), last


def _check_options_taken(network: Network, cases: Iterable[CaseRows]) -> None:
    """No table says how options were chosen, so a missing one cannot be inferred."""
    for block in cases if network.decisions else ():
        for key, flags in undecided_cases(network, block).items():
            if flags.any():
                raise JtdeskError(
                    f"What follows from the decision “{network.node(key).label}” is given without "
                    f"the option taken, in {listed_rows(block.numbers[flags], int(flags.sum()))}. "
                    "Add the option, or leave those results out."
                )


def check_learnable(network: Network, settings: LearningSettings) -> None:
    if network.is_undirected:
        raise JtdeskError("A Markov random field has no tables of probabilities to learn.")
    if settings.prior_weight is not None and not 0 <= settings.prior_weight < 1e15:
        raise JtdeskError(
            f"The prior weight must be a number of cases, 0 or more, not {settings.prior_weight:g}."
        )
    if settings.demands is not None and not 1 <= settings.demands < 1e12:
        raise JtdeskError(f"The number of demands must be 1 or more, not {settings.demands:g}.")


def _count_or_defer(
    cases: Iterable[CaseRows],
    cells: TableCells,
    fit: RecipeFit,
    gaps: IncompleteCases,
    progress: Progress,
) -> tuple[Floats, Floats, list[str]]:
    """The counts of the cases without a gap, the known part of those in `gaps`, and notices."""
    network, counts, partly = cells.network, np.zeros((2, len(cells.old))), set[str]()
    # Only a gap in the family of a learned node calls for inference.
    in_tables, in_recipes = (
        sorted({network.index[each] for key in keys for each in (key, *network.node(key).parents)})
        for keys in (cells.owners, [use for _, use in fit.uses_among(network.index)])
    )
    for block in cases:
        progress.check()
        may_have_second = np.any([marks < 0 for marks in block.named.values()], axis=0)
        if not ((block.states == MISSING).any() or may_have_second.any()):
            counts[0] += cells.count(block.states, block.weights)
            fit.add(network, block, is_inferred=False)
            continue
        is_informed = at_or_above_findings(network, block)
        is_gap = is_informed & (block.states == MISSING)
        has_gap = is_gap[:, in_recipes].any(axis=1) | may_have_second
        obstacles = gaps.obstacles(block) if has_gap.any() else {}
        partly.update(f"“{label}”" for label, flags in obstacles.items() if flags[has_gap].any())
        for flags in obstacles.values():
            has_gap &= ~flags
        has_gap |= is_gap[:, in_tables].any(axis=1)
        for own, chosen in zip(counts, (~has_gap, has_gap), strict=True):
            if chosen.any():
                own += cells.count(block.states[chosen], block.weights[chosen])
        fit.add(network, block.where(~has_gap), is_inferred=False)
        # A case can have a reading for each cause.
        rows, cells_each = np.flatnonzero(has_gap), len(network.nodes) * len(block.named)
        size = _CELLS_AT_ONCE // (cells_each + 1) + 1
        for start in range(0, len(rows), size):
            some = rows[start : start + size]
            fit.add(network, gaps.add(block.where(some), is_informed[some]), is_inferred=True)
    notice = (
        f"Gaps cannot be inferred through {joined(sorted(partly), 4)}. There, a case counts only "
        "for the nodes that it gives together with all their parents."
    )
    return counts[0], counts[1], [notice] * bool(partly)


def _learned_table(
    old: Table, rows: Floats, prior: Floats, added: LearnedCounts, is_indirect: Flags
) -> Table:
    """A row is measured once its cases weigh as much as its old numbers.

    It is only derived if that rests on a node that is never observed, or on a selection's old
    rate. An unseen row stays as it is.
    """
    is_seen, is_outweighed = added.is_seen, added.cases >= np.maximum(prior, 1) - _FEWEST_CASES
    status = old.status.copy()
    status[is_seen] = np.maximum(status[is_seen], RowStatus.DERIVED)
    status[is_outweighed] = RowStatus.MEASURED
    status[is_outweighed & is_indirect] = RowStatus.DERIVED
    sources = old.sources.copy()
    sources[is_seen] = [citing(source, added.file.label) for source in sources[is_seen]]
    table = Table(
        np.where(is_seen[:, None], rows, old.probabilities),
        status,
        sources,
        np.where(is_seen, prior + added.cases, old.worth),
        {row: draft for row, draft in old.drafts.items() if not is_seen[row]},
    )
    return table.with_learned(old.before_learning, (*old.learned, added))
