import itertools
from dataclasses import replace

import numpy as np
import pytest

import jtdesk
from jtdesk.analysis.colleagues.consequences import by_importance, consequences
from jtdesk.analysis.colleagues.pooling import gather, pooled
from jtdesk.document.replies.pasted_columns import UnknownScaleError, read_columns, slots
from jtdesk.model.edits.arcs import add_arc
from jtdesk.model.edits.families import with_reshaped
from jtdesk.model.edits.merge_and_split import merge_states, split_state
from jtdesk.model.edits.nodes import remove_nodes, retitle_node
from jtdesk.model.edits.numbers import set_table
from jtdesk.model.errors import ModelError
from jtdesk.model.findings import Case, Is
from jtdesk.model.replies.applicability import row_of
from jtdesk.model.replies.questions import NodeQuestions
from jtdesk.model.table import Table
from jtdesk.text.probabilities import Scale
from tests.diagrams import oil_wildcatter
from tests.networks import enumerate_beliefs, random_network
from tests.replies.samples import YES_NO, answered, chances, surgery


def pool(network, own=0, **weights):
    return pooled(network, gather(network)[0], weights, own)


def test_the_pool_is_the_weighted_mean_of_those_who_answered():
    network = answered(surgery(), "A", Fever=chances(0.1, 0.1))
    network = answered(network, "B", Fever=chances(0.4, None))
    network = answered(network, "A", Fever=chances(0.8, None))
    table = pool(network, A=3, B=1).network.table(2)
    assert table.probabilities[:, 0] == pytest.approx([0.7, 0.1])
    assert [source.split(" of ")[1] for source in table.sources] == ["2 experts", "1 expert"]
    table = pool(network, 1, A=0, B=1).network.table(2)
    assert table.probabilities[:, 0] == pytest.approx([0.65, 0.05])


@pytest.mark.parametrize(
    "recipe",
    [
        {"noisy_or": [0.3, 0.8], "leak": 0.01},
        {"test": {"sensitivity": [0.8, 0.6], "specificity": 0.9}},
        {"risk": {"baseline": 0.03, "odds_ratios": [6, 2]}},
        {"risk": {"baseline": 0.03, "risk_ratios": [6, 2]}},
        {"failure": {"mtbf": 1e4, "time": 100, "shape": 2, "factors": [3, 5]}},
    ],
    ids=str,
)
def test_a_recipe_is_asked_for_rows_of_its_table_and_then_gives_the_pooled_ones(recipe):
    build = jtdesk.Builder()
    for name in "AB":
        build.chance(name, YES_NO, table=[0.5, 0.5])
    build.chance("C", YES_NO, ["A", "B"], **recipe)
    network = answered(build.network(), "X", C=chances(0.1, 0.5, 0.3))
    network = answered(network, "Y", C=chances(0.2, 0.7, 0.5))
    polls, result = gather(network)[0], pool(network, X=1, Y=1)
    rows = [row_of(network, 2, poll.question.given) for poll in polls]
    assert rows == [3, 1, 2]
    assert np.allclose([poll.own for poll in polls], network.table(2).probabilities[rows])
    assert result.network.table(2).probabilities[rows, 0] == pytest.approx([0.15, 0.6, 0.4])
    assert type(result.network.node(2).definition) is type(network.node(2).definition)
    assert result.cautions == []


def test_what_a_recipe_cannot_hold_is_told():
    build = jtdesk.Builder()
    build.chance("A", YES_NO, table=[0.5, 0.5])
    build.chance("Gate", YES_NO, ["A"], noisy_or=[0.3], leak=0.01)
    build.chance("Risk", YES_NO, ["A"], risk={"baseline": 0.03, "odds_ratios": [6]})
    build.chance("Sum", YES_NO, ["A"], formula="0.1 + 0.5 * A")
    rows = {"Gate": chances(0.5, 0.2), "Risk": chances(0, 0.5), "Sum": chances(None, 0.3)}
    result = pool(answered(build.network(), "X", **rows), X=1)
    expected = "“Gate” cannot follow", "“Risk” is left", "“Sum” becomes a plain table"
    assert all(itertools.starmap(str.startswith, zip(result.cautions, expected, strict=True)))
    assert result.network.table(3).probabilities[:, 0] == pytest.approx([0.6, 0.3])


