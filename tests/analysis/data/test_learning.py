from dataclasses import replace

import numpy as np
import pytest

from jtdesk.analysis.data import spool, validation
from jtdesk.analysis.data.batch import BatchInference
from jtdesk.analysis.data.learning import learn
from jtdesk.analysis.data.learning_settings import LearningSettings
from jtdesk.engine.case_runner import CaseRunner
from jtdesk.inference.queries.case_by_case import CaseByCase
from jtdesk.model.edits.numbers import define
from jtdesk.model.errors import FileError
from jtdesk.model.table import RowStatus, Table
from jtdesk.model.validation import validate
from tests.analysis.data.samples import drawn, grid, joint_given, rows_of
from tests.networks import build, joint, random_network, yes_no


def learned_network(network, cases, **settings):
    return validate(learn(network, [cases], LearningSettings(**settings)).applied_to(network))


def blank(network):
    for node in network.nodes:
        shape = node.definition.probabilities.shape
        network = define(network, node.key, Table.unfilled(*shape))
    return network


def test_complete_cases_are_counted_onto_the_old_rows():
    old = Table.of(
        [[0.5, 0.5, 0], [0.2, 0.3, 0.5], [1, 0, 0]], RowStatus.REVIEWED, "Book", [1, 10, 4]
    )
    network = build(("A", "abc", [], [[0.2, 0.3, 0.5]]), ("B", "xyz", ["A"], old))
    result = learn(network, [cases := rows_of([[0, 2], [0, 0], [1, 1]], [2, 1, 5])])
    new = result.applied_to(network).table(1)
    assert result.passes == 0
    np.testing.assert_allclose(
        new.probabilities, [[1.5 / 4, 0.5 / 4, 2 / 4], [2 / 15, 8 / 15, 5 / 15], [1, 0, 0]]
    )
    assert new.worth.tolist() == [4, 15, 4]
    assert new.status.tolist() == [RowStatus.MEASURED, RowStatus.REVIEWED, RowStatus.REVIEWED]
    assert [each.split(", ")[0] for each in new.sources] == ["Book; 8 cases"] * 2 + ["Book"]
    plain = learned_network(network, cases, prior_weight=0, kept={0})
    np.testing.assert_allclose(
        plain.table(1).probabilities, [[1 / 3, 0, 2 / 3], [0, 1, 0], [1, 0, 0]]
    )
    assert plain.nodes[0] is network.nodes[0]


def test_learning_in_two_sittings_equals_learning_in_one():
    network = random_network(3, 5, (2, 3))
    cases = drawn(random_network(3, 5, (2, 3)), 60)
    first = np.arange(60) < 25
    twice = learned_network(learned_network(network, cases.where(first)), cases.where(~first))
    np.testing.assert_allclose(joint(twice), joint(learned_network(network, cases)))


@pytest.mark.parametrize("seed", range(5))
def test_em_ends_where_the_row_formula_holds_with_enumerated_counts(seed):
    network = random_network(seed, 5, (1, 3), zeros=0.15)
    cases = drawn(network, 60, missing=0.4, seed=seed)
    result = learn(network, [cases], LearningSettings(prior_weight=2))
    new = result.applied_to(network)
    expected = sum((j := joint_given(new, case)) / j.sum() for case in cases.states)
    for node in network.nodes:
        old = node.definition.probabilities
        counts = np.einsum(expected, range(5), [*node.parents, node.key]).reshape(old.shape)
        rows = 2 * old + counts
        got = new.table(node.key).probabilities
        np.testing.assert_allclose(got, rows / rows.sum(1, keepdims=True), atol=2e-5)
        assert not got[old == 0].any()
    assert np.diff(result.objectives).min() > -1e-9


def test_em_recovers_a_known_model_with_30_percent_missing():
    truth = build(
        yes_no("A", [], 0.4),
        yes_no("B", ["A"], 0.8, 0.3),
        ("C", "xyz", ["A"], [[0.2, 0.3, 0.5], [0.5, 0.3, 0.2]]),
        yes_no("D", ["B", "C"], 0.9, 0.7, 0.5, 0.4, 0.2, 0.05),
        yes_no("E", ["D"], 0.85, 0.1),
    )
    found = learned_network(blank(truth), drawn(truth, 60_000, missing=0.3))
    for node in truth.nodes:
        table = found.table(node.key)
        np.testing.assert_allclose(table.probabilities, node.definition.probabilities, atol=0.02)
        assert (table.status == RowStatus.MEASURED).all()


