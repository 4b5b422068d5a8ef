import networkx as nx
import pytest

from jtdesk.lowering import requisite
from jtdesk.lowering.influence_diagram import lower_influence_diagram
from jtdesk.model.graphs import reachable
from jtdesk.model.progress import UNWATCHED
from tests.diagrams import maintenance, random_diagram


def observations(network):
    families = lower_influence_diagram(network, UNWATCHED).map.decisions.diagram.families
    return {f[-1]: set(f[:-1]) for f in families}


@pytest.mark.parametrize("seed", range(40))
def test_what_a_policy_leaves_out_is_d_separated_from_the_utilities_that_it_affects(seed):
    network = random_diagram(seed, nodes=12, decisions=5, utilities=4)
    index, seen = network.index, observations(network)
    arcs = [(index[p], index[n.key]) for n in network.nodes for p in n.parents]
    graph = nx.DiGraph([arc for arc in arcs if arc[1] not in seen])
    graph.add_nodes_from(index.values())
    graph.add_edges_from((parent, each) for each in seen for parent in seen[each])
    known, utilities = set(), {index[node.key] for node in network.utilities}
    for decision, used in seen.items():
        known |= {parent for parent, child in arcs if child == decision}
        affected = utilities & nx.descendants(graph, decision)
        assert used <= known
        if affected and known - used:
            assert nx.is_d_separator(graph, known - used, affected, used | {decision})
        known.add(decision)


def test_a_decision_at_each_step_takes_no_walk_over_all_later_steps(monkeypatch):
    network, walks = maintenance(100, 2, is_hidden=False), []
    monkeypatch.setattr(requisite, "reachable", lambda *a: walks.append(reachable(*a)) or walks[-1])
    assert all(used == {decision - 1} for decision, used in observations(network).items())
    assert sum(map(len, walks)) < 5 * len(network.nodes)
