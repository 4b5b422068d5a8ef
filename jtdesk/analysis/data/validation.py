"""Testing a model on cases whose answer is known, optionally with cross-validation."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from jtdesk.analysis.data.decision_cases import batch_inference
from jtdesk.analysis.data.file_recognition import fingerprint
from jtdesk.analysis.data.learning import check_learnable, learn
from jtdesk.analysis.data.learning_settings import LearningSettings
from jtdesk.analysis.data.relearning import is_cited_by_name, matching_files, without_files
from jtdesk.analysis.data.scores import Scores, score
from jtdesk.analysis.data.spool import SpooledCases, spooling
from jtdesk.analysis.data.thresholds import Calls, is_called
from jtdesk.model.arrays import Flags, Floats, Integers
from jtdesk.model.case_rows import MISSING, CaseRows, listed_rows
from jtdesk.model.errors import JtdeskError
from jtdesk.model.network import Network
from jtdesk.model.node import NodeKey, NodeKind
from jtdesk.model.progress import UNWATCHED, Progress
from jtdesk.model.table import learned_files
from jtdesk.model.unrolling import unroll

_MISSES = 100
_FLATTERED = "The model has learned from this file, so these figures are optimistic."
_TAKEN_BACK = "What the model had learned from this file was set aside for this test."


@dataclass(frozen=True)
class Miss:
    row: int
    truth: int
    said: int
    """The positions of the true state and of the most probable one."""
    beliefs: list[float]


@dataclass(frozen=True)
class Validation:
    target: NodeKey
    folds: int
    scores: Scores
    misses: list[Miss]
    """Those that gave the truth the least chance come first."""
    notices: list[str]
    rows: Integers
    """Of the cases that were tested, as are the next three."""
    beliefs: Floats
    truths: Integers
    weights: Floats
    is_flattered: bool = False
    """Whether the model has learned from these cases, and cross-validation would avoid that."""

    def calls(self, position: int, threshold: float) -> Calls:
        called = is_called(self.beliefs[:, position], threshold)
        return Calls.of(called, self.truths == position, self.weights)

    def where(self, chosen: Flags) -> "Validation":
        """For some of the cases."""
        arrays = self.beliefs[chosen], self.truths[chosen], self.weights[chosen]
        rows = self.rows[chosen]
        misses = [miss for miss in self.misses if miss.row in rows]
        return Validation(
            self.target,
            self.folds,
            score(*arrays),
            misses,
            self.notices,
            rows,
            *arrays,
            self.is_flattered,
        )


def validate(
    network: Network,
    blocks: Iterable[CaseRows],
    target: NodeKey,
    folds: int = 0,
    settings: LearningSettings | None = None,
    progress: Progress = UNWATCHED,
    path: Path | None = None,
    without: Collection[NodeKey] = (),
    is_rival: bool = False,
    visits: Collection[str] = (),
    whole: Iterable[CaseRows] | None = None,
) -> Validation:
    """With `folds`, each part of the cases is answered by tables learned from the other parts.

    The nodes in `without` are learned from, but never used as findings. A rival is tested as it is,
    whatever the `folds`, unless it has learned from these cases. Where learning reads more of a
    row than a test may, `whole` has the same rows as learning reads them.
    """
    settings = settings or LearningSettings()
    with spooling() as spool, spooling() as whole_spool:
        taught = cases = SpooledCases(spool, network, blocks)
        known, notices = [], []
        may_know = learned_files(network.nodes) and not settings.is_new
        if whole is not None and (folds or may_know):
            taught = SpooledCases(whole_spool, network, whole)
        if may_know:
            known = matching_files(network, fingerprint(network, taught, path, visits), taught)
        if folds := 0 if is_rival and not known else folds:
            check_learnable(network, settings)
        if is_cited_by_name(network, path):
            notices.append(f"{_FLATTERED} Use other cases.")
        elif known and not folds:
            notices.append(f"{_FLATTERED} Use other cases, or cross-validate.")
        if known and folds:
            network = unroll(without_files(network.template or network, known))
            notices.append(_TAKEN_BACK)
        settings = replace(settings, is_new=True)
        result = _validated(network, cases, taught, target, without, folds, settings, progress)
    return replace(result, notices=notices + result.notices, is_flattered=bool(known) and not folds)


def _validated(
    network: Network,
    cases: SpooledCases,
    taught: SpooledCases,
    target: NodeKey,
    without: Collection[NodeKey],
    folds: int,
    settings: LearningSettings,
    progress: Progress,
) -> Validation:
    """Of each case only the truth and the beliefs are held, which the ROC curve needs."""
    node, position = network.node(target), network.index[target]
    if target not in cases.seen and node.kind is not NodeKind.UTILITY:
        raise JtdeskError(f"No case says what “{node.name}” truly was, so nothing can be tested.")
    known = CaseRows.joined(CaseRows(c.states[:, [position]], c.weights, c.numbers) for c in cases)
    truths = known.states[:, 0].astype(np.int64)
    is_known = truths != MISSING
    if folds and not 2 <= folds <= is_known.sum():
        raise JtdeskError(
            f"Cross-validation needs from 2 folds to one for each case ({is_known.sum():,}), "
            f"not {folds:,}."
        )
    used = [key for key in cases.seen if key not in without]
    batch = batch_inference(network, [target], used, settings.memory_mb, progress.silent)
    beliefs = np.full((len(known), len(node.states)), np.nan)
    is_impossible, is_undecided, is_estimate, is_doubtful = np.zeros((4, len(known)), bool)
    parts = _parts(truths, folds or 1, settings.seed)
    selection = None
    for part in range(folds or 1):
        own = progress.stage(part / (folds or 1), (part + 1) / (folds or 1))
        if folds:
            others = (block for _, block in _chosen(taught, parts != part))
            # Some of the failures stand for as large a share of the demands.
            share = known.weights[parts != part].sum() / known.weights.sum()
            demands = settings.demands and max(settings.demands * share, 1)
            learned = learn(network, others, replace(settings, demands=demands), progress=own)
            batch.reload(unroll(learned.applied_to(network.template or network)))
            selection = selection or learned.selection
        for places, block in _chosen(cases, parts == part):
            shares = places[0] / len(known), places[-1] / len(known)
            stage = own.silent if folds else own.stage(*shares)
            shown = blanked(network, block, without)
            answers = batch.answer(shown.states, stage, shown.likelihoods, shown.values)
            beliefs[places], is_impossible[places] = answers.beliefs, answers.is_impossible
            is_estimate[places], is_doubtful[places] = answers.is_estimate, answers.is_doubtful
            is_undecided[places] = answers.is_undecided

    is_scored = ~np.isnan(beliefs[:, 0])
    reasons = {
        f"“{node.name}” is missing or uncertain": ~is_known,
        "the model rules out their findings": is_impossible,
        "they give what follows from a decision, but not the option taken": is_undecided,
        "an exact answer needs too much memory": is_known
        & ~(is_scored | is_impossible | is_undecided),
    }
    notices = [f"Left out, as {why}: {_rows(known, f)}." for why, f in reasons.items() if f.any()]
    notices += _hindsight(network, target, used)
    if is_estimate.any():
        notices.append(
            f"Estimated, as a continuous node has no value: {_rows(known, is_estimate)}."
        )
    if is_doubtful.any():
        notices.append(f"The estimate cannot be trusted: {_rows(known, is_doubtful)}.")
    if not is_scored.any():
        raise JtdeskError(" ".join(["No case could be tested.", *notices]))
    if selection:
        notices.append(replace(selection, demands=settings.demands).notice())
    arrays = beliefs[is_scored], truths[is_scored], known.weights[is_scored]
    rows = known.numbers[is_scored]
    misses = _worst(rows, *arrays[:2])
    return Validation(target, folds, score(*arrays), misses, notices, rows, *arrays)


def _hindsight(network: Network, target: NodeKey, used: Collection[NodeKey]) -> Iterator[str]:
    """Other steps can give the answer away."""
    if (model := network.template) is None or (place := model.locate(target))[1] is None:
        return
    others = [model.locate(each) for each in used if each != target]
    if any(key == place[0] for key, _ in others):
        yield (
            f"The values of “{model.node(place[0]).label}” at other steps were used as findings. "
            "Leave them out if they are not known in practice."
        )
    if any((step or 0) > place[1] for _, step in others):
        yield "Findings of later steps were used, so this tests hindsight, not a forecast."


def blanked(network: Network, cases: CaseRows, keys: Collection[NodeKey]) -> CaseRows:
    """The cases without anything that they say of these nodes."""
    states = cases.states.copy()
    states[:, [network.index[key] for key in keys]] = MISSING
    likelihoods, values = (
        {key: rows for key, rows in each.items() if key not in keys}
        for each in (cases.likelihoods, cases.values)
    )
    return replace(cases, states=states, likelihoods=likelihoods, values=values)


def _chosen(cases: SpooledCases, flags: Flags) -> Iterator[tuple[Integers, CaseRows]]:
    """The flagged cases of each block that has some, with their places among all."""
    start = 0
    for block in cases:
        if len(own := np.flatnonzero(flags[start : start + len(block)])):
            yield start + own, block.where(own)
        start += len(block)


def _rows(cases: CaseRows, chosen: Flags) -> str:
    return listed_rows(cases.numbers[chosen], int(chosen.sum()))


def _parts(truths: Integers, count: int, seed: int) -> Integers:
    """Each part gets its share of every true state. A case without one is in none."""
    order = np.lexsort((np.random.default_rng(seed).random(len(truths)), truths))
    parts = np.empty(len(truths), np.int64)
    parts[order] = np.arange(len(truths)) % count
    return np.where(truths == MISSING, -1, parts)


def _worst(rows: Integers, beliefs: Floats, truths: Integers) -> list[Miss]:
    said = beliefs.argmax(axis=1)
    wrong = np.flatnonzero(said != truths)
    worst = wrong[np.argsort(beliefs[wrong, truths[wrong]], kind="stable")[:_MISSES]]
    return [
        Miss(int(rows[at]), int(truths[at]), int(said[at]), beliefs[at].tolist()) for at in worst
    ]
