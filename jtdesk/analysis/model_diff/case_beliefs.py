"""How each case's answer moved between two models that share their keys."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from jtdesk.analysis.model_diff.wording import quoted, shift, utility_shift
from jtdesk.engine.engine import compile_network
from jtdesk.model.arrays import Floats
from jtdesk.model.edits.families import with_findings_fitted
from jtdesk.model.errors import CancelledError, ImpossibleFindingsError, JtdeskError
from jtdesk.model.findings import Evidence
from jtdesk.model.network import Network
from jtdesk.model.node import Node, State
from jtdesk.model.progress import UNWATCHED, Progress
from jtdesk.model.repairs import earlier_readings
from jtdesk.model.strategy import Strategy
from jtdesk.model.unrolling import unroll
from jtdesk.text.phrases import joined
from jtdesk.text.policies import either

_ROUNDING = 1e-9


class NamedModel(NamedTuple):
    network: Network
    name: str
    """What to call it in a sentence."""


class BeliefChange(NamedTuple):
    node: Node
    state: State
    before: float
    after: float

    @property
    def label(self) -> str:
        return f"{self.node.label} = {self.state.label}"


@dataclass(frozen=True)
class CaseChanges:
    case: str | None
    """None for the answer without findings."""
    moves: list[BeliefChange]
    """Each cause that moved, then each other node's state that moved most; the largest first."""
    notes: list[str]
    is_answered: bool = True
    utility: str = ""
    """A sentence on the expected utility, if it moved."""

    @property
    def title(self) -> str:
        return "Without findings" if self.case is None else self.case

    @property
    def summary(self) -> str:
        if self.utility:
            return self.utility
        if not self.moves:
            return "No belief moved" if self.is_answered else "Not compared"
        return f"{shift(self.moves[0].before, self.moves[0].after)} for {self.moves[0].label}"


class _Advice(NamedTuple):
    expected_utility: float
    decision: Node | None
    """The next one, unless it waits for something that is not known yet."""
    best: list[int]


class _Answer(NamedTuple):
    beliefs: Floats | None
    """Of every state of every node, in the network's order."""
    notes: list[str]
    advice: _Advice | None = None


def case_changes(
    old: NamedModel, new: NamedModel, memory_mb: float | None = None, progress: Progress = UNWATCHED
) -> list[CaseChanges]:
    """Each model answers its own case of each name, or the other's if it has none."""
    old, new = _unrolled(old, new)
    was, now = ({case.name: case.findings for case in side.network.cases} for side in (old, new))
    names = list({**now, **was})
    before, after = (
        list(_answers(side, other, [{}, *map(cases.__getitem__, names)], memory_mb, progress))
        for side, other, cases in ((old, new, now | was), (new, old, was | now))
    )
    states = [(node, state) for node in new.network.nodes for state in node.states]
    places = {key: at for at, key in enumerate(_state_keys(old.network))}
    in_old = np.array([places.get(key, -1) for key in _state_keys(new.network)], np.int64)
    results = []
    for name, a, b in zip([None, *names], before, after, strict=True):
        progress.check()
        notes = [*a.notes, *b.notes]
        if name is not None and name in was and name in now and was[name] != now[name]:
            notes.append("The case has other findings in each model.")
        if a.beliefs is None or b.beliefs is None:
            results.append(CaseChanges(name, [], notes, is_answered=False))
            continue
        leaders = _leader(old.network, a.beliefs), _leader(new.network, b.beliefs)
        if leaders[0] and leaders[1] and leaders[0][0] != leaders[1][0]:
            notes.insert(0, f"The leading cause changed from {leaders[0][1]} to {leaders[1][1]}.")
        earlier = np.where(in_old < 0, np.nan, a.beliefs[in_old]) if places else b.beliefs
        notes = [*_changed_choice(a.advice, b.advice), *notes]
        utility = _changed_utility(a.advice, b.advice, new.network.utility_unit)
        results.append(
            CaseChanges(
                name,
                _moves(new.network.template or new.network, states, earlier, b.beliefs),
                notes,
                True,
                utility,
            )
        )
    return results


