"""Learning shared definitions: the steps of a model with time, and linked nodes."""

from dataclasses import replace

import numpy as np
import pytest

import jtdesk
from jtdesk.model.errors import JtdeskError
from jtdesk.model.links import validate_links
from jtdesk.model.node import Clone
from tests.temporal import DUTY, FIRST, LATER, SIGN, forward_backward, wear

YES_NO = ["yes", "no"]
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def tables(network):
    first = network.clones[Clone(network.by_name["Wear"].key, 0)]
    nodes = network.by_name["Duty"], first, network.by_name["Wear"], network.by_name["Sign"]
    shapes = (each.shape for each in (DUTY, FIRST, LATER, SIGN))
    return [n.definition.probabilities.reshape(s) for n, s in zip(nodes, shapes, strict=True)]


def scaled(counts):
    return counts / counts.sum(axis=-1, keepdims=True)


def states(rows, name, steps):
    return np.array([[YES_NO.index(row[f"{name}@{t}"]) for t in range(steps)] for row in rows])


def linked(network, *names):
    link = next(network.new_node_keys())
    nodes = (replace(n, link=link) if n.name in names else n for n in network.nodes)
    return replace(network, nodes=tuple(nodes), next_key=link + 1)


def test_the_steps_are_counted_together_and_the_prior_once(tmp_path):
    rows = jtdesk.simulate(wear(), 60, seed=1).rows
    worn, signs = states(rows, "Wear", 6), states(rows, "Sign", 6)
    duty = np.array([row["Duty"] == "light" for row in rows], int)
    counts = [5 * each for each in (DUTY, FIRST, LATER, SIGN)]
    np.add.at(counts[0], duty, 1)
    np.add.at(counts[1], (duty, worn[:, 0]), 1)
    np.add.at(counts[2], (duty[:, None], worn[:, :-1], worn[:, 1:]), 1)
    np.add.at(counts[3], (worn, signs), 1)
    found = jtdesk.learn(wear(), rows, prior_weight=5, output=tmp_path / "m.jtdesk")
    model = jtdesk.load(tmp_path / "m.jtdesk")
    assert (model.timeline.steps, len(model.nodes)) == (6, len(wear().nodes))
    assert {each["node"] for each in found["changes"]} == {"Duty", "Wear", "Wear_first", "Sign"}
    for table, own in zip(tables(model), counts, strict=True):
        assert table == pytest.approx(scaled(own))
    again = jtdesk.learn(model, rows[::-1], prior_weight=5)
    assert again["replaced"]
    assert tables(again.network)[2] == pytest.approx(scaled(counts[2]))
    kept = tables(jtdesk.learn(wear(), rows, keep=["Wear"]).network)
    assert [np.allclose(a, b) for a, b in zip(kept, tables(wear()), strict=True)] == [0, 1, 1, 0]


def baum_welch(sequences, weight):
    """Each sequence has its duty, and its signs with None for a gap."""
    first, later, sign = priors = FIRST, LATER, SIGN
    for _ in range(150):
        counts = [weight * each for each in priors]
        for duty, signs in sequences:
            seen = [np.ones(2) if each is None else sign[:, each] for each in signs]
            ahead, behind = [first[duty] * seen[0]], [np.ones(2)]
            for step in range(1, len(signs)):
                ahead.append(ahead[-1] @ later[duty] * seen[step])
                behind.insert(0, later[duty] @ (seen[-step] * behind[0]))
            total = ahead[-1].sum()
            counts[0][duty] += ahead[0] * behind[0] / total
            for step, each in enumerate(signs):
                if each is not None:
                    counts[2][:, each] += ahead[step] * behind[step] / total
                if step:
                    pair = np.outer(ahead[step - 1], seen[step] * behind[step]) * later[duty]
                    counts[1][duty] += pair / total
        first, later, sign = map(scaled, counts)
    return first, later, sign


def test_em_on_a_shuffled_long_file_with_gaps_is_baum_welch():
    rng, sequences, rows = np.random.default_rng(0), [], []
    for machine in range(15):
        duty, length = int(rng.integers(2)), int(rng.integers(1, 7))
        signs = [None if rng.random() < 0.2 else int(rng.integers(2)) for _ in range(length)]
        signs[-1] = machine % 2
        sequences.append((duty, signs))
        rows += [
            {"month": t, "machine": machine, "Duty": ["heavy", "light"][duty], "Sign": YES_NO[s]}
            for t, s in enumerate(signs)
            if s is not None
        ]
    rng.shuffle(rows)
    found = jtdesk.learn(wear(2), rows, prior_weight=10, steps=8, unselected=True)
    assert (found["method"], found["cases"], found.network.timeline.steps) == ("em", 15, 2)
    for table, right in zip(tables(found.network)[1:], baum_welch(sequences, 10), strict=True):
        assert table == pytest.approx(right, abs=1e-3)


def test_machines_that_leave_once_worn_are_no_selection():
    rows = [{"id": at, "month": t, "Wear": "no"} for at in range(40) for t in range(6)]
    rows += [{"id": f"X{at}", "month": t, "Wear": YES_NO[1 - t]} for at in range(9) for t in (0, 1)]
    rows = [row | {"Duty": "heavy"} for row in rows]
    found = jtdesk.learn(wear(), rows, keep=["Duty"], prior_weight=1)
    assert (found["cases"], found["selected"].keys() - {"Duty"}) == (49, set())
    assert tables(found.network)[2][0, 1, 0] == pytest.approx(9 / 209, abs=0.005)


