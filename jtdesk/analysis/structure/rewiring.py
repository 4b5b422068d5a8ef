"""Searching for better arcs, and giving them to a model with as much of its numbers as can stay."""

from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from jtdesk.analysis.data.learning import learn
from jtdesk.analysis.data.learning_settings import LearningSettings
from jtdesk.analysis.structure.arc_evidence import ArcJudge
from jtdesk.analysis.structure.bic import MODERATE_GAIN
from jtdesk.analysis.structure.constraints import Arc, ArcRules, arc_text
from jtdesk.model.arrays import Floats
from jtdesk.model.edits.arcs import reverse_arc
from jtdesk.model.edits.families import with_nodes, with_reshaped
from jtdesk.model.edits.nodes import without_parents
from jtdesk.model.errors import CycleError, JtdeskError, ModelError
from jtdesk.model.network import Network
from jtdesk.model.node import Node, NodeKey
from jtdesk.model.progress import UNWATCHED, Progress
from jtdesk.model.table import Table
from jtdesk.model.validation import parents_first
from jtdesk.text.phrases import counted, joined

if TYPE_CHECKING:
    from jtdesk.files.cases.reader import CaseFile


@dataclass(frozen=True)
class Rewiring:
    network: Network
    """With the new arcs. The tables that changed have yet to be learned."""
    changes: list[tuple[str, Arc]]
    """Each is "add", "remove" or "reverse". A reversed arc is given as it was."""
    notices: list[str]

    @property
    def nodes(self) -> set[NodeKey]:
        """Those whose parents changed."""
        return {key for kind, arc in self.changes for key in arc[kind != "reverse" :]}

    @property
    def summary(self) -> str:
        kinds = [kind for kind, _ in self.changes]
        verbs = {"add": "added", "remove": "removed", "reverse": "reversed"}
        parts = [f"{counted(kinds.count(k), 'arc')} {verbs[k]}" for k in verbs if k in kinds]
        return f"{joined(parts)}." if parts else "The search found no better arcs."

    def as_dict(self) -> dict[str, Any]:
        return {"arcs": [change_dict(self.network, *each) for each in self.changes]}


def change_dict(network: Network, change: str, arc: Arc) -> dict[str, Any]:
    parent, child = (network.node(key).name for key in arc)
    return {"change": change, "parent": parent, "child": child}


def search_arcs(
    file: "CaseFile",
    rules: ArcRules | None = None,
    from_nothing: bool = False,
    memory_mb: float | None = None,
    progress: Progress = UNWATCHED,
    is_unselected: bool = False,
) -> Rewiring:
    """Climb the BIC from the model's arcs or, `from_nothing`, from those that cannot be judged."""
    judge = ArcJudge.of(file, memory_mb, progress.stage(0, 0.4), is_unselected)
    return searched(judge, rules or ArcRules(), from_nothing, progress.stage(0.4, 1))


def searched(judge: ArcJudge, rules: ArcRules, from_nothing: bool, progress: Progress) -> Rewiring:
    network, keys = judge.network, judge.keys
    rules.check(network)
    start = {arc for arc in network.arcs() if rules.allows(*arc)}
    if from_nothing:
        start = {arc for arc in start if not judge.is_judged(arc[1])}
    start = _with_fixed(network, start, rules)
    # Where the cases cannot tell, an arc points as it did, from a cause, or down the list.
    order = np.argsort(
        [not network.node(key).cause_states for key in keys], kind="stable"
    ).argsort()
    old = judge.matrix(network.arcs())
    kept = start & judge.unjudged.keys()
    search = judge.search(start, rules, kept, progress)
    # A recipe is not given up for a gain that could well be chance.
    is_weak = np.where(search.arcs, -np.inf, search.gains()[0]).max(axis=0) < MODERATE_GAIN
    weak = (network.node(key) for key, flag in zip(keys, is_weak, strict=True) if flag)
    if closed := [node.key for node in weak if not isinstance(node.definition, Table)]:
        search = judge.search(start, rules, kept, progress, closed)
    found = search.run(old | (order[:, None] < order) & ~old.T)
    arcs = {arc for arc in start if not judge.columns.keys() >= {*arc}}
    result = rewired(judge, arcs | {(keys[p], keys[c]) for p, c in np.argwhere(found).tolist()})
    told = judge.notices(from_nothing)
    lost = (arc for kind, arc in result.changes if kind == "remove" and from_nothing)
    if dropped := [arc_text(network, arc) for arc in lost if arc in judge.unjudged]:
        told.insert(0, f"Removed, although the cases are too few to judge: {joined(dropped, 4)}.")
    if result.changes:
        told.insert(0, "Cases alone often cannot tell which way an arc points, so check each one.")
    return replace(result, notices=[*result.notices, *told])


