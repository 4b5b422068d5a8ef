import csv
import itertools
import math
from collections import Counter
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest

import jtdesk
from jtdesk.analysis.structure.arc_evidence import ArcJudge
from jtdesk.analysis.structure.bic import FamilyScores
from jtdesk.analysis.structure.constraints import ArcRules
from jtdesk.analysis.structure.rewiring import searched
from jtdesk.analysis.structure.suggestions import suggest
from jtdesk.files.cases.reader import CaseFile
from jtdesk.model.errors import JtdeskError
from jtdesk.model.progress import UNWATCHED
from jtdesk.model.table import Table
from jtdesk.model.validation import parents_first, validate
from tests.analysis.data.samples import rows_of
from tests.networks import build, enumerate_beliefs, random_network, yes_no

A, B, C, D = range(4)
TRUTH = build(
    yes_no("A", [], 0.4),
    yes_no("B", [], 0.5),
    yes_no("C", ["A", "B"], 0.95, 0.6, 0.5, 0.05),
    yes_no("D", ["C"], 0.8, 0.2),
)


def sampled(network, count, missing=0.0, seed=0):
    random, states = np.random.default_rng(seed), np.zeros((count, len(network.nodes)), int)
    for family in map(network.family, parents_first(network)):
        at, rows = network.index[family.node.key], np.zeros(count, int)
        for parent in family.parents:
            rows = rows * len(parent.states) + states[:, network.index[parent.key]]
        ends = network.table(family.node.key).probabilities.cumsum(axis=1)[rows, :-1]
        states[:, at] = (random.random((count, 1)) > ends).sum(axis=1)
    return np.where(random.random(states.shape) < missing, -1, states)


def written(folder, network, states):
    with (folder / "cases.csv").open("w", newline="") as file:
        names = [[*node.state_names, ""] for node in network.nodes]
        rows = ([own[at] for own, at in zip(names, row, strict=True)] for row in states)
        csv.writer(file).writerows([[node.name for node in network.nodes], *rows])
    return folder / "cases.csv"


def counted_bic(states, weights, sizes, families, recorded):
    """By a plain count, on the cases that have all the `recorded` columns."""
    cases = [
        (r, w)
        for r, w in zip(states.tolist(), weights, strict=True)
        if -1 not in [r[at] for at in recorded]
    ]
    total = 0
    for child, parents in families.items():
        cells, rows = Counter(), Counter()
        for row, weight in cases:
            given = tuple(row[at] for at in parents)
            cells[given, row[child]] += weight
            rows[given] += weight
        free = math.prod(sizes[at] for at in parents) * (sizes[child] - 1)
        total += sum(n * math.log(n / rows[given]) for (given, _), n in cells.items())
        total -= free * math.log(sum(w for _, w in cases)) / 2
    return total


@pytest.mark.parametrize(
    ("missing", "weigh"), [(0, np.ones), (0.15, lambda n: 0.3 + np.arange(n) % 7)]
)
def test_gains_match_a_plain_count_on_the_same_cases(missing, weigh):
    network = random_network(3, 6, (2, 4))
    sizes, weights = [len(node.states) for node in network.nodes], weigh(250)
    states = sampled(network, 250, missing)
    states[:, 5] = np.abs(states[:, 5])
    scores = FamilyScores(states.astype(np.int16), weights, sizes)

    def gain(old, new):
        recorded = {*old, *itertools.chain(*old.values(), *new.values())}
        after, before = (counted_bic(states, weights, sizes, it, recorded) for it in (new, old))
        return pytest.approx(after - before, abs=1e-5)

    for parents, other in itertools.product([(), (1,), (1, 4)], range(1, 6)):
        assert scores.gains(0, parents)[other] == gain({0: parents}, {0: {*parents} ^ {other}})
    assert scores.reversal(1, 0, (2,), (1, 4)) == gain({0: (1, 4), 1: (2,)}, {0: (4,), 1: (0, 2)})


def suggested(folder, model, states, **rules):
    found = suggest(CaseFile(written(folder, model, states), model), ArcRules(**rules))
    return found, [(each.change, each.arc) for each in found.arcs]


def test_a_missing_an_idle_and_a_reversed_arc_are_found_despite_gaps(tmp_path):
    states = sampled(TRUTH, 2000, 0.15)
    assert suggested(tmp_path, TRUTH, states)[1] == []
    roots = yes_no("A", [], 0.4), yes_no("B", ["A"], 0.7, 0.3)
    model = build(*roots, yes_no("C", ["A", "B"], 0.95, 0.6, 0.5, 0.05), yes_no("D", [], 0.5))
    found, changes = suggested(tmp_path, model, states)
    assert changes[0] == ("add", (C, D)) and ("remove", (A, B)) in changes
    assert not found.arcs[0].either_way
    assert found.arcs[0].cases == (states[:, [C, D]] >= 0).all(axis=1).sum()
    share = (states[(states[:, C] == 0) & (states[:, D] >= 0), D] == 0).mean()
    assert f"{share:.1%}"[:2] in found.arcs[0].sentence
    assert "Adding “C → D” would explain this too" in found.arcs[1].sentence

    rules = {"fixed": frozenset({(A, B)}), "tiers": {D: 1, A: 2, B: 2, C: 2}}
    assert {arc[0] for _, arc in suggested(tmp_path, model, states, **rules)[1]} == {D}
    found, _ = suggested(tmp_path, TRUTH, states, tiers={B: 1, A: 2, C: 1, D: 1})
    assert any(each.startswith("Against your rules: “A → ") for each in found.notices)

    turned = build(yes_no("A", [], 0.4), yes_no("C", ["A"], 0.8, 0.3), yes_no("B", ["C"], 0.7, 0.3))
    found, changes = suggested(tmp_path, turned, states[:, [A, C, B]])
    assert changes[0] == ("reverse", (1, 2))
    new = found.applied(*changes[0]).network
    assert set(new.arcs()) == {(0, 1), (2, 1)}
    # The expert's effect of A is carried over, not replaced by a blank.
    assert enumerate_beliefs(new, {"A": "yes"})[0]["C"]["yes"] == pytest.approx(0.8, abs=0.06)


