from dataclasses import replace

import numpy as np
import pytest

from jtdesk.analysis.model_diff.case_beliefs import NamedModel, case_changes
from jtdesk.analysis.model_diff.differences import differences
from jtdesk.analysis.model_diff.matching import aligned
from jtdesk.analysis.model_diff.other_model import OtherModel
from jtdesk.analysis.model_diff.rekeying import Rekeying
from jtdesk.analysis.model_diff.take_node import needed, take
from jtdesk.analysis.model_diff.wording import shift
from jtdesk.files.examples import EXAMPLES
from jtdesk.files.open_and_save import save_model
from jtdesk.model.edits.arcs import add_arc
from jtdesk.model.edits.causes_and_checks import mark_cause, set_complaint
from jtdesk.model.edits.diagram import move_nodes
from jtdesk.model.edits.families import with_nodes, with_reshaped
from jtdesk.model.edits.merge_and_split import merge_states
from jtdesk.model.edits.nodes import add_node, remove_nodes, rename_node
from jtdesk.model.edits.states import add_state, move_state, remove_state, rename_state
from jtdesk.model.errors import ModelError
from jtdesk.model.factor import Factor
from jtdesk.model.findings import Case, Is
from jtdesk.model.node import NodeKind
from jtdesk.model.table import Table
from jtdesk.model.validation import validate
from tests.files.native.samples import everything
from tests.networks import build, clinic, enumerate_beliefs, random_field, random_network, yes_no

MIRROR = 5_000_000
"""Above every key in the samples."""


def between(old, new, shares_keys=False):
    return differences(old, aligned(old, new, shares_keys))


def with_rows(network, name, rows):
    return with_nodes(network, [replace(network.by_name[name], definition=Table.of(rows))])


def under_other_keys(network):
    nodes = {node.key: MIRROR - node.key for node in network.nodes}
    states = {node.key: {key: 50 - key for key in node.state_keys} for node in network.nodes}
    return validate(Rekeying(nodes, states).network(network))


def test_keys_mean_nothing_across_files_and_every_recipe_survives_them():
    mine, other = everything(), under_other_keys(everything())
    for node in mine.nodes:
        if node.kind is NodeKind.CHANCE:
            assert other.table(MIRROR - node.key) == mine.table(node.key)
    assert aligned(mine, other, False).nodes == mine.nodes
    assert not between(mine, other)


def test_a_rename_is_a_rename_among_versions_only():
    new = rename_state(rename_node(clinic(), 2, "Tumour"), 0, 0, "daily")
    assert [change.details for change in between(clinic(), new, True).nodes] == [
        ("State renamed: “yes” → “daily”",),
        ("Renamed: “Cancer” → “Tumour”",),
    ]
    fates = {change.node.name: change.fate for change in between(clinic(), new).nodes}
    assert (fates["Cancer"], fates["Tumour"]) == ("removed", "added")


def test_what_replaces_a_deleted_node_or_state_is_no_rename():
    new = add_node(remove_nodes(clinic(), [4]), "Fever")
    assert new.nodes[-1].key == 5
    assert [change.fate for change in between(clinic(), new, True).nodes] == ["added", "removed"]
    three = add_state(clinic(), 4, "unclear")
    (change,) = between(three, merge_states(three, 4, [1, 2]), True).nodes
    assert change.details[:2] == (
        "State added: “no or unclear”",
        "States removed: “no” and “unclear”",
    )


def test_a_new_node_in_the_place_and_under_the_parent_of_a_deleted_one_is_new():
    old = move_nodes(clinic(), {4: (10, 10)})
    new = move_nodes(add_node(remove_nodes(old, [4]), "Fever"), {5: (10, 10)})
    new = add_arc(new, old.node(4).parents[0], 5)
    assert [change.fate for change in between(old, new, True).nodes] == ["added", "removed"]


def test_a_rename_shows_whatever_else_changed():
    rewritten = with_rows(rename_node(clinic(), 0, "Smokes"), "Smokes", [[0.9, 0.1]])
    for new in (rewritten, rename_node(clinic(), 4, "Scan")):
        assert [change.fate for change in between(clinic(), new, True).nodes] == ["changed"]