def test_a_measurement_pools_its_quartiles():
    network = answered(surgery(), "A", Heat=[None, (39, 38, 40)])
    network = answered(network, "B", Heat=[None, (37, 36, 38)])
    table = pool(network, A=1, B=1).network.table(4).probabilities
    assert table[0] == pytest.approx([0.5, 0.5], abs=1e-4)
    assert table[1] == pytest.approx(network.table(4).probabilities[1])


def with_states(network, key, change):
    return with_reshaped(
        network, replace(network.node(key), states=change(network.node(key).states))
    )


def swapped_names(states):
    return replace(states[0], name=states[1].name), replace(states[1], name=states[0].name)


def test_answers_follow_renaming_and_reordering():
    network = answered(surgery(), "A", Cough=[(0.7, 0.2, 0.1), None])
    for key in (1, 3):
        network = with_states(retitle_node(network, key, f"N{key}"), key, lambda s: s[::-1])
    result = pool(network, A=1)
    assert result.network.table(3).probabilities[1] == pytest.approx([0.1, 0.2, 0.7])
    assert "“N3” was then called “Cough”." in result.cautions


@pytest.mark.parametrize(
    ("edit", "reason"),
    [
        (lambda n: merge_states(n, 3, [0, 1]), "states of “Cough”"),
        (lambda n: split_state(n, 1, 0, "severe"), "states of “Cold”"),
        (lambda n: with_states(n, 1, swapped_names), "states of “Cold”"),
        (lambda n: add_arc(n, 0, 3), "parents of “Cough”"),
        (lambda n: remove_nodes(n, [3]), "no longer in the model"),
        (lambda n: retitle_node(retitle_node(n, 3, "Other"), 2, "Cough"), "another node"),
    ],
)
def test_answers_to_what_has_changed_are_kept_apart(edit, reason, tmp_path):
    network = edit(answered(surgery(), "A", Cough=[(0.7, 0.2, 0.1), None]))
    jtdesk.save(network, tmp_path / "model.jtdesk")
    polls, (aside,) = gather(jtdesk.load(tmp_path / "model.jtdesk"))
    assert polls == []
    assert reason in aside.reason


def ranked(network):
    polls = gather(network)[0]
    found = consequences(jtdesk.compile(network), network, polls)
    return by_importance(polls, found), found


def test_the_disagreements_that_change_a_diagnosis_are_those_that_enumeration_finds():
    rng, network = np.random.default_rng(0), random_network(3, nodes=6, states=(2, 3))
    nodes = list(network.nodes)
    for at in (0, 1, 2):
        first, *rest = nodes[at].states
        nodes[at] = replace(nodes[at], states=(replace(first, is_cause=True), *rest))
    evidence = [{}, {nodes[4].key: Is(0)}, {nodes[3].key: Is(1), nodes[5].key: Is(0)}]
    network = replace(network, nodes=tuple(nodes), findings=evidence[1])
    network = replace(network, cases=(Case("Saved", evidence[2]),))
    for author in "AB":
        sizes = {f.node.name: (len(f.node.states), f.row_count) for f in network.families()}
        rows = {name: rng.dirichlet(np.ones(n), count) for name, (n, count) in sizes.items()}
        network = answered(network, author, **rows)

    def beliefs(model):
        named = (
            {model.node(k).name: model.node(k).state(f.state).name for k, f in e.items()}
            for e in evidence[1:]
        )
        found = (enumerate_beliefs(model, each)[0] for each in named)
        return np.array([[b[n.name][n.states[0].name] for n in nodes[:3]] for b in found])

    (polls, found), own, counts = ranked(network), beliefs(network), []
    for poll in polls:
        key, others = poll.question.node, []
        for opinion in poll.opinions.values():
            rows = network.table(key).probabilities.copy()
            rows[row_of(network, key, poll.question.given)] = opinion.numbers
            others.append(beliefs(set_table(network, key, Table.of(rows))))
        counts.append((np.argmax(others, axis=2) != own.argmax(axis=1)).sum())
        changes, shift, _ = found.of_questions[poll.question]
        assert (len(changes), shift) == (counts[-1], pytest.approx(np.abs(others - own).max()))
    matters = [count > 0 for count in counts]
    assert matters == sorted(matters, reverse=True) and matters[0] and not matters[-1]


