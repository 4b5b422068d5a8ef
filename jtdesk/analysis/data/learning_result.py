"""What learning would change, before it is applied."""

from dataclasses import dataclass, field, replace

import numpy as np

from jtdesk.analysis.data.fitting.changes import NumberChange, RecipeChange
from jtdesk.analysis.data.selection_bias import SelectionBias
from jtdesk.model.arrays import Floats, Integers
from jtdesk.model.fingerprint import Fingerprint
from jtdesk.model.named_parameter import NamedParameter
from jtdesk.model.network import Network
from jtdesk.model.node import Family, Node, NodeKey
from jtdesk.model.table import Table
from jtdesk.text.phrases import counted, joined


@dataclass(frozen=True)
class TableChange:
    node: NodeKey
    old: Table
    new: Table
    counts: Floats
    """The (expected) cases of each row."""
    reversals: list[str]
    """A sentence on each finding that would now point the other way."""

    @property
    def moves(self) -> Floats:
        """The largest change of a cell in each row."""
        moves: Floats = np.abs(self.new.probabilities - self.old.probabilities).max(axis=1)
        return moves

    @property
    def sizes(self) -> Floats:
        """Each cell's change as a share of its larger value, so that rare events count too."""
        old, new = self.old.probabilities, self.new.probabilities
        return np.asarray(np.abs(new - old) / np.maximum(old, new).clip(1e-300))

    def largest(self, family: Family) -> NumberChange:
        row, at = divmod(int(self.sizes.argmax()), len(family.node.states))
        given = family.conditions(row)
        label = f"Chance of “{family.node.states[at].label}”{given and f' when {given}'}"
        old, new = (float(table.probabilities[row, at]) for table in (self.old, self.new))
        return NumberChange(label, old, new, True, float(self.counts[row]))


@dataclass(frozen=True)
class LearningResult:
    changes: list[TableChange]
    """The largest move first."""
    case_count: float
    passes: int = 0
    """How often EM went through the cases; 0 if they could just be counted."""
    objectives: list[float] = field(default_factory=list)
    left_out: Integers = field(default_factory=lambda: np.zeros(0, np.int64))
    """The rows of the cases that tables which are not learned rule out."""
    notices: list[str] = field(default_factory=list)
    selection: SelectionBias | None = None
    replaced: list[Fingerprint] = field(default_factory=list)
    """The earlier copies of the file, whose learned counts were taken back."""

    recipes: list[RecipeChange] = field(default_factory=list)
    """Of all the recipes and parameters that have numbers, the largest change first."""
    nodes: list[Node] = field(default_factory=list)
    """Those that changed."""
    parameters: tuple[NamedParameter, ...] = ()
    lacks_complaint: bool = False
    """Whether the file has no column for the model's complaint, and so may hold only failures."""

    @property
    def fitted(self) -> list[RecipeChange]:
        return [each for each in self.recipes if each.fitted]

    @property
    def reversals(self) -> list[str]:
        changes: list[TableChange | RecipeChange] = [*self.changes, *self.recipes]
        return [sentence for change in changes for sentence in change.reversals]

    def applied_to(self, network: Network) -> Network:
        nodes = list(network.nodes)
        for new in self.nodes:
            old = nodes[at := network.index[new.key]]
            nodes[at] = replace(
                old, definition=new.definition, expressions=new.expressions, fit=new.fit
            )
        return replace(network, nodes=tuple(nodes), parameters=self.parameters)

    @property
    def summary(self) -> str:
        rows = sum(int(np.count_nonzero(change.counts)) for change in self.changes)
        uses = [f"{counted(rows, 'row')} of {counted(len(self.changes), 'table')}"]
        names = sum(isinstance(each.subject, str) for each in self.fitted)
        others = {"recipe": len(self.fitted) - names, "parameter": names}
        uses = uses * bool(self.changes or not self.fitted)
        uses += [counted(count, noun) for noun, count in others.items() if count]
        how = " They were simply counted." * (not self.fitted)
        if self.selection is not None:
            how = " They were taken as selected records." * (self.selection.demands is None)
        elif self.passes:
            how = " Missing values were inferred (EM)."
        return f"{counted(round(self.case_count), 'case')}, used in {joined(uses)}.{how}"
