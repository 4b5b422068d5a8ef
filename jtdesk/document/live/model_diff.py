"""The open model beside a version or a colleague's file, kept current in the background."""

from collections.abc import Callable
from dataclasses import dataclass

from jtdesk.analysis.model_diff.case_beliefs import CaseChanges, NamedModel, case_changes
from jtdesk.analysis.model_diff.differences import Differences, differences
from jtdesk.analysis.model_diff.other_model import OtherModel, Proposal, Source
from jtdesk.analysis.model_diff.take_node import needed, take
from jtdesk.analysis.model_diff.wording import quoted
from jtdesk.document.background.scheduler import Priority, Work
from jtdesk.document.document import Document
from jtdesk.document.editing.reworking import lost_work
from jtdesk.document.live.query import LiveQuery, NetworkInput
from jtdesk.document.message import Message, Tone
from jtdesk.model.change import Change, compare
from jtdesk.model.errors import JtdeskError
from jtdesk.model.network import Network
from jtdesk.model.node import NodeKey
from jtdesk.model.progress import Progress
from jtdesk.model.version import Version
from jtdesk.text.phrases import joined


@dataclass(frozen=True, eq=False)
class ComparedModels:
    counterpart: OtherModel
    mine: Network
    theirs: Network
    differences: Differences


class ModelComparison:
    """A version is the earlier side, and a colleague's file the later one."""

    def __init__(self, document: Document, source: Source, on_change: Callable[[], None]) -> None:
        self._document, self._source = document, source
        self.name = source.name
        self.is_version = isinstance(source, Version)
        self.proposal = source if isinstance(source, Proposal) else None
        self.result: ComparedModels | None = None
        """The latest, which may be for an earlier state of the open model."""
        self._differences: LiveQuery[ComparedModels] = LiveQuery(
            document,
            lambda: NetworkInput(document.network, _differ_in_findings_only),
            self._plan_differences,
            Priority.INSPECTION,
            "Comparing…",
        )
        self._cases: LiveQuery[list[CaseChanges]] = LiveQuery(
            document,
            lambda: self._differences.result,
            self._plan_cases,
            Priority.INSPECTION,
            "Answering the cases in both models…",
        )
        self._differences.listeners += [self._take_differences, on_change]
        self._cases.listeners.append(on_change)

    @property
    def cases(self) -> list[CaseChanges] | None:
        """They come after the differences, since they need the engine."""
        return self._cases.result

    @property
    def error(self) -> JtdeskError | None:
        return self._differences.error or self._cases.error

    @property
    def is_working(self) -> bool:
        return bool(self._differences.job or self._cases.job)

    @property
    def is_current(self) -> bool:
        network = self._document.network
        return self.result is not None and _differ_in_findings_only(self.result.mine, network)

    def want(self, is_wanted: bool) -> None:
        self._cases.is_wanted = is_wanted
        self._differences.want(is_wanted)
        self._cases.want(is_wanted)

    def restart(self) -> None:
        self._differences.restart()

    def _plan_differences(self) -> Work[ComparedModels]:
        mine, source, is_version = self._document.network, self._source, self.is_version
        known = self.result and self.result.counterpart

        def work(progress: Progress) -> ComparedModels:
            other = known or OtherModel.read(source, progress=progress)
            theirs = other.aligned_with(mine, progress)
            old, new = (theirs, mine) if is_version else (mine, theirs)
            return ComparedModels(other, mine, theirs, differences(old, new, progress))

        return work

    def _take_differences(self) -> None:
        self.result = self._differences.result or self.result
        self._cases.refresh()

    def _plan_cases(self) -> Work[list[CaseChanges]] | list[CaseChanges] | None:
        if (found := self._differences.result) is None:
            return None
        if not found.differences:
            return []
        sides = [NamedModel(found.mine, "your model"), NamedModel(found.theirs, quoted(self.name))]
        old, new = reversed(sides) if self.is_version else sides
        memory_mb = self._document.settings.memory_mb
        return lambda progress: case_changes(old, new, memory_mb, progress)

    def companions(self, key: NodeKey) -> str:
        """The other nodes that would be taken with this one, in words."""
        assert self.result is not None
        mine, theirs = self.result.mine, self.result.theirs
        others = sorted(needed(mine, theirs, key) - {key})
        return joined([quoted((mine if k in mine.index else theirs).node(k)) for k in others], 6)

    def take(self, key: NodeKey) -> Message | None:
        """Make the node as it is in the other model, in one undo step. Returns what to say."""
        if self.result is None or not self.is_current:
            return None
        document, theirs, old = self._document, self.result.theirs, self._document.network
        node, others = (old if key in old.index else theirs).node(key), self.companions(key)
        try:
            new = take(old, theirs, key)
        except JtdeskError as error:
            return Message(f"{quoted(node)} was not taken. {error}")
        document.edit(f"Take {node.label} from {self.name}", lambda _: new)
        if key in theirs.index:
            said = f"Took {quoted(node)} from {quoted(self.name)}"
        else:
            said = f"Removed {quoted(node)}, as in {quoted(self.name)}"
        clauses = [f"{said}, along with {others}" if others else said, *_effects(old, new)]
        return Message(f"{'; '.join(clauses)}.", Tone.NOTE)

    def take_all(self) -> Message | None:
        """All that a proposal changed, in one undo step. Later edits of other nodes stay."""
        if self.result is None or self.proposal is None or not self.is_current:
            return None
        old = self._document.network
        try:
            new = take(old, self.result.theirs, *self.proposal.nodes)
        except JtdeskError as error:
            return Message(f"Nothing was taken. {error}")
        self._document.edit(f"Take all from {self.name}", lambda _: new)
        return Message(f"{'; '.join(['Took all the changes', *_effects(old, new)])}.", Tone.NOTE)


def _differ_in_findings_only(old: Network, new: Network) -> bool:
    return compare(old, new) in (Change.NONE, Change.FINDINGS)


def _effects(old: Network, new: Network) -> list[str]:
    found = []
    edited = (n for n in new.nodes if n.key in old.index and n is not old.node(n.key))
    if unfilled := [quoted(node) for node in edited if node.definition.is_provisional]:
        found.append(f"there are rows to fill in {joined(unfilled, 6)}")
    if old.findings != new.findings:
        found.append("the findings changed to fit")
    cases = zip(old.cases, new.cases, strict=True)
    if names := [quoted(a.name) for a, b in cases if a.findings != b.findings]:
        found.append(f"the findings of {joined(names, 6)} changed to fit")
    return [*found, *lost_work(old, new)]
