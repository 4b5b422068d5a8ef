"""Learning from repairs, which stop when the complaint is gone and name only the last one."""

import itertools
import math

import numpy as np
import pytest

import jtdesk
from jtdesk.model.identity import identity_of

pytestmark = pytest.mark.filterwarnings("ignore::jtdesk.Notice")
YES_NO = ["yes", "no"]
CHANCES = {"Strainer": 0.2, "Seal": 0.1, "Impeller": 0.05, "Lamp": 0.04}
REPAIRS = list(CHANCES)[:3]
HEADINGS = "Visit,jtdesk model,Stops,Drips,Fault found,Repairs that failed,NumCases"


def pump(has_complaint=True, chances=CHANCES, leak=0.01):
    """The lamp has nothing to do with the complaint."""
    build = jtdesk.Builder()
    for name, p in chances.items():
        build.chance(name, YES_NO, table=[p, 1 - p], cause="yes", repair_cost=10)
    build.chance("Stops", YES_NO, REPAIRS, logic="any", complaint="yes" if has_complaint else None)
    build.chance("Drips", YES_NO, ["Seal"], table=[[0.8, 0.2], [leak, 1 - leak]])
    return build.network()


def all_visits(orders, names_all):
    """Each course that a visit can take, as often as the model expects it."""
    for *flags, drips in itertools.product([True, False], repeat=4):
        faults = set(itertools.compress(REPAIRS, flags))
        chance = math.prod(CHANCES[n] if n in faults else 1 - CHANCES[n] for n in REPAIRS)
        wet = 0.8 if "Seal" in faults else 0.01
        chance *= wet if drips else 1 - wet
        for order in orders(drips) if faults else ():
            last = max(map(order.index, faults))
            found = " + ".join(sorted(faults) if names_all else [order[last]])
            yield YES_NO[not drips], found, " + ".join(order[:last]), 1e5 * chance


def numbers(network):
    return np.concatenate([network.table(k).probabilities[:, 0] for k in (0, 1, 2, 3, 5)])


@pytest.mark.parametrize("names_all", [False, True])
def test_visits_as_the_model_expects_them_leave_it_as_it_is(tmp_path, names_all):
    def orders(drips):
        return [["Seal", "Strainer", "Impeller"] if drips else REPAIRS]

    rows = [
        f"{at},{identity_of(pump())},yes,{','.join(map(str, cells))}"
        for at, cells in enumerate(all_visits(orders, names_all))
    ]
    (path := tmp_path / "visits.csv").write_text("\n".join([HEADINGS, *rows]))
    assert numbers(jtdesk.learn(pump(), path).network) == pytest.approx(numbers(pump()), rel=0.01)


def work_orders(orders):
    return [
        {"Drips": drips, "Found": found, "NumCases": count / 100}
        for drips, found, _, count in all_visits(orders, False)
    ]


@pytest.mark.parametrize(
    "orders",
    [
        lambda _: itertools.permutations(REPAIRS),
        lambda drips: [["Seal", "Strainer", "Impeller"] if drips else REPAIRS] * 6,
        lambda _: [["Impeller", "Strainer", "Seal"]] * 6,
    ],
    ids=["either is named", "the seal is mended first", "the seal is always named"],
)
@pytest.mark.parametrize("has_complaint", [True, False])
def test_work_orders_that_name_one_of_two_faults_leave_it_nearly_so(orders, has_complaint):
    rows = [row | {"Stops": "yes"} if has_complaint else row for row in work_orders(orders)]
    chances = CHANCES if has_complaint else CHANCES | {"Lamp": 1e-6}
    model = pump(has_complaint, chances)
    learned = jtdesk.learn(model, rows, fault="Found")
    assert learned["selected"] == {"Stops" if has_complaint else "Any fault": "yes"}
    # Cases cannot tell these orders apart. To take the others as absent gives a leak of up to 9%.
    assert numbers(learned.network) == pytest.approx(numbers(model), rel=0.22)


def test_work_orders_still_correct_a_leak_that_no_second_fault_explains():
    rows = work_orders(lambda _: itertools.permutations(REPAIRS))
    learned = jtdesk.learn(pump(leak=0.3), [row | {"Stops": "yes"} for row in rows], fault="Found")
    assert numbers(learned.network)[-1] < 0.06


def test_four_visits_correct_the_expert_but_do_not_replace_them(tmp_path):
    courses = ["Impeller,Seal + Strainer", *["Seal,"] * 3]
    rows = [f"#{at},{identity_of(pump())},yes,yes,{each},1" for at, each in enumerate(courses)]
    (path := tmp_path / "visits.csv").write_text("\n".join([HEADINGS, *rows]))
    strainer, seal, *_ = numbers(jtdesk.learn(pump(), path).network)
    assert 0.1 < strainer < 0.16 and 0.12 < seal < 0.17


def fitful(strainer=0.2, seal=0.1, strength=0.5, others=("no",)):
    """Its flow is low only at times, and then it does not always stop."""
    build, rest = jtdesk.Builder(), [1 / len(others)] * len(others)
    for name, p in (("Strainer", strainer), ("Seal", seal)):
        build.chance(name, YES_NO, table=[p, 1 - p], cause="yes", repair_cost=10)
    build.chance("Low", YES_NO, ["Strainer", "Seal"], noisy_or=[0.7, strength], leak=0.02)
    rows = [[p, *np.multiply(rest, 1 - p)] for p in (0.9, 0.01)]
    build.chance("Stops", ["yes", *others], ["Low"], table=rows, complaint="yes")
    build.chance("Drips", YES_NO, ["Seal"], table=[[0.8, 0.2], [0.01, 0.99]])
    return build.network()


