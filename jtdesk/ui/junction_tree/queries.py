"""The view's background work. Results that an edit outdates are forgotten at once."""

from collections.abc import Callable, Generator
from functools import partial

from jtdesk.analysis.junction_tree.building import build_structure
from jtdesk.analysis.junction_tree.hugin import HuginRun, is_affordable, run_hugin
from jtdesk.analysis.junction_tree.method_comparison import (
    MethodTrial,
    TreeTrial,
    try_method,
    try_triangulation,
)
from jtdesk.analysis.junction_tree.structure import TreeStructure
from jtdesk.document.background.scheduler import Priority, Work
from jtdesk.document.document import Document
from jtdesk.document.live.query import LiveQuery, NetworkInput, has_same_numbers
from jtdesk.engine.options import METHODS, TRIANGULATIONS, memory_budget
from jtdesk.layout.identity_cache import cached_by_identity
from jtdesk.model.change import Change, compare, is_same_model
from jtdesk.model.edits.nodes import remove_nodes
from jtdesk.model.errors import CancelledError, JtdeskError
from jtdesk.model.network import Network
from jtdesk.model.node import NodeKind
from jtdesk.model.progress import Progress

TRIANGULATION_TITLES = {
    "best": "Best search",
    "quick": "Quick",
    "min-fill": "Min-fill",
    "min-degree": "Min-degree",
    "min-weight": "Min-weight",
    "mcs": "Maximum cardinality",
}
Trial = TreeTrial | MethodTrial | JtdeskError


class TreeWork:
    """The structure, and then its numbers."""

    def __init__(self, document: Document, show: Callable[[], None]) -> None:
        self._document = document
        self.triangulation = TRIANGULATIONS[0]
        self._built: tuple[object, TreeStructure | None] = None, None
        """The last structure, and what it stays in sight for while new numbers are checked."""
        self._structure: LiveQuery[TreeStructure] = LiveQuery(
            document,
            lambda: (self.triangulation, _model(document, self._structure.error is not None)),
            self._plan_structure,
            Priority.INSPECTION,
            "Building the junction tree…",
        )
        self._run: LiveQuery[HuginRun] = LiveQuery(
            document,
            self._run_inputs,
            self._plan_run,
            Priority.INSPECTION,
            "Passing messages…",
        )
        self._structure.listeners += [self._take_structure, show]
        self._run.listeners.append(show)

    @property
    def network(self) -> Network:
        return shown_network(self._document.unrolled)

    @property
    def structure(self) -> TreeStructure | None:
        shape, structure = self._built
        return structure if shape == self._shape() else None

    @property
    def run(self) -> HuginRun | None:
        return self._run.result

    @property
    def problem(self) -> JtdeskError | None:
        return self._structure.error or self._run.error

    @property
    def is_cancelled(self) -> bool:
        return self._structure.is_cancelled or self._run.is_cancelled

    @property
    def has_numbers(self) -> bool:
        """Whether the tree is small enough for its tables to be worked out."""
        budget = memory_budget(self._document.settings.memory_mb)
        return self.structure is not None and is_affordable(self.structure, budget)

    def want(self, is_wanted: bool) -> None:
        self._structure.want(is_wanted)
        self._run.want(is_wanted)

    def choose(self, triangulation: str) -> None:
        self.triangulation = triangulation
        self._structure.restart()

    def resume(self) -> None:
        (self._structure if self._structure.is_cancelled else self._run).restart()

    def _shape(self) -> object:
        return self.triangulation, NetworkInput(self._document.network, _has_same_structure)

    def _plan_structure(self) -> Work[TreeStructure] | None:
        # New numbers in a gate can reshape its stages.
        network = self.network
        return (
            partial(build_structure, network, self.triangulation, self.structure)
            if network.nodes
            else None
        )

    def _take_structure(self) -> None:
        if self._structure.result is not None:
            self._built = self._shape(), self._structure.result
        self._run.refresh()

    def _run_inputs(self) -> object:
        model = _model(self._document, self._run.error is not None)
        return self._structure.state, model, self._document.unrolled.findings

    def _plan_run(self) -> Work[HuginRun] | None:
        structure, document = self._structure.result, self._document
        if structure is None or not self.has_numbers:
            return None
        return partial(run_hugin, structure, self.network, document.settings.memory_mb)


class MethodTrials:
    """Each triangulation and each method in turn, so that the rows fill in as they come."""

    # The slow ones go last.
    _ORDER = sorted(
        (*TRIANGULATIONS, *METHODS), key=lambda name: {"best": 1, "elimination": 2}.get(name, 0)
    )

    def __init__(self, document: Document, show: Callable[[], None]) -> None:
        self._document = document
        self.trials: dict[str, Trial] = {}
        self._tried: object = None
        """The inputs that `trials` are for."""
        self._network = Network()
        self.query: LiveQuery[dict[str, Trial]] = LiveQuery(
            document, self._inputs, self._plan, Priority.INSPECTION, "Comparing…"
        )
        self.query.listeners += [self._take, show]

    @property
    def next_name(self) -> str | None:
        return next((name for name in self._ORDER if name not in self.trials), None)

    def want(self, is_wanted: bool) -> None:
        self.query.want(is_wanted)

    def _inputs(self) -> object:
        has_errors = any(isinstance(trial, JtdeskError) for trial in self.trials.values())
        return _model(self._document, has_errors), self._document.unrolled.findings

    def _plan(self) -> Work[dict[str, Trial]] | None:
        network = shown_network(self._document.unrolled)
        memory_mb = self._document.settings.memory_mb
        if (inputs := self._inputs()) != self._tried:
            kept = TRIANGULATIONS if _has_same_structure(self._network, network) else ()
            self.trials = {name: trial for name, trial in self.trials.items() if name in kept}
        self._tried, self._network, known = inputs, network, self.trials
        missing = [name for name in self._ORDER if name not in known]

        def work(progress: Progress) -> Generator[dict[str, Trial], None, None]:
            trials = known
            for name in missing:
                yield (trials := trials | {name: _try(network, name, memory_mb, progress)})

        return work if network.nodes else None

    def _take(self) -> None:
        self.trials = self.query.partial or self.trials


def shown_network(network: Network) -> Network:
    """Without the decisions and utilities, unless some belief depends on a decision."""
    children = (network.node(k) for each in network.decisions for k in network.children[each.key])
    if not network.is_influence_diagram or any(n.kind is NodeKind.CHANCE for n in children):
        return network
    return _chance_part(network)


@cached_by_identity
def _chance_part(network: Network) -> Network:
    return remove_nodes(network, [node.key for node in (*network.decisions, *network.utilities)])


def _model(document: Document, has_errors: bool) -> object:
    """Errors quote names, so that a rename outdates them too."""
    is_alike = is_same_model if has_errors else has_same_numbers
    return NetworkInput(document.network, is_alike), document.settings.memory_mb


def _has_same_structure(old: Network, new: Network) -> bool:
    return is_same_model(old, new) or Change.STRUCTURE not in compare(old, new)


def _try(network: Network, name: str, memory_mb: float | None, progress: Progress) -> Trial:
    try:
        if name in METHODS:
            return try_method(network, name, memory_mb, progress)
        return try_triangulation(network, name, progress)
    except CancelledError:
        raise
    except JtdeskError as error:
        return error.with_traceback(None)
