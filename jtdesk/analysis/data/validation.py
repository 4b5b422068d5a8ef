"""Testing a model on cases whose answer is known, optionally with cross-validation."""

from dataclasses import dataclass

import numpy as np

from jtdesk.analysis.data.batch import Batch
from jtdesk.analysis.data.learning import Settings, learn
from jtdesk.analysis.data.scores import Scores, score
from jtdesk.analysis.data.stages import silent, stage
from jtdesk.model.arrays import Flags, Floats, Integers
from jtdesk.model.case_rows import MISSING, CaseRows, States, flagged, listed_rows
from jtdesk.model.errors import JtdeskError
from jtdesk.model.network import Network
from jtdesk.model.node import NodeKey
from jtdesk.model.progress import UNWATCHED, Progress

_MISSES = 100


@dataclass(frozen=True)
class Miss:
    row: int
    findings: States
    """The case without its answer."""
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


def validate(
    network: Network,
    cases: CaseRows,
    target: NodeKey,
    folds: int = 0,
    settings: Settings | None = None,
    progress: Progress = UNWATCHED,
) -> Validation:
    """With `folds`, each part of the cases is answered by tables learned from the other parts."""
    settings, node = settings or Settings(), network.node(target)
    cases = cases.where(cases.weights > 0)
    truths = cases.states[:, network.index[target]].astype(np.int64)
    is_known = truths != MISSING
    if not is_known.any():
        raise JtdeskError(f"No case says what “{node.name}” truly was, so nothing can be checked.")
    if folds and not 2 <= folds <= is_known.sum():
        raise JtdeskError(
            f"Cross-validation needs from 2 parts to one for each case ({is_known.sum():,}), "
            f"not {folds:,}."
        )
    known = [each.key for each in flagged(network, cases.states != MISSING)]
    batch = Batch(network, [target], known, settings.memory_mb, silent(progress))
    beliefs = np.full((len(cases), len(node.states)), np.nan)
    is_impossible = np.zeros(len(cases), bool)
    parts = _parts(truths, folds or 1, settings.seed)
    for part in range(folds or 1):
        own = stage(progress, part / (folds or 1), (part + 1) / (folds or 1))
        if folds:
            learned = learn(network, cases.where(parts != part), settings, progress=own)
            batch.reload(learned.applied_to(network))
        answers = batch.answer(cases.states[parts == part], silent(own) if folds else own)
        beliefs[parts == part], is_impossible[parts == part] = (
            answers.beliefs,
            answers.is_impossible,
        )

    is_scored = ~np.isnan(beliefs[:, 0])
    reasons = {
        f"“{node.name}” is missing": ~is_known,
        "the model rules out their findings": is_impossible,
        "an exact answer needs too much memory": is_known & ~is_scored & ~is_impossible,
    }
    notices = [f"Left out, as {why}: {_rows(cases, f)}." for why, f in reasons.items() if f.any()]
    if not is_scored.any():
        raise JtdeskError(" ".join(["No case could be checked.", *notices]))
    cases, beliefs, truths = cases.where(is_scored), beliefs[is_scored], truths[is_scored]
    misses = _worst(cases, beliefs, truths, network.index[target])
    return Validation(target, folds, score(beliefs, truths, cases.weights), misses, notices)


def _rows(cases: CaseRows, chosen: Flags) -> str:
    return listed_rows(cases.numbers[chosen], int(chosen.sum()))


def _parts(truths: Integers, count: int, seed: int) -> Integers:
    """Each part gets its share of every true state. A case without one is in none."""
    order = np.lexsort((np.random.default_rng(seed).random(len(truths)), truths))
    parts = np.empty(len(truths), np.int64)
    parts[order] = np.arange(len(truths)) % count
    return np.where(truths == MISSING, -1, parts)


def _worst(cases: CaseRows, beliefs: Floats, truths: Integers, position: int) -> list[Miss]:
    said = beliefs.argmax(axis=1)
    wrong = np.flatnonzero(said != truths)
    wrong = wrong[np.argsort(beliefs[wrong, truths[wrong]], kind="stable")[:_MISSES]]
    findings = cases.states[wrong]
    findings[:, position] = MISSING
    return [
        Miss(int(cases.numbers[at]), own, int(truths[at]), int(said[at]), beliefs[at].tolist())
        for at, own in zip(wrong, findings, strict=True)
    ]
