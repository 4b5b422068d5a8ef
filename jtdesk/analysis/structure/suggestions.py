"""The single changes of arcs that a file's cases support, each with its gain and a sentence."""

from bisect import bisect
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from jtdesk.analysis.structure.arc_evidence import ArcJudge
from jtdesk.analysis.structure.bic import FEWEST_CASES, MODERATE_GAIN, STRONG_GAIN, removal_gain
from jtdesk.analysis.structure.constraints import Arc, ArcRules, arc_text
from jtdesk.analysis.structure.rewiring import Rewiring, change_dict, loses_recipe, rewired
from jtdesk.analysis.structure.search import LEAST_GAIN
from jtdesk.model.arrays import Floats
from jtdesk.model.network import Network
from jtdesk.model.node import Node
from jtdesk.model.progress import UNWATCHED, Progress
from jtdesk.model.state_meanings import yes_state
from jtdesk.text.phrases import counted, joined, percent

if TYPE_CHECKING:
    from jtdesk.files.cases.reader import CaseFile

DIRECTION = (
    "Cases alone may not tell an arc's direction, nor whether something unrecorded causes both "
    "its ends."
)
_MOST_LISTED, _MOST_RIVALS = 200, 3
_FEWEST_TO_QUOTE = 5


@dataclass(frozen=True)
class Suggestion:
    change: str
    """ "add", "remove" or "reverse"."""
    arc: Arc
    """A reversed arc is given as it is now."""
    gain: float
    """Of the BIC, in natural logarithms."""
    cases: float
    """Those that it was judged on."""
    either_way: bool
    """Whether a new arc fits about as well the other way round."""
    sentence: str

    @property
    def support(self) -> str:
        return ("weak", "moderate", "strong")[bisect((MODERATE_GAIN, STRONG_GAIN), self.gain)]


@dataclass(frozen=True)
class Suggestions:
    judge: ArcJudge
    arcs: list[Suggestion]
    """The best first. Each gain is for that change alone."""
    notices: list[str]

    @property
    def summary(self) -> str:
        found = counted(len(self.arcs), "suggestion") if self.arcs else "No suggestions"
        return f"{found} from {counted(round(self.judge.case_count), 'case')}."

    def as_dict(self) -> dict[str, Any]:
        """As `jtdesk suggest --json` prints it, but for the notices."""
        network = self.judge.network
        told = ("gain", "support", "cases", "either_way", "sentence")
        return {
            "cases": self.judge.case_count,
            "arcs": [
                change_dict(network, each.change, each.arc) | {k: getattr(each, k) for k in told}
                for each in self.arcs
            ],
            "not_judged": [
                {"parent": network.node(p).name, "child": network.node(c).name, "reason": reason}
                for (p, c), reason in self.judge.unjudged.items()
            ],
        }

    def applied(self, change: str, arc: Arc) -> Rewiring:
        toggled = {arc, arc[::-1]} if change == "reverse" else {arc}
        return rewired(self.judge, set(self.judge.network.arcs()) ^ toggled)


def suggest(
    file: "CaseFile",
    rules: ArcRules | None = None,
    memory_mb: float | None = None,
    progress: Progress = UNWATCHED,
    is_unselected: bool = False,
) -> Suggestions:
    """One change at most for each pair of nodes."""
    network, rules = file.network, rules or ArcRules()
    rules.check(network)
    judge = ArcJudge.of(file, memory_mb, progress, is_unselected)
    search = judge.search(set(network.arcs()), rules, judge.unjudged, progress)
    gains, keys = search.gains(), judge.keys

    def rank(place: list[int]) -> tuple[float, bool]:
        return -round(gains[tuple(place)], 5), not network.node(keys[place[1]]).cause_states

    found: dict[frozenset[int], Suggestion] = {}
    for is_reversal, p, c in sorted(np.argwhere(gains > LEAST_GAIN).tolist(), key=rank):
        if frozenset((p, c)) not in found and len(found) < _MOST_LISTED:
            progress.check()
            change = "reverse" if is_reversal else "remove" if search.arcs[p, c] else "add"
            gain = float(gains[is_reversal, p, c])
            either_way = change == "add" and bool(gains[0, c, p] > gain - MODERATE_GAIN)
            arc = keys[p], keys[c]
            new = _described(judge, change, arc, gain, either_way)
            added = (each.arc for each in found.values() if each.change == change == "add")
            better = [each for each in added if each[1] in arc][:_MOST_RIVALS]
            if rival := next((each for each in better if _explains(judge, each, arc)), None):
                text = f"{new.sentence} Adding {arc_text(network, rival)} would explain this too."
                new = replace(new, sentence=text)
            found[frozenset((p, c))] = new
    told = [f"Only the best {_MOST_LISTED} are listed."] if len(found) == _MOST_LISTED else []
    present = set(network.arcs())
    against = sorted(arc for arc in present if not rules.allows(*arc))
    for arcs, words in (
        (against, "Against your rules"),
        (sorted(rules.fixed - present), "Fixed, but missing"),
    ):
        if names := joined([arc_text(network, arc) for arc in arcs], 6):
            told.append(f"{words}: {names}. A search keeps to the rules, and so changes that.")
    return Suggestions(judge, list(found.values()), told + judge.notices())


