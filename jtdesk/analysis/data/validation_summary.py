"""A validation as a clinician reads it: one state at one threshold, perhaps beside a rival."""

from collections import Counter
from collections.abc import Collection
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from jtdesk.analysis.data.learning_settings import LearningSettings
from jtdesk.analysis.data.roundest_number import roundest
from jtdesk.analysis.data.scores import StateScores
from jtdesk.analysis.data.thresholds import FIGURES, Calls, count_text, is_called, own_threshold
from jtdesk.analysis.data.validation import Validation, validate
from jtdesk.files.cases.columns import FAULT
from jtdesk.model.arrays import Floats
from jtdesk.model.edits.time import set_steps
from jtdesk.model.errors import JtdeskError
from jtdesk.model.identity import identity_of
from jtdesk.model.network import Network
from jtdesk.model.node import Node, NodeKey, StateKey
from jtdesk.model.progress import UNWATCHED, Progress
from jtdesk.model.state_meanings import fault_states
from jtdesk.model.version import Version
from jtdesk.text.phrases import counted, joined, percent, precise_percent

if TYPE_CHECKING:
    from jtdesk.files.cases.reader import CaseFile

_SIGNIFICANT = 0.05


class Rival(NamedTuple):
    name: str
    file: "CaseFile"
    """The same cases, for a model with the keys of the one that it is compared with."""

    @staticmethod
    def of(source: Version | Path, file: "CaseFile", progress: Progress = UNWATCHED) -> "Rival":
        """A version of the file's model, or another model, which is matched to the file alike."""
        from jtdesk.analysis.model_diff.other_model import OtherModel
        from jtdesk.files.cases.reader import CaseFile

        other = OtherModel.read(source, progress=progress).aligned_with(file.model, progress)
        if other.timeline and file.model.timeline:
            other = set_steps(other, file.model.timeline.steps)
        matching, identity = file.network.case_matching, identity_of(file.network)
        other = replace(other, case_matching=matching, identity=identity)
        return Rival(source.name, CaseFile(file.source, other, file.corrections))