def fitful_visits(identity):
    """Each course, as often as it happens. Whatever repair is last is called the fault."""

    def stops(faults):
        low = 1 - 0.98 * (0.3 if "Strainer" in faults else 1) * (0.5 if "Seal" in faults else 1)
        return 0.9 * low + 0.01 * (1 - low)

    for strainer, seal, drips in itertools.product([True, False], repeat=3):
        faults, wet = set(itertools.compress(REPAIRS, [strainer, seal])), 0.8 if seal else 0.01
        count = 1e6 * (0.2 if strainer else 0.8) * (0.1 if seal else 0.9) * stops(faults)
        count *= wet if drips else 1 - wet
        start = {"jtdesk model": identity, "Stops": "yes", "Drips": YES_NO[not drips]}
        order = ["Seal", "Strainer"] if drips else ["Strainer", "Seal"]
        for at, fix in enumerate([*order, ""]):
            stays = stops(faults - {*order[: at + 1]}) if fix else 0
            told = {"Repairs that failed": " + ".join(order[:at]), "Repair that fixed it": fix}
            yield start | told | {"Fault found": fix, "NumCases": count * (1 - stays)}
            count *= stays


@pytest.mark.parametrize("others", [("no",), ("no", "slow")])
def test_a_complaint_that_went_by_chance_is_no_proof_of_a_fault(others):
    model = fitful(others=others)
    learned = jtdesk.learn(model, list(fitful_visits(identity_of(model)))).network
    for key in (0, 1, 3, 4):
        assert learned.table(key).probabilities == pytest.approx(
            model.table(key).probabilities, rel=0.02
        )


def test_tries_after_repairs_lead_from_wrong_numbers_to_the_true_ones():
    model = fitful(0.1, 0.2, 0.6)
    visits = list(fitful_visits(identity_of(model)))
    learned = jtdesk.learn(model, visits, demands=1e6, keep=["Stops", "Drips"]).network
    assert [learned.table(k).probabilities[0, 0] for k in (0, 1)] == pytest.approx([0.2, 0.1], 0.02)
    strengths = learned.node(2).definition.typed_numbers(learned.family(2))
    assert list(strengths) == pytest.approx([0.02, 0.7, 0.5], rel=0.02)


def test_like_visits_add_up_and_those_sent_again_do_not(tmp_path):
    def learned(network, *times):
        rows = [f"{time},{identity_of(pump())},yes,yes,Seal,Strainer,1" for time in times]
        (path := tmp_path / "visits.csv").write_text("\n".join([HEADINGS, *rows]))
        return jtdesk.learn(network, path).network

    def cases(network):
        return sum(each.cases.sum() for each in network.table(1).learned)

    two = learned(learned(pump(), "2027-01-04 09:00:00"), "2027-01-04 11:30:00")
    assert cases(two) == pytest.approx(2)
    assert cases(learned(two, "2027-01-04 11:30:00", "2027-01-05 08:00:00")) == pytest.approx(3)


def test_a_visit_is_known_by_its_code_whatever_became_of_its_time_and_its_file(tmp_path):
    def learned(network, *visits):
        rows = [f"{visit},{identity_of(pump())},yes,yes,Seal,Strainer,1" for visit in visits]
        (path := tmp_path / "visits.csv").write_text("\n".join([HEADINGS, *rows]))
        with pytest.warns(jtdesk.Notice) as told:
            found = jtdesk.learn(network, path)
        cases = sum(each.cases.sum() for each in found.network.table(1).learned)
        return found.network, round(cases), " ".join(str(each.message) for each in told)

    a, b, c = (f"2027-01-04 09:00:00 #{code}" for code in ("k3f9x2", "1e5", "77"))
    two, *_ = learned(pump(), a, b)
    assert learned(two, c)[1] == 3
    assert learned(two, "1/4/27 9:00 #1e5", "1/4/27 9:00 #k3f9x2")[1] == 2
    _, count, told = learned(two, "2026-12-01 08:00:00 #older", b, "typed by hand", a)
    assert count == 4 and "Left out" not in told
    _, count, told = learned(two, b, c)
    assert count == 3 and "already learned: 1 visit" in told
    same, count, _ = learned(two, b)
    assert count == 2 and same.nodes == two.nodes


def test_validation_knows_a_copy_of_learned_work_orders_and_folds_learn_from_all_causes():
    rows = [
        {"Stops": "yes", "Drips": drips, "Found": found}
        for drips, found in [("yes", "Seal"), ("no", "Strainer"), ("yes", "Impeller")] * 8
    ]
    learned = jtdesk.learn(pump(), rows, fault="Found").network
    with pytest.warns(jtdesk.Notice, match="optimistic"):
        jtdesk.validate(learned, rows, "Seal", fault="Found")
    fresh, again = (
        jtdesk.validate(m, rows, "Seal", fault="Found", folds=2) for m in (pump(), learned)
    )
    assert again["brier"] == pytest.approx(fresh["brier"], abs=1e-4)