def test_a_hidden_node_leaves_its_symmetric_start():
    truth = build(yes_no("H", [], 0.3), *(yes_no(name, ["H"], 0.9, 0.15) for name in "abcd"))
    cases = drawn(truth, 20_000)
    cases.states[:, 0] = -1
    result = learn(blank(truth), [cases])
    found = result.applied_to(truth)
    assert sorted(found.table(0).probabilities[0]) == pytest.approx([0.3, 0.7], abs=0.02)
    assert sorted(found.table(1).probabilities[:, 0]) == pytest.approx([0.15, 0.9], abs=0.02)
    assert np.diff(result.objectives).min() > -1e-9
    assert (found.table(1).status == RowStatus.DERIVED).all()


def test_cases_overrule_a_learned_zero_but_not_a_kept_one():
    network = build(yes_no("A", [], 0.5), yes_no("B", ["A"], 0, 0), yes_no("C", ["A"], 1, 0))
    cases = rows_of([[-1, 0, 0], [-1, 1, 1], [0, 1, -1]])
    found = learned_network(network, cases)
    np.testing.assert_allclose(found.table(1).probabilities[:, 0], [1 / 3, 0], atol=1e-9)
    np.testing.assert_allclose(found.table(2).probabilities, np.eye(2), atol=1e-9)
    result = learn(network, [cases], LearningSettings(kept={1}))
    assert (result.left_out.tolist(), result.case_count) == ([2], 2)
    assert "row 2" in result.notices[0]


def test_a_row_is_not_worth_more_for_cases_that_say_nothing_of_it():
    network = build(
        yes_no("A", [], 0.5), yes_no("B", ["A"], 0.9, 0.1), yes_no("C", ["B"], 0.7, 0.2)
    )
    cases = rows_of([[0, -1, -1], [1, -1, -1]] * 25 + [[-1, 0, -1]])
    found = learned_network(network, cases, prior_weight=1)
    assert found.table(1).worth.sum() == pytest.approx(3)
    assert found.nodes[2] is network.nodes[2]


def test_a_network_too_wide_for_one_tree_gives_the_same_results():
    network, tight = grid(7), 0.02
    cases = drawn(network, 4, missing=0.3)
    assert isinstance(CaseRunner(network, False, tight).method, CaseByCase)
    one, other = (
        BatchInference(network, [24, 3], network.index, mb).answer(cases.states)
        for mb in (None, tight)
    )
    np.testing.assert_allclose(one.beliefs, other.beliefs)
    settings = LearningSettings(prior_weight=50)
    one, other = (learn(network, [cases], replace(settings, memory_mb=mb)) for mb in (None, tight))
    for key in network.index:
        tables = [each.applied_to(network).table(key) for each in (one, other)]
        np.testing.assert_allclose(tables[0].probabilities, tables[1].probabilities)


def test_many_blocks_on_disk_give_what_one_in_memory_does(monkeypatch):
    truth = build(yes_no("A", [], 0.5), yes_no("B", ["A"], 0.7, 0.2), yes_no("C", ["A"], 0.9, 0.4))
    network, settings = define(truth, 1, Table.of([[0, 1], [0, 1]])), LearningSettings(kept={1})
    cases = drawn(truth, 300, missing=0.3)
    whole, checked = learn(network, [cases], settings), validation.validate(truth, [cases], 0, 3)
    monkeypatch.setattr(spool, "_BYTES_IN_MEMORY", 1000)
    monkeypatch.setattr(spool, "_MOST_PER_BLOCK", 40)
    blocks = [cases.where(each) for each in np.array_split(np.arange(300), 20)]
    parted = learn(network, iter(blocks), settings)
    assert len(whole.left_out) and parted.left_out.tolist() == whole.left_out.tolist()
    assert parted.case_count == whole.case_count
    np.testing.assert_allclose(*(joint(r.applied_to(network)) for r in (parted, whole)), atol=1e-6)
    again = validation.validate(truth, iter(blocks), 0, 3)
    assert again.scores.brier == pytest.approx(checked.scores.brier, abs=1e-6)
    for miss in again.misses:
        assert miss.truth == cases.states[miss.row - 2, 0]


def test_a_full_temporary_folder_is_named(monkeypatch):
    resource = pytest.importorskip("resource")
    network, usual = random_network(1), resource.getrlimit(resource.RLIMIT_FSIZE)
    cases = drawn(network, 100)
    monkeypatch.setattr(spool, "_BYTES_IN_MEMORY", 100)
    resource.setrlimit(resource.RLIMIT_FSIZE, (2000, usual[1]))
    try:
        with pytest.raises(FileError, match="temporary folder"):
            learn(network, [cases])
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, usual)
