"""The case file that the page works on, with the user's corrections and choices."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from jtdesk.analysis.data.learning_settings import LearningSettings
from jtdesk.files.atomic_write import Stamp, stamp
from jtdesk.files.cases.columns import Corrections
from jtdesk.model.change import Change, compare
from jtdesk.model.network import Network
from jtdesk.model.node import Node, NodeKey

if TYPE_CHECKING:
    from jtdesk.files.cases.reader import CaseFile


@dataclass(frozen=True)
class ChosenFile:
    """All that decides which cases a file gives, apart from the model's nodes."""

    path: Path
    stamp: Stamp | None
    corrections: Corrections
    """Those that the model does not keep."""
    matching: str = ""
    """The model's own, so that no result outlasts a change of it."""

    def open(self, network: Network) -> CaseFile:
        """For the background thread: the readers' libraries are slow to import."""
        from jtdesk.files.cases.reader import CaseFile

        return CaseFile(self.path, network, self.corrections)


class CaseSource:
    def __init__(self, changed: Callable[[], None]) -> None:
        self._changed, self._matching = changed, ""
        self.clear()

    def clear(self) -> None:
        self.reading: ChosenFile | None = None
        self.visits: dict[Path, None] = {}
        """The files of visits that were opened, often together, and not yet learned from."""
        self.target: NodeKey | None = None
        self.kept: frozenset[NodeKey] = frozenset()
        self.kept_parameters: frozenset[str] = frozenset()
        self.only_base_rates = False
        self.prior_weight: float | None = None
        self.demands: float | None = None
        """It holds for one file only."""
        self.is_unselected = self.is_new = False
        """Where the user has overruled what learning takes this file to be."""

    def settings(self, memory_mb: float | None = None) -> LearningSettings:
        """The choices of the Learn tab."""
        choices = self.prior_weight, 0, memory_mb, self.is_unselected, self.is_new
        narrowing = self.only_base_rates, self.demands, self.kept_parameters
        return LearningSettings(self.kept, *choices, *narrowing)

    def use(self, path: Path) -> None:
        """Values carry over: the next export of the same data has the same ones."""
        old = self.reading.corrections if self.reading else Corrections()
        is_same = self.reading is not None and self.reading.path == path
        self.is_unselected, self.is_new = self.is_unselected and is_same, False
        self.demands = self.demands if is_same else None
        kept = old if is_same else Corrections(values=old.values)
        self.reading = ChosenFile(path, stamp(path), kept, self._matching)
        self._changed()

    def correct(self, **changes: Any) -> None:
        if self.reading is not None:
            corrections = replace(self.reading.corrections, **changes)
            self.reading = replace(self.reading, corrections=corrections)
            self._changed()

    def follow(self, network: Network) -> None:
        self._matching = network.case_matching
        if self.reading is not None and self.reading.matching != self._matching:
            self.reading = replace(self.reading, matching=self._matching)
            self._changed()

    def reload_if_changed(self) -> None:
        """Notice that the file was corrected in another program."""
        if self.reading and stamp(self.reading.path) != self.reading.stamp:
            self.use(self.reading.path)

    def set_target(self, key: NodeKey) -> None:
        self.target = key
        self._changed()

    def target_in(self, network: Network, usual: NodeKey | None = None) -> Node | None:
        """The chosen node, or else the `usual`, the first with a cause, or the first decision.

        In a model with time, its key is an address.
        """
        for key in (self.target, usual):
            if key is not None and network.has(key):
                return network.node(key)
        last = network.timeline.steps - 1 if network.timeline else 0
        nodes = network.cause_nodes or network.decisions
        return network.node(network.address(nodes[0].key, last)) if nodes else None


def is_read_alike(old: Network, new: Network) -> bool:
    """Whether a file gives the same cases in both."""

    def names(node: Node) -> object:
        return node.key, node.name, node.title, node.unit, node.states, node.is_static

    return (len(old.nodes), old.timeline) == (len(new.nodes), new.timeline) and all(
        a is b or names(a) == names(b) for a, b in zip(old.nodes, new.nodes, strict=True)
    )


def answers_alike(old: Network, new: Network) -> bool:
    return is_read_alike(old, new) and not compare(old, new) & (Change.TABLES | Change.STRUCTURE)