def _unrolled(*models: NamedModel) -> list[NamedModel]:
    """With the causes of the last step that both have."""
    last = min((m.network.timeline.steps - 1 for m in models if m.network.timeline), default=0)
    return [each._replace(network=unroll(each.network, last)) for each in models]


def _state_keys(network: Network) -> list[tuple[int, int]]:
    return [(node.key, key) for node in network.nodes for key in node.state_keys]


def _answers(
    side: NamedModel,
    other: NamedModel,
    cases: list[Evidence],
    memory_mb: float | None,
    progress: Progress,
) -> Iterator[_Answer]:
    """The engine is let go afterwards, so that two large trees are never held at once."""
    network, engine = side.network, None
    for asked in cases:
        keys = {*asked, *(key for _, key, _ in earlier_readings(asked))}
        findings = with_findings_fitted(replace(network, findings=asked, cases=()), keys).findings
        lost = [quoted(other.network.node(k)) for k in asked if findings.get(k) != asked[k]]
        misfit = f"In {side.name}, the finding on {joined(lost)} does not fit as it is."
        notes = [misfit] if lost else []
        try:
            engine = engine or compile_network(network, "hugin", "quick", memory_mb, 0, progress)
            beliefs = engine.beliefs(findings, progress)
        except CancelledError:
            raise
        except ImpossibleFindingsError:
            yield _Answer(None, [*notes, f"The findings are impossible in {side.name}."])
        except JtdeskError as error:
            yield _Answer(None, [*notes, f"There is no answer in {side.name}. {error}"])
        else:
            chances = np.array([p for n in network.nodes for p in beliefs.of(n.key)])
            yield _Answer(chances, notes, _advice(network, beliefs.strategy))


def _advice(network: Network, strategy: Strategy | None) -> _Advice | None:
    if strategy is None or not network.utilities:
        return None
    if (key := strategy.next_decision) is None or strategy.options[key].unknown:
        return _Advice(strategy.expected_utility, None, [])
    return _Advice(strategy.expected_utility, network.node(key), [*strategy.options[key].best])


def _changed_choice(old: _Advice | None, new: _Advice | None) -> list[str]:
    if not (old and new and old.decision and new.decision) or old.decision.key != new.decision.key:
        return []
    a, b = old.decision, new.decision
    before, after = {a.state_keys[at] for at in old.best}, {b.state_keys[at] for at in new.best}
    if before == after or not (before and after):
        return []
    was, now = either(a, old.best), either(b, new.best)
    return [f"The best option for {quoted(b)} changed from {was} to {now}."]


def _changed_utility(old: _Advice | None, new: _Advice | None, unit: str) -> str:
    if not (old and new) or math.isclose(old.expected_utility, new.expected_utility):
        return ""
    return f"Expected utility: {utility_shift(old.expected_utility, new.expected_utility, unit)}"


def _leader(network: Network, beliefs: Floats) -> tuple[tuple[int, int], str] | None:
    """The keys and name of the likeliest cause, unless there is none or it ties."""
    states = ((node, state) for node in network.nodes for state in node.states)
    causes = [(beliefs[at], *each) for at, each in enumerate(states) if each[1].is_cause]
    causes.sort(key=lambda cause: -cause[0])
    if not causes or (causes[1:] and causes[0][0] - causes[1][0] < _ROUNDING):
        return None
    _, node, state = causes[0]
    return (node.key, state.key), quoted(f"{node.label} = {state.label}")


def _moves(
    new: Network, states: list[tuple[Node, State]], before: Floats, after: Floats
) -> list[BeliefChange]:
    sizes = np.abs(after - before)
    moved = np.flatnonzero(sizes > _ROUNDING * np.maximum(before, after))
    order = moved[np.argsort(-sizes[moved].round(12), kind="stable")].tolist()
    causes = [at for at in order if states[at][1].is_cause]
    told = {new.locate(states[at][0].key)[0] for at in causes}
    others: dict[int, int] = {}
    for at in order:
        # With time, only the step at which a node moved most.
        if (key := new.locate(states[at][0].key)[0]) not in told:
            others.setdefault(key, at)
    chosen = (*causes, *others.values())
    return [BeliefChange(*states[at], float(before[at]), float(after[at])) for at in chosen]