def test_a_new_state_after_a_deleted_one_is_new():
    old = build(("A", "xyz", [], [[0.2, 0.3, 0.5]]))
    (change,) = between(old, add_state(remove_state(old, 0, 2), 0, "w"), True).nodes
    assert change.details[:2] == ("State added: “w”", "State removed: “z”")
    (change,) = between(old, rename_state(old, 0, 2, "w"), True).nodes
    assert change.details == ("State renamed: “z” → “w”",)


def test_a_node_taken_from_a_file_gets_no_deleted_nodes_key():
    mine = remove_nodes(clinic(), [1])
    theirs = aligned(mine, rename_node(clinic(), 1, "Asthma"), False)
    taken = take(mine, theirs, theirs.by_name["Asthma"].key)
    fates = {change.node.name: change.fate for change in between(clinic(), taken, True).nodes}
    assert (fates["Tuberculosis"], fates["Asthma"]) == ("removed", "added")


@pytest.mark.parametrize("network", [everything(), *map(random_network, range(5))])
def test_reordering_changes_no_numbers(network):
    new = network
    for node in network.nodes:
        new = move_state(new, node.key, node.state_keys[-1], 0)
        new = with_reshaped(new, replace(new.node(node.key), parents=node.parents[::-1]))
    details = {detail for change in between(network, new).nodes for detail in change.details}
    assert details and details <= {"States reordered", "Parents reordered", "Options reordered"}


def test_a_changed_row_is_found_under_reordered_parents():
    new = with_rows(clinic(), "Breath", [[0.9, 0.1], [0.6, 0.4], [0.7, 0.3], [0.1, 0.9]])
    new = with_reshaped(new, replace(new.node(3), parents=(2, 1)))
    (change,) = between(clinic(), new).nodes
    given = {parent.name: state.name for parent, state in change.rows.given(0)}
    assert given == {"Tuberculosis": "yes", "Cancer": "no"}
    assert (change.rows.before.tolist(), change.rows.after.tolist()) == (
        [[0.7, 1 - 0.7]],
        [[0.6, 0.4]],
    )


def test_small_changes_are_neither_missed_nor_printed_alike():
    old, new = (build(yes_no("A", [], chance)) for chance in (1e-12, 2e-12))
    assert len(between(old, new).nodes[0].rows) == 1
    assert (shift(0.1, 0.10001), shift(0.5, 0.99999)) == ("10% → 10.001%", "50% → 99.999%")


def test_factors_are_compared_whatever_the_order_of_their_nodes():
    field = random_field(3)

    def turned(factor):
        shape = [len(field.node(key).states) for key in factor.nodes]
        return Factor(factor.nodes[::-1], factor.values.reshape(shape).T.ravel())

    assert not between(field, replace(field, factors=tuple(map(turned, field.factors))))
    assert between(field, replace(field, factors=field.factors[1:])).of_model


@pytest.mark.parametrize("suffix", ["bif", "xdsl", "net", "dne", "xmlbif"])
def test_what_a_format_cannot_hold_is_no_change(tmp_path, suffix):
    mine = EXAMPLES[0].load()
    save_model(mine, path := tmp_path / f"theirs.{suffix}")
    found = differences(mine, OtherModel.read(path).aligned_with(mine))
    assert ([change.details for change in found.nodes], found.of_model) == ([], [])


def test_untouched_rows_of_a_foreign_file_keep_their_sources(tmp_path):
    mine = EXAMPLES[0].load()
    added = add_state(mine, 1, "former")
    save_model(
        move_state(added, 1, added.node(1).state_keys[-1], 0), path := tmp_path / "theirs.bif"
    )
    table = take(mine, OtherModel.read(path).aligned_with(mine), 1).table(3)
    assert table.sources.tolist() == ["", *mine.table(3).sources]


def test_answers_match_enumeration():
    old = mark_cause(mark_cause(clinic(), 1, 0, True), 2, 0, True)
    old = replace(old, cases=(Case("Shadow", {4: Is(0)}),))
    new = with_rows(old, "Tuberculosis", [[0.3, 0.7], [0.2, 0.8]])
    theirs = aligned(old, under_other_keys(new), False)
    plain, shadow = case_changes(NamedModel(old, "A"), NamedModel(theirs, "B"))
    for case, findings in ((plain, {}), (shadow, {"Xray": [1, 0]})):
        before, after = (enumerate_beliefs(each, findings)[0] for each in (old, new))
        assert case.moves[0].node.name == "Tuberculosis"
        for node, state, *moved in case.moves:
            assert moved == pytest.approx([each[node.name][state.name] for each in (before, after)])
    assert "from “Cancer = yes” to “Tuberculosis = yes”" in shadow.notes[0]


