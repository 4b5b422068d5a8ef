"""The rules that a sound network obeys."""

import graphlib
import math
import re
from collections import Counter
from collections.abc import Hashable, Iterable
from typing import TypeVar

import numpy as np

from jtdesk.model import limits
from jtdesk.model.address import KEY_LIMIT
from jtdesk.model.decisions.rules import validate_kind
from jtdesk.model.diagram_layout import Diagram
from jtdesk.model.errors import CycleError, LimitError, ModelError
from jtdesk.model.expectations import Expectation, Within, named_states
from jtdesk.model.factor import Factor
from jtdesk.model.findings import Evidence, Hold, repair_of, restricted, state_weights
from jtdesk.model.links import validate_links
from jtdesk.model.network import Network
from jtdesk.model.node import Family, Node, NodeKey, NodeKind
from jtdesk.model.reply_rules import validate_replies
from jtdesk.model.time_rules import validate_time
from jtdesk.model.version import MOST_VERSIONS

_Item = TypeVar("_Item", bound=Hashable)

_KEYS = range(KEY_LIMIT)
_COLOUR = re.compile("#[0-9a-fA-F]{6}")


def validate(network: Network) -> Network:
    """Return the network, or raise ModelError or LimitError for the first rule that it breaks."""
    limits.check_node_count(len(network.nodes))
    if (name := repeated(node.name for node in network.nodes)) is not None:
        raise ModelError(f"Two nodes have the identifier “{name}”.")
    if len(network.index) < len(network.nodes):
        raise ModelError("Two nodes have the same key.")
    if network.next_key not in _KEYS:
        raise ModelError("The next key is negative or too large.")
    for node in network.nodes:
        validate_names(node)
        if not all(int(key) in _KEYS for key in (node.key, *node.state_keys)):
            raise ModelError(f"A key of “{node.label}” is negative or too large.")
        if not all(parent in network.index for parent in node.parents):
            raise ModelError(f"A parent of “{node.label}” is not in the model.")
        if (parent := repeated(node.parents)) is not None:
            label = network.node(parent).label
            raise ModelError(f"“{node.label}” lists its parent “{label}” twice.")
        if not all(key in node.parents and way in (1, -1) for key, way in node.trends.items()):
            raise ModelError(f"A trend that is declared for “{node.label}” fits none of its arcs.")
        if node.parents and network.is_undirected:
            raise ModelError(f"“{node.label}” has parents, but a Markov random field has no arcs.")
    if sum(state.is_complaint for node in network.nodes for state in node.states) > 1:
        raise ModelError("More than one state is marked as the complaint.")
    parents_first(network)
    validate_time(network)
    for node in network.nodes:
        if node.is_continuous and network.is_undirected:
            raise ModelError(f"“{node.label}” is continuous, which a Markov random field forbids.")
        family = network.family(node.key)
        if network.is_influence_diagram or node.check:
            validate_kind(family)
        node.definition.validate(family)
        if node.is_continuous or node.bounds:
            validate_continuous(family)
    validate_links(network)
    if network.is_undirected and network.is_influence_diagram:
        raise ModelError("A Markov random field has no decisions or utilities.")
    if network.cost_rate is not None and not 0 <= network.cost_rate < math.inf:
        raise ModelError("The utility of one unit of cost must be a number, 0 or more.")
    for factor in network.factors or ():
        validate_factor(network, factor)
    for evidence in (network.findings, *(case.findings for case in network.cases)):
        validate_evidence(network, evidence)
    for case in network.cases:
        for expectation in case.expectations:
            validate_expectation(network, expectation)
    validate_diagram(network.diagram)
    validate_versions(network)
    validate_replies(network.comments, network.questionnaires)
    return network


def parents_first(network: Network) -> list[NodeKey]:
    """The nodes' keys, each after its parents'. Raises CycleError."""
    try:
        sorter = graphlib.TopologicalSorter({node.key: node.parents for node in network.nodes})
        return list(sorter.static_order())
    except graphlib.CycleError as error:
        raise cycle_error(network, error.args[1], "The arcs form a loop") from None


def cycle_error(network: Network, cycle: list[NodeKey], lead: str) -> CycleError:
    labels = [network.node(key).label for key in cycle]
    shown = labels if len(labels) <= 12 else [*labels[:8], "…", *labels[-3:]]
    return CycleError(f"{lead}: {' → '.join(shown)}.", cycle)