def test_arcs_that_the_cases_cannot_judge_are_left_alone_and_named(tmp_path):
    weak = build(yes_no("A", [], 0.5), yes_no("B", ["A"], 0.55, 0.45))
    found, changes = suggested(tmp_path, weak, np.array([[0, 0], [0, 1], [1, 0], [1, 1]] * 20))
    assert changes == [] and "too few" in found.notices[0] and "“A → B”" in found.notices[0]
    assert suggested(tmp_path, weak, np.array([[0, 0], [0, 1], [1, 0], [1, 1]] * 900))[1]

    states = sampled(TRUTH, 1500)
    hidden = np.where(np.arange(4) == C, -1, states)
    found, changes = suggested(tmp_path, TRUTH, hidden)
    assert changes == [] and set(found.judge.unjudged) == set(TRUTH.arcs())
    assert not searched(found.judge, ArcRules(), True, UNWATCHED).changes

    # Among the cases with C, its two causes look dependent.
    found, changes = suggested(tmp_path, TRUTH, states[states[:, C] == 0])
    assert changes == [] and "selected" in found.judge.unjudged[A, C]


def test_a_recipe_outlasts_the_removal_of_an_idle_parent(tmp_path):
    builder = jtdesk.Builder()
    for name in "ABD":
        builder.chance(name, ["yes", "no"], table=[0.5, 0.5])
    builder.chance("C", ["yes", "no"], ["A", "B"], noisy_or=[0.8, 0.0], leak=0.1)
    model = builder.network()
    found, changes = suggested(tmp_path, model, sampled(model, 600))
    assert changes == [("remove", (1, 3))] and "plain table" not in found.arcs[0].sentence
    assert not isinstance(found.applied(*changes[0]).network.nodes[3].definition, Table)
    assert "plain table" in found.applied("add", (2, 3)).notices[0]


@pytest.mark.parametrize("seed", range(6))
def test_the_search_keeps_to_the_rules_and_ends_at_a_local_best(seed):
    truth, random = random_network(seed, 8, (2, 3)), np.random.default_rng(seed)
    model = replace(
        truth,
        nodes=tuple(
            replace(n, parents=(), definition=Table.unfilled(1, len(n.states))) for n in truth.nodes
        ),
    )
    model, states = truth if seed % 2 else model, sampled(truth, 500, 0.1 * (seed > 3), seed)
    a, b, c, d, e, f = random.permutation(8)[:6].tolist()
    rules = ArcRules(
        frozenset({tuple(k for k in parents_first(truth) if k in (a, b))}),
        frozenset({(c, d), (d, c)}),
        {e: 1, f: 2},
    )
    judge = ArcJudge(model, [rows_of(states)], is_unselected=True)
    new = searched(judge, rules, seed % 3 == 0, UNWATCHED).network
    validate(new)
    arcs = set(new.arcs())
    assert arcs >= rules.fixed and all(rules.allows(*arc) for arc in arcs)
    sizes = [len(node.states) for node in new.nodes]
    for parent, child in itertools.permutations(range(8), 2) if seed in (0, 2) else ():
        other = arcs ^ {(parent, child)}
        is_allowed = other >= rules.fixed and rules.allows(parent, child)
        if is_allowed and nx.is_directed_acyclic_graph(nx.DiGraph(other)):
            old, changed = (
                counted_bic(states, [1] * 500, sizes, {child: [p for p, c in it if c == child]}, ())
                for it in (arcs, other)
            )
            assert changed <= old + 1e-4


def test_the_search_from_no_arcs_finds_the_true_ones():
    judge = ArcJudge(TRUTH, [rows_of(sampled(TRUTH, 3000, 0.2))])
    assert searched(judge, ArcRules(), True, UNWATCHED).changes == []
    turned = searched(judge, ArcRules(fixed=frozenset({(D, C)})), False, UNWATCHED)
    assert ("reverse", (C, D)) in turned.changes


@pytest.mark.parametrize(
    ("rules", "told"),
    [
        ({"fix": [("A", "B")], "forbid": [("A", "B")]}, "fixed, but also forbidden"),
        ({"fix": [("A", "B")], "tier": ["B", "A, C"]}, "against the order"),
        ({"fix": [("D", "A")]}, "would close a loop"),
        ({"fix": [("A", "A")]}, "would close a loop"),
        ({"tier": ["A", "A"]}, "two tiers"),
    ],
)
def test_rules_that_cannot_hold_are_refused(rules, told):
    judge = ArcJudge(TRUTH, [rows_of(sampled(TRUTH, 50))])
    with pytest.raises(JtdeskError, match=told):
        searched(judge, ArcRules.named(TRUTH, **rules), False, UNWATCHED)


def test_a_reversal_that_saves_numbers_is_not_said_to_fit_better(tmp_path):
    roots = [yes_no(name, [], 0.5) for name in "ABC"]
    model = build(*roots, yes_no("D", list("ABC"), *[0.9] * 4, *[0.1] * 4))
    found, changes = suggested(
        tmp_path, model, sampled(model, 2000), fixed=frozenset({(B, D), (C, D)})
    )
    assert changes == [("reverse", (A, D))] and "need 3 fewer numbers" in found.arcs[0].sentence
