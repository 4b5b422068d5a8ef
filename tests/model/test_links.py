"""Linked nodes, and edits of the structure of models with time."""

import random
from dataclasses import replace

import numpy as np
import pytest

import jtdesk
from jtdesk.model.edits import continuous, linking, states
from jtdesk.model.edits.arcs import add_arc, reverse_arc
from jtdesk.model.edits.diagram import group_nodes
from jtdesk.model.edits.families import with_nodes
from jtdesk.model.edits.fragments import fragment_of, with_inputs_placed
from jtdesk.model.edits.kinds import change_kind
from jtdesk.model.edits.merge_and_split import merge_states, split_state
from jtdesk.model.edits.named_parameters import with_values
from jtdesk.model.edits.new_parent import move_arc
from jtdesk.model.edits.nodes import remove_nodes, without_parents
from jtdesk.model.edits.numbers import define, move_parent
from jtdesk.model.edits.numeric_states import set_intervals, set_unit, set_values
from jtdesk.model.edits.pasting import clipping_of, paste
from jtdesk.model.edits.replace_states import set_many_states
from jtdesk.model.edits.time import add_delayed_arc, set_static
from jtdesk.model.errors import ModelError
from jtdesk.model.links import linked_sets, members
from jtdesk.model.network import Network
from jtdesk.model.node import Family, NodeKind
from jtdesk.model.recipes.formula.formula import Formula
from jtdesk.model.recipes.noisy_max import NoisyMax
from jtdesk.model.table import Table
from jtdesk.model.unrolling import unroll
from jtdesk.model.validation import validate
from jtdesk.text.linked_nodes import link_effects
from tests import temporal

YES_NO, LEVELS = ["yes", "no"], ["full", "low", "flat"]
CHARGE = [[0.5, 0.3, 0.2], [0.8, 0.15, 0.05]]
LAMP = [[0.99, 0.01], [0.6, 0.4], [0, 1]]


def batteries():
    build, at = jtdesk.Builder(), {"position": (0, 0)}
    build.parameter("Frost", 0.2)
    build.chance("Cold", YES_NO, table=["Frost", "1 - Frost"], **at)
    build.chance("Damp", YES_NO, table=[0.4, 0.6], **at)
    build.chance("A", LEVELS, ["Cold"], table=CHARGE, cause="flat", **at)
    build.chance("LampA", YES_NO, ["A"], table=LAMP, **at)
    build.linked("B", "A", **at)
    build.linked("LampB", "LampA", ["B"], **at)
    build.chance("Power", YES_NO, ["A", "B"], formula='A = "full" or B = "full"', **at)
    return validate(build.network())


def key(network, name):
    return network.by_name[name].key


def rows(network, name):
    return network.table(key(network, name)).probabilities


def edited(network, edit, *arguments):
    """Names of nodes among the arguments stand for their keys."""
    keys = [
        key(network, a) if isinstance(a, str) and a in network.by_name else a for a in arguments
    ]
    return validate(linking.settled(edit(network, *keys), network).following(network))


def links(network):
    return sorted([node.name for node in each] for each in linked_sets(network).values())


def parents(network, name):
    return [each.name for each in network.family(key(network, name)).parents]


def remove_arc(network, parent, child):
    return with_nodes(network, [without_parents(network, child, [parent], None)])


def duplicated(network, names, is_linked):
    clipping = clipping_of(network, [key(network, name) for name in names], ())
    return validate(paste(network, clipping, {}, is_linked=is_linked))


def joint_of(network):
    engine = jtdesk.compile(unroll(network))
    return lambda keys: engine.joint_table(keys, {})


def beliefs(network, name):
    return list(jtdesk.compile(network).infer({})[name].values())


BOTH = [["A", "B"], ["LampA", "LampB"]]


def test_numbers_units_and_states_follow_from_either_end():
    old = batteries()
    new = edited(old, define, "LampB", Table.of([[1, 0], [0.5, 0.5], [0.1, 0.9]]))
    assert rows(new, "LampA")[:, 0].tolist() == [1, 0.5, 0.1]
    new = edited(edited(new, set_unit, "B", "V"), states.move_state, "A", 2, 0)
    assert (new.by_name["A"].unit, new.by_name["B"].state_names) == ("V", ("flat", "full", "low"))
    assert rows(new, "LampB")[:, 0].tolist() == [0.1, 1, 0.5]
    assert links(new) == BOTH
    assert beliefs(new, "Power") == pytest.approx(beliefs(old, "Power"))


def test_a_merge_and_a_split_reach_all_members_and_their_children():
    old = batteries()
    merged = edited(old, merge_states, "B", [1, 2], joint_of(old))
    for new in (merged, edited(old, split_state, "A", 1, "weak")):
        assert links(new) == BOTH
        for name in ("LampA", "LampB", "Power"):
            assert beliefs(new, name) == pytest.approx(beliefs(old, name))
    assert [s.name for s in merged.by_name["A"].cause_states] == ["low or flat"]


