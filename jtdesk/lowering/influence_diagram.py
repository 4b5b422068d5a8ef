"""Lowering an influence diagram: its Bayesian network, the utilities and what policies need."""

import math

import numpy as np

from jtdesk.inference.decisions.diagram import Diagram
from jtdesk.inference.factor_graph import Scope
from jtdesk.lowering.bayesian_network import define_nodes
from jtdesk.lowering.decision_map import DecisionMap
from jtdesk.lowering.graph_builder import GraphBuilder, Lowered
from jtdesk.lowering.requisite import requisite
from jtdesk.model.arrays import Floats
from jtdesk.model.decisions.order import decision_order
from jtdesk.model.decisions.terms import UtilityFactor, UtilityTerm, aligned, utility_terms
from jtdesk.model.errors import LimitError
from jtdesk.model.network import Network
from jtdesk.model.node import Node, NodeKey
from jtdesk.model.progress import Progress
from jtdesk.model.validation import parents_first

_SMALL_PRODUCT = 256
"""Cells. A product of several tables that would have more is not multiplied out."""
_LARGEST_PRODUCT = 1e200


def lower_influence_diagram(network: Network, progress: Progress) -> Lowered:
    order, builder = decision_order(network), define_nodes(network, progress)
    places: dict[Scope, int] = {}
    utilities: dict[NodeKey, list[tuple[int, Floats]]] = {}
    rests_on: list[set[NodeKey]] = []
    for node in network.utilities:
        progress.check()
        own = utilities[node.key] = []
        for term in utility_terms(network, [node.key]):
            scope, values = _lower_term(network, node, term, builder)
            own.append((places.setdefault(scope, len(places)), values))
            if not network.children[node.key]:
                rests_on.append({key for factor in term.factors for key in factor.nodes})
    lowered = builder.finish()

    history = list(dict.fromkeys(k for d in order for k in (*network.node(d).parents, d)))
    above = _turns_above(network, order)
    observed = requisite(network, history, rests_on, above)
    families = [tuple([network.index[key] for key in (*observed[d], d)]) for d in order]
    unvalued = [np.zeros(math.prod(lowered.graph.sizes[v] for v in scope)) for scope in places]
    diagram = Diagram(families, list(places), unvalued)
    lowered.map.decisions = DecisionMap(network, diagram, utilities, history, above)
    return lowered


def _turns_above(network: Network, order: list[NodeKey]) -> dict[NodeKey, int]:
    """For each node, a bit for the turn of each decision that it is, or is a consequence of."""
    bits = dict.fromkeys(network.index, 0) | {key: 1 << turn for turn, key in enumerate(order)}
    for key in parents_first(network):
        for child in network.chance_children[key] if bits[key] else ():
            bits[child] |= bits[key]
    return bits


def _lower_term(
    network: Network, node: Node, term: UtilityTerm, builder: GraphBuilder
) -> tuple[Scope, Floats]:
    """One table whose expectation is the term's."""
    own = network.index[node.key]
    scope, values = _product(network, term.factors)
    if values is not None:
        return scope or (own,), term.weight * values
    # A chain of helpers has the states 1, -1 and 0, and each factor's share of its largest value
    # is the chance of not going to 0. So the last one's expectation is that of the product.
    scale = term.weight
    before: Scope = ()
    for factor in term.factors:
        scope, values = _product(network, (factor,))
        assert values is not None
        scale *= (largest := float(np.abs(values).max()) or 1.0)
        up, down = (values / largest).clip(0), (-values / largest).clip(0)
        rest, zeros = 1 - up - down, np.zeros(len(values))
        table = np.array([[up, down, rest], [down, up, rest], [zeros, zeros, zeros + 1]])
        table = table[: 3 if before else 1].transpose(0, 2, 1)
        before = (builder.add_helper(own, (*before, *scope), table),)
    if not abs(scale) < _LARGEST_PRODUCT:
        raise LimitError(f"“{node.label}” can pass ±{_LARGEST_PRODUCT:g}, which is the limit.")
    return before, np.array([scale, -scale, 0])


def _product(network: Network, factors: tuple[UtilityFactor, ...]) -> tuple[Scope, Floats | None]:
    """Flat, over variables of several states. None if it is too large to be worth a table."""
    sizes = {key: len(network.node(key).states) for each in factors for key in each.nodes}
    keys = sorted(sizes, key=network.index.__getitem__)
    scope = tuple([network.index[key] for key in keys if sizes[key] > 1])
    if math.prod(sizes.values()) > max([_SMALL_PRODUCT, *(each.values.size for each in factors)]):
        return scope, None
    return scope, np.ravel(math.prod((aligned(each, keys) for each in factors), start=1.0))