def test_a_decision_changes_where_its_expected_utilities_cross():
    build = jtdesk.Builder()
    build.chance("Ill", YES_NO, table=[0.1, 0.9])
    build.decision("Act", ["treat", "wait"])
    build.utility("Worth", ["Act", "Ill"], [[-10, -10], [-50, 0]])
    network = answered(answered(build.network(), "A", Ill=chances(0.19)), "B", Ill=chances(0.21))
    (found,) = ranked(network)[1].of_questions.values()
    assert found.changes == (
        "B's numbers change the best option for “Act” from wait to treat, before any finding.",
    )


def test_a_later_decision_counts_too():
    (found,) = ranked(answered(oil_wildcatter(), "A", Oil=[(0.98, 0.01, 0.01)]))[1][0].values()
    assert any("“Drill”" in each or "“Test”" in each for each in found.changes)


@pytest.mark.filterwarnings("ignore::jtdesk.Notice")
def test_without_numbers_of_our_own_people_are_compared_with_each_other():
    network = set_table(surgery(), 0, Table.unfilled(1, 2))
    network = answered(answered(network, "A", Flu=chances(0.001)), "B", Flu=chances(0.002))
    assert ranked(network)[1].of_questions.popitem()[1].changes == ()
    (found,) = ranked(answered(network, "B", Flu=chances(0.3)))[1].of_questions.values()
    assert found.changes == (
        "B's numbers, against A's, put Flu ahead of Cold, with only the complaint.",
    )


def pasted(key, text, small=None):
    columns = read_columns(NodeQuestions(surgery(), key), text, small)
    return {
        c.author: {e.given[0].state: pytest.approx(e.numbers) for e in c.estimates} for c in columns
    }


@pytest.mark.parametrize(
    "text",
    [
        "A\tB\n80\t\n2,5\t1/10\n",
        "Round 2\t\t\r\n\r\nflu\tA (%)\tB\r\nNO\t2.5\t10%\r\n\t\t\r\nyes\t80\t\r\n",
        "Flu\tFever\tA\tB\nyes\tno\t20\t\nno\tyes\t2.5\t10\n",
        "Question\tA\tB\n{1}\t2.5\t10\n{0}\t80\n",
    ],
)
def test_pasted_columns(text):
    text = text.format(*slots(NodeQuestions(surgery(), 2)).values())
    assert pasted(2, text) == {"A": {0: (0.8, 0.2), 1: (0.025, 0.975)}, "B": {1: (0.1, 0.9)}}


def test_pasted_states_quartiles_and_small_numbers():
    assert pasted(3, "A\n33\n33\n33\n10\n\n60") == {"A": {0: (1 / 3,) * 3, 1: (0.1, 0.3, 0.6)}}
    assert pasted(4, "A\n37\n36,5\n37.5\n39\n38\n40") == {
        "A": {1: (37, 36.5, 37.5), 0: (39, 38, 40)}
    }
    with pytest.raises(UnknownScaleError):
        pasted(2, "A\tB\n80\t0.8\n5\t0.05")
    both = pasted(2, "A\tB\n80\t0.8\n5\t0.05", Scale.PROBABILITY)
    assert both["A"][0].expected == both["B"][0]


@pytest.mark.parametrize(
    ("key", "text", "cause"),
    [
        (2, "A\n80", "2 lines"),
        (2, "70\n80\n5", "name above"),
        (2, "A\ta\n80\t70\n5\t5", "different person"),
        (2, "A\n80\noften", "Row 3, column 1"),
        (2, "A\n80\n120", "more than 100%"),
        (2, "Flu\tA\nmaybe\t5", "fits no question"),
        (2, "Flu\tA\nyes\t5\nyes\t6", "comes twice"),
        (3, "Cold\tA\nyes\t5", "more than one question"),
        (3, "A\n50\n50\n50\n10\n30\n60", "do not add up"),
        (4, "A\n37\n38\n39\n39\n38\n40", "median"),
    ],
)
def test_pasted_mistakes_are_named(key, text, cause):
    with pytest.raises(ModelError, match=cause):
        pasted(key, text)
