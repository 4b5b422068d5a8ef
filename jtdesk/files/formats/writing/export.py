"""A network as one format can hold it: renamed, with everything that is lost reported."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace

from jtdesk.files.formats.notices import Notices
from jtdesk.files.formats.writing.decisions import with_writable_decisions
from jtdesk.files.formats.writing.identifiers import NameRule, former_names, renamed
from jtdesk.files.formats.writing.losses import Holds, report_losses
from jtdesk.files.formats.writing.text import UNPRINTABLE, string
from jtdesk.files.formats.writing.unrolled import BYTES_PER_CELL, NO_TIME, for_export
from jtdesk.model import limits
from jtdesk.model.arrays import Floats
from jtdesk.model.case_rows import value_matters
from jtdesk.model.decisions.utility import UtilityTable
from jtdesk.model.errors import FileError, LimitError
from jtdesk.model.findings import Evidence, Is, IsNot, Likelihood, measurement
from jtdesk.model.network import Network
from jtdesk.model.node import Node, NodeKind
from jtdesk.model.numeric_states import is_named_by_numbers
from jtdesk.model.recipes.formula.formula import equation_of
from jtdesk.model.table import Table
from jtdesk.model.validation import parents_first
from jtdesk.text.phrases import quoted


@dataclass(frozen=True)
class Dialect:
    """What a format allows."""

    holds: Holds
    node_names: NameRule | None
    state_names: NameRule | None
    """None if the format has no names."""
    substitutes: Mapping[int, str] = field(default_factory=dict)
    """For the characters that its texts cannot hold, beyond those that no format can."""
    why_unrolled: Callable[[Network], str] = lambda _: NO_TIME
    """For a model with time. Empty if the format holds it as it is."""


class Export:
    def __init__(self, network: Network, dialect: Dialect, notices: Notices) -> None:
        if network.is_undirected and Holds.FACTORS not in dialect.holds:
            raise FileError("This format cannot hold a Markov random field. Export it as .uai.")
        for node in network.nodes:
            if node.is_continuous and Holds.CONTINUOUS not in dialect.holds:
                raise FileError(
                    f"{quoted(node.label)} is continuous, which this format cannot hold. "
                    "Give it intervals instead, or export the model as .xdsl."
                )
        why = dialect.why_unrolled(network) if network.timeline else ""
        network = for_export(network, notices, why)
        report_losses(network, dialect.holds, notices)
        if network.is_influence_diagram:
            network = with_writable_decisions(network, dialect.holds, notices)
        self.notices = notices
        self.network = self._renamed = _with_legal_names(network, dialect, notices)
        self._original = network
        self._substitutes = {**UNPRINTABLE, **dialect.substitutes}
        self._expanded_bytes = 0

    def former_names(self, node: Node) -> str:
        """The value of the property that keeps them, or nothing if no name was changed."""
        return former_names(self._original.node(node.key), self._renamed.node(node.key))

    def parents(self, node: Node) -> list[Node]:
        return [self.network.node(key) for key in node.parents]

    def family_heading(self, node: Node, separator: str) -> str:
        """Such as "( Child | First, Second )"."""
        parents = separator.join(parent.name for parent in self.parents(node))
        return f"( {node.name} | {parents} )" if parents else f"( {node.name} )"

    def parents_before_children(self, program: str) -> list[Node]:
        network = self.network
        if all(network.index[parent] < network.index[child] for parent, child in network.arcs()):
            return list(network.nodes)
        self.notices.add(f"The nodes were reordered, since {program} lists parents first")
        return [network.node(key) for key in parents_first(network)]

    def rows(self, node: Node, label_bytes: int = 0) -> Floats:
        """The node's full table. `label_bytes` is what the format adds to each row."""
        if isinstance(node.definition, Table):
            return node.definition.probabilities
        if isinstance(node.definition, UtilityTable):
            return node.definition.values[:, None]
        family = self.network.family(node.key)
        if equation_of(family):
            raise FileError(
                f"{quoted(node.label)} has states, and a formula of a continuous parent, which "
                "this format cannot hold. Give that parent intervals instead."
            )
        limits.check_cell_count(node.label, family.cell_count)
        self._expanded_bytes += family.row_count * label_bytes + family.cell_count * BYTES_PER_CELL
        if self._expanded_bytes > limits.FILE_BYTES:
            raise LimitError(
                f"With the full table of {quoted(node.label)}, the file would pass "
                f"{limits.FILE_BYTES // 10**6} MB, which is the limit."
            )
        self.notices.add("Gates and other recipes became plain tables in", quoted(node.label))
        return self.network.table(node.key).probabilities

    def kept_findings(self, findings: Evidence, holds_values: bool) -> Evidence:
        """Those that a state or a likelihood can stand for. Notices say what is lost."""
        kept = {}
        for key, finding in findings.items():
            node, known = self.network.node(key), measurement(finding)
            is_report = isinstance(finding, Likelihood) and node.kind is NodeKind.CHANCE
            if node.is_continuous or not (is_report or isinstance(finding, Is | IsNot)):
                heading = "Findings of a kind that the format lacks were left out of cases, on"
                self.notices.add(heading, quoted(node.label))
                continue
            kept[key] = finding
            # No format holds a range, and a recipe that became a table cannot use a value.
            is_held = holds_values and known and known.is_value
            if known and (not is_held or value_matters(self._original, key)):
                heading = "Measured numbers and ranges in cases count only as their states, on"
                self.notices.add(heading, quoted(node.label))
        return kept

    def text(self, text: str) -> str:
        """A user's text, without the characters that the format cannot hold."""
        safe = text.translate(self._substitutes)
        if safe != text:
            self.notices.add(
                "Characters that the format cannot hold were replaced in", quoted(safe)
            )
        return safe

    def strings(self, texts: Mapping[str, str]) -> Iterator[tuple[str, str]]:
        """The name of each text that is not empty, and the text in quotation marks."""
        return ((name, string(self.text(text))) for name, text in texts.items() if text)


def has_named_states(node: Node) -> bool:
    """The intervals of a continuous node are written without names that only repeat them."""
    return not (node.is_continuous and all(map(is_named_by_numbers, node.states)))


def _with_legal_names(network: Network, dialect: Dialect, notices: Notices) -> Network:
    """A name that changes lives on as the title, if there is none."""
    if dialect.node_names is None or dialect.state_names is None:
        return network
    nodes = []
    names = renamed([node.name for node in network.nodes], dialect.node_names, "node")
    known: dict[tuple[str, ...], tuple[str, ...]] = {}
    for node, name in zip(network.nodes, names, strict=True):
        if len(node.states) == 1 and not node.is_continuous and node.kind is not NodeKind.UTILITY:
            notices.add("Other programs may refuse these nodes of one state", quoted(node.name))
        if node.state_names not in known:
            known[node.state_names] = renamed(node.state_names, dialect.state_names, "s")
        if known[node.state_names] != node.state_names and has_named_states(node):
            states = []
            for state, new in zip(node.states, known[node.state_names], strict=True):
                if new != state.name:
                    change = f"{quoted(state.name)} to {quoted(new)} in {quoted(node.name)}"
                    if not node.clone:
                        notices.add("States were renamed", change)
                    state = replace(state, name=new, title=state.label)
                states.append(state)
            node = replace(node, states=tuple(states))
        if name != node.name:
            if not node.clone:
                notices.add("Nodes were renamed", f"{quoted(node.name)} to {quoted(name)}")
            node = replace(node, name=name, title=node.label)
        nodes.append(node)
    return replace(network, nodes=tuple(nodes))
