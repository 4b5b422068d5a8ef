"""What a measurement would tell, where it shares its definition with others."""

import pytest

import jtdesk


def best_check(steps, names, findings, **asked):
    build = jtdesk.Builder(**steps)
    build.chance("Worn", ["yes", "no"], table=[0.2, 0.8], cause="yes", static=bool(steps))
    for name in names:
        build.number(name, 'normal(if Worn = "yes" then 75 else 60, 8)', ["Worn"])
    (check,) = jtdesk.diagnose(jtdesk.compile(build.network()), findings, **asked)["next_checks"]
    return check


@pytest.mark.parametrize("earlier", [{"value": 72}, {"above": 70}])
def test_an_earlier_step_counts_as_another_node_would(earlier):
    found = best_check({"steps": 2}, ["Heat"], {"Heat@0": earlier}, at=1)
    true = best_check({}, ["Before", "Heat"], {"Before": earlier})
    assert found["node"] == "Heat@1" and found["bits"] == pytest.approx(true["bits"])