def test_a_case_that_is_impossible_or_does_not_fit_says_so():
    old = replace(clinic(), cases=(Case("Smokes", {0: Is(0)}), Case("Shadow", {4: Is(0)})))
    new = replace(with_rows(remove_nodes(old, [4]), "Smoker", [[0, 1]]), cases=())
    _, smokes, shadow = case_changes(NamedModel(old, "A"), NamedModel(new, "B"))
    assert (smokes.is_answered, smokes.notes) == (False, ["The findings are impossible in B."])
    assert "In B, the finding on “Xray”" in shadow.notes[0]


def test_taking_brings_missing_parents_and_nothing_else():
    mine = build(yes_no("A", [], 0.1), yes_no("B", ["A"], 0.2, 0.3))
    other = build(yes_no("C", [], 0.4), yes_no("A", [], 0.9), yes_no("B", ["C"], 0.5, 0.6))
    result = validate(take(mine, aligned(mine, other, False), 1))
    assert [change.node.name for change in between(result, other).nodes] == ["A"]
    assert result.node(0) is mine.node(0)


def test_other_states_bring_the_children_along():
    theirs = aligned(clinic(), add_state(clinic(), 1, "latent"), False)
    assert needed(clinic(), theirs, 3) == needed(clinic(), theirs, 1) == {1, 3}


def test_a_loop_is_refused_with_the_way_out():
    mine = build(yes_no("A", [], 0.1), yes_no("B", ["A"], 0.2, 0.3))
    theirs = aligned(mine, build(yes_no("B", [], 0.2), yes_no("A", ["B"], 0.4, 0.5)), False)
    with pytest.raises(ModelError, match=r"loop.*Take “B” first"):
        take(mine, theirs, 0)
    assert not differences(take(take(mine, theirs, 1), theirs, 0), theirs)


@pytest.mark.parametrize("seed", range(40))
def test_taking_every_change_in_any_order_ends_in_their_model(seed):
    rng = np.random.default_rng(seed)
    mine = random_network(seed, nodes=int(rng.integers(3, 8)), states=(2, 3))
    mine = replace(mine, findings={node.key: Is(node.state_keys[-1]) for node in mine.nodes})
    other = random_network(seed + 100, nodes=5, states=(2, 3))
    for node in other.nodes[:2]:
        other = move_state(other, node.key, 0, 1)
    for _ in range(100):
        theirs = aligned(mine, other, False)
        if not (changes := differences(mine, theirs).nodes):
            break
        mine = validate(take(mine, theirs, changes[rng.integers(len(changes))].node.key))
    reached, wanted = (enumerate_beliefs(each, {})[0] for each in (mine, other))
    assert reached.keys() == wanted.keys()
    for name, beliefs in wanted.items():
        assert reached[name] == pytest.approx(beliefs)


def test_a_moved_complaint_is_told_and_taken_in_place_of_the_old():
    mine = set_complaint(clinic(), (3, 0))
    theirs = replace(set_complaint(mine, (4, 0)), cost_unit="€")
    told = repr(between(mine, theirs))
    assert "now the complaint" in told and "no longer the complaint" in told
    assert "Unit of cost" in told
    assert validate(take(mine, theirs, 4)).complaint == {4: Is(0)}


def test_copies_of_one_file_share_their_renamed_nodes_but_not_their_new_ones():
    mine = replace(clinic(), identity="5eed")
    first, last = mine.nodes[0].key, mine.nodes[-1].key
    theirs = rename_state(rename_node(rename_node(mine, first, "A"), last, "Z"), first, 0, "daily")
    assert between(mine, theirs).nodes and all(c.old and c.new for c in between(mine, theirs).nodes)
    assert aligned(mine, theirs, False).nodes == theirs.nodes
    assert not all(c.old for c in between(mine, replace(theirs, identity="other")).nodes)
    mine, theirs = (add_node(mine, name) for name in ("Fever", "Cough"))
    assert sorted(change.fate for change in between(mine, theirs).nodes) == ["added", "removed"]