def with_tables_learned(
    rewiring: Rewiring,
    open_file: Callable[[Network], "CaseFile"],
    settings: LearningSettings,
    progress: Progress,
    keys: Collection[NodeKey] = (),
) -> Rewiring:
    """Learn the `keys`, by default the nodes with other parents. All others stay as they are."""
    network = rewiring.network
    if not (keys := keys or rewiring.nodes):
        return rewiring
    settings = replace(settings, kept=network.index.keys() - keys, is_new=False)
    file = open_file(network)
    cases, visits = file.cases(progress.stage(0, 0.2)), file.visit_codes(progress.silent)
    result = learn(network, cases, settings, file.path, progress.stage(0.2, 1), visits)
    learned = with_nodes(network, map(result.applied_to(network).node, keys))
    return replace(rewiring, network=learned, notices=[*rewiring.notices, *result.notices])


def _with_fixed(network: Network, arcs: set[Arc], rules: ArcRules) -> set[Arc]:
    """An arc that would close a loop with the fixed ones gives way to them."""
    arcs = arcs | rules.fixed
    while True:
        nodes = (replace(n, parents=_parents(arcs, n.key)) for n in network.nodes if rules.fixed)
        try:
            parents_first(Network(tuple(nodes)))
        except CycleError as error:
            loop = list(zip(error.cycle, error.cycle[1:], strict=False))
            free = [arc for arc in loop if arc not in rules.fixed]
            if len(loop) > 2 or not free:
                listed = joined([arc_text(network, arc) for arc in loop])
                advice = " Forbid one of the others." if free else ""
                raise ModelError(f"The fixed arcs would close a loop: {listed}.{advice}") from None
            arcs.remove(free[0])
        else:
            return arcs


def _parents(arcs: set[Arc], key: NodeKey) -> tuple[NodeKey, ...]:
    return tuple(sorted(parent for parent, child in arcs if child == key))


def loses_recipe(network: Network, node: Node, parents: Collection[NodeKey]) -> bool:
    """A recipe has no numbers for a new parent, but most can do without an old one."""
    if isinstance(node.definition, Table):
        return False
    if node.definition.is_row_by_row or not {*node.parents} >= {*parents}:
        return True
    try:
        left = without_parents(network, node.key, {*node.parents} - {*parents}, None)
    except ModelError:
        return True
    return left.definition.problem is not None


def rewired(judge: ArcJudge, arcs: set[Arc]) -> Rewiring:
    """Rows are copied for a new parent, and averaged over a lost one by their cases."""
    old = network = judge.network
    present = set(old.arcs())
    changes = [("reverse" if a[::-1] in arcs else "remove", a) for a in sorted(present - arcs)]
    changes += [("add", arc) for arc in sorted(arcs - present) if arc[::-1] not in present]
    nodes = [old.node(key) for key in sorted({child for _, child in present ^ arcs})]
    recipes = [node for node in nodes if loses_recipe(old, node, _parents(arcs, node.key))]
    tables = (replace(node, definition=old.table(node.key), expressions={}) for node in recipes)
    network = with_nodes(network, tables)
    if len(changes) == 1 and changes[0][0] == "reverse":
        # Bayes' rule keeps what the expert said of the effect. It refuses unfinished tables.
        with suppress(JtdeskError):
            network = reverse_arc(network, *changes[0][1])

    def weights(key: NodeKey) -> Floats:
        counts = judge.counts(network.node(key).parents)
        return np.ones(network.family(key).row_count) if counts is None else counts.ravel() + 0.01

    for node in nodes:
        if gone := [key for key in network.node(node.key).parents if (key, node.key) not in arcs]:
            network = with_nodes(network, [without_parents(network, node.key, gone, weights)])
    for node in map(network.node, [node.key for node in nodes]):
        if new := [key for key in _parents(arcs, node.key) if key not in node.parents]:
            network = with_reshaped(network, replace(node, parents=(*node.parents, *new)))
    parents_first(network)
    labels = joined([f"“{node.label}”" for node in recipes], 6)
    notices = [f"To take other parents, a recipe became a plain table in {labels}."]
    return Rewiring(network, changes, notices if recipes else [])