def validate_names(node: Node) -> None:
    if not node.name:
        raise ModelError("A node needs an identifier.")
    if not node.states:
        raise ModelError(f"“{node.label}” needs at least one state.")
    limits.check_state_count(node.label, len(node.states))
    if not all(node.state_names):
        raise ModelError(f"Every state of “{node.label}” needs a name.")
    if (name := repeated(node.state_names)) is not None:
        raise ModelError(f"“{node.label}” cannot have two states called “{name}”.")
    if len(node.state_positions) < len(node.states):
        raise ModelError(f"Two states of “{node.label}” have the same key.")


def validate_continuous(family: Family) -> None:
    node = family.node
    if node.bounds is not None and not (node.is_continuous and node.bounds[0] < node.bounds[1]):
        raise ModelError(f"Bounds on “{node.label}” need a continuous node, and the lower first.")
    if not node.is_continuous:
        return
    if not all(s.interval and s.interval[0] < s.interval[1] for s in node.states):
        raise ModelError(f"“{node.label}” is continuous: it can have cut-points, but no states.")
    if node.definition.as_formula(family) is None:
        raise ModelError(f"“{node.label}” is continuous, so it needs a formula or a measurement.")


def validate_factor(network: Network, factor: Factor) -> None:
    if not all(key in network.index for key in factor.nodes):
        raise ModelError("A factor names a node that is not in the model.")
    labels = ", ".join(network.node(key).label for key in factor.nodes)
    if repeated(factor.nodes) is not None:
        raise ModelError(f"The factor over {labels} names a node twice.")
    cells = math.prod(len(network.node(key).states) for key in factor.nodes)
    limits.check_cell_count(labels, cells)
    if factor.values.shape != (cells,):
        raise ModelError(
            f"The factor over {labels} has {factor.values.size:,} values, but needs {cells:,}."
        )
    if not (np.isfinite(factor.values) & (factor.values >= 0)).all():
        raise ModelError(f"The factor over {labels} holds a value that is negative or no number.")


def validate_evidence(network: Network, evidence: Evidence) -> None:
    for key, finding in evidence.items():
        if not network.has(key):
            raise ModelError("A finding names a node that is not in the model.")
        node = network.node(key)
        if node.kind is NodeKind.UTILITY:
            raise ModelError(f"“{node.label}” is a utility, so it takes no finding.")
        weights = state_weights(finding, node)
        sound = all(0 <= weight < math.inf for weight in weights)
        if isinstance(finding, Hold):
            sound = sound and math.isclose(sum(weights), 1, abs_tol=1e-6)
        if not sound or restricted(finding, node) != finding:
            raise ModelError(f"A finding on “{node.label}” does not fit its states.")
        if repair := repair_of(finding):
            validate_evidence(network, repair.earlier)


def validate_expectation(network: Network, expectation: Expectation) -> None:
    states = named_states(expectation)
    for key, state in states:
        if not network.has(key):
            raise ModelError("An expectation names a node that is not in the model.")
        if state not in network.node(key).state_positions:
            raise ModelError(
                f"An expectation names a state that “{network.node(key).label}” lacks."
            )
    label = network.node(expectation.node).label
    if repeated(states) is not None:
        raise ModelError(f"A state of “{label}” cannot be more likely than itself.")
    if isinstance(expectation, Within) and not 0 <= expectation.low <= expectation.high <= 1:
        raise ModelError(
            f"The range expected of “{label}” must lie within 0% to 100%, the lower end first."
        )


def check_version_count(count: int) -> None:
    if count > MOST_VERSIONS:
        raise LimitError(f"A model can keep {MOST_VERSIONS:,} versions, which is the limit.")


def validate_versions(network: Network) -> None:
    check_version_count(len(network.versions))
    for version in network.versions:
        if not version.name.strip():
            raise ModelError("A version needs a name.")
        if version.time.tzinfo is None or not 1971 <= version.time.year < 3000:
            raise ModelError(f"The time of the version “{version.name}” is not a likely one.")
    if (name := repeated(version.name for version in network.versions)) is not None:
        raise ModelError(f"Two versions cannot both be called “{name}”.")


def validate_diagram(diagram: Diagram) -> None:
    points = [*diagram.positions.values(), *((*note.centre, note.width) for note in diagram.notes)]
    if not all(math.isfinite(number) for point in points for number in point):
        raise ModelError("A position in the diagram is not a finite number.")
    colours = {*diagram.colours.values(), *(group.colour for group in diagram.groups)}
    if not all(colour is None or _COLOUR.fullmatch(colour) for colour in colours):
        raise ModelError("A colour in the diagram is not of the form #rrggbb.")
    for items in (diagram.notes, diagram.groups):
        if repeated(item.key for item in items) is not None:
            raise ModelError("Two notes or two groups have the same key.")


def repeated(items: Iterable[_Item]) -> _Item | None:
    listed = list(items)
    return None if len(set(listed)) == len(listed) else Counter(listed).most_common(1)[0][0]