@dataclass(frozen=True)
class Assessment:
    network: Network
    validation: Validation
    position: int
    """Of the state that is called."""
    threshold: float
    reason: str = ""
    """A sentence, if the threshold is the model's own."""
    without: Collection[NodeKey] = ()
    rival: tuple[str, Validation] | None = None
    """Another model's name, and its test on the very same cases, with the states in this order."""

    @property
    def node(self) -> Node:
        return self.network.node(self.validation.target)

    @property
    def what(self) -> str:
        return f"“{self.node.label} = {self.node.states[self.position].label}”"

    @property
    def state_scores(self) -> StateScores:
        return self.validation.scores.states[self.position]

    def threshold_at(self, point: int) -> float:
        """The roundest that gives this point of the ROC curve."""
        cut, beliefs = self.state_scores.cuts[point], self.validation.beliefs[:, self.position]
        below = beliefs[~is_called(beliefs, cut)]
        return roundest(float(below.max()) * (1 + 1e-9), cut) if len(below) else 0.0

    @cached_property
    def calls(self) -> Calls:
        return self.validation.calls(self.position, self.threshold)

    @cached_property
    def other(self) -> "Assessment | None":
        """The rival's, at the same threshold."""
        return self.rival and replace(self, validation=self.rival[1], rival=None)

    @property
    def sides(self) -> "list[tuple[str, Assessment]]":
        """This model's and any rival's, each with its name."""
        if not (self.rival and self.other):
            return [("This model", self)]
        sides = ("This model", self), (f"“{self.rival[0]}”", self.other)
        ways = ("", "") if not self.validation.folds else (", as it is", ", cross-validated")
        return [(name + ways[side.validation.folds > 0], side) for name, side in sides]

    @property
    def headline(self) -> str:
        return self.calls.headline(self.what)

    @property
    def _left_out(self) -> list[str]:
        """The labels. A node that is left out at all its steps is named once."""
        model, nodes = self.network.template or self.network, self.network.nodes
        used = {model.locate(node.key)[0] for node in nodes if node.key not in self.without}
        left = ((node, model.locate(node.key)[0]) for node in nodes if node.key in self.without)
        return list(dict.fromkeys((n if key in used else model.node(key)).label for n, key in left))

    @property
    def basis(self) -> str:
        """What was tested, and how."""
        folds, cases = self.validation.folds, round(self.validation.scores.case_count)
        how, rest = f", by {folds}-fold cross-validation" if folds else "", ""
        if folds and self.rival:
            rest = f" “{self.rival[0]}” " + (
                "has learned from this file, so it is cross-validated too."
                if self.rival[1].folds
                else "is tested as it is."
            )
        labels = joined([f"“{label}”" for label in self._left_out], 8)
        how += f", without {labels}" if labels else ""
        return f"Tested on {counted(cases, 'case')}{how}.{rest}"

    @property
    def rule(self) -> str:
        shown = precise_percent(self.threshold, 3 if self.reason else 12)
        return f"{self.what} is called from a belief of {shown} upward."

    @property
    def notices(self) -> list[str]:
        told = list(self.validation.notices)
        if self.rival:
            told += [f"In “{self.rival[0]}”: {n}" for n in self.rival[1].notices if n not in told]
        return told

    def disagreements(self) -> dict[str, tuple[float, float, float]]:
        """The cases that only this model gets right, only the rival does, and McNemar's exact P."""
        from scipy.special import betainc

        if self.rival is None:
            return {}
        is_so, found = self.validation.truths == self.position, {}
        mine, theirs = (
            is_called(each.beliefs[:, self.position], self.threshold) == is_so
            for each in (self.validation, self.rival[1])
        )
        for key, among in (("sensitivity", is_so), ("specificity", ~is_so)):
            weights = self.validation.weights * among
            a, b = float(weights @ (mine & ~theirs)), float(weights @ (theirs & ~mine))
            found[key] = a, b, 1.0 if a == b else min(2 * betainc(max(a, b), min(a, b) + 1, 0.5), 1)
        return found

    def comparison(self) -> list[str]:
        """Sentences on how the two models differ."""
        told = []
        for key, (mine, theirs, p) in self.disagreements().items():
            noun = "misses" if key == "sensitivity" else "false alarms"
            gap = count_text(abs(mine - theirs))
            way = "Fewer" if mine > theirs else "More"
            verdict = "unlikely to be chance" if p < _SIGNIFICANT else "which could be chance"
            level = "P < 0.001" if p < 0.001 else f"P = {p:.2g}"
            told.append(
                f"{way} {noun} in this model, by {gap}, {verdict} ({level})."
                if mine != theirs
                else f"As many {noun} in both models."
            )
        return told

    def figure_table(self) -> list[list[str]]:
        """As the window and the report show it, with the headings first. So are the next two."""
        sides = [side for _, side in self.sides]
        rows = [["", "Value", "95% CI", "Cases"]]
        if self.rival:
            rows = [["With 95% CI", "● This model", f"■ {self.rival[0]}"]]
            if self.validation.folds:
                way = "cross-validated" if self.rival[1].folds else "as is"
                rows[0][1:] = "● Cross-validated", f"{rows[0][2]}, {way}"
        for key, name in FIGURES.items():
            own, *_ = shares = [side.calls.figures[key] for side in sides]
            both = [f"{s.text} ({s.interval_text})" if s.whole else s.text for s in shares]
            rows.append(
                [name, *(both if self.rival else [own.text, own.interval_text, own.counts_text])]
            )
        areas = [_score_text(side.state_scores.auc) for side in sides]
        return [*rows, ["Area under the ROC curve", *areas, *[""] * (0 if self.rival else 2)]]

    def score_table(self) -> list[list[str]]:
        sides = ((side._confusion(), side.validation.scores) for _, side in self.sides)
        columns = [
            *((counts.trace() / counts.sum(), s.brier, s.log_loss) for counts, s in sides),
            self.validation.scores.baseline,
        ]
        accuracy, brier, log_loss = zip(*columns, strict=True)
        return [
            ["", *(name for name, _ in self.sides), "Prevalence alone"],
            ["Accuracy at the threshold", *(percent(each, fine=True) for each in accuracy)],
            ["Brier score", *map(_score_text, brier)],
            ["Log loss", *map(_score_text, log_loss)],
        ]

    def _confusion(self) -> Floats:
        """At the threshold. A case that is not called goes to the likeliest other state."""
        result, size = self.validation, len(self.node.states)
        beliefs, counts = result.beliefs.copy(), np.zeros((size, size))
        called = is_called(beliefs[:, self.position], self.threshold)
        beliefs[:, self.position] = np.where(called, 2, -1)
        np.add.at(counts, (result.truths, beliefs.argmax(axis=1)), result.weights)
        return counts

    def confusion_table(self) -> list[list[str]]:
        labels, counts = [state.label for state in self.node.states], self._confusion()
        rows = ([name, *map(count_text, row)] for name, row in zip(labels, counts, strict=True))
        return [["Actual", *(f"Predicted {name}" for name in labels)], *rows]

    def as_dict(self) -> dict[str, Any]:
        """As `jtdesk validate --json` prints it, but for the notices."""
        result, names = self.validation, self.node.state_names
        scores = result.scores
        states = dict(zip(names, scores.states, strict=True))
        found = {
            "target": self.node.name,
            "state": names[self.position],
            "threshold": self.threshold,
            "without": [node.name for node in self.network.nodes if node.key in self.without],
            "folds": result.folds or None,
            "cases": scores.case_count,
            **self.calls.as_dict(),
            "accuracy": scores.accuracy,
            "brier": scores.brier,
            "log_loss": scores.log_loss,
            "baseline": dict(zip(("accuracy", "brier", "log_loss"), scores.baseline, strict=True)),
            "confusion": {
                truth: dict(zip(names, row, strict=True))
                for truth, row in zip(names, scores.confusion.tolist(), strict=True)
            },
            "auc": {name: each.auc for name, each in states.items()},
            "roc": {name: list(map(list, each.roc)) for name, each in states.items()},
            "calibration": {n: list(map(asdict, each.calibration)) for n, each in states.items()},
            "worst_misses": [
                {
                    "row": miss.row,
                    "truth": names[miss.truth],
                    "most_probable": names[miss.said],
                    "beliefs": dict(zip(names, miss.beliefs, strict=True)),
                }
                for miss in result.misses
            ],
        }
        if self.rival and self.other:
            tests = {key: float(each[2]) for key, each in self.disagreements().items()}
            found["against"] = {"name": self.rival[0], "p": tests, **self.other.as_dict()}
        return found