def test_a_parameter_in_a_table_is_fitted_to_all_steps():
    def model(rate):
        build = jtdesk.Builder(steps=20)
        build.parameter("Rate", rate)
        table = [[0.5, 0.5], ["Rate", "1 - Rate"]]
        build.chance("Wear", YES_NO, ["Wear@-1"], table=table, first=[0.5, 0.5])
        return build.network()

    rows = jtdesk.simulate(model(0.3), 100, missing=0.2).rows
    learned = jtdesk.learn(model(0.1), rows).network
    rate = learned.parameters[0].value
    assert rate == pytest.approx(0.3, abs=0.04)
    assert learned.by_name["Wear"].definition.probabilities[1, 0] == pytest.approx(rate)


def with_recipes(rate, strength, mean):
    build = jtdesk.Builder(steps=8)
    build.chance("Load", YES_NO, table=[0.5, 0.5])
    parents = ["Load", "Wear@-1"]
    first = [[0.2, 0.8], [0.1, 0.9]]
    build.chance("Wear", YES_NO, parents, noisy_or=[rate, strength], leak=0.02, first=first)
    build.number("Heat", f'normal(if Wear = "yes" then {mean} else 40, 8)', ["Wear"])
    return build.network()


def test_recipes_are_recovered_from_all_steps_with_a_hidden_node():
    rows = jtdesk.simulate(with_recipes(0.3, 0.7, 70), 200, seed=2).rows
    rows = [{k: v for k, v in row.items() if not k.startswith("Wear")} for row in rows]
    found = jtdesk.learn(with_recipes(0.15, 0.5, 62), rows, keep=["Load"])
    numbers = {(each["node"], each["old"]): each for each in found["fitted"]}
    assert numbers["Heat", 62]["new"] == pytest.approx(70, abs=1.2)
    assert numbers["Wear", 0.15]["new"] == pytest.approx(0.3, abs=0.06)
    assert numbers["Wear", 0.5]["new"] == pytest.approx(0.7, abs=0.07)
    assert numbers["Heat", 8]["cases"] == pytest.approx(1600)
    again = jtdesk.learn(found.network, rows, keep=["Load"])
    for old, new in zip(found["fitted"], again["fitted"], strict=True):
        assert new["new"] == pytest.approx(old["new"], rel=0.02)


def batteries(**definition):
    build = jtdesk.Builder()
    for side in "AB":
        build.chance(f"Old{side}", YES_NO, table=[0.4, 0.6])
        build.chance(f"Flat{side}", YES_NO, [f"Old{side}"], **definition)
    return linked(build.network(), "FlatA", "FlatB")


@pytest.mark.parametrize(
    "definition", [{"table": [[0.5, 0.5], [0.1, 0.9]]}, {"noisy_or": [0.5], "leak": 0.1}]
)
def test_linked_nodes_learn_what_one_node_would_from_both_columns(definition):
    model = batteries(**definition)
    rows = jtdesk.simulate(model, 80, missing=0.2).rows
    stacked = [{f"{k}A": row[k + side] for k in ("Old", "Flat")} for row in rows for side in "AB"]
    both, alone = (
        jtdesk.learn(own, cases, keep=["OldA", "OldB"]).network
        for own, cases in ((model, rows), (linked(model, "FlatA"), stacked))
    )
    validate_links(both)
    right = alone.table(model.by_name["FlatA"].key).probabilities
    assert not np.allclose(right, model.table(model.by_name["FlatA"].key).probabilities)
    assert both.table(model.by_name["FlatB"].key).probabilities == pytest.approx(right, abs=1e-3)
    validate_links(jtdesk.learn(both, rows).network)
    assert jtdesk.learn(model, rows, keep=["FlatB"]).network.nodes[1] == model.nodes[1]


def test_arcs_are_not_judged_in_time_nor_into_linked_nodes():
    with pytest.raises(JtdeskError, match="model with time"):
        jtdesk.suggest(wear(), jtdesk.simulate(wear(), 30).rows)
    model = batteries(table=[[0.9, 0.1], [0.1, 0.9]])
    rows = [row | {"FlatB": row["FlatA"]} for row in jtdesk.simulate(model, 300).rows]
    with pytest.warns(UserWarning, match="linked nodes"):
        found = jtdesk.learn(model, rows, arcs=True)
    validate_links(found.network)
    with pytest.raises(JtdeskError, match="“FlatB” cannot be learned"):
        jtdesk.learn(model, rows, arcs=True, fix=[("FlatA", "FlatB")])


def test_batch_and_validation_at_a_step():
    rows = jtdesk.simulate(wear(), 40, steps=9).rows
    signs = [{k: v for k, v in row.items() if k.startswith("Sign")} for row in rows]
    answers = jtdesk.batch(wear(), signs, "Wear@7", steps=9).rows
    right = [forward_backward(9, dict(enumerate(s)))[1][7][0] for s in states(rows, "Sign", 9)]
    assert [row["P(Wear@7=yes)"] for row in answers] == pytest.approx(right)
    found = jtdesk.validate(wear(), rows, "Wear@7", without=["Wear", "Duty"], steps=9)
    is_right = (np.array(right) > 0.5) == (states(rows, "Wear", 9)[:, 7] == 0)
    assert (found["state"], found["accuracy"]) == ("yes", pytest.approx(is_right.mean()))
    learned = jtdesk.learn(wear(), rows, steps=9).network
    fresh, known = (jtdesk.validate(m, rows, "Wear@7", folds=2, steps=9) for m in (wear(), learned))
    assert known["brier"] == pytest.approx(fresh["brier"])
    with pytest.warns(UserWarning, match="“Wear” at other steps"):
        rival = jtdesk.validate(learned, rows, "Wear@7", against="Before learning", steps=9)[
            "against"
        ]
    assert rival["brier"] == jtdesk.validate(wear(), rows, "Wear@7", steps=9)["brier"]