def _explains(judge: ArcJudge, better: Arc, arc: Arc) -> bool:
    """Whether, once the better arc is added, this one's ends have nothing more to tell."""
    parent, child = better
    parents = [*judge.network.node(child).parents, parent, arc[arc[0] == child]]
    counts = judge.counts([*parents, child])
    if counts is None or counts.sum() < FEWEST_CASES:
        return False
    return removal_gain(counts, len(parents) - 1) > 0


def _described(judge: ArcJudge, change: str, arc: Arc, gain: float, either_way: bool) -> Suggestion:
    parent, child = map(judge.network.node, arc)
    others = [key for key in child.parents if key != parent.key]
    members = [judge.columns[key] for key in (*others, *arc)]
    above = [judge.columns[key] for key in parent.parents if change == "reverse"]
    counts = judge.scores.counts(members, above)
    labels = joined([f"“{judge.network.node(key).label}”" for key in others], 4)
    given = f", allowing for {labels}" if others else ""
    if change == "add":
        parts = [f"{_effect(parent, child, counts)}{given}."]
        parts += ["The cases cannot tell which way this arc points."] * either_way
    elif change == "remove":
        parts = [
            f"These cases show little or no effect of “{parent.label}” on “{child.label}”{given}."
        ]
    elif (saved := _numbers_saved(judge.network, parent, child)) > 0:
        parts = [
            f"With “{parent.label}” depending on “{child.label}” instead, the model would need "
            f"{saved:,} fewer numbers. The gain counts that, so it need not be the true direction."
        ]
    else:
        parts = [f"The cases fit better if “{parent.label}” depends on “{child.label}” instead."]
    if gain < MODERATE_GAIN:
        parts.append("This could well be chance.")
    if loses_recipe(judge.network, child, {*child.parents} ^ {parent.key}):
        parts.append(f"The recipe of “{child.label}” would become a plain table.")
    return Suggestion(change, arc, gain, float(counts.sum()), either_way, " ".join(parts))


def _numbers_saved(network: Network, parent: Node, child: Node) -> int:
    """By reversing the arc, in plain tables."""
    above, below = (network.family(n.key).row_count * (len(n.states) - 1) for n in (parent, child))
    return below - below // len(parent.states) - above * (len(child.states) - 1)


def _effect(parent: Node, child: Node, counts: Floats) -> str:
    """The widest contrast, standardised to the cases' mix of the other parents' states."""
    counts = counts.reshape(-1, *counts.shape[-2:])
    counts = counts[counts.any(axis=(1, 2))]
    rows, strata = counts.sum(axis=2, keepdims=True), counts.sum(axis=(1, 2))
    pooled = counts.sum(axis=1, keepdims=True) / strata[:, None, None]
    rates = np.where(rows > 0, counts / np.where(rows > 0, rows, 1), pooled)
    common = np.flatnonzero(rows.sum(axis=(0, 2)) >= _FEWEST_TO_QUOTE)
    rates = np.average(rates, axis=0, weights=strata)[common]
    if len(common) < 2 or np.ptp(rates, axis=0).max() < 0.01:
        return f"“{child.label}” varies with “{parent.label}”"
    yes = yes_state(child)
    at = int(np.ptp(rates, axis=0).argmax()) if yes is None else child.state_positions[yes]
    high, low = (
        (percent(rates[row, at]), parent.states[common[row]].label)
        for row in (rates[:, at].argmax(), rates[:, at].argmin())
    )
    return (
        f"“{child.label}” is {child.states[at].label} in {high[0]} of cases where "
        f"“{parent.label}” is {high[1]}, and in {low[0]} where it is {low[1]}"
    )