def test_arcs_follow_where_they_have_one_counterpart():
    old = batteries()
    new = edited(old, add_arc, "Damp", "A")
    assert parents(new, "B") == ["Cold", "Damp"]
    assert link_effects(old, new) == ["the arcs changed alike in the linked nodes “A” and “B”"]
    assert parents(edited(new, remove_arc, "Cold", "B"), "A") == ["Damp"]
    turned = edited(old, reverse_arc, "A", "LampA")
    assert (parents(turned, "B"), links(turned)) == (["Cold", "LampB"], BOTH)
    assert beliefs(turned, "Power") == pytest.approx(beliefs(old, "Power"))


def test_a_new_arc_within_a_group_is_drawn_within_its_copy():
    old = batteries()
    old = duplicated(group_nodes(old, [key(old, "Damp"), key(old, "Cold")]), ["Cold", "Damp"], True)
    assert parents(edited(old, add_arc, "Cold", "Damp"), "Damp_2") == ["Cold_2"]
    timed = duplicated(temporal.wear(), ["Wear", "Sign"], True)
    new = edited(timed, add_delayed_arc, "Sign", "Sign")
    assert parents(new, "Sign_2") == ["Wear_2", "Sign_2_before"]
    assert ["Sign_first", "Sign_2_first"] in links(new)


def test_the_first_formula_outlasts_cutting_into_intervals():
    build = jtdesk.Builder(steps=2)
    build.number("X", "normal(X_before, 1)", ["X@-1"], first="normal(5, 1)")
    new = edited(build.network(), continuous.make_discrete, "X", [-99, 5, 99])
    assert beliefs(new, "X@0") == pytest.approx([0.5, 0.5])
    first = edited(new, continuous.make_continuous, "X").by_name["X_first"]
    assert first.definition.text(Family(first, ())) == "normal(5, 1)"


def test_an_input_can_be_moved_for_one_member():
    new = edited(batteries(), move_arc, "Cold", "B", "Damp")
    assert (parents(new, "A"), parents(new, "B"), links(new)) == (["Cold"], ["Damp"], BOTH)


@pytest.mark.parametrize(
    "edit",
    [
        (states.move_state, "Damp", 0, 1),
        (states.add_state, "Damp", "wet"),
        (reverse_arc, "Damp", "B"),
        (add_arc, "LampA", "B"),
        (lambda network, gone: remove_nodes(network, [gone]), "Damp"),
    ],
)
def test_a_change_that_suits_one_member_unlinks_it_and_leaves_the_other(edit):
    old = edited(batteries(), move_arc, "Cold", "B", "Damp")
    new = edited(old, *edit)
    assert links(new) == [["LampA", "LampB"]]
    assert (parents(new, "A"), rows(new, "A").tolist()) == (["Cold"], CHARGE)
    assert "unlinked “A” from “B”" in link_effects(old, new)[0]


def test_two_members_given_other_numbers_at_once_both_keep_them():
    def retype(network, one, other):
        network = define(network, one, Table.of([[1, 0]] * 3))
        return define(network, other, Table.of([[0, 1]] * 3))

    new = edited(batteries(), retype, "LampA", "LampB")
    assert (rows(new, "LampA")[0, 0], rows(new, "LampB")[0, 0], links(new)) == (1, 0, BOTH[:1])


def test_an_untrue_link_is_refused():
    network = batteries()
    with pytest.raises(ModelError, match="“LampA” and “LampB” are linked, but"):
        validate(define(network, key(network, "LampB"), Table.of([[1, 0]] * 3)))
    with pytest.raises(ModelError, match="needs parents like its own, with 3 states"):
        jtdesk.Builder(network).linked("LampC", "LampA", ["Cold"])


def test_plain_copies_are_linked_only_among_themselves():
    assert links(duplicated(batteries(), ["A", "B"], False)) == sorted([*BOTH, ["A_2", "B_2"]])
    assert links(duplicated(batteries(), ["A"], True))[0] == ["A", "B", "A_2"]


def test_linked_nodes_share_their_first_step():
    built = jtdesk.Builder(temporal.wear())
    built.linked("Wear_2", "Wear")
    for old in (duplicated(temporal.wear(), ["Wear"], True), validate(built.network())):
        assert parents(old, "Wear_2") == ["Duty", "Wear_2_before"]
        new = edited(old, define, "Wear_2_first", Table.of([[0.5, 0.5], [0.25, 0.75]]))
        assert rows(new, "Wear_first")[:, 0].tolist() == [0.5, 0.25]
        assert links(validate(linking.unlink(new, [key(new, "Wear")]))) == []


def test_a_split_and_a_merge_keep_every_step():
    old = temporal.wear()
    split = edited(old, split_state, "Wear", 0, "badly")
    back = edited(
        split, merge_states, "Wear", split.by_name["Wear"].state_keys[:2], joint_of(split)
    )
    for step, worn in enumerate(temporal.forward_backward(6, {})[1]):
        assert beliefs(split, f"Wear@{step}") == pytest.approx([worn[0] / 2, worn[0] / 2, worn[1]])
        assert beliefs(back, f"Wear@{step}") == pytest.approx(worn)


