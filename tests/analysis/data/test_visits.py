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


def pump():
    """The lamp has nothing to do with the complaint."""
    build = jtdesk.Builder()
    for name, p in CHANCES.items():
        build.chance(name, YES_NO, table=[p, 1 - p], cause="yes", repair_cost=10)
    build.chance("Stops", YES_NO, REPAIRS, logic="any", complaint="yes")
    build.chance("Drips", YES_NO, ["Seal"], table=[[0.8, 0.2], [0.01, 0.99]])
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


def test_work_orders_that_name_one_of_two_faults_leave_it_nearly_so(tmp_path):
    courses = all_visits(lambda _: itertools.permutations(REPAIRS), False)
    rows = [f"yes,{drips},{found},{count}" for drips, found, _, count in courses]
    (path := tmp_path / "orders.csv").write_text("\n".join(["Stops,Drips,Found,NumCases", *rows]))
    learned = jtdesk.learn(pump(), path, fault="Found").network
    assert numbers(learned) == pytest.approx(numbers(pump()), rel=0.12)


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
    assert count == 4 and "lacks" not in told
    _, count, told = learned(two, b, c)
    assert count == 2 and "lacks 1 visit" in told