def _score_text(score: float) -> str:
    return "–" if np.isnan(score) else "∞" if np.isinf(score) else f"{score:.3f}"


def state_of_interest(node: Node) -> int:
    """The position of its cause, or of the state in which something is the matter."""
    keys = [*(state.key for state in node.cause_states), *fault_states(node), node.state_keys[0]]
    return node.state_positions[keys[0]]


def commonest_fault(file: "CaseFile", progress: Progress) -> tuple[NodeKey, StateKey] | None:
    """The cause that the column of the fault found names most often, if there is one."""
    network, counts = file.network, Counter[tuple[NodeKey, StateKey]]()
    for cases in file.cases(progress) if any(c.use == FAULT for c in file.columns) else ():
        for node in network.cause_nodes:
            for state in node.cause_states:
                is_so = cases.states[:, network.index[node.key]] == node.state_positions[state.key]
                counts[node.key, state.key] += cases.weights @ is_so
    return max(counts, key=counts.__getitem__, default=None)


def assess(
    file: "CaseFile",
    target: NodeKey,
    position: int | None = None,
    threshold: float | None = None,
    without: Collection[NodeKey] = (),
    rival: Rival | None = None,
    folds: int = 0,
    settings: LearningSettings | None = None,
    progress: Progress = UNWATCHED,
) -> Assessment:
    """By default, the state of interest is called at the model's own threshold, or else at 50%."""
    if threshold is not None and not 0 <= threshold <= 1:
        raise JtdeskError(f"The threshold is a probability from 0 to 1, not {threshold:g}.")
    network = file.network
    node, settings = network.node(target), settings or LearningSettings()
    position = state_of_interest(file.model.node(target)) if position is None else position
    order = _rival_order(node, rival) if rival else []

    def tested(own: "CaseFile", stage: Progress) -> Validation:
        cases, rest = own.cases(stage.stage(0, 0.3), target), stage.stage(0.3, 1)
        unused = own.network.index.keys() & set(without)
        choices = folds, settings, rest, own.path, unused, own is not file
        whole = own.cases(stage.silent) if own.names_faults else None
        visits = own.visit_codes(stage.silent).values()
        return validate(own.network, cases, target, *choices, visits, whole)

    result, other = tested(file, progress.stage(0, 0.5) if rival else progress), None
    if rival:
        result, theirs = _paired(result, tested(rival.file, progress.stage(0.5, 1)), order)
        other = rival.name, theirs
    if threshold is not None:
        return Assessment(network, result, position, threshold, "", without, other)
    own = own_threshold(network, target, position, settings.memory_mb, progress.silent)
    return Assessment(network, result, position, *own, without, other)


def _rival_order(node: Node, rival: Rival) -> list[int]:
    """For each of the node's states, its position in the rival."""
    theirs = next((each for each in rival.file.network.nodes if each.key == node.key), None)
    if theirs is None or set(theirs.state_keys) != set(node.state_keys):
        raise JtdeskError(
            f"“{rival.name}” has no node “{node.label}” with the same states, so the two models "
            "cannot be compared on it."
        )
    return [theirs.state_positions[key] for key in node.state_keys]


def _paired(
    mine: Validation, theirs: Validation, order: list[int]
) -> tuple[Validation, Validation]:
    """Both on the cases that both could answer, and read alike."""
    places = np.argsort(order)
    misses = [
        replace(
            m, truth=places[m.truth], said=places[m.said], beliefs=[m.beliefs[at] for at in order]
        )
        for m in theirs.misses
    ]
    beliefs, truths = theirs.beliefs[:, order], places[theirs.truths]
    theirs = replace(theirs, beliefs=beliefs, truths=truths, misses=misses)
    a, b = (each.rows * len(order) + each.truths for each in (mine, theirs))
    if not (is_shared := np.isin(a, b)).any():
        raise JtdeskError("There is no case that both models can answer.")
    if lost := int((~is_shared).sum()):
        told = f"Left out, as the other model has no answer for them: {counted(lost, 'row')}."
        mine = replace(mine, notices=[*mine.notices, told])
    return mine.where(is_shared), theirs.where(np.isin(b, a))