def test_a_moved_arc_keeps_the_first_table_and_some_arcs_cannot_be_reversed():
    old = duplicated(temporal.wear(), ["Duty"], False)
    new = edited(old, move_arc, "Duty", "Wear", "Duty_2")
    assert parents(new, "Wear_first") == ["Duty_2"]
    assert rows(new, "Wear_first").tolist() == temporal.FIRST.tolist()
    for *arc, why in [
        ("Wear_before", "Wear", "later step"),
        ("Duty", "Wear", "outside time"),
        ("Wear", "Sign", "first step"),
    ]:
        with pytest.raises(ModelError, match=why):
            edited(old, reverse_arc, *arc)


def test_a_fragment_brings_time_but_not_the_numbers_of_its_inputs():
    old = temporal.wear()
    fragment = validate(fragment_of(old, [key(old, "Wear"), key(old, "Sign")], ()))
    assert fragment.by_name["Duty"].definition.is_provisional
    build = jtdesk.Builder()
    build.chance("Use", ["light", "heavy"], table=temporal.DUTY[::-1])
    host = build.network()
    new = validate(paste(host, fragment, {}, {key(old, "Duty"): key(host, "Use")}))
    assert beliefs(new, "Wear@5") == pytest.approx(temporal.forward_backward(6, {})[1][5])
    alone = validate(paste(Network(), with_inputs_placed(fragment, {}, 200), {}, {}))
    assert [node.name for node in alone.originals] == ["Duty", "Wear", "Sign"]


def random_edit(network, chance):
    node, other = chance.choice(network.originals), chance.choice(network.originals)
    own = chance.choice([n for n in network.nodes if linking.holds_table(network, n)])
    family, at, state = network.family(own.key), node.key, chance.choice(node.state_keys)
    name, parent = f"s{chance.randrange(10**6)}", chance.choice(node.parents or [None])
    numbers = np.random.default_rng(chance.randrange(99)).dirichlet(
        np.ones(len(own.states)), family.row_count
    )
    some = [n.key for n in chance.sample(network.originals, min(2, len(network.originals)))]

    def even(keys):
        assert all(map(unroll(network).index.__contains__, keys))
        return np.ones(np.prod([len(network.node(each).states) for each in keys]))

    edits = [
        lambda: define(network, own.key, Table.of(numbers)),
        lambda: (
            define(network, own.key, Formula.for_family(family))
            if Formula.suits(family)
            else network
        ),
        lambda: (
            define(network, own.key, NoisyMax.for_family(family))
            if NoisyMax.suits(family)
            else network
        ),
        lambda: add_arc(network, other.key, at),
        lambda: add_delayed_arc(network, other.key, at),
        lambda: remove_nodes(network, [at]) if network.originals[3:] else network,
        lambda: change_kind(network, at, chance.choice(list(NodeKind))),
        lambda: paste(network, clipping_of(network, some, ()), {}, is_linked=chance.random() < 0.7),
        lambda: linking.unlink(network, [at]),
        lambda: with_values(network, {"Frost": chance.random()}),
        lambda: continuous.make_continuous(network, at),
        lambda: set_static(network, [at], not node.is_static) if network.timeline else network,
    ]
    if node.is_continuous:
        edits += [lambda: continuous.make_discrete(network, at, [-9, 0, 9])] * 4
    elif node.kind is not NodeKind.UTILITY:
        edits += [
            lambda: states.add_state(network, at, name),
            lambda: states.rename_state(network, at, state, name),
            lambda: states.move_state(network, at, state, 0),
            lambda: states.remove_state(network, at, state),
            lambda: split_state(network, at, state, name),
            lambda: merge_states(network, at, node.state_keys[:2], even),
            lambda: set_many_states(network, {at: [*node.state_names[:1], name]}, even),
            lambda: set_values(network, at, range(chance.randint(2, 3))),
            lambda: set_intervals(network, at, range(chance.randint(3, 4)), even),
        ]
    if parent is not None:
        edits += [
            lambda: remove_arc(network, parent, at),
            lambda: reverse_arc(network, parent, at),
            lambda: move_arc(network, parent, at, other.key),
            lambda: move_parent(network, at, parent, 0),
        ]
    return chance.choice(edits)()


def walk(seed):
    chance = random.Random(seed)
    network = duplicated(temporal.wear(3), ["Wear", "Sign"], True) if seed % 2 else batteries()
    for _ in range(25):
        try:
            draft = random_edit(network, chance)
            new = linking.settled(draft, network).following(network)
        except ModelError:
            continue
        validate(replace(unroll(validate(new)), template=None))
        for node in new.originals:
            assert (node.link is None) == (len(members(new, node.key)) == 1)
            assert node.link not in new.index
            if network.has(network.address(node.key, 0)) and node.link is not None:
                continue
            was_linked = node.key in network.index and len(members(network, node.key)) > 1
            if was_linked and all(n.key in new.index for n in members(network, node.key)):
                assert any("unlinked" in each for each in link_effects(network, new))
        network = new


@pytest.mark.parametrize("seed", range(16))
def test_random_edits_keep_the_model_sound_and_end_no_link_in_silence(seed):
    walk(seed)
